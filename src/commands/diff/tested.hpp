#pragma once

#include "commands/diff/diff.hpp"
#include "evaluate/evaluator.hpp"

namespace ddbcap {

// Adds what the tests show and the plain comparison cannot: changes behind a figure that the workload
// replaces, and behind the mean of a journey that has other runs than before.
void compare_tests(const Change& change, Evaluator& evaluator, Diff& diff);

}  // namespace ddbcap
