#pragma once

#include <memory>
#include <set>

#include "evaluate/evaluator.hpp"

// Rates that are guesses.
namespace ddbcap {

// A workload with every guess at one position, from -1 (low) through 0 (likely) to 1 (high), evaluated.
struct Guessed {
  Guessed(const Workload& likely, double position, Evaluator& evaluator);

  std::unique_ptr<const Workload> workload;
  Evaluation evaluation;
};

// Whether the table's provisioned capacity throttles too much with every guess at its high.
bool is_short_at_high_guess(const Evaluation& evaluation, int place);

// A new table whose rates are guesses. Nothing is provisioned or bought for it until it has been measured.
bool waits_for_measurement(const Evaluation& evaluation, int place);
std::set<int> waiting_tables(const Evaluation& evaluation);

}  // namespace ddbcap
