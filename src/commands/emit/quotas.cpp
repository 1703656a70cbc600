#include "commands/emit/quotas.hpp"

#include <algorithm>

#include "plan/cures.hpp"
#include "plan/edits.hpp"

namespace ddbcap {
namespace {

double highest_setting(const Table& table, const facts::Lane& lane) {
  const Capacity& capacity = table.replicas[lane.replica].capacity[lane.target];
  const Dimension d = lane.dimension;
  double most = std::max(table.target_warm(lane.target)[d], capacity.max_units[d].value_or(0));
  if (!capacity.policy[d]) return most;
  for (const ScheduledAction& action : capacity.policy[d]->schedule)
    most = std::max({most, action.min.value_or(0), action.max.value_or(0)});
  return std::max(most, capacity.policy[d]->max);
}

// A setting may pass the quota though no traffic does. One that the table has today has been accepted.
std::vector<Finding> settings_over_quota(const Chosen& chosen) {
  const Workload& workload = chosen.planned->workload();
  std::vector<Finding> findings;
  for (int place = 0; place < std::ssize(workload.tables); ++place) {
    const Table& table = workload.tables[place];
    const Table& today = chosen.today->workload.tables[place];
    for (const LaneResult& result : chosen.planned->evaluation.tables[place].configured->lanes) {
      const facts::Lane lane{result.replica, result.target, result.dimension};
      const double units = highest_setting(table, lane);
      const bool exists = !table.target_is_new(lane.target) && today.has_capacity(lane.target);
      const double accepted = exists ? highest_setting(today, lane) : 0;
      if (units <= std::max(accepted, workload.planning.table_quota[lane.dimension])) continue;
      findings.push_back({.id = FindingId::quota,
                          .facts = facts::TableQuota{lane, units},
                          .table = place,
                          .target = table.target_name(lane.target)});
    }
  }
  return findings;
}

// False where the findings call for none.
bool take_quota_cures(Chosen& chosen, std::vector<Finding> findings, const Waivers& waivers) {
  std::erase_if(findings, [&](const Finding& finding) {
    const auto* event = std::get_if<facts::ShortEvent>(&finding.facts);
    const bool is_quota = event ? event->spike.limit == Limit::quota : finding.id == FindingId::quota;
    return !is_quota || !finding.blocks_launch() || waivers.accepts(finding);
  });
  std::vector<Edit> edits;
  for (Remedy& remedy : limit_cures(*chosen.planned, findings, *chosen.evaluator)) {
    append(edits, remedy.edits);
    chosen.steps.push_back(std::move(remedy));
  }
  chosen.planned = changed(chosen.planned, edits, *chosen.evaluator);
  return !edits.empty();
}

}  // namespace

void ask_for_quotas(Chosen& chosen, const Waivers& waivers) {
  // One quota may hide the next, as a table's does the account's.
  constexpr int k_most_rounds = 4;
  for (int round = 0; round < k_most_rounds; ++round) {
    if (take_quota_cures(chosen, chosen.planned->findings, waivers)) continue;
    if (!take_quota_cures(chosen, settings_over_quota(chosen), waivers)) return;
  }
}

}  // namespace ddbcap
