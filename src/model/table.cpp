#include "model/table.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "model/limits.hpp"

namespace ddbcap {

std::vector<std::string> KeySchema::attributes() const {
  std::vector<std::string> all = partition;
  all.insert(all.end(), sort.begin(), sort.end());
  return all;
}

bool Table::has_index(IndexType type) const {
  return std::ranges::contains(indexes, type, &Index::type);
}

bool Table::has_ttl() const {
  return ttl_attribute ||
         std::ranges::any_of(items, [](const ItemType& item) { return item.ttl.has_value(); });
}

bool is_name_character(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.';
}

std::string bare_spelling(std::string_view name) {
  std::string bare = absl::AsciiStrToLower(std::string(name));
  std::erase_if(bare, [](char c) { return !is_name_character(c); });
  while (bare.ends_with('.')) bare.pop_back();
  return bare;
}

bool is_valid_name(std::string_view name) {
  return name.size() >= service::k_min_name && name.size() <= service::k_max_name &&
         std::ranges::all_of(name, is_name_character);
}

std::string spread_name(const std::vector<std::string>& attributes, const ItemType* item) {
  std::string name;
  for (const std::string& attribute : attributes) {
    if (!name.empty()) name += '+';
    name += item != nullptr && item->keys.contains(attribute) ? item->keys.at(attribute) : attribute;
  }
  return name;
}

const Spread* find_spread(const std::string& name, const Spreads& of_pattern, const ItemType* item,
                          const Table& table) {
  const Spread* nearest = nullptr;
  for (const Spreads* spreads : {&of_pattern, item ? &item->spread : &table.spread, &table.spread}) {
    const auto found = spreads->find(name);
    if (found == spreads->end()) continue;
    if (found->second.gives_shares()) return &found->second;
    if (!nearest) nearest = &found->second;
  }
  return nearest;
}

int shards_of(const std::string& name, const Spreads& of_pattern, const ItemType* item, const Table& table) {
  for (const Spreads* spreads : {&of_pattern, item ? &item->spread : &table.spread, &table.spread}) {
    const auto found = spreads->find(name);
    if (found != spreads->end() && found->second.shards > 1) return found->second.shards;
  }
  return 1;
}

const char* name_of(TableClass table_class) {
  return table_class == TableClass::standard ? "standard" : "standard-ia";
}

}  // namespace ddbcap
