#include "analysis/trial.hpp"

#include <algorithm>

namespace ddbcap {

std::optional<Trial> try_settings(const Trial& from, std::vector<Setting> settings) try {
  auto loaded = std::make_shared<const Loaded>(vary(*from.loaded, settings));
  auto study = std::make_shared<const Study>(restudy(loaded->workload, *from.study));
  return Trial{std::move(settings), std::move(loaded), std::move(study)};
} catch (const InputError&) {
  return std::nullopt;
}

double throttled_units(const Study& study) {
  double units = 0;
  for (const TableResult& table : study.tables) {
    units += table.configured->throttled_share() > study.workload->planning.throttle_tolerance
                 ? table.configured->throttled
                 : 0;
  }
  return units;
}

bool adds_no_risk(const Study& before, const Study& after) {
  if (throttled_units(after) > throttled_units(before) * (1 + 1e-6)) return false;
  const std::vector<Finding> known = before.findings();
  return std::ranges::all_of(after.findings(), [&](const Finding& finding) {
    return (finding.severity != Severity::error && !finding.key && finding.id != "unsupported") ||
           std::ranges::any_of(known, [&](const Finding& old) {
             return old.identity() == finding.identity() && old.severity >= finding.severity &&
                    old.magnitude * (1 + 1e-6) >= finding.magnitude;
           });
  });
}

}  // namespace ddbcap
