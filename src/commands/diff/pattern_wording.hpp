#pragma once

#include <string>

#include "commands/diff/diff.hpp"

namespace ddbcap {

// Why a pattern's or a journey's cost changed, in the user's terms. Its place is negative on a side that
// lacks it.
std::string explain_caller_change(const Evaluation& before, int old_caller, const Evaluation& after,
                                  int new_caller, CauseKind kind);

}  // namespace ddbcap
