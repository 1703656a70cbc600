#pragma once

#include <vector>

#include "plan/remedy.hpp"
#include "plan/scenario.hpp"

// What to do about the findings that block a launch. Each function takes those of the scenario.
namespace ddbcap {

// Changes to the application: shards, longer jobs, and GSIs in place of LSIs.
std::vector<Remedy> design_cures(const ScenarioPtr& scenario, const std::vector<Finding>& blocking,
                                 Evaluator& evaluator);

// Quotas, warm throughput, on-demand's maximums, a backfill's capacity, and settings that DynamoDB refuses.
std::vector<Remedy> limit_cures(const Scenario& scenario, const std::vector<Finding>& blocking,
                                Evaluator& evaluator);

// What the tables that wait for measurement need, to hold with every guess at its high.
std::vector<Remedy> high_guess_cures(const Scenario& scenario, Evaluator& evaluator);

// Whether the table's provisioned capacity is at fault, so that the cure is to choose its settings anew.
bool blames_capacity(const Finding& finding);

}  // namespace ddbcap
