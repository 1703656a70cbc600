#include <fmt/format.h>

#include <algorithm>

#include "formats/definitions/catalog.hpp"
#include "load/starter.hpp"
#include "model/table.hpp"

namespace ddbcap {
namespace {

bool has_name(const JoinedTable& table, const std::string& name) {
  if (table.id.name == name || table.key == name) return true;
  return table.id.name.empty() && is_generated_name(name, table.logical_id) &&
         (table.stack.empty() || name.starts_with(table.stack + "-"));
}

std::vector<StarterTable*> tables_named(const std::string& name, Starter& starter) {
  std::set<std::string> keys;
  for (const std::string& word : {name, logical_id_in(name)}) {
    const auto [first, last] = starter.keys.equal_range(word);
    for (auto entry = first; entry != last; ++entry) keys.insert(entry->second);
  }
  std::vector<StarterTable*> tables;
  for (const std::string& key : keys) {
    if (StarterTable& table = starter.tables.at(key); has_name(table.known, name)) tables.push_back(&table);
  }
  return tables;
}

// What AWS writes names its account, and spells the table rightly. Other files may have a slip.
void refuse_other_spelling(const TableId& id, const std::string& path, const Starter& starter) {
  if (!id.account.empty()) return;
  const std::string bare = bare_spelling(id.name);
  for (const auto& [name, key] : starter.keys) {
    const TableId& known = starter.tables.at(key).known.id;
    if (name == id.name || name != known.name || bare_spelling(name) != bare ||
        !known.may_be({"", id.region, ""}))
      continue;
    throw InputError(
        start_of_file(path),
        fmt::format("it cannot be told whether {} here is the table {}", quote(id.name), quote(name)),
        "spell it as AWS does, or if it is another table, give its description too");
  }
}

StarterTable& add_table(const TableId& id, Starter& starter) {
  std::string key = id.name;
  bool is_in_region_twice = false;
  for (StarterTable* namesake : tables_named(id.name, starter)) {
    if (namesake->known.id.region != id.region) continue;
    is_in_region_twice = true;
    if (!namesake->has_source) namesake->settings.set("account", Node::string(namesake->known.id.account));
  }
  if (starter.tables.contains(key) && !is_in_region_twice) key = import::to_table_name(key + "." + id.region);
  if (starter.tables.contains(key)) key = import::to_table_name(key + "." + id.account);
  if (starter.tables.contains(key)) key = import::to_table_name(key + "." + id.region);
  StarterTable& table = starter.tables[key] = {.known = {key, id}};
  starter.keys.emplace(id.name, key);
  if (key != id.name) table.settings.set("source_name", Node::string(id.name));
  if (!id.region.empty()) table.settings.set("region", Node::string(id.region));
  if (is_in_region_twice) table.settings.set("account", Node::string(id.account));
  return table;
}

}  // namespace

StarterTable* Starter::table_for(const TableId& id, const std::string& path) {
  std::vector<StarterTable*> found = tables_named(id.name, *this);
  const bool is_replica = std::ranges::any_of(
      found, [&](const StarterTable* table) { return table->replicas.contains(id.region); });
  std::erase_if(
      found, [&](const StarterTable* table) { return !table->known.id.may_be({id.account, id.region, ""}); });
  if (found.empty() && is_replica) return nullptr;
  if (found.empty()) {
    refuse_other_spelling(id, path, *this);
    return &add_table(id, *this);
  }
  // Metrics that name no region lie beside their table's description.
  const auto is_beside = [&](const StarterTable* table) {
    return std::ranges::any_of(table->known.described_in, [&](const std::string& other) {
      return whole_path(relative_to(other, ".")) == whole_path(relative_to(path, "."));
    });
  };
  if (std::ranges::any_of(found, is_beside)) std::erase_if(found, std::not_fn(is_beside));
  if (found.size() > 1)
    throw InputError(start_of_file(path),
                     fmt::format("it cannot be told whether {} here is {} or {}", quote(id.name),
                                 quote(found[0]->known.key), quote(found[1]->known.key)),
                     "keep each table's metrics in the folder of its description, or name them under its "
                     "`measured` in a workload");
  StarterTable& table = *found.front();
  if (table.known.id.name.empty() && table.known.key != id.name) {
    table.known.id.name = id.name;
    table.settings.set("source_name", Node::string(id.name));
  }
  return &table;
}

void write_starter(const Starter& starter, Node& document) {
  const auto add_all = [&](const Node& settings, Node& into) {
    for (const Node& setting : settings.children) into.set(setting.key, setting).at = document.at;
  };
  add_all(starter.settings, document);
  Node& tables = document.ensure_map("tables");
  for (const auto& [name, table] : starter.tables) {
    if (table.has_source && table.measured.empty()) continue;
    Node& written = tables.append(name, Node::map(document.at));
    written.key_at = document.at;
    add_all(table.settings, written);
    for (const auto& [index, paths] : table.measured) {
      Node& owner = index.empty() ? written : written.ensure_map("indexes").ensure_map(index);
      for (const Dimension d : k_dimensions) {
        if (!paths[d].empty())
          owner.ensure_map("measured").set(name_of(d), Node::string(paths[d], document.at));
      }
    }
  }
  for (const Unread& one : starter.unused) {
    Node& unread = document.ensure_map("embedded").ensure_map("unread").append(one.target, Node::map(one.at));
    unread.append("target", Node::string(one.target));
    unread.append("cause", Node::string(one.cause));
    unread.append("remedy", Node::string(one.remedy));
  }
}

}  // namespace ddbcap
