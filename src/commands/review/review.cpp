#include "commands/review/review.hpp"

#include <algorithm>

#include "findings/rules.hpp"
#include "plan/guesses.hpp"

namespace ddbcap {
namespace {

std::vector<PartitionCount> count_partitions(const Evaluation& evaluation) {
  std::vector<PartitionCount> counts;
  for (int place = 0; place < std::ssize(evaluation.tables); ++place) {
    const Table& table = evaluation.workload->tables[place];
    for (int target = 0; target < table.targets(); ++target) {
      if (table.has_capacity(target)) counts.push_back(partitions_of(evaluation, place, target));
    }
  }
  std::ranges::stable_sort(counts, std::greater(), &PartitionCount::partitions);
  return counts;
}

// What goes wrong only on a bad day, or where the guesses turn out high.
void add_what_ifs(Estimate& estimate) {
  const Workload& workload = estimate.workload();
  std::vector<Finding> findings = find_bad_days(estimate.evaluation());
  if (workload.has_guesses())
    std::ranges::move(
        find_high_guesses(estimate.evaluation(), Guessed(workload, 1, *estimate.evaluator).evaluation),
        std::back_inserter(findings));
  for (const Finding& finding : findings)
    estimate.findings.push_back({finding, wording_of(finding, workload)});
  std::ranges::stable_sort(estimate.findings, std::greater(), &WordedFinding::severity);
}

}  // namespace

Review review_workload(const Loaded& loaded, const PriceBook& book, std::int64_t now,
                       const Progress& progress) {
  Review review{estimate(loaded, book, now, progress)};
  add_what_ifs(review.estimate);
  const Estimate& estimate = review.estimate;
  const Evaluation& evaluation = estimate.evaluation();
  review.findings = estimate.planner->waivers().apply(estimate.findings);
  review.checklist = make_checklist(estimate);
  review.go =
      has_demand(evaluation) && std::ranges::none_of(review.findings.findings, &WordedFinding::blocks_launch);
  review.headroom = find_headroom(evaluation, false);
  if (review.headroom && review.headroom->multiple >= 1)
    review.sudden_headroom = find_headroom(evaluation, true);
  if (review.sudden_headroom && review.sudden_headroom->multiple > review.headroom->multiple * 0.99)
    review.sudden_headroom.reset();
  review.unchecked_headroom = find_unchecked_headroom(evaluation);
  if (!review.headroom ||
      (review.unchecked_headroom && review.unchecked_headroom->multiple >= review.headroom->multiple))
    review.unchecked_headroom.reset();
  review.surges = surge_outcomes(estimate);
  review.partitions = count_partitions(evaluation);
  review.uncertainty = weigh_guesses(estimate.options, *estimate.evaluator);
  add_commitment_stages(review.estimate);
  return review;
}

}  // namespace ddbcap
