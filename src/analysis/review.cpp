#include "analysis/review.hpp"

#include <algorithm>

namespace ddbcap {
namespace {

std::vector<PartitionCount> count_partitions(const Study& study) {
  std::vector<PartitionCount> counts;
  for (std::size_t t = 0; t < study.tables.size(); ++t) {
    const Table& table = study.workload->tables[t];
    for (int target = 0; target < table.targets(); ++target) {
      if (table.has_capacity(target))
        counts.push_back(partitions_of(table, study.demand.contents[t], *study.tables[t].configured, target));
    }
  }
  std::ranges::stable_sort(counts, std::greater(), &PartitionCount::partitions);
  return counts;
}

}  // namespace

bool is_go(const Study& study, const Waivers& findings) {
  if (std::ranges::none_of(study.tables,
                           [](const TableResult& table) { return table.configured->demanded > 0; }))
    return false;
  if (std::ranges::find(findings.standing, Severity::error, &Finding::severity) != findings.standing.end())
    return false;
  // A key that DynamoDB can split is only a warning, but a launch still throttles while it waits for the
  // splits.
  std::set<std::string_view> hot;
  for (const Finding& finding : findings.standing) {
    if (finding.key) hot.insert(finding.target);
  }
  return std::ranges::none_of(study.tables, [&](const TableResult& table) {
    return std::ranges::any_of(table.configured->lanes, [&](const LaneResult& lane) {
      return lane.by(Limit::key).units > study.workload->planning.throttle_tolerance * lane.demanded &&
             hot.contains(lane.usage.target);
    });
  });
}

Review review_workload(const Loaded& loaded, const PriceBook& book, std::int64_t now,
                       const Progress& progress) {
  Review review{estimate(loaded.workload, book, progress)};
  const Study& study = review.estimate.study;
  std::ranges::move(find_bad_days(study), std::back_inserter(review.estimate.findings));
  std::ranges::move(find_high_guesses(study), std::back_inserter(review.estimate.findings));
  sort_findings(review.estimate.findings);
  review.findings = apply_waivers(loaded.workload, review.estimate.findings, now);
  review.go = is_go(study, review.findings);
  review.headroom = find_headroom(study, false);
  if (review.headroom && review.headroom->multiple >= 1) review.sudden_headroom = find_headroom(study, true);
  if (review.sudden_headroom && review.sudden_headroom->multiple > review.headroom->multiple * 0.99)
    review.sudden_headroom.reset();
  review.surges = surge_outcomes(study);
  review.partitions = count_partitions(study);
  review.checklist = make_checklist(loaded, review.estimate, now);
  review.uncertainty = weigh_guesses(review.estimate);
  return review;
}

}  // namespace ddbcap
