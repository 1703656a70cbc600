#include "commands/diff/one_time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/diff/finding_changes.hpp"
#include "evaluate/services.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// What it takes to get from the old table to the new: indexes to fill, and copies to new regions.
void add_costs_of_moving(const Table& old, const Evaluation& after, std::size_t place,
                         std::vector<OneTime>& costs) {
  const Table& table = after.workload->tables[place];
  const Contents& contents = after.demand.contents[place];
  const std::string floor = contents.unknown ? " (at least: how much is stored is not given)" : "";
  for (int target = 1; target < table.targets(); ++target) {
    const Index& index = *table.index(target);
    if (index.type != IndexType::global || index.is_new || !is_built_anew(index, old)) continue;
    costs.push_back({"backfill of " + table.target_name(target) + floor,
                     backfill_cost(after.prices, table, contents, target)});
  }
  for (const Replica& site : std::span(table.replicas).subspan(1)) {
    if (std::ranges::contains(old.replicas, site.region, &Replica::region)) continue;
    costs.push_back({fmt::format("copy of {} to {}{}", table.name, site.region, floor),
                     after.prices.of(site.region, site.table_class, {Charge::restore}, site.at) *
                         (contents.all() / k_gigabyte)});
  }
}

// A table may be warmer than its code says, so this is the most that it costs.
void add_prewarming(const Table& old, const Table& table, const Prices& prices, std::vector<OneTime>& costs) {
  for (int target = 0; target < table.targets(); ++target) {
    ReadWrite<double> before{};
    for (int was = 0; was < old.targets(); ++was) {
      if (old.target_name(was) == table.target_name(target)) before = old.target_warm(was);
    }
    const Dollars cost = warming_cost(prices, table, before, table.target_warm(target));
    if (cost.value > 0)
      costs.push_back(
          {fmt::format("pre-warming of {} (at most, at an assumed rate)", table.target_name(target)), cost});
  }
}

}  // namespace

std::vector<OneTime> one_time_costs(const Evaluation& before, const Evaluation& after) {
  std::vector<OneTime> costs;
  const auto identity = [](const OneTime& cost) {
    return std::pair(cost.name, round_half_up(cost.cost.value, 2));
  };
  std::set<std::pair<std::string, double>> paid;
  std::map<std::string_view, const Table*> old_tables;
  for (std::size_t t = 0; t < before.tables.size(); ++t) {
    for (const OneTime& cost : before.tables[t].one_time) paid.insert(identity(cost));
    old_tables.emplace(before.workload->tables[t].name, &before.workload->tables[t]);
  }
  for (std::size_t t = 0; t < after.tables.size(); ++t) {
    for (const OneTime& cost : after.tables[t].one_time) {
      if (!paid.contains(identity(cost))) costs.push_back(cost);
    }
    const auto old = old_tables.find(after.workload->tables[t].name);
    if (old == old_tables.end()) continue;
    add_costs_of_moving(*old->second, after, t, costs);
    add_prewarming(*old->second, after.workload->tables[t], after.prices, costs);
  }
  return costs;
}

}  // namespace ddbcap
