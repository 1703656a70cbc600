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

Finding TableView::lane_finding(FindingId id, facts::Any facts, const facts::Lane& lane) const {
  Finding found = finding(id, std::move(facts), lane.target);
  found.subject = name_of(lane.dimension) + (lane.replica > 0 ? table().where(lane.replica) : "");
  if (const Location& capacity = table().replicas[lane.replica].capacity[lane.target].at; capacity.file)
    found.at = capacity;
  for (const Contribution& part : result().demand.contributions) {
    if (part.replica != lane.replica || part.dimension != lane.dimension ||
        table().capacity_owner(part.target) != lane.target)
      continue;
    std::string name = contributor_name(workload(), part.pattern);
    if (found.patterns.empty() || found.patterns.back() != name) found.patterns.push_back(std::move(name));
  }
  return found;
}

std::vector<Finding> findings_of(const Evaluation& evaluation) {
  std::vector<Finding> findings;
  for (int place = 0; place < std::ssize(evaluation.tables); ++place) {
    for (const auto rule :
         {find_key_problems, find_capacity_problems, find_unknown_history, find_pattern_problems,
          find_recorded_problems, find_design_problems, find_refused_designs})
      rule({evaluation, place}, findings);
  }
  find_account_problems(evaluation, findings);
  for (const Unread& unread : evaluation.workload->unread) {
    findings.push_back({.id = FindingId::not_read,
                        .facts = unread,
                        .target = unread.target,
                        .subject = unread.cause,
                        .at = unread.at});
  }
  sort_worst_first(findings);
  return findings;
}

void sort_worst_first(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
}

}  // namespace ddbcap
