#include "plan/scenario.hpp"

#include <algorithm>
#include <map>

#include "capacity/autoscaling.hpp"
#include "findings/rules.hpp"
#include "plan/edits.hpp"

namespace ddbcap {
namespace {

Scenario evaluated(std::shared_ptr<const Loaded> loaded, Evaluator& evaluator) {
  Evaluation evaluation = evaluator.evaluate(loaded->workload);
  std::vector<Finding> findings = findings_of(evaluation);
  return {std::move(loaded), std::move(evaluation), std::move(findings)};
}

}  // namespace

ScenarioPtr scenario_of(std::shared_ptr<const Loaded> loaded, Evaluator& evaluator) {
  return std::make_shared<const Scenario>(evaluated(std::move(loaded), evaluator));
}

ScenarioPtr scenario_of(const Loaded& loaded, Evaluator& evaluator) {
  return scenario_of(std::shared_ptr<const Loaded>(std::shared_ptr<void>(), &loaded), evaluator);
}

ScenarioPtr changed(const ScenarioPtr& from, const std::vector<Edit>& edits, Evaluator& evaluator) {
  if (edits.empty()) return from;
  Scenario next = evaluated(std::make_shared<const Loaded>(edited(*from->loaded, edits)), evaluator);
  next.edits = followed_by(from->edits, edits);
  return std::make_shared<const Scenario>(std::move(next));
}

ScenarioPtr part_of(const ScenarioPtr& whole, const WorkloadPart& part, Evaluator& evaluator) {
  if (part.tables.size() == whole->workload().tables.size()) return whole;
  return scenario_of(std::make_shared<const Loaded>(slice(*whole->loaded, part)), evaluator);
}

double excess_throttled(const Scenario& scenario) {
  double units = 0;
  for (const TableResult& table : scenario.evaluation.tables)
    units += table.configured->excess_throttled(scenario.workload().planning);
  return units;
}

bool adds_no_risk(const Scenario& before, const Scenario& after) {
  // What throttles is a small difference of large sums, so the order of the patterns alone moves it this
  // much.
  constexpr double k_rounding = 1e-4;
  if (excess_throttled(after) > excess_throttled(before) * (1 + k_rounding)) return false;
  std::multimap<Finding::Identity, const Finding*> known;
  for (const Finding& finding : before.findings) known.emplace(finding.identity(), &finding);
  return std::ranges::all_of(after.findings, [&](const Finding& finding) {
    if (finding.severity != Severity::error && !info_of(finding.id).bars_advice) return true;
    const auto [first, end] = known.equal_range(finding.identity());
    return std::any_of(first, end, [&](const auto& old) {
      return old.second->severity >= finding.severity &&
             old.second->magnitude * (1 + k_rounding) >= finding.magnitude;
    });
  });
}

}  // namespace ddbcap
