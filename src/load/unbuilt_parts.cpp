#include "load/unbuilt_parts.hpp"

#include <algorithm>
#include <ranges>

#include "formats/definitions/origin.hpp"
#include "load/journey_calls.hpp"

namespace ddbcap {
namespace {

bool comes_from_source(const Loaded& loaded, const std::string& table) {
  return loaded.origins && loaded.origins->tables.contains(table);
}

bool drop_unbuilt_indexes(Node& table, const Node& later, const std::set<std::string>& sources) {
  bool lacks_any = false;
  for (const Node& index : later["indexes"].children) {
    if (!sources.contains(index["key"].at.path()) || !table["indexes"][index.key]["key"].is_null()) continue;
    if (Node* indexes = table.find("indexes")) indexes->erase(index.key);
    lacks_any = true;
  }
  return lacks_any;
}

bool drop_unbuilt_replicas(Node& table, const import::TableOrigin& base, const import::TableOrigin& later) {
  bool lacks_any = false;
  for (const import::RegionOrigin& region : later.regions | std::views::drop(1)) {
    if (std::ranges::contains(base.regions, region.name, &import::RegionOrigin::name)) continue;
    if (Node* replicas = table.find("replicas")) replicas->erase(region.name);
    lacks_any = true;
  }
  return lacks_any;
}

bool holds_place(const Node& node, const Location& place) {
  const auto is_it = [&](const Location& at) { return at.file == place.file && at.offset == place.offset; };
  return is_it(node.at) || is_it(node.key_at) ||
         std::ranges::any_of(node.children, [&](const Node& child) { return holds_place(child, place); });
}

}  // namespace

bool drop_unbuilt_parts(Loaded& base, const Loaded& later) {
  Node* tables = base.document.find("tables");
  if (tables == nullptr) return false;
  bool dropped = std::erase_if(tables->children, [&](const Node& table) {
                   return comes_from_source(later, table.key) && !comes_from_source(base, table.key) &&
                          table["key"].is_null();
                 }) > 0;
  if (dropped && tables->children.empty()) {
    base.document.erase("patterns");
    return true;
  }
  std::map<std::string_view, const Node*> later_tables;
  for (const Node& table : later.document["tables"].children) later_tables.emplace(table.key, &table);
  for (Node& table : tables->children) {
    if (!comes_from_source(later, table.key)) continue;
    dropped |= drop_unbuilt_indexes(table, *later_tables.at(table.key), later.source_paths);
    if (comes_from_source(base, table.key))
      dropped |= drop_unbuilt_replicas(table, base.origins->tables.at(table.key),
                                       later.origins->tables.at(table.key));
  }
  return dropped;
}

bool drop_what_used_them(Node& document, const InputError& error) {
  std::size_t dropped = 0;
  const auto drop_from = [&](Node& owner, const char* key) {
    Node* map = owner.find(key);
    if (map == nullptr) return;
    dropped += std::erase_if(map->children, [&](const Node& entry) {
      return std::ranges::any_of(error.diagnostics(), [&](const Diagnostic& one) {
        return one.at.file && holds_place(entry, one.at);
      });
    });
  };
  // What a transaction does in the other tables is still compared.
  for (Node& pattern : document.ensure_map("patterns").children) {
    if (pattern["actions"].children.size() > 1) drop_from(pattern, "actions");
  }
  if (dropped == 0) drop_from(document, "patterns");
  if (dropped == 0) drop_from(document, "journeys");
  drop_calls_to_missing_patterns(document);
  for (Node& table : document.ensure_map("tables").children) {
    drop_from(table, "spread");
    if (Node* items = table.find("items")) {
      for (Node& item : items->children) drop_from(item, "spread");
    }
  }
  return dropped > 0;
}

}  // namespace ddbcap
