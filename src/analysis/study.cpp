#include "analysis/study.hpp"

#include <algorithm>
#include <map>

namespace ddbcap {
namespace {

void charge_one_time_jobs(const TableContext& context) {
  std::map<int, OneTime> costs;
  for (const Contribution& part : context.result.contributions) {
    if (part.one_time <= 0) continue;
    const LaneResult& lane = context.result.lane_of(part, context.table);
    OneTime& job = costs[part.pattern];
    job.name = context.workload.patterns[part.pattern].name;
    job.at_least |= lane.by(Limit::provisioned).units > 0;
    job.cost += context.result.one_time_cost_of(part, context.table);
  }
  for (const auto& entry : costs) context.result.one_time.push_back(entry.second);
}

TableResult study_table(const Study& study, int place, Scope scope) {
  const Workload& workload = *study.workload;
  TableLoad load = load_on_table(workload, study.demand, place);
  TableResult result{.contributions = std::move(load.contributions)};
  result.has_traffic = !result.contributions.empty() || !study.demand.patterns_of[place].empty();
  const TableContext context{workload, study.prices, study.demand, place, workload.tables[place],
                             load,     result};
  study_modes(context, scope);
  charge_one_time_jobs(context);
  charge_services(context);
  for (const Usage& usage : result.services) result.services_cost += study.prices.cost(usage);
  find_key_problems(context);
  find_capacity_problems(context);
  find_short_jobs(context);
  find_design_problems(context);
  return result;
}

}  // namespace

Policies ModeResult::policies(int replica, int targets) const {
  Policies all(targets);
  for (const LaneResult& lane : lanes) {
    if (lane.replica == replica && lane.policy) all[lane.target][lane.dimension] = *lane.policy;
  }
  return all;
}

void TableResult::add_usage(const ModeResult& mode, std::vector<const Usage*>& usage) const {
  for (const LaneResult& lane : mode.lanes) usage.push_back(&lane.usage);
  for (const Usage& service : services) usage.push_back(&service);
}

const LaneResult& TableResult::lane_of(const Contribution& part, const Table& table) const {
  return *std::ranges::find_if(configured->lanes, [&](const LaneResult& lane) {
    return lane.replica == part.replica && lane.target == table.capacity_owner(part.target) &&
           lane.dimension == part.dimension;
  });
}

Dollars TableResult::cost_of(const Contribution& part, const Table& table) const {
  const LaneResult& lane = lane_of(part, table);
  return part.per_month > 0 ? lane.cost * (part.per_month / lane.units_per_month) : Dollars{};
}

Dollars TableResult::one_time_cost_of(const Contribution& part, const Table& table) const {
  const LaneResult& lane = lane_of(part, table);
  return part.one_time > 0 ? lane.one_time_cost * (part.one_time / lane.one_time_units) : Dollars{};
}

Pool Study::pool(const std::vector<const ModeResult*>& modes) const {
  std::vector<const Usage*> usage;
  for (std::size_t t = 0; t < tables.size(); ++t) tables[t].add_usage(*modes[t], usage);
  return {std::move(usage), prices, *workload};
}

std::vector<const ModeResult*> Study::configured_modes() const {
  std::vector<const ModeResult*> modes;
  modes.reserve(tables.size());
  for (const TableResult& table : tables) modes.push_back(table.configured.get());
  return modes;
}

Dollars Study::list_cost() const {
  Dollars total;
  for (const TableResult& table : tables) total += table.list_cost();
  return total;
}

std::map<std::pair<std::string, Dimension>, Series> Study::provisioned_by_region(
    Series LaneResult::*hourly) const {
  std::map<std::pair<std::string, Dimension>, Series> sums;
  for (const TableResult& table : tables) {
    for (const LaneResult& lane : table.configured->lanes) {
      if (lane.policy) add_scaled(sums[{lane.usage.region, lane.dimension}], lane.*hourly, 1);
    }
  }
  return sums;
}

std::vector<Finding> Study::findings() const {
  std::vector<Finding> all;
  for (const TableResult& table : tables) all.insert(all.end(), table.findings.begin(), table.findings.end());
  find_account_problems(*this, all);
  sort_findings(all);
  return all;
}

Study study_workload(const Workload& workload, const PriceBook& book, Scope scope, const Progress& progress) {
  Study study{&workload, Prices(book, workload.pricing), demand_of(workload),
              std::vector<TableResult>(workload.tables.size())};
  for_each_index(study.tables.size(), progress, "Simulating tables",
                 [&](std::size_t t) { study.tables[t] = study_table(study, static_cast<int>(t), scope); });
  return study;
}

Study restudy(const Workload& workload, const Study& earlier, Scope scope,
              const std::vector<bool>& unchanged) {
  Study study{&workload, Prices(earlier.prices.book(), workload.pricing),
              demand_of(workload, &earlier.demand), std::vector<TableResult>(workload.tables.size())};
  for_each_index(study.tables.size(), [&](std::size_t t) {
    study.tables[t] = t < unchanged.size() && unchanged[t] ? earlier.tables[t]
                                                           : study_table(study, static_cast<int>(t), scope);
  });
  return study;
}

}  // namespace ddbcap
