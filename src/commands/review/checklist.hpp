#pragma once

#include <optional>
#include <vector>

#include "commands/estimate/estimate.hpp"
#include "commands/review/questions.hpp"

namespace ddbcap {

struct ChecklistStep {
  Remedy remedy;  // its edits apply to the workload as it is written, without those of other steps
  bool required = true;
  bool is_recommended = false;     // it is part of the plan that `emit` writes
  std::vector<Answer> answers;     // of a question
  std::optional<double> headroom;  // that a guard leaves, at the most
};

// The questions, the plan's required remedies, and what is advised beside them.
struct Checklist {
  std::vector<ChecklistStep> steps;  // in order of time
  std::vector<Edit> edits;           // of the required steps and the guards, in the order in which they apply
  std::vector<WordedFinding> incurable;
  std::vector<WordedFinding> unanswered;  // the questions that still stand after those edits
  bool leads_to_go = true;
  Dollars total_after;
};

Checklist make_checklist(const Estimate& estimate);

// Whether any table is asked for anything. Without that, nothing is known to be safe.
bool has_demand(const Evaluation& evaluation);

}  // namespace ddbcap
