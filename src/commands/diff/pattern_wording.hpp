#pragma once

#include <string>

#include "commands/diff/diff.hpp"

namespace ddbcap {

// Why a pattern's cost changed, in the user's terms. Its place is negative on a side that lacks it.
std::string explain_pattern_change(const Evaluation& before, int old_pattern, const Evaluation& after,
                                   int new_pattern, CauseKind kind);

}  // namespace ddbcap
