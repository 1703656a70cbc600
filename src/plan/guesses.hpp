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

// A new table whose rates are guesses. Nothing is provisioned or bought for it until it has been measured.
bool waits_for_measurement(const Evaluation& evaluation, int place);
std::set<int> waiting_tables(const Evaluation& evaluation);

}  // namespace ddbcap
