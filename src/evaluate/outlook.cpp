#include "evaluate/outlook.hpp"

#include <algorithm>
#include <cmath>

namespace ddbcap {

bool has_guess(const Evaluation& evaluation, int place) {
  const auto is_guessed = [&](int stream) {
    return evaluation.workload->caller(evaluation.demand.streams[stream].caller).level.guess.has_value();
  };
  return std::ranges::any_of(evaluation.demand.streams_of[place], is_guessed);
}

TableLoad high_load_of(const Evaluation& evaluation, int place) {
  return demand_on_table(*evaluation.workload, evaluation.demand, *evaluation.shapes, place,
                         {.high_guesses = true})
      .load;
}

Outlook outlook_of(const Evaluation& evaluation, int place) {
  constexpr int k_months = 12;
  const Workload& workload = *evaluation.workload;
  double monthly = 1;
  for (const int stream : evaluation.demand.streams_of[place]) {
    if (const std::optional<int> curve =
            workload.caller(evaluation.demand.streams[stream].caller).level.curve)
      monthly = std::max(monthly, workload.curves[*curve].growth);
  }
  const Curve* of_measured = workload.default_curve();
  if (of_measured != nullptr &&
      std::ranges::any_of(loads_of(evaluation.tables[place].demand.load), &Load::is_measured))
    monthly = std::max(monthly, of_measured->growth);
  return {has_guess(evaluation, place) ? high_load_of(evaluation, place) : TableLoad{},
          std::pow(monthly, k_months)};
}

}  // namespace ddbcap
