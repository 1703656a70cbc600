#include "evaluate/evaluation.hpp"

#include <algorithm>
#include <map>

namespace ddbcap {

double ModeResult::excess_throttled(const Planning& planning) const {
  double units = 0;
  for (const LaneResult& one : lanes) units += one.throttles_too_much(planning) ? one.own_throttled : 0;
  return units;
}

bool ModeResult::fails_at(Limit limit, const Planning& planning) const {
  return std::ranges::any_of(lanes, [&](const LaneResult& one) { return one.fails_at(limit, planning); });
}

const LaneResult& ModeResult::lane(int replica, int target, Dimension dimension) const {
  return *std::ranges::lower_bound(
      lanes, std::tuple(replica, target, dimension), {},
      [](const LaneResult& one) { return std::tuple(one.replica, one.target, one.dimension); });
}

void TableResult::add_usage(const ModeResult& mode, std::vector<const Usage*>& usage) const {
  for (const LaneResult& lane : mode.lanes) usage.push_back(&lane.usage);
  for (const Usage& alarms : mode.alarms) usage.push_back(&alarms);
  for (const Usage& service : services) usage.push_back(&service);
}

const LaneResult& TableResult::lane_of(const Contribution& part, const Table& table) const {
  return configured->lane(part.replica, table.capacity_owner(part.target), part.dimension);
}

Dollars TableResult::cost_of(const Contribution& part, const Table& table) const {
  const LaneResult& lane = lane_of(part, table);
  return part.units.total() > 0 ? lane.cost * (part.units.total() / lane.units.total()) : Dollars{};
}

std::vector<const Usage*> Evaluation::usage() const {
  std::vector<const Usage*> all;
  for (const TableResult& table : tables) table.add_usage(*table.configured, all);
  return all;
}

Dollars Evaluation::total() const {
  return workload->is_pooled() ? Pool(usage(), prices, *workload).total(workload->owned()) : list_cost();
}

Dollars Evaluation::list_cost() const {
  Dollars sum;
  for (const TableResult& table : tables) sum += table.list_cost();
  return sum;
}

std::vector<OneTime> Evaluation::one_time() const {
  std::vector<OneTime> all;
  std::map<std::string_view, std::size_t> places;
  for (const TableResult& table : tables) {
    for (const OneTime& cost : table.one_time) {
      const auto [place, is_new] = places.emplace(cost.name, all.size());
      if (is_new) all.push_back({cost.name});
      all[place->second].cost += cost.cost;
      all[place->second].at_least |= cost.at_least;
    }
  }
  return all;
}

Dollars Evaluation::cost_outside_month(int table, const Contribution& part) const {
  const LaneResult& lane = tables[table].lane_of(part, workload->tables[table]);
  Dollars cost;
  for (const auto which : {&Monthly::one_time, &Monthly::later}) {
    if (part.units.*which > 0)
      cost += prices.cost(lane.usage, lane.usage.quantity.*which) * (part.units.*which / lane.units.*which);
  }
  return cost;
}

}  // namespace ddbcap
