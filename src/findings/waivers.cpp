#include "findings/waivers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "input/clock.hpp"
#include "input/diagnostics.hpp"

namespace ddbcap {
namespace {

void refuse_unknown_finding(const Waiver& waiver) {
  std::vector<std::string> names;
  names.reserve(k_findings.size());
  for (const FindingInfo& finding : k_findings) names.emplace_back(finding.name);
  if (!holds(names, waiver.finding))
    throw InputError(waiver.at, "there is no finding " + quote(waiver.finding),
                     suggest(waiver.finding, names));
}

}  // namespace

std::string WaivedFinding::text() const {
  return fmt::format("{} on {} is waived: {}", name_of(finding.id), finding.target, reason);
}

Waivers::Waivers(const Workload& workload, std::int64_t now) {
  const auto gather = [&](const Budget& budget, const std::string& table) {
    for (const Waiver& waiver : budget.waivers) {
      const bool has_expired = waiver.until && now / k_minutes_per_day > *waiver.until / k_minutes_per_day;
      m_waivers.push_back({&waiver, waiver.target.empty() ? table : waiver.target, has_expired});
    }
  };
  gather(workload.budget, "");
  for (const Table& table : workload.tables) gather(table.budget, table.name);
}

std::vector<Waivers::Scoped>::const_iterator Waivers::waiver_for(const Finding& finding) const {
  return std::ranges::find_if(m_waivers, [&](const Scoped& one) {
    if (one.has_expired || one.waiver->finding != name_of(finding.id)) return false;
    return one.target.empty() || finding.target == one.target ||
           (one.waiver->target.empty() && table_in(finding.target) == one.target);
  });
}

Standing Waivers::apply(const std::vector<WordedFinding>& findings) const {
  Standing standing;
  std::vector<bool> used(m_waivers.size());
  for (const WordedFinding& finding : findings) {
    const auto found = waiver_for(finding);
    if (found == m_waivers.end()) {
      standing.findings.push_back(finding);
      continue;
    }
    used[found - m_waivers.begin()] = true;
    standing.waived.push_back({static_cast<const Finding&>(finding), found->waiver->reason});
  }
  for (std::size_t i = 0; i < m_waivers.size(); ++i) {
    const Waiver& waiver = *m_waivers[i].waiver;
    refuse_unknown_finding(waiver);
    if (used[i]) continue;
    standing.notes.push_back(fmt::format("The waiver of {} on line {} {}.", waiver.finding, waiver.at.line(),
                                         m_waivers[i].has_expired ? "expired on " + show_date(*waiver.until)
                                                                  : "is unused: it matches no finding"));
  }
  return standing;
}

void refuse_hidden_tables(const Workload& workload, std::int64_t now) {
  const Waivers waivers(workload, now);
  Diagnostics diagnostics;
  for (const Unread& one : workload.unread) {
    if (!one.hides_tables || waivers.accepts({.id = FindingId::not_read, .target = one.target})) continue;
    diagnostics.add(one.at,
                    fmt::format("not-read on {}: {} The workload has tables that no source defines.",
                                one.target, one.cause),
                    one.remedy);
  }
  diagnostics.throw_if_any();
}

}  // namespace ddbcap
