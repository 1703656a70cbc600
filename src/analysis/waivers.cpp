#include "analysis/waivers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "input/clock.hpp"
#include "input/diagnostics.hpp"

namespace ddbcap {
namespace {

struct ScopedWaiver {
  const Waiver* waiver;
  std::string target;
  bool used = false;

  bool matches(const Finding& finding) const {
    const bool whole_table = waiver->target.empty() && table_in(finding.target) == target;
    return waiver->finding == finding.id && (target.empty() || finding.target == target || whole_table);
  }
};

}  // namespace

std::string WaivedFinding::text() const {
  return fmt::format("{} on {} is waived: {}", finding.id, finding.target, reason);
}

Waivers apply_waivers(const Workload& workload, const std::vector<Finding>& findings, std::int64_t now) {
  Waivers result;
  std::vector<ScopedWaiver> waivers;
  const auto gather = [&](const Budget& budget, const std::string& table) {
    for (const Waiver& waiver : budget.waivers) {
      if (std::ranges::find(finding_ids(), waiver.finding) == finding_ids().end()) {
        throw InputError(waiver.at, "there is no finding " + quote(waiver.finding),
                         suggest(waiver.finding, finding_ids()));
      }
      if (waiver.until && now / k_minutes_per_day > *waiver.until / k_minutes_per_day) {
        result.notes.push_back(fmt::format("The waiver of {} on line {} expired on {}.", waiver.finding,
                                           waiver.at.line(), show_date(*waiver.until)));
      } else {
        waivers.push_back({&waiver, waiver.target.empty() ? table : waiver.target});
      }
    }
  };
  gather(workload.budget, "");
  for (const Table& table : workload.tables) gather(table.budget, table.name);
  for (const Finding& finding : findings) {
    const auto found =
        std::ranges::find_if(waivers, [&](const ScopedWaiver& one) { return one.matches(finding); });
    if (found == waivers.end()) {
      result.standing.push_back(finding);
      continue;
    }
    found->used = true;
    result.waived.push_back({finding, found->waiver->reason});
  }
  for (const ScopedWaiver& one : waivers) {
    if (!one.used)
      result.notes.push_back(fmt::format("The waiver of {} on line {} is unused: it matches no finding.",
                                         one.waiver->finding, one.waiver->at.line()));
  }
  return result;
}

}  // namespace ddbcap
