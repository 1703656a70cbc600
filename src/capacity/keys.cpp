#include "capacity/keys.hpp"

#include <algorithm>

#include "capacity/autoscaling.hpp"

namespace ddbcap {
namespace {

using LoadsByType = std::map<const ItemType*, Load>;

// There must be one.
LoadsByType::const_iterator highest_of(const LoadsByType& types, const Peaks& peaks) {
  if (types.size() == 1) return types.begin();
  return std::ranges::max_element(types, {},
                                  [&](const auto& type) { return peaks.by_second(type.second).ever; });
}

// Few items make a hot key, but those of another type make another. So only the busiest type counts as
// crowded.
void keep_one_crowded_type(std::vector<KeyShare>& shares, const Peaks& peaks) {
  LoadsByType crowded;
  for (const KeyShare& share : shares) {
    if (share.is_crowded()) crowded[share.traffic->item].add(*share.traffic->shape, share.on_key(""));
  }
  if (crowded.size() < 2) return;
  const ItemType* busiest = highest_of(crowded, peaks)->first;
  for (KeyShare& share : shares) {
    if (share.traffic->item != busiest) share.hottest = share.given;
  }
}

// Finds the hot values of one entry, in one dimension.
class KeyFinder {
public:
  KeyFinder(const Table& table, int target, const Peaks& peaks, KeySettings settings)
      : m_table(table), m_target(target), m_peaks(peaks), m_settings(settings) {}

  std::vector<HotKey> find(const std::vector<KeyShare>& shares) const {
    std::vector<KeyShare> named;
    std::vector<KeyShare> unnamed;
    std::ranges::partition_copy(shares, std::back_inserter(named), std::back_inserter(unnamed),
                                &KeyShare::names_values);
    const double level =
        service::k_partition_limit[shares.front().traffic->dimension] * m_settings.utilization;
    const std::map<std::string, Load> loads = loads_by_value(named);
    std::vector<HotKey> keys;
    for (const std::string& value : hot_values(loads, {}, level, m_peaks))
      keys.push_back(key_of(value, named));
    if (unnamed.empty()) return keys;
    HotKey nameless = key_of("", unnamed);
    if (keys.empty()) return {nameless};

    // Traffic that names no value may be hottest on a named one. It may as well not be, so neither counts on
    // the splits that the other has brought.
    HotKey both = key_of(hot_values(loads, nameless.load, level, m_peaks).front(), shares);
    const auto waits = [](const HotKey& key) { return is_past(key.spike, key.ready_for(false)); };
    keys.push_back(std::move(nameless));
    std::erase_if(keys, [&](const HotKey& key) {
      const bool is_part_of_both = key.value.empty() || key.value == both.value;
      return is_part_of_both ? waits(both) || !waits(key) : key.spike <= level;
    });
    keys.insert(keys.begin(), std::move(both));
    return keys;
  }

private:
  Unsplittable obstacle(const KeyShare& share) const {
    if (share.sort_entry.empty()) return Unsplittable::no_sort_key;
    if (m_target == 0 && m_table.has_index(IndexType::local)) return Unsplittable::local_index;
    if (!share.sort) return Unsplittable::sort_unknown;
    return share.sort->increasing ? Unsplittable::sort_increasing : Unsplittable::can_split;
  }

  double demand_of(const Load& load) const {
    return (load.has_short_event() ? m_peaks.by_second(load) : m_peaks.by_minute(load)).ever;
  }

  // Items of two types are never the same item. Measured traffic may be for any.
  Load hottest_item(LoadsByType types) const {
    const Load measured = types[nullptr];
    if (types.size() > 1) types.erase(nullptr);
    Load hottest = highest_of(types, m_peaks)->second;
    if (!types.contains(nullptr)) hottest.add(measured);
    return hottest;
  }

  void add_share(const KeyShare& share, HotKey& key, LoadsByType& least_on_item,
                 LoadsByType& most_on_item) const {
    const KeyedTraffic& traffic = *share.traffic;
    const Shape& shape = *traffic.shape;
    const double weight = share.on_key(key.value);
    if (weight <= 0) return;
    if (key.load.empty()) key.at = share.partition ? share.partition->at : traffic.item->at;
    key.load.add(shape, weight);
    least_on_item[traffic.item].add(shape, share.least_on_item(key.value));
    most_on_item[traffic.item].add(shape, share.most_on_item(key.value));
    if (share.most_on_item(key.value) > share.least_on_item(key.value)) key.sort_entry = share.sort_entry;
    key.shards = std::max(key.shards, share.shards);
    if (share.partition && share.partition->rotates) key.rotates = share.partition->rotates;
    if (share.is_crowded()) key.few_items = traffic.few_items;
    if (key.unsplittable == Unsplittable::can_split) key.unsplittable = obstacle(share);
    key.patterns[traffic.pattern] +=
        weight * (shape.has_short_event() ? m_peaks.by_second(shape) : m_peaks.by_minute(shape));
  }

  HotKey key_of(const std::string& value, const std::vector<KeyShare>& shares) const {
    HotKey key{.entry = shares.front().entry, .value = value, .dimension = shares.front().traffic->dimension};
    LoadsByType least_on_item;
    LoadsByType most_on_item;
    for (const KeyShare& share : shares) add_share(share, key, least_on_item, most_on_item);
    key.item_load = hottest_item(std::move(least_on_item));
    key.peak = m_peaks.by_minute(key.load);
    key.spike = key.load.has_spike() ? m_peaks.by_second(key.load).ever : key.peak.ever;
    key.split_for = key.peak.usual / std::max(m_settings.scale, 1.0);
    if (m_settings.served_on_key)
      key.split_for = std::min(key.split_for, (*m_settings.served_on_key)[key.dimension]);
    key.least_on_item = demand_of(key.item_load);
    key.most_on_item = demand_of(hottest_item(std::move(most_on_item)));
    if (key.unsplittable == Unsplittable::can_split && passes_partition(key.least_on_item, key.dimension))
      key.unsplittable = Unsplittable::one_item;
    return key;
  }

  const Table& m_table;
  int m_target;
  const Peaks& m_peaks;
  KeySettings m_settings;
};

// All traffic whose spread is not given may fall on one key, and that may be one that is warm already.
void add_unknown(const std::vector<KeyShare>& shares, const Peaks& peaks, KeyLoads& loads) {
  ReadWrite<Load> whole;
  ReadWrite<Load> on_key;
  for (const KeyShare& share : shares) {
    if (share.is_known) continue;
    const KeyedTraffic& one = *share.traffic;
    whole[one.dimension].add(*one.shape, one.weight);
    on_key[one.dimension].add(*one.shape, one.weight * one.most_on_key / share.shards);
    loads.unknown_entries.insert(share.entry);
    if (one.pattern >= 0 && (loads.unknown_patterns.empty() || loads.unknown_patterns.back() != one.pattern))
      loads.unknown_patterns.push_back(one.pattern);
  }
  for (const Dimension d : k_dimensions) {
    loads.undescribed[d] = peaks.by_second(whole[d]).ever;
    loads.unknown[d] = peaks.by_second(on_key[d]).ever;
  }
  for (const HotKey& key : loads.hottest) {
    const Dimension d = key.dimension;
    // One that is past the limit anyway has a finding of its own, and one of few items is counted above.
    if (whole[d].empty() || !loads.unknown_entries.contains(key.entry) || key.few_items ||
        passes_partition(key.spike, d))
      continue;
    Load both = on_key[d];
    both.add(key.load);
    loads.unknown[d] = std::max(loads.unknown[d], peaks.by_second(both).ever);
  }
}

std::set<std::string> hot_types(const std::vector<KeyShare>& shares, const Peaks& peaks, Share utilization) {
  std::map<std::pair<std::string, Dimension>, Load> items;
  for (KeyShare share : shares) {
    const KeyedTraffic& one = *share.traffic;
    if (!share.is_known) share.hottest = one.most_on_key;
    share.names_values = false;
    share.shards = 1;
    items[{one.item ? one.item->name : "", one.dimension}].add(*one.shape, share.most_on_item(""));
  }
  std::set<std::string> types;
  for (const auto& [type, load] : items) {
    if (passes_partition(peaks.by_second(load).ever / utilization, type.second)) types.insert(type.first);
  }
  return types;
}

}  // namespace

double HotKey::ready_for(bool is_new) const {
  const double limit = service::k_partition_limit[dimension];
  const bool stays_split = unsplittable == Unsplittable::can_split && !rotates && !is_new;
  return stays_split ? limit * capacity_for(split_for, limit) : limit;
}

KeyLoads key_loads(const Table& table, int target, const std::vector<KeyedTraffic>& traffic,
                   const Peaks& peaks, KeySettings settings) {
  const std::vector<KeyShare> shares = key_shares(table, target, traffic);
  std::map<std::pair<std::string, Dimension>, std::vector<KeyShare>> groups;
  for (const KeyShare& share : shares) {
    if (share.hottest > 0) groups[{share.entry, share.traffic->dimension}].push_back(share);
  }
  KeyLoads loads;
  const KeyFinder finder(table, target, peaks, settings);
  for (auto& group : groups) {
    keep_one_crowded_type(group.second, peaks);
    for (HotKey& key : finder.find(group.second)) {
      if (key.peak.ever > 0) loads.hottest.push_back(std::move(key));
    }
  }
  add_unknown(shares, peaks, loads);
  if (target == 0) loads.hot_types = hot_types(shares, peaks, settings.utilization);
  return loads;
}

bool is_past(double peak, double ceiling) {
  return peak > ceiling * (1 + k_float_slack);
}

bool passes_partition(double peak, Dimension dimension) {
  return is_past(peak, service::k_partition_limit[dimension]);
}

}  // namespace ddbcap
