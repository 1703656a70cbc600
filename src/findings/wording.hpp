#pragma once

#include <string>

#include "findings/finding.hpp"

namespace ddbcap {

struct Wording {
  std::string message;
  std::string fix;
  std::string reason;  // AWS's throttling reason
};

// `workload` is the one in which it was found.
Wording wording_of(const Finding& finding, const Workload& workload);

struct WordedFinding : Finding, Wording {};

// "status = open", or "the hottest status".
std::string key_label(const std::string& entry, const std::string& value);

}  // namespace ddbcap
