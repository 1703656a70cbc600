#pragma once

#include <vector>

#include "commands/estimate/estimate.hpp"

namespace ddbcap {

struct ChecklistStep {
  Remedy remedy;
  bool required = true;
};

// The plan's required remedies, and what is advised beside them.
struct Checklist {
  std::vector<ChecklistStep> steps;  // in order of time
  std::vector<Edit> edits;           // of the required steps and the guards, in the order in which they apply
  std::vector<WordedFinding> incurable;
  bool leads_to_go = true;
  Dollars total_after;
};

Checklist make_checklist(const Estimate& estimate);

// Whether any table is asked for anything. Without that, nothing is known to be safe.
bool has_demand(const Evaluation& evaluation);

}  // namespace ddbcap
