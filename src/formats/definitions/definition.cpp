#include "formats/definitions/definition.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ddbcap::import {
namespace {

// Far above any quota. Indexes and regions are found by walking their lists.
constexpr std::size_t k_most_parts = 1000;

void refuse_too_many(std::size_t count, const char* parts, const Location& at) {
  if (count < k_most_parts) return;
  throw InputError(at, fmt::format("this table has more than the limit of {} {}", k_most_parts, parts),
                   "remove those that it does not need");
}

}  // namespace

IndexDefinition& TableDefinition::index(const std::string& index_name, const Location& place) {
  const auto found = std::ranges::find(indexes, index_name, &IndexDefinition::name);
  if (found != indexes.end()) return *found;
  refuse_too_many(indexes.size(), "indexes", place);
  return indexes.emplace_back(IndexDefinition{{.name = index_name, .at = place}});
}

RegionDefinition& TableDefinition::region(const std::string& region_name, const Location& place) {
  if (regions.empty()) return replica(region_name, place);
  if (region_name.empty()) return regions.front();
  if (regions.front().name.empty() && !is_in(region_name)) {
    regions.front().name = region_name;
    regions.front().at = place;
  }
  return replica(region_name, place);
}

RegionDefinition& TableDefinition::replica(const std::string& region_name, const Location& place) {
  const auto found = std::ranges::find(regions, region_name, &RegionDefinition::name);
  if (found != regions.end()) return *found;
  refuse_too_many(regions.size(), "regions", place);
  return regions.emplace_back(RegionDefinition{.name = region_name, .at = place});
}

const IndexDefinition* TableDefinition::find_index(const std::string& index_name) const {
  const auto found = std::ranges::find(indexes, index_name, &IndexDefinition::name);
  return found == indexes.end() ? nullptr : &*found;
}

bool TableDefinition::is_in(const std::string& region_name) const {
  return std::ranges::contains(regions, region_name, &RegionDefinition::name);
}

void TableDefinition::prefer_home(const std::string& region_name) {
  const auto found = std::ranges::find(regions, region_name, &RegionDefinition::name);
  if (!has_fixed_home && found != regions.end()) std::rotate(regions.begin(), found, found + 1);
}

}  // namespace ddbcap::import
