#pragma once

#include <vector>

#include "findings/wording.hpp"
#include "plan/scenario.hpp"

namespace ddbcap {

struct FindingChange {
  enum class State { added, worse, gone };
  State state = State::added;
  WordedFinding finding;
};
const char* name_of(FindingChange::State state);

// The findings on the day that a change ships, when the tables have served only what the base did.
std::vector<WordedFinding> findings_after(const Evaluation& base, const ScenarioPtr& after,
                                          Evaluator& evaluator);

std::vector<FindingChange> compare_findings(const Evaluation& base, const std::vector<WordedFinding>& after);

// Whether DynamoDB has to build the index, to get from the old table to the new one.
bool is_built_anew(const Index& index, const Table& old);

}  // namespace ddbcap
