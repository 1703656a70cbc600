#pragma once

#include <string>
#include <utility>
#include <vector>

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// What one request of a pattern takes from each table and index, in the workload's order.
std::vector<std::pair<std::string, ReadWrite<Units>>> units_by_target(const Evaluation& evaluation,
                                                                      int pattern);

}  // namespace ddbcap
