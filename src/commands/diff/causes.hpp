#pragma once

#include "commands/diff/diff.hpp"

namespace ddbcap {

// Adds to `diff` why the list cost of each table differs between two evaluations at the same prices.
void attribute_change(const Evaluation& before, const Evaluation& after, CauseKind kind, Diff& diff);

}  // namespace ddbcap
