#include "plan/guesses.hpp"

#include <algorithm>
#include <cmath>

namespace ddbcap {
namespace {

Workload at_position(Workload workload, double position) {
  for (Pattern& pattern : workload.patterns) {
    if (!pattern.guess) continue;
    const Rate end = position < 0 ? pattern.guess->low : pattern.guess->high;
    pattern.rate += (end - pattern.rate) * std::abs(position);
  }
  return workload;
}

}  // namespace

Guessed::Guessed(const Workload& likely, double position, Evaluator& evaluator)
    : workload(std::make_unique<const Workload>(at_position(likely, position))),
      evaluation(evaluator.evaluate(*workload)) {}

bool waits_for_measurement(const Evaluation& evaluation, int place) {
  const Workload& workload = *evaluation.workload;
  const auto is_guessed = [&](int pattern) { return workload.patterns[pattern].guess.has_value(); };
  return workload.timeline.month_index == 0 && workload.tables[place].target_is_new(0) &&
         std::ranges::any_of(evaluation.demand.patterns_of[place], is_guessed);
}

std::set<int> waiting_tables(const Evaluation& evaluation) {
  std::set<int> tables;
  for (int place = 0; place < std::ssize(evaluation.tables); ++place) {
    if (waits_for_measurement(evaluation, place)) tables.insert(place);
  }
  return tables;
}

}  // namespace ddbcap
