#pragma once

#include "ddbcap/analysis/diff.hpp"

namespace ddbcap {

struct Violation {
  std::string rule;  // monthly, increase or finding
  std::string target;
  std::string message;
  Location at;
};

struct WaivedFinding {
  Finding finding;
  std::string reason;
};

// Findings, less those that a waiver in force accepts.
struct Waivers {
  std::vector<Finding> standing;
  std::vector<WaivedFinding> waived;
  std::vector<std::string> notes;  // of waivers that have expired or match nothing
};

// `now` is minutes since 1970.
Waivers apply_waivers(const Workload& workload, const std::vector<Finding>& findings, std::int64_t now);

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
