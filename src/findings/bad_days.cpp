#include <algorithm>

#include "findings/rules.hpp"

namespace ddbcap {
namespace {

double hottest_read_key(const TargetLoad& load) {
  double peak = 0;
  for (const HotKey& key : load.keys.hottest)
    peak = std::max(peak, key.dimension == Dimension::read ? key.demand() : 0);
  return peak;
}

// Reads that arrive at once, against what is in place for the usual ones.
Finding bad_day(const TableView& view, FindingId id, const LaneResult& lane, facts::BadDay facts) {
  const Replica& site = view.table().replicas[lane.replica];
  const double maximum =
      site.capacity[lane.target].max_units.read.value_or(view.workload().planning.table_quota.read);
  facts.region = site.region;
  facts.usual = lane.peak.ever;
  facts.ready = lane.policy ? lane.capacity_peak : std::min(lane.warm, maximum);
  facts.is_provisioned = lane.policy != nullptr;
  Finding finding = view.finding(id, facts, lane.target);
  const bool throttles = facts.peak > facts.ready || passes_partition(facts.hottest_key, Dimension::read);
  finding.severity = throttles ? Severity::warning : Severity::note;
  finding.subject = site.region;
  finding.magnitude = facts.peak;
  finding.at = view.table().at;
  return finding;
}

std::optional<Finding> worst_failover(const TableView& view, const LaneResult& lane, const TableLoad& cold) {
  const TargetLoad& own = view.result().demand.load[lane.replica][lane.target];
  // Only the region with the most reads is laid out beside this one's.
  std::optional<int> failed;
  for (int other = 0; other < std::ssize(cold); ++other) {
    const double peak = cold[other][lane.target].peak.read.ever;
    if (other != lane.replica && peak > (failed ? cold[*failed][lane.target].peak.read.ever : 0))
      failed = other;
  }
  if (!failed) return std::nullopt;
  const TargetLoad& moved = cold[*failed][lane.target];
  Load both = own.load.read;
  both.add(moved.load.read);
  return bad_day(view, FindingId::failover, lane,
                 {.failed = view.table().replicas[*failed].region,
                  .peak = Calendar({&both}, {}, view.workload().timeline).peak(both).ever,
                  .hottest_key = hottest_read_key(own) + hottest_read_key(moved)});
}

}  // namespace

std::vector<Finding> find_bad_days(const Evaluation& evaluation) {
  std::vector<Finding> findings;
  for (int place = 0; place < std::ssize(evaluation.tables); ++place) {
    const TableView view{evaluation, place};
    if (!view.table().home().dax && !view.table().is_global()) continue;
    // A failed region's readers find nothing of theirs in another region's cache, so both days start cold.
    const TableLoad cold =
        demand_on_table(view.workload(), evaluation.demand, *evaluation.shapes, place, {.cold_cache = true})
            .load;
    for (const LaneResult& lane : view.result().configured->lanes) {
      if (lane.dimension != Dimension::read) continue;
      const TargetLoad& uncached = cold[lane.replica][lane.target];
      if (uncached.peak.read.ever > lane.peak.ever * (1 + 1e-6))
        findings.push_back(
            bad_day(view, FindingId::cold_cache, lane,
                    {.peak = uncached.peak.read.ever, .hottest_key = hottest_read_key(uncached)}));
      if (std::optional<Finding> failover = worst_failover(view, lane, cold))
        findings.push_back(std::move(*failover));
    }
  }
  return findings;
}

}  // namespace ddbcap
