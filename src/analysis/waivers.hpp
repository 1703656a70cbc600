#pragma once

#include "analysis/finding.hpp"
#include "model/workload.hpp"

namespace ddbcap {

struct WaivedFinding {
  Finding finding;
  std::string reason;

  std::string text() const;
};

// Findings, less those that a waiver in force accepts.
struct Waivers {
  std::vector<Finding> standing;
  std::vector<WaivedFinding> waived;
  std::vector<std::string> notes;  // of waivers that have expired or match nothing
};

// `now` is minutes since 1970.
Waivers apply_waivers(const Workload& workload, const std::vector<Finding>& findings, std::int64_t now);

}  // namespace ddbcap
