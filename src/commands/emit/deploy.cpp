#include "commands/emit/deploy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "capacity/schedule.hpp"
#include "commands/estimate/estimate.hpp"
#include "commands/optimize/optimize.hpp"
#include "findings/sizing.hpp"
#include "input/diagnostics.hpp"
#include "plan/switching.hpp"

namespace ddbcap {
namespace {

bool is_dated_on_measured_days(const Policy& policy, const Timeline& timeline) {
  const Schedule schedule(policy, timeline);
  for (int i = 0; i < std::ssize(policy.schedule); ++i) {
    const std::optional<std::int64_t> time =
        policy.schedule[i].fires_once() ? schedule.next_time(i) : std::nullopt;
    if (time && *time < timeline.start + timeline.measured_minutes) return true;
  }
  return false;
}

DeployedTable deployed_table(const Workload& workload, int place, const ModeResult& mode,
                             const Table& today) {
  DeployedTable deployed{workload.tables[place]};
  const bool switches = today.home().mode == Mode::on_demand && mode.mode() == Mode::provisioned;
  for (const LaneResult& lane : mode.lanes) {
    const Dimension d = lane.dimension;
    Replica& replica = deployed.table.replicas[lane.replica];
    replica.mode = mode.mode();
    Capacity& capacity = replica.capacity[lane.target];
    capacity.policy[d].reset();
    if (lane.policy == nullptr) continue;
    Policy& policy = capacity.policy[d].emplace(*lane.policy);
    capacity.max_units[d].reset();
    deployed.scheduled_on_measured_days |= is_dated_on_measured_days(policy, workload.timeline);
    if (switches && policy.target) policy.initial = first_capacity(lane);
  }
  return deployed;
}

// The plan has its pre-warming in its edits. The other options are given theirs here, by the same rule.
void warm_for_peaks(Table& table, const ModeResult& mode, const Planning& planning) {
  for (const LaneResult& lane : mode.lanes) {
    if (!lane.fails_at(Limit::growth, planning)) continue;
    ReadWrite<double>& warm = lane.target == 0 ? table.warm : table.indexes[lane.target - 1].warm;
    warm = warmth_of(mode, lane.target, planning).needed;
  }
}

Deployment deployment_of(const Option& option, const Scenario& today, const std::string& name) {
  const Workload& workload = option.scenario->workload();
  Deployment deployment{workload.name, name};
  for (int place = 0; place < std::ssize(option.tables); ++place)
    deployment.tables.push_back(
        deployed_table(workload, place, *option.tables[place], today.workload().tables[place]));
  for (const Finding& finding : today.findings) {
    if (finding.id != FindingId::hot_key && finding.id != FindingId::key_spread_unknown) continue;
    DeployedTable& deployed = deployment.tables[finding.table];
    for (int target = 0; target < deployed.table.targets(); ++target) {
      if (finding.target == deployed.table.target_name(target)) deployed.keys_at_risk.insert(target);
    }
  }
  return deployment;
}

void note_needs(const std::vector<Stage>& stages, Deployment& deployment) {
  for (const Stage& stage : stages) {
    for (const Remedy& remedy : stage.remedies) {
      if (kind_of(remedy.id) == RemedyKind::design || remedy.id == RemedyId::quota)
        deployment.needs.push_back(
            fmt::format("These settings count on a step that this code does not take. {}: {}", remedy.target,
                        remedy.text));
    }
  }
}

}  // namespace

Deployment deployment_for(const Loaded& loaded, const PriceBook& book, const std::string& option,
                          std::int64_t now, const Progress& progress) {
  const auto* const kind =
      std::ranges::find(k_option_kinds, fold(option), [](OptionKind one) { return fold(name_of(one)); });
  if (kind == k_option_kinds.end()) {
    const OptimizedPlan result = optimize_plan(loaded, book, now, progress);
    const ScenarioPtr& scenario =
        option == "plan" ? result.plan.recommended() : result.committed.stage.scenario;
    Deployment deployment =
        deployment_of(price_option(scenario, configured_modes(*scenario)), *result.written, option);
    note_needs(result.plan.stages, deployment);
    return deployment;
  }
  const Estimate result = estimate(loaded, book, now, progress);
  const std::optional<Option>& chosen = result.option(*kind);
  if (!chosen)
    throw InputError({}, option + " is not sold in this workload's regions", "choose another --option");
  Deployment deployment = deployment_of(*chosen, *result.written, option);
  if (chosen->scenario != result.written) note_needs(result.plan.stages, deployment);
  for (std::size_t t = 0; t < chosen->tables.size() && *kind != OptionKind::configured; ++t)
    warm_for_peaks(deployment.tables[t].table, *chosen->tables[t], chosen->scenario->workload().planning);
  return deployment;
}

}  // namespace ddbcap
