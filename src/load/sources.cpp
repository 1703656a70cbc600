#include "load/sources.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "formats/observed.hpp"
#include "load/fields.hpp"
#include "load/join_clusters.hpp"
#include "load/join_recording.hpp"
#include "load/join_table.hpp"
#include "load/match_tables.hpp"
#include "load/source_files.hpp"
#include "load/unlisted_files.hpp"
#include "model/workload.hpp"

namespace ddbcap {
namespace {

using import::Catalog;
using import::TableDefinition;

struct ListedFile {
  std::string path;
  const Node* entry;
  Location named_at;
  bool is_one_of_many;
};

void list_files(const Node& entry, const Files& files, const std::string& workload_path,
                std::vector<ListedFile>& listed, std::vector<Unread>& unread) {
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
  const bool is_piped = workload_path == "-" && file.text == "-";
  const FoundFiles found =
      find_files(is_piped ? "-" : relative_to(workload_path, file.text), Role::source, files, file.at);
  for (const std::string& path : found.paths) listed.push_back({path, &entry, file.at, found.is_several});
  unread.insert(unread.end(), found.unread.begin(), found.unread.end());
}

// A file that turns out to be part of another is read only as that part.
Observed read_files(std::vector<ListedFile> listed, const std::map<std::string, Node>& parameters,
                    const std::string& region, const Files& files, const Catalog& empty) {
  Observed observed{empty};
  Diagnostics diagnostics;
  for (const ListedFile& file : listed) {
    const Node& entry = *file.entry;
    const import::Source source{entry["parameters"],
                                import::as_name(entry["region"]).text,
                                file.path,
                                &files,
                                file.is_one_of_many,
                                &parameters,
                                region};
    diagnostics.attempt([&] {
      observe(open_as(Role::source, files, file.path, file.named_at), {.source = source}, observed);
    });
  }
  const auto is_part = [&](const ListedFile& file) {
    return observed.definitions.included().contains(file.path);
  };
  if (std::erase_if(listed, is_part) > 0 && !listed.empty())
    return read_files(std::move(listed), parameters, region, files, empty);
  diagnostics.throw_if_any();
  return observed;
}

// A file that is named and also found, or found twice, is one file.
void drop_found_again(std::vector<ListedFile>& listed) {
  std::set<std::string> named;
  for (const ListedFile& file : listed) {
    if (!file.is_one_of_many) named.insert(file.path);
  }
  std::set<std::string> found;
  std::erase_if(listed, [&](const ListedFile& file) {
    const Node& entry = *file.entry;
    const std::string reading = file.path + to_flow_yaml(entry["parameters"]) + entry["region"].text;
    return file.is_one_of_many && (named.contains(file.path) || !found.insert(reading).second);
  });
}

void refuse_unused_parameters(std::span<const Node> entries, const std::set<std::string>& taken) {
  for (const Node& entry : entries) {
    for (const Node& given : entry["parameters"].children) {
      if (taken.contains(given.key)) continue;
      // The value beside the name may be a secret, so the line is not shown.
      throw InputError({},
                       "no table's file takes the parameter " + quote(given.key) + ", which " +
                           show_place(given.key_at) + " gives",
                       taken.empty() ? "remove it" : suggest(given.key, {taken.begin(), taken.end()}));
    }
  }
}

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
  if (table.declared && table.origin.is_described)
    catalog.note("Where a table's code and its description differ, the code is priced", written.key);
  const Node& capacity = written["capacity"];
  if (!table.declared && capacity["read"].is_scalar() && capacity["write"].is_scalar()) {
    catalog.note("Capacity is taken as fixed, since a table's description does not show auto scaling",
                 written.key);
  }
}

}  // namespace

InputError defines_no_table(const Location& at) {
  return {at, "these sources define no DynamoDB table", "name a file that does, or add `tables`"};
}

Joined join_sources(Node& document, const Files& files, const std::string& workload_path,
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
  Joined joined;
  Diagnostics diagnostics;
  std::vector<ListedFile> listed;
  const std::span<const Node> entries =
      sources.is_list() ? std::span(sources.children) : std::span(&sources, 1);
  for (const Node& entry : entries)
    diagnostics.attempt([&] { list_files(entry, files, workload_path, listed, joined.unread); });
  diagnostics.throw_if_any();
  const std::string home = document["region"].is_scalar() ? document["region"].text : k_default_region;
  drop_found_again(listed);
  std::map<std::string, Node> parameters;
  for (const ListedFile& file : listed) parameters.emplace(file.path, (*file.entry)["parameters"]);
  Catalog empty(home, std::move(names));
  Observed observed = read_files(listed, parameters, document["region"].text, files, empty);
  if (Catalog::GeneratedNames generated = observed.definitions.find_generated_names(); !generated.empty()) {
    empty.take_generated_names(std::move(generated));
    observed = read_files(listed, parameters, document["region"].text, files, empty);
  }
  Catalog& catalog = observed.definitions;
  refuse_unused_parameters(entries, catalog.shared().parameters);
  catalog.finish();

  Node& tables = document.ensure_map("tables");
  const auto positions = match_tables(tables, catalog);
  for (TableDefinition& table : catalog.tables()) {
    Node& written = tables.children[positions.at(&table)];
    diagnostics.attempt([&] { join(written, table, catalog); });
    joined.tables.push_back({written.key, table.id(), table.name_is_generated ? table.ids.front() : "",
                             table.deployed_stack, table.described_in});
    if (origins) origins->tables[written.key] = import::origin_of(table);
  }
  diagnostics.throw_if_any();
  join_clusters(document, catalog);

  joined.paths = catalog.included();
  std::erase_if(joined.unread, [&](const Unread& one) { return joined.paths.contains(one.at.path()); });
  std::vector<std::string> named;
  named.reserve(listed.size());
  for (const ListedFile& file : listed) named.push_back(*joined.paths.insert(file.path).first);
  std::ranges::move(unlisted_cdk_stacks(named, joined.paths, files), std::back_inserter(joined.unread));
  std::ranges::copy(catalog.unread(), std::back_inserter(joined.unread));
  for (Unread& one : joined.unread) one.hides_tables &= tables.children.size() > positions.size();
  joined.assumptions = catalog.notes();
  if (!observed.recording.is_null()) join_recording(std::move(observed.recording), document, joined);
  return joined;
}

}  // namespace ddbcap
