#include "analysis/finding.hpp"

namespace ddbcap {

const std::vector<std::string>& finding_ids() {
  static const std::vector<std::string> ids{
      "hot-key",    "key-spread-unknown", "item-collection",    "throttling",      "needs-prewarm",
      "quota",      "backfill",           "demand-understated", "storage-unknown", "index-writes-unknown",
      "scan",       "filter-waste",       "size-step",          "no-traffic",      "attribute-unknown",
      "dax-payoff", "unsupported",        "failed-write-size",  "short-job",       "cold-cache",
      "failover",   "high-guess",         "schedule-conflict"};
  return ids;
}

void sort_findings(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
}

}  // namespace ddbcap
