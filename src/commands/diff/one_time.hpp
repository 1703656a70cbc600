#pragma once

#include <vector>

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// What the change costs once: its new jobs, and what it takes to get from each old table to the new one.
std::vector<OneTime> one_time_costs(const Evaluation& before, const Evaluation& after);

}  // namespace ddbcap
