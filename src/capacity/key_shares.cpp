#include "capacity/key_shares.hpp"

#include <algorithm>
#include <cmath>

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

// So many items have no more keys than that, whatever the entry says.
double least_share_among(double items, const Spread* spread) {
  if (spread == nullptr || spread->distinct.value_or(0) <= items) return 1 / items;
  return hottest_share({.distinct = items, .zipf = spread->zipf});
}

// An entry that only gives shards says nothing of how the values fall.
bool describes_sort_key(const Spread* spread) {
  return spread != nullptr && (spread->gives_shares() || spread->increasing || spread->shards == 1);
}

bool is_nowhere_above(const Load& load, const Load& other) {
  return std::ranges::all_of(load.terms(), [&](const Load::Term& term) {
    const auto found = std::ranges::find(other.terms(), term.shape, &Load::Term::shape);
    return found != other.terms().end() && found->weight >= term.weight;
  });
}

struct NamedLoad {
  const std::string* value;
  const Load* load;
  double peak;
};

// By the most that each can reach, which is when all of its shapes peak together.
std::vector<NamedLoad> highest_bound_first(const std::map<std::string, Load>& loads, const Peaks& peaks) {
  std::vector<NamedLoad> all;
  all.reserve(loads.size());
  for (const auto& [value, load] : loads) {
    double bound = 0;
    for (const Load::Term& term : load.terms()) bound += term.weight * peaks.by_second(*term.shape);
    all.push_back({&value, &load, bound});
  }
  std::ranges::stable_sort(all, std::greater(), &NamedLoad::peak);
  return all;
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

double KeyShare::on_key(const std::string& value) const {
  if (!names_values) return traffic->weight * hottest / shards;
  const auto found = partition->shares.find(value);
  return found == partition->shares.end() ? 0 : traffic->weight * found->second / shards;
}

double KeyShare::least_on_item(const std::string& value) const {
  const double even = traffic->few_items ? traffic->weight / *traffic->few_items / shards : 0;
  return std::max(on_key(value) * hottest_sorted, std::min(on_key(value), even));
}

double KeyShare::most_on_item(const std::string& value) const {
  return std::max(least_on_item(value), sort == nullptr ? on_key(value) * traffic->on_stored : 0);
}

std::vector<KeyShare> key_shares(const Table& table, int target, const std::vector<KeyedTraffic>& traffic) {
  static const Spreads none;
  const KeySchema& schema = table.target_key(target);
  std::map<const Spread*, double> known;
  const auto hottest_of = [&](const Spread* spread) {
    if (spread != nullptr && !known.contains(spread)) known[spread] = hottest_share(*spread);
    return known[spread];
  };
  std::vector<KeyShare> shares;
  shares.reserve(traffic.size());
  for (const KeyedTraffic& one : traffic) {
    const Spreads& of_pattern = one.of_pattern ? *one.of_pattern : none;
    KeyShare share{.traffic = &one,
                   .entry = spread_name(schema.partition, one.item),
                   .sort_entry = spread_name(schema.sort, one.item)};
    const Spread* partition = find_spread(share.entry, of_pattern, one.item, table);
    const Spread* sort = find_spread(share.sort_entry, of_pattern, one.item, table);
    if (partition != nullptr && partition->gives_shares()) share.partition = partition;
    if (describes_sort_key(sort)) share.sort = sort;
    share.shards = shards_of(share.entry, of_pattern, one.item, table);
    share.hottest_sorted = schema.sort.empty() ? 1 : hottest_of(share.sort);

    share.given = hottest_of(share.partition);
    const double least = one.few_items ? least_share_among(*one.few_items, share.partition) : 0;
    share.hottest = std::max(share.given, least);
    share.names_values =
        share.partition != nullptr && !share.partition->shares.empty() && !share.is_crowded();
    // Under a sort key, the only item of one type may share its key with those of others.
    const bool has_own_key = table.items.size() == 1 || (target == 0 && schema.sort.empty());
    share.is_known = share.partition != nullptr || (least >= 1 && has_own_key && !share.entry.empty());
    shares.push_back(std::move(share));
  }
  return shares;
}

std::map<std::string, Load> loads_by_value(const std::vector<KeyShare>& shares) {
  // Many patterns share an entry, and one may name thousands of values, so each entry is gone through once.
  std::vector<std::pair<const Spread*, Load>> entries;
  for (const KeyShare& share : shares) {
    if (!share.names_values) continue;
    auto entry = std::ranges::find(entries, share.partition, &std::pair<const Spread*, Load>::first);
    if (entry == entries.end()) entry = entries.emplace(entry, share.partition, Load{});
    entry->second.add(*share.traffic->shape, share.traffic->weight / share.shards);
  }
  std::map<std::string, Load> loads;
  for (const auto& [spread, load] : entries) {
    for (const auto& [value, share] : spread->shares) loads[value].add(load, share);
  }
  return loads;
}

// Laying a load out takes long, so a value is passed over where a bound or a higher one shows the answer.
std::vector<std::string> hot_values(const std::map<std::string, Load>& loads, const Load& base, double level,
                                    const Peaks& peaks) {
  constexpr std::size_t k_most_cool_ones = 8;
  const double under = loads.empty() ? 0 : peaks.by_second(base).ever;
  const auto is_listed = [&](double peak) { return base.empty() && peak > level; };
  std::vector<NamedLoad> tried;
  double highest = 0;
  for (const NamedLoad& one : highest_bound_first(loads, peaks)) {
    const double bound = under + one.peak;
    const bool may_lead = bound > highest && (bound > level || tried.size() < k_most_cool_ones);
    if (!may_lead && !is_listed(bound)) break;
    const auto rules_it_out = [&](const NamedLoad& other) {
      return !is_listed(other.peak) && is_nowhere_above(*one.load, *other.load);
    };
    if (std::ranges::any_of(tried, rules_it_out)) continue;
    Load whole = base;
    whole.add(*one.load);
    tried.push_back({one.value, one.load, peaks.by_second(whole).ever});
    highest = std::max(highest, tried.back().peak);
  }
  std::ranges::stable_sort(tried, std::greater(), &NamedLoad::peak);
  std::vector<std::string> values;
  for (const NamedLoad& one : tried) {
    if (values.empty() || is_listed(one.peak)) values.push_back(*one.value);
  }
  return values;
}

}  // namespace ddbcap
