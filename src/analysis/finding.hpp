#pragma once

#include <optional>
#include <string>
#include <vector>

#include "load/document.hpp"
#include "model/table.hpp"

namespace ddbcap {

struct Finding {
  struct Key {
    Dimension dimension;
    double load;
    double limit;
    int shards;
  };

  std::string id;
  Severity severity = Severity::note;
  std::string target;
  std::string subject;   // tells apart findings of one id and target, from one workload to the next
  double magnitude = 0;  // larger is worse
  Location at;
  std::string message;
  std::string fix;
  std::vector<std::string> patterns;
  std::optional<Key> key;
  std::string reason;         // AWS's throttling reason
  std::vector<Setting> cure;  // where the workload can say the fix

  // The same from one workload to the next. It refers to the finding.
  using Identity = std::tuple<std::string_view, std::string_view, std::string_view>;
  Identity identity() const { return {id, target, subject}; }
};

// Every id that a finding can have.
const std::vector<std::string>& finding_ids();

// The worst first.
void sort_findings(std::vector<Finding>& findings);

}  // namespace ddbcap
