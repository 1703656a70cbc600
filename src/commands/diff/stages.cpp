#include "commands/diff/stages.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "pricing/choose_book.hpp"

namespace ddbcap {
namespace {

template <class Named>
std::unordered_map<std::string_view, const Named*> by_name(const std::vector<Named>& all) {
  std::unordered_map<std::string_view, const Named*> map;
  for (const Named& one : all) map.emplace(one.name, &one);
  return map;
}

bool same_curve(const Curve* a, const Curve* b) {
  return a != nullptr && b != nullptr ? a->same_shape(*b) : a == b;
}

// Each take_ function says whether it changed any traffic.

// The old curves stay for the patterns that are gone, and lose their names so that the new default is found.
bool take_levels(Workload& workload, const Workload& after) {
  const auto old_curves = static_cast<int>(workload.curves.size());
  for (Curve& curve : workload.curves) curve.name.clear();
  workload.curves.insert(workload.curves.end(), after.curves.begin(), after.curves.end());
  std::set<std::pair<int, int>> compared;
  bool differs = false;
  const auto take = [&]<class Named>(std::vector<Named>& callers, const std::vector<Named>& new_callers) {
    const auto named = by_name(new_callers);
    for (Caller& caller : callers) {
      if (!named.contains(caller.name)) continue;
      Level& old = caller.level;
      const Level& now = named.at(caller.name)->level;
      differs |= old.rate != now.rate || old.rate_is_peak != now.rate_is_peak || old.run != now.run ||
                 !old.curve != !now.curve;
      if (old.curve && now.curve && compared.emplace(*old.curve, *now.curve).second)
        differs |= !workload.curves[*old.curve].same_shape(after.curves[*now.curve]);
      old = now;
      if (old.curve) *old.curve += old_curves;
      caller.at = named.at(caller.name)->at;
    }
  };
  take(workload.patterns, after.patterns);
  take(workload.journeys, after.journeys);
  return differs;
}

// Measured load follows the default curve's events.
bool take_measured(Measured& old, const Measured& now, bool same_default_curve) {
  const bool differs = !same_series(old.read, now.read) || !same_series(old.write, now.write) ||
                       (!same_default_curve && (now.read || now.write));
  old = now;
  return differs;
}

// Whether all is written the same that the capacity of a table, or of one index, may be taken from.
bool same_capacity(const Node& old, const Node& now, const Index* index) {
  const auto own = [&](const Node& table) -> const Node& {
    return table["indexes"][index->name]["capacity"];
  };
  return same_content(old["capacity"], now["capacity"]) && same_content(old["replicas"], now["replicas"]) &&
         (index == nullptr || same_content(own(old), own(now)));
}

// A schedule's `day 3` moves with the start. Where it is written as before, that is no change of design.
void take_schedules(Table& table, int target, const Table& now, int new_target) {
  for (Replica& site : table.replicas) {
    const auto new_site = std::ranges::find(now.replicas, site.region, &Replica::region);
    if (new_site == now.replicas.end()) continue;
    for (const Dimension d : k_dimensions) {
      std::optional<Policy>& policy = site.capacity[target].policy[d];
      const std::optional<Policy>& new_policy = new_site->capacity[new_target].policy[d];
      if (policy && new_policy) policy->schedule = new_policy->schedule;
    }
  }
}

bool take_table(Table& table, const Node& node, const Table& now, const Node& new_node,
                bool same_default_curve) {
  table.at = now.at;
  bool differs = take_measured(table.measured, now.measured, same_default_curve);
  if (same_capacity(node, new_node, nullptr)) take_schedules(table, 0, now, 0);
  for (int target = 1; target < table.targets(); ++target) {
    Index& index = table.indexes[target - 1];
    const auto found = std::ranges::find(now.indexes, index.name, &Index::name);
    if (found == now.indexes.end()) continue;
    differs |= take_measured(index.measured, found->measured, same_default_curve);
    if (same_capacity(node, new_node, &index))
      take_schedules(table, target, now, 1 + static_cast<int>(found - now.indexes.begin()));
  }
  return differs;
}

std::unordered_map<std::string_view, const Node*> table_nodes(const Node& document) {
  std::unordered_map<std::string_view, const Node*> nodes;
  for (const Node& table : document["tables"].children) nodes.emplace(table.key, &table);
  return nodes;
}

}  // namespace

std::optional<Workload> with_new_pricing(const Workload& before, const Workload& after) {
  const PricingSettings& a = before.pricing;
  const PricingSettings& b = after.pricing;
  const bool same_overrides = std::ranges::equal(a.overrides, b.overrides, [](const auto& x, const auto& y) {
    return x.first == y.first && x.second.price == y.second.price;
  });
  if (same_overrides && a.discount == b.discount && a.free_tier == b.free_tier &&
      a.bill_peak == b.bill_peak && before.timeline.month_minutes == after.timeline.month_minutes) {
    return std::nullopt;
  }
  Workload workload = before;
  workload.pricing = b;
  workload.timeline.month_minutes = after.timeline.month_minutes;
  return workload;
}

std::optional<PriceBook> base_book(const Loaded& before, const Files& files, const Loaded& after,
                                   const PriceBook& new_book) {
  const bool both_built_in = before.workload.pricing.book.empty() && after.workload.pricing.book.empty();
  if (both_built_in && !before.saved && !after.saved) return std::nullopt;
  const PriceBook old = book_for(before, files, before.saved ? nullptr : &after.workload);
  std::vector<Price> prices = new_book.prices();
  bool differs = false;
  for (Price& price : prices) {
    const Price* was = old.find(price.region, price.table_class.value_or(TableClass::standard), price.charge);
    if (was == nullptr) continue;
    differs |= was->price != price.price;
    std::tie(price.price, price.date) = std::tie(was->price, was->date);
  }
  for (const Price& was : old.prices()) {
    if (new_book.find(was.region, was.table_class.value_or(TableClass::standard), was.charge) == nullptr)
      prices.push_back(was);
  }
  return differs ? std::optional(PriceBook(std::move(prices), old.name())) : std::nullopt;
}

bool is_newer_built_in(const Loaded& after, const PriceBook& new_book, const Loaded& before,
                       const PriceBook& old_book) {
  if (!after.workload.pricing.book.empty()) return false;
  // Rows that the old book lacks have the new one's date, so its oldest tells.
  const std::string& old_date = std::ranges::min_element(old_book.prices(), {}, &Price::date)->date;
  return before.workload.pricing.book.empty() ||
         old_date < std::ranges::min_element(new_book.prices(), {}, &Price::date)->date;
}

Loaded with_old_settings(const Loaded& after, const Loaded& before, const PriceBook& old_book) {
  Node document = after.document;
  for (const char* key : {"pricing", "planning"}) document.set(key, before.document[key]);
  std::optional<Loaded> loaded;
  // A date that the change adds may lie before the old start.
  if (!succeeds([&] { loaded = reread(after, document, false); })) loaded = reread(after, document);
  PricingSettings& pricing = loaded->workload.pricing;
  pricing.currency = after.workload.pricing.currency;
  for (const auto& own : after.workload.pricing.overrides) {
    const auto lacks_it = [&](const std::string& region) {
      return !old_book.find(region, TableClass::standard, own.first);
    };
    if (own.first != name_of({Charge::autoscaling_alarms}) &&
        std::ranges::any_of(regions_of(after.workload), lacks_it))
      pricing.overrides.insert(own);
  }
  return std::move(*loaded);
}

std::optional<Workload> with_new_traffic(const Workload& before, const Node& document, const Loaded& after) {
  const Workload& now = after.workload;
  Workload workload = before;
  bool differs = before.traffic_scale != now.traffic_scale || before.timeline != now.timeline;
  workload.traffic_scale = now.traffic_scale;
  workload.timeline = now.timeline;
  differs |= take_levels(workload, now);
  const bool same_default_curve = same_curve(before.default_curve(), now.default_curve());
  const auto tables = by_name(now.tables);
  const auto old_nodes = table_nodes(document);
  const auto new_nodes = table_nodes(after.document);
  for (Table& table : workload.tables) {
    if (tables.contains(table.name))
      differs |= take_table(table, *old_nodes.at(table.name), *tables.at(table.name),
                            *new_nodes.at(table.name), same_default_curve);
  }
  return differs ? std::optional(std::move(workload)) : std::nullopt;
}

}  // namespace ddbcap
