#pragma once

#include <memory>
#include <vector>

#include "evaluate/evaluator.hpp"
#include "findings/finding.hpp"
#include "load/load.hpp"

namespace ddbcap {

// A workload, perhaps with edits made, and what it comes to. It refers to the evaluator's book.
struct Scenario {
  std::shared_ptr<const Loaded> loaded;
  Evaluation evaluation;
  std::vector<Finding> findings;
  std::vector<Edit> edits;  // that lead to it from the workload as it is written

  const Workload& workload() const { return loaded->workload; }
};

using ScenarioPtr = std::shared_ptr<const Scenario>;

// Throws InputError on a missing price.
ScenarioPtr scenario_of(std::shared_ptr<const Loaded> loaded, Evaluator& evaluator);
// The same for a workload that outlives the scenario.
ScenarioPtr scenario_of(const Loaded& loaded, Evaluator& evaluator);

// With more edits made. Throws InputError where they leave the workload invalid, or without a price.
ScenarioPtr changed(const ScenarioPtr& from, const std::vector<Edit>& edits, Evaluator& evaluator);

// Of one independent part alone, so that trying a change costs only the part's size.
ScenarioPtr part_of(const ScenarioPtr& whole, const WorkloadPart& part, Evaluator& evaluator);

// The units that throttle in the lanes that throttle too much.
double excess_throttled(const Scenario& scenario);

// Whether `after` has no more throttling, and no error or barring finding that is new or worse.
bool adds_no_risk(const Scenario& before, const Scenario& after);

}  // namespace ddbcap
