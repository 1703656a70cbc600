#pragma once

#include <set>

#include "commands/diff/diff.hpp"
#include "findings/waivers.hpp"

namespace ddbcap {

enum class BudgetRule { monthly, increase, unit_increase, units, finding };
const char* name_of(BudgetRule rule);

struct Violation {
  BudgetRule rule = BudgetRule::monthly;
  std::string target;
  std::string message;
  Location at;
  std::string what;  // tells apart the violations of one rule and target
};

struct Check {
  std::string path;
  bool compared = false;  // a base was asked for
  Diff diff;
  std::vector<Violation> violations;
  std::vector<WaivedFinding> waived;
  std::vector<std::string> notes;
  std::set<BudgetRule> rules_held;
  bool is_new = false;                      // since the base
  bool is_new_stack = false;                // a template or the like, which is named in place of a workload
  std::vector<Violation> under_old_limits;  // where it passes only since it edits them
};

// `flags` holds the limits from the command line, which replace the workload's own.
Check check_change(const Change& change, const Budget& flags, std::int64_t now);

// Stacks that are checked together are held to the limit on increases as they would be in one folder, so that
// a new one counts.
void hold_new_stacks(std::vector<Check>& checks, const Budget& flags);

// The diffs of several checks as one.
Diff combined_diff(const std::vector<Check>& checks);

}  // namespace ddbcap
