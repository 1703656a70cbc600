#include <fmt/format.h>

#include <algorithm>

#include "analysis/review.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// Reads that arrive at once, against what is in place for the usual ones.
struct Landing {
  double peak = 0;
  double hottest_key = 0;
};

double hottest_read_key(const TargetLoad& load) {
  double peak = 0;
  for (const HotKey& key : load.keys.hottest)
    peak = std::max(peak, key.dimension == Dimension::read ? key.peak : 0);
  return peak;
}

Finding judge(const Study& study, const Table& table, const LaneResult& lane, Landing landing,
              const std::string& cause) {
  const double maximum = table.replicas[lane.replica].capacity[lane.target].max_units.read.value_or(
      study.workload->planning.table_quota.read);
  const double in_place = lane.policy ? lane.capacity_peak : std::min(lane.warm, maximum);
  const bool too_much = landing.peak > in_place;
  const bool too_hot = landing.hottest_key > service::k_partition_limit.read;
  Finding finding{.severity = too_much || too_hot ? Severity::warning : Severity::note,
                  .target = lane.usage.target,
                  .magnitude = landing.peak,
                  .at = table.at};
  finding.message = fmt::format("{}, reads reach {} units a second in place of {}, {} the {} that are ready.",
                                cause, show_number(landing.peak), show_number(lane.peak),
                                too_much ? "past" : "within", show_number(in_place));
  if (too_hot)
    finding.message +=
        fmt::format(" The hottest key takes {}, past a partition's limit.", show_number(landing.hottest_key));
  finding.fix = "Nothing to do.";
  if (too_hot) finding.fix = "Shard that key, or let clients shed load.";
  if (too_much)
    finding.fix =
        fmt::format("{} {} read units, or let clients shed load.",
                    lane.policy ? "Keep a minimum of" : "Pre-warm to", show_number(quota_for(landing.peak)));
  return finding;
}

}  // namespace

std::vector<Finding> find_bad_days(const Study& study) {
  const Workload& workload = *study.workload;
  std::vector<Finding> findings;
  for (int t = 0; t < std::ssize(workload.tables); ++t) {
    const Table& table = workload.tables[t];
    const bool has_dax =
        std::ranges::any_of(table.replicas, [](const Replica& site) { return site.dax.has_value(); });
    if (!has_dax && !table.is_global()) continue;
    // A failed region's readers find nothing of theirs in another region's cache, so both days start cold.
    const TableLoad cold = load_on_table(workload, study.demand, t, Cache::cold);
    const TableLoad warm = load_on_table(workload, study.demand, t);
    for (const LaneResult& lane : study.tables[t].configured->lanes) {
      if (lane.dimension != Dimension::read) continue;
      const std::string& region = table.replicas[lane.replica].region;
      const TargetLoad& uncached = cold.replicas[lane.replica][lane.target];
      if (const double peak = uncached.load.read.peak(View::checked); peak > lane.peak * (1 + 1e-6)) {
        Finding& finding = findings.emplace_back(judge(study, table, lane, {peak, hottest_read_key(uncached)},
                                                       "With the cache cold in " + region));
        std::tie(finding.id, finding.subject) = std::pair("cold-cache", region);
      }
      std::optional<Finding> worst;
      for (int failed = 0; failed < std::ssize(table.replicas); ++failed) {
        const TargetLoad& moved = cold.replicas[failed][lane.target];
        if (failed == lane.replica || moved.load.read.empty()) continue;
        const TargetLoad& own = warm.replicas[lane.replica][lane.target];
        Load both = own.load.read;
        both.add(moved.load.read);
        Finding finding = judge(study, table, lane,
                                {both.peak(View::checked), hottest_read_key(own) + hottest_read_key(moved)},
                                fmt::format("If {} fails over to {}", table.replicas[failed].region, region));
        std::tie(finding.id, finding.subject) = std::pair("failover", region);
        if (!worst || finding.magnitude > worst->magnitude) worst = std::move(finding);
      }
      if (worst) findings.push_back(std::move(*worst));
    }
  }
  return findings;
}

std::vector<Finding> find_high_guesses(const Study& likely) {
  std::vector<Finding> findings;
  if (!likely.workload->has_guesses()) return findings;
  const Workload workload = at_position(*likely.workload, 1);
  const Study high = restudy(workload, likely);
  for (std::size_t t = 0; t < high.tables.size(); ++t) {
    const ModeResult& result = *high.tables[t].configured;
    if (likely.tables[t].configured->throttled > 0 ||
        result.throttled_share() <= workload.planning.throttle_tolerance)
      continue;
    findings.push_back({.id = "high-guess",
                        .severity = Severity::warning,
                        .target = workload.tables[t].name,
                        .magnitude = result.throttled,
                        .at = workload.tables[t].at,
                        .message = fmt::format("With every guess at its high, {} of its units throttle.",
                                               show_percent(result.throttled_share())),
                        .fix = "Review it with the high rates as the likely ones, to see what they need."});
  }
  return findings;
}

}  // namespace ddbcap
