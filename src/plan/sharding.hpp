#pragma once

#include <vector>

#include "findings/wording.hpp"
#include "plan/remedy.hpp"
#include "plan/scenario.hpp"

namespace ddbcap {

// One remedy for each spread entry that these findings of the scenario call for sharding. Other findings
// are ignored.
std::vector<Remedy> shard_hot_keys(const ScenarioPtr& scenario, const std::vector<Finding>& findings,
                                   Evaluator& evaluator);

// The findings in words. A hot key's fix is its remedy, with the price.
std::vector<WordedFinding> worded(const ScenarioPtr& scenario, std::vector<Finding> findings,
                                  Evaluator& evaluator);

}  // namespace ddbcap
