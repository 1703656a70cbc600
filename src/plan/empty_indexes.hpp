#pragma once

#include "plan/scenario.hpp"

namespace ddbcap {

// Gives each finding of an empty index what the index would cost if every item were in it.
void price_empty_indexes(const Scenario& scenario, std::vector<Finding>& findings, Evaluator& evaluator);

}  // namespace ddbcap
