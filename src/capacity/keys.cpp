#include "capacity/keys.hpp"

#include <algorithm>
#include <cmath>

#include "capacity/autoscaling.hpp"

namespace ddbcap {
namespace {

// The sum of k^-s for k from 1 to n: the first terms one by one, the rest by Euler-Maclaurin.
double harmonic(double n, double s) {
  constexpr int k_exact = 20;
  double sum = 0;
  for (int k = 1; k <= k_exact && k <= n; ++k) sum += std::pow(k, -s);
  if (n <= k_exact) return sum;
  const double a = k_exact;
  const double span = std::log(n / a);
  const double integral = std::pow(a, 1 - s) * (s == 1 ? span : std::expm1((1 - s) * span) / (1 - s));
  return sum + integral + (std::pow(n, -s) - std::pow(a, -s)) / 2 -
         s * (std::pow(n, -s - 1) - std::pow(a, -s - 1)) / 12;
}

// Traffic with the entries that describe its keys.
struct Described {
  const KeyedTraffic* traffic;
  const Spread* partition;
  const Spread* sort;
  int shards;
  double hottest;

  double share_of(const std::string& value) const {
    if (partition->shares.empty()) return hottest / shards;
    const auto found = partition->shares.find(value);
    return found == partition->shares.end() ? 0 : found->second / shards;
  }
};

// The named values that could be the hottest. A spread that names none is taken to be hottest on the same
// one.
std::vector<std::string> candidate_values(const std::vector<Described>& group) {
  constexpr std::size_t k_most = 6;
  std::map<std::string, double> weights;
  for (const Described& one : group) {
    for (const auto& [value, share] : one.partition->shares) weights[value] += share * one.traffic->weight;
  }
  std::vector<std::string> values;
  values.reserve(weights.size());
  for (const auto& entry : weights) values.push_back(entry.first);
  std::ranges::stable_sort(values, std::greater(), [&](const std::string& value) { return weights[value]; });
  values.resize(std::clamp<std::size_t>(values.size(), 1, k_most));
  return values;
}

Unsplittable obstacle(const Table& table, int target, const Described& one) {
  if (table.target_key(target).sort.empty()) return Unsplittable::no_sort_key;
  if (target == 0 && table.has_index(IndexType::local)) return Unsplittable::local_index;
  if (!one.sort) return Unsplittable::sort_unknown;
  return one.sort->increasing ? Unsplittable::sort_increasing : Unsplittable::can_split;
}

HotKey load_on(const std::string& value, const std::vector<Described>& group, const Table& table, int target,
               const Calendar& calendar) {
  HotKey key{
      .value = value, .dimension = group.front().traffic->dimension, .at = group.front().partition->at};
  for (const Described& one : group) {
    const double weight = one.traffic->weight * one.share_of(value);
    if (weight <= 0) continue;
    key.load.add(*one.traffic->shape, weight);
    key.item_load.add(*one.traffic->shape, one.sort ? weight * hottest_share(*one.sort) : 0);
    key.shards = std::max(key.shards, one.shards);
    if (one.partition->rotates) key.rotates = one.partition->rotates;
    if (key.unsplittable == Unsplittable::can_split) key.unsplittable = obstacle(table, target, one);
  }
  key.peak = calendar.peak(key.load);
  if (key.unsplittable == Unsplittable::can_split && passes_partition(key.peak.ever, key.dimension) &&
      passes_partition(calendar.peak(key.item_load).ever, key.dimension)) {
    key.unsplittable = Unsplittable::one_item;
  }
  return key;
}

}  // namespace

double hottest_share(const Spread& spread) {
  double share = 0;
  for (const auto& entry : spread.shares) share = std::max<double>(share, entry.second);
  if (spread.hottest) {
    const double others = spread.distinct.value_or(0) - 1;
    return others == 0 ? 1
                       : std::max<double>(*spread.hottest,
                                          others > 0 ? spread.hottest->rest() / std::max(others, 1.0) : 0);
  }
  if (!spread.distinct) return share;
  return 1 / (spread.zipf == 0 ? *spread.distinct : harmonic(std::round(*spread.distinct), spread.zipf));
}

KeyLoads key_loads(const Table& table, int target, const std::vector<KeyedTraffic>& traffic,
                   const Calendar& calendar) {
  static const Spreads none;
  const KeySchema& schema = table.target_key(target);
  KeyLoads loads;
  ReadWrite<Load> unknown;
  std::map<std::pair<std::string, Dimension>, std::vector<Described>> groups;
  std::map<const Spread*, double> hottest;
  for (const KeyedTraffic& one : traffic) {
    const Spreads& of_pattern = one.of_pattern ? *one.of_pattern : none;
    const std::string entry = spread_name(schema.partition, one.item);
    const Spread* spread = find_spread(entry, of_pattern, one.item, table);
    if (spread == nullptr || !spread->gives_shares()) {
      unknown[one.dimension].add(*one.shape, one.weight);
      loads.unknown_entry = entry;
      if (one.pattern >= 0 &&
          (loads.unknown_patterns.empty() || loads.unknown_patterns.back() != one.pattern)) {
        loads.unknown_patterns.push_back(one.pattern);
      }
      continue;
    }
    if (!hottest.contains(spread)) hottest[spread] = hottest_share(*spread);
    groups[{entry, one.dimension}].push_back(
        {&one, spread, find_spread(spread_name(schema.sort, one.item), of_pattern, one.item, table),
         shards_of(entry, of_pattern, one.item, table), hottest[spread]});
  }
  for (const auto& [name, group] : groups) {
    HotKey worst;
    for (const std::string& value : candidate_values(group)) {
      HotKey key = load_on(value, group, table, target, calendar);
      if (key.peak.ever > worst.peak.ever) worst = std::move(key);
    }
    worst.entry = name.first;
    for (const Described& one : group) {
      Load part;
      part.add(*one.traffic->shape, one.traffic->weight * one.share_of(worst.value));
      if (!part.empty()) worst.patterns[one.traffic->pattern] += calendar.peak(part).ever;
    }
    if (worst.peak.ever > 0) loads.hottest.push_back(std::move(worst));
  }
  for (const Dimension d : k_dimensions) loads.unknown[d] = calendar.peak(unknown[d]).ever;
  return loads;
}

bool passes_partition(double peak, Dimension dimension) {
  return peak > service::k_partition_limit[dimension] * (1 + k_float_slack);
}

}  // namespace ddbcap
