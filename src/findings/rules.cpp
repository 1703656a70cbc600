#include "findings/rules.hpp"

#include <algorithm>

namespace ddbcap {

Finding TableView::finding(FindingId id, facts::Any facts, int target) const {
  return {.id = id,
          .facts = std::move(facts),
          .table = place,
          .target = table().target_name(target),
          .at = table().target_at(target)};
}

std::vector<Finding> findings_of(const Evaluation& evaluation) {
  std::vector<Finding> findings;
  for (int place = 0; place < std::ssize(evaluation.tables); ++place) {
    for (const auto rule :
         {find_key_problems, find_capacity_problems, find_pattern_problems, find_design_problems})
      rule({evaluation, place}, findings);
  }
  find_account_problems(evaluation, findings);
  sort_worst_first(findings);
  return findings;
}

void sort_worst_first(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
}

}  // namespace ddbcap
