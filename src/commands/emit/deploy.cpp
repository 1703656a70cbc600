#include "commands/emit/deploy.hpp"

#include <algorithm>

#include "analysis/optimize.hpp"

namespace ddbcap {
namespace {

bool fires_once_in_timeline(const ScheduledAction& action) {
  return action.cron.empty() && !action.minutes.empty() && action.minutes[0] >= 0;
}

Deployment deployment_of(const Study& study, const std::vector<const ModeResult*>& modes,
                         const Workload& today, const std::string& option) {
  const Workload& workload = *study.workload;
  Deployment deployment{workload.name, option};
  for (std::size_t t = 0; t < modes.size(); ++t) {
    DeployedTable& deployed = deployment.tables.emplace_back(DeployedTable{workload.tables[t]});
    Table& table = deployed.table;
    const bool switches =
        (today.tables[t].home().mode == Mode::on_demand) != (modes[t]->mode == Mode::on_demand);
    for (const LaneResult& lane : modes[t]->lanes) {
      const Dimension d = lane.dimension;
      Replica& replica = table.replicas[lane.replica];
      replica.mode = modes[t]->mode;
      Capacity& capacity = replica.capacity[lane.target];
      capacity.policy[d] = lane.policy;
      if (lane.policy) capacity.max_units[d].reset();
      if (lane.policy && workload.timeline.measured)
        deployed.scheduled_on_measured_days |=
            std::ranges::any_of(lane.policy->schedule, fires_once_in_timeline);
      // Auto scaling is too slow for a table that arrives from on-demand at its minimum.
      if (lane.policy && lane.policy->target && switches) {
        capacity.policy[d]->initial = std::clamp(capacity_for(lane.regular_peak, *lane.policy->target),
                                                 lane.policy->min, lane.policy->max);
      }
      if (lane.by(Limit::growth).units <= 0 || option == name_of(OptionKind::configured)) continue;
      ReadWrite<double>& warm = lane.target == 0 ? table.warm : table.indexes[lane.target - 1].warm;
      warm = throughput_granted(table, lane.replica, lane.target, Mode::on_demand);
      warm[d] = std::max(warm[d], std::min(quota_for(lane.peak), workload.planning.table_quota[d]));
    }
    for (const Finding& finding : study.tables[t].findings) {
      for (int target = 0; target < table.targets(); ++target) {
        if ((finding.key || finding.id == "key-spread-unknown") &&
            finding.target == table.target_name(target))
          deployed.keys_at_risk.insert(target);
      }
    }
  }
  return deployment;
}

}  // namespace

Deployment deployment_for(const Loaded& loaded, const PriceBook& book, const std::string& option,
                          const Progress& progress) {
  const auto* const kind =
      std::ranges::find(k_option_kinds, fold(option), [](OptionKind one) { return fold(name_of(one)); });
  if (kind == k_option_kinds.end()) {
    const Optimization result = optimize(loaded, book, progress);
    const Plan& plan = option == "plan" ? result.plan : result.committed_plan;
    // The plan is its own workload's configuration, so which tables switch is told by the one that was given.
    return deployment_of(*plan.study, plan.option.tables, loaded.workload, option);
  }
  const Estimate result = estimate(loaded.workload, book, progress);
  if (!result.option(*kind))
    throw InputError({}, option + " is not sold in this workload's regions", "choose another --option");
  return deployment_of(result.study, result.option(*kind)->tables, loaded.workload, option);
}

}  // namespace ddbcap
