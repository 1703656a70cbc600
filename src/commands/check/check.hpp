#pragma once

#include "commands/diff/diff.hpp"
#include "findings/waivers.hpp"

namespace ddbcap {

enum class BudgetRule { monthly, increase, finding };
const char* name_of(BudgetRule rule);

struct Violation {
  BudgetRule rule = BudgetRule::monthly;
  std::string target;
  std::string message;
  Location at;
};

struct Check {
  std::string path;
  bool compared = false;  // a base was asked for
  Diff diff;
  std::vector<Violation> violations;
  std::vector<WaivedFinding> waived;
  std::vector<std::string> notes;
};

// `flags` holds the limits from the command line, which replace the workload's own.
Check check_workload(const Loaded* base, const Loaded& loaded, Diff diff, const Budget& flags, bool compared,
                     std::int64_t now);

// The diffs of several checks as one.
Diff combined_diff(const std::vector<Check>& checks);

}  // namespace ddbcap
