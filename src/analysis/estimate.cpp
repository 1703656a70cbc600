#include "analysis/estimate.hpp"

#include <algorithm>
#include <map>

namespace ddbcap {
namespace {

void sort_by_cost(std::vector<NamedCost>& costs) {
  std::ranges::stable_sort(costs, std::greater(), &NamedCost::cost);
}

void attribute_costs(Estimate& result) {
  const Workload& workload = result.workload();
  std::map<int, NamedCost> patterns;
  for (std::size_t t = 0; t < workload.tables.size(); ++t) {
    const Table& table = workload.tables[t];
    const TableResult& studied = result.study.tables[t];
    std::vector<NamedCost> targets(table.targets());
    for (const Contribution& part : studied.contributions) {
      for (NamedCost* cost : {&patterns[part.pattern], &targets[part.target]}) {
        cost->cost += studied.cost_of(part, table);
        cost->units[part.dimension] += Rate{part.per_month / workload.timeline.month().count()};
      }
    }
    for (const LaneResult& lane : studied.configured->lanes) {
      if (lane.units_per_month == 0) targets[lane.target].cost += lane.cost;
    }
    for (int target = 0; target < table.targets(); ++target) {
      targets[target].name = table.target_name(target);
      for (const Usage& usage : studied.services) {
        if (usage.target == targets[target].name) targets[target].cost += result.study.prices.cost(usage);
      }
      result.by_target.push_back(std::move(targets[target]));
    }
  }
  for (auto& [pattern, cost] : patterns) {
    cost.name = contributor_name(workload, pattern);
    result.by_pattern.push_back(std::move(cost));
  }
  std::map<std::string, Dollars> charges;
  for (const Line& line : result.option(OptionKind::configured)->bill.lines)
    charges[line.charge] += line.cost;
  for (const auto& [charge, cost] : charges) result.by_charge.push_back({charge, cost});
  for (auto* costs : {&result.by_pattern, &result.by_target, &result.by_charge}) sort_by_cost(*costs);
}

}  // namespace

bool Estimate::configured_is_cheaper() const {
  const Option& configured = *option(OptionKind::configured);
  return configured.throttled_share == 0 &&
         configured.bill.total < option(OptionKind::recommended)->bill.total - k_half_cent;
}

Estimate estimate(const Workload& workload, const PriceBook& book, const Progress& progress) {
  Estimate result{study_workload(workload, book, Scope::options, progress)};
  const Study& study = result.study;
  const Commitments& owned = workload.commitments;
  std::vector<const ModeResult*> on_demand;
  std::vector<const ModeResult*> provisioned;
  std::map<std::string, std::size_t> one_time;
  for (std::size_t t = 0; t < study.tables.size(); ++t) {
    on_demand.push_back(study.tables[t].on_demand.get());
    provisioned.push_back(study.tables[t].provisioned.get());
    result.choices.push_back(choose_mode(study, t));
    for (const OneTime& cost : study.tables[t].one_time) {
      const auto [place, is_new] = one_time.emplace(cost.name, result.one_time.size());
      if (is_new) result.one_time.push_back({cost.name});
      result.one_time[place->second].cost += cost.cost;
      result.one_time[place->second].at_least |= cost.at_least;
    }
  }
  const auto offer = [&](OptionKind kind, const std::vector<const ModeResult*>& modes,
                         const std::optional<Commitments>& commitments) {
    if (commitments) result.options[static_cast<int>(kind)] = price_option(study, modes, *commitments);
  };
  offer(OptionKind::configured, study.configured_modes(), owned);
  offer(OptionKind::on_demand, on_demand, owned);
  offer(OptionKind::provisioned, provisioned, owned);
  const Pool pool = study.pool(provisioned);
  offer(OptionKind::reserved_1y, provisioned, pool.with_best_reservations(owned, 1));
  offer(OptionKind::reserved_3y, provisioned, pool.with_best_reservations(owned, 3));
  const Option& recommended =
      result.options[static_cast<int>(OptionKind::recommended)].emplace(recommend(study, result.choices));
  offer(OptionKind::savings_plan, recommended.tables, study.pool(recommended.tables).with_best_plan(owned));

  for (const Dimension d : k_dimensions)
    result.break_even[d] = break_even(study.prices, workload.tables.front().home(), d);
  attribute_costs(result);
  result.findings = study.findings();
  result.assumptions = assumptions_of(study);
  result.price_date = price_date(book, regions_of(workload));
  return result;
}

}  // namespace ddbcap
