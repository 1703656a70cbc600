#pragma once

#include <string>

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// "8 GetItem calls on orders are new", the dearest change first.
std::string explain_changed_calls(const Evaluation& before, int old_caller, const Evaluation& after,
                                  int new_caller);

// "history takes 7 read units, not 3: ", and then the same.
std::string explain_journey_change(const Evaluation& before, int old_caller, const Evaluation& after,
                                   int new_caller);

}  // namespace ddbcap
