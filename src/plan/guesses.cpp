#include "plan/guesses.hpp"

#include <algorithm>
#include <cmath>

#include "evaluate/outlook.hpp"

namespace ddbcap {
namespace {

Workload at_position(Workload workload, double position) {
  for (int caller = 0; caller < workload.callers(); ++caller) {
    Level& level = workload.caller(caller).level;
    if (!level.guess) continue;
    const Rate end = position < 0 ? level.guess->low : level.guess->high;
    level.rate += (end - level.rate) * std::abs(position);
  }
  return workload;
}

}  // namespace

Guessed::Guessed(const Workload& likely, double position, Evaluator& evaluator)
    : workload(std::make_unique<const Workload>(at_position(likely, position))),
      evaluation(evaluator.evaluate(*workload)) {}

bool is_short_at_high_guess(const Evaluation& evaluation, int place) {
  const Workload& workload = *evaluation.workload;
  const TableSetup& setup = evaluation.tables[place].configured->setup();
  if (setup.mode() == Mode::on_demand || !has_guess(evaluation, place)) return false;
  const TableLoad high = high_load_of(evaluation, place);
  return std::ranges::any_of(
      simulate_table(workload, workload.tables[place], high, setup),
      [&](const LaneRun& run) { return run.fails_at(Limit::provisioned, workload.planning); });
}

bool waits_for_measurement(const Evaluation& evaluation, int place) {
  const Workload& workload = *evaluation.workload;
  return workload.timeline.month_index == 0 && workload.tables[place].target_is_new(0) &&
         has_guess(evaluation, place);
}

std::set<int> waiting_tables(const Evaluation& evaluation) {
  std::set<int> tables;
  for (int place = 0; place < std::ssize(evaluation.tables); ++place) {
    if (waits_for_measurement(evaluation, place)) tables.insert(place);
  }
  return tables;
}

}  // namespace ddbcap
