#pragma once

#include "evaluate/evaluation.hpp"

// What a table may be asked for beyond its likely load today. Its demand must be in the evaluation.
namespace ddbcap {

bool has_guess(const Evaluation& evaluation, int place);
// With every guess at its high.
TableLoad high_load_of(const Evaluation& evaluation, int place);
Outlook outlook_of(const Evaluation& evaluation, int place);

}  // namespace ddbcap
