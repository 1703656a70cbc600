#include "load/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_map>

#include "formats/definitions/cdk_paths.hpp"
#include "formats/observed.hpp"
#include "load/fields.hpp"
#include "load/join_table.hpp"
#include "model/workload.hpp"

namespace ddbcap {
namespace {

using import::Catalog;
using import::TableDefinition;

void read_source(const Node& entry, const Files& files, const std::string& workload_path,
                 Observed& observed) {
  if (entry.is_map()) {
    Diagnostics unknown_keys;
    const Fields fields(entry, "source", unknown_keys);
    unknown_keys.throw_if_any();
  }
  const Node& file = entry.is_map() ? entry["file"] : entry;
  if (file.text.empty()) {
    throw InputError(entry.at, "this source names no file",
                     "write a path, or {file: PATH, parameters: {...}}");
  }
  const Node& parameters = entry["parameters"];
  if (!parameters.is_null() && !parameters.is_map()) {
    throw InputError(parameters.at, "expected a map here", "write it like {Stage: prod}");
  }
  const std::string path = relative_to(workload_path, file.text);
  observe(
      open_as(Role::source, files, path, file.at),
      {.source = {parameters, import::as_name(entry["region"]).text, import::cdk_paths_beside(path, files)}},
      observed);
}

// Pairs the workload's tables with the sources', and adds an entry for each that the workload does not name.
class Matcher {
public:
  Matcher(Node& tables, Catalog& catalog) : m_tables(tables), m_catalog(catalog) {
    for (TableDefinition& table : catalog.tables()) {
      m_by_name[table.name].push_back(&table);
      for (const std::string& id : std::set(table.ids.begin(), table.ids.end()))
        m_by_id[id].push_back(&table);
    }
  }

  // Each source table's position among the workload's tables.
  std::unordered_map<const TableDefinition*, std::size_t> match() {
    for (const Node& table : m_tables.children) m_taken.insert(table.key);
    const std::size_t written = m_tables.children.size();
    for (std::size_t i = 0; i < written; ++i) {
      if (m_tables.children[i].find("source_name")) claim_by_source_name(i);
    }
    name_the_rest();
    return std::move(m_positions);
  }

private:
  // Of tables with one name, the one in the wanted region goes first.
  std::vector<TableDefinition*> narrowed(std::vector<TableDefinition*> tables, const Node& written) const {
    const std::string& region =
        written["region"].is_scalar() ? written["region"].text : m_catalog.home_region();
    std::ranges::stable_partition(
        tables, [&](const TableDefinition* table) { return table->has_real_name && table->is_in(region); });
    return tables;
  }

  void claim_by_source_name(std::size_t position) {
    const Node& written = m_tables.children[position];
    const Node& name = written["source_name"];
    const bool by_name = m_by_name.contains(name.text);
    if (!by_name && !m_by_id.contains(name.text)) {
      m_catalog.note("No source defines the table that source_name gives", written.key);
      return;
    }
    const std::vector<TableDefinition*> found =
        narrowed((by_name ? m_by_name : m_by_id).at(name.text), written);
    if (found.size() > 1 && !(by_name && found.front()->has_real_name)) {
      throw InputError(
          name.at,
          fmt::format("{} names more than one table: at {} and {}", quote(name.text),
                      show_place(found[0]->at), show_place(found[1]->at)),
          "use the table's own name or its whole Terraform address, or remove source_name and use "
          "the name that the report gives the table");
    }
    const auto [claim, is_first] = m_positions.emplace(found.front(), position);
    if (is_first) return;
    throw InputError(
        name.at, fmt::format("the table {} has the same source", quote(m_tables.children[claim->second].key)),
        "give each source table to one table of the workload");
  }

  void name_the_rest() {
    std::unordered_map<std::string, std::size_t> open;
    for (std::size_t i = 0; i < m_tables.children.size(); ++i) {
      const Node& name = m_tables.children[i]["source_name"];
      if (!m_by_name.contains(name.text) && !m_by_id.contains(name.text)) open[m_tables.children[i].key] = i;
    }
    std::set<std::string> done;
    for (const TableDefinition& first : m_catalog.tables()) {
      if (!done.insert(first.name).second) continue;
      const auto written = open.find(first.name);
      int number = 1;
      for (const TableDefinition* table :
           narrowed(m_by_name.at(first.name),
                    written == open.end() ? Node() : m_tables.children[written->second])) {
        if (!m_positions.contains(table)) place(*table, number, open);
      }
    }
  }

  // A name that is taken gets the region, then a number.
  void place(const TableDefinition& table, int& number, std::unordered_map<std::string, std::size_t>& open) {
    const auto is_free = [&](const std::string& name) {
      return open.contains(name) ||
             (!m_taken.contains(name) && (name == table.name || !m_by_name.contains(name)));
    };
    std::string name = table.name;
    const std::string& region = table.regions.front().name;
    if (!is_free(name) && table.has_real_name && !region.empty()) name += "." + region;
    while (!is_free(name)) name = fmt::format("{}-{}", table.name, ++number);
    if (name != table.name) m_catalog.note("Tables that share a name with another are renamed", name);
    if (const auto written = open.find(name); written != open.end()) {
      m_positions[&table] = written->second;
      open.erase(written);
      return;
    }
    m_taken.insert(name);
    m_positions[&table] = m_tables.children.size();
    m_tables.append(name, Node::map(table.at));
  }

  Node& m_tables;
  Catalog& m_catalog;
  std::unordered_map<std::string, std::vector<TableDefinition*>> m_by_name;
  std::unordered_map<std::string, std::vector<TableDefinition*>> m_by_id;
  std::unordered_map<const TableDefinition*, std::size_t> m_positions;
  std::set<std::string> m_taken;
};

void join(Node& written, TableDefinition& table, Catalog& catalog) {
  if (written.is_null()) written.kind = Node::Kind::map;
  if (!written.is_map())
    throw InputError(written.at, "expected a map here", "write the table's settings as key: value");
  join_table(written, table);
  // From here on, source_name is the table's name in AWS.
  written.erase("source_name");
  if (table.has_real_name && (table.name != written.key || table.name_is_generated))
    written.append("source_name", Node::string(table.name, table.at));
  if (!table.has_real_name || table.name_is_generated)
    written.set("naming", Node::scalar(table.name_is_generated ? "generated" : "unknown", table.at));
  if (!table.has_real_name) {
    catalog.note("Tables whose names are chosen at deployment are named after their resources", written.key);
  }
  const Node& capacity = written["capacity"];
  if (!table.declared && capacity["read"].is_scalar() && capacity["write"].is_scalar()) {
    catalog.note("Capacity is taken as fixed, since a table's description does not show auto scaling",
                 written.key);
  }
}

}  // namespace

std::vector<std::string> join_sources(Node& document, const Files& files, const std::string& workload_path,
                                      import::Origins* origins) {
  const Node sources = document["sources"];
  document.erase("sources");
  if (sources.is_null()) return {};
  if (const Node& tables = document["tables"]; !tables.is_null() && !tables.is_map()) {
    throw InputError(tables.at, "expected a map here", "write each table under its name");
  }
  std::map<std::string, std::string> names;
  for (const Node& table : document["tables"].children) {
    names[table.key] = table["source_name"].is_scalar() ? table["source_name"].text : table.key;
  }
  Observed observed{
      Catalog(document["region"].is_scalar() ? document["region"].text : k_default_region, std::move(names))};
  Catalog& catalog = observed.definitions;

  Diagnostics diagnostics;
  for (const Node& entry : sources.is_list() ? std::span(sources.children) : std::span(&sources, 1)) {
    diagnostics.attempt([&] { read_source(entry, files, workload_path, observed); });
  }
  diagnostics.throw_if_any();
  catalog.finish();
  if (catalog.tables().empty() && document["tables"].children.empty()) {
    throw InputError(sources.at, "these sources define no DynamoDB table",
                     "name a file that does, or add `tables`");
  }

  Node& tables = document.ensure_map("tables");
  const auto positions = Matcher(tables, catalog).match();
  for (TableDefinition& table : catalog.tables()) {
    Node& written = tables.children[positions.at(&table)];
    diagnostics.attempt([&] { join(written, table, catalog); });
    if (origins) origins->tables[written.key] = import::origin_of(table);
  }
  diagnostics.throw_if_any();
  std::vector<std::string> notes = catalog.notes();
  std::ranges::move(observed.unread(), std::back_inserter(notes));
  std::ranges::sort(notes);
  return notes;
}

}  // namespace ddbcap
