#include <algorithm>

#include "evaluate/account.hpp"
#include "evaluate/services.hpp"
#include "findings/rules.hpp"
#include "findings/sizing.hpp"

namespace ddbcap {
namespace {

// The rules for one lane of the configured capacity.
class LaneRules {
public:
  LaneRules(const TableView& view, const LaneResult& lane, std::vector<Finding>& findings)
      : m_view(view),
        m_table(view.table()),
        m_planning(view.workload().planning),
        m_lane(lane),
        m_place{lane.replica, lane.target, lane.dimension},
        m_findings(findings) {}

  void throttling(Limit limit) const {
    const Throttling& throttling = m_lane.by_limit[limit];
    if (throttling.units <= 0) return;
    facts::Throttles facts{m_place, limit, throttling, m_lane.demanded, m_lane.peak.ever, m_lane.warm};
    if (const Policy* policy = m_lane.policy) {
      facts.is_fixed = policy->is_fixed();
      facts.is_capped = m_lane.capacity_peak >= policy->max && m_lane.peak.ever > policy->max;
      facts.starts_low =
          has_opening(policy, m_table.target_is_new(m_lane.target)) && policy->first() < m_lane.peak.usual;
    }
    if (limit == Limit::growth)
      facts.warm_needed =
          warmth_of(*m_view.result().configured, m_lane.target, m_planning).needed[m_lane.dimension];
    add(limit == Limit::growth ? FindingId::needs_prewarm : FindingId::throttling, facts,
        m_lane.throttles_too_much(m_planning) ? Severity::error : Severity::note, throttling.units);
  }

  void may_be_new() const {
    const bool is_known = m_table.is_new.has_value() || m_table.measured.read || m_table.measured.write;
    if (m_lane.policy != nullptr || is_known || m_lane.by_limit[Limit::growth].units > 0) return;
    if (m_lane.peak.usual <= m_lane.granted * (1 + k_float_slack)) return;
    const double needed =
        warmth_if_new(*m_view.result().configured, m_lane.target, m_planning).needed[m_lane.dimension];
    add(FindingId::needs_prewarm, facts::MayBeNew{m_place, m_lane.peak.usual, m_lane.granted, needed},
        Severity::warning, m_lane.peak.usual);
  }

  void quota() const {
    const double need = std::max(m_lane.peak.ever, m_lane.capacity_peak);
    if (need > m_planning.table_quota[m_lane.dimension] * (1 + k_float_slack))
      add(FindingId::quota, facts::TableQuota{m_place, need}, Severity::error, need);
  }

  void schedule() const {
    if (!m_lane.policy) return;
    const std::optional<ScheduleConflict> conflict =
        Schedule(*m_lane.policy, m_view.workload().timeline).conflict();
    if (!conflict) return;
    add(FindingId::schedule_conflict,
        facts::ScheduleConflict{m_lane.dimension, m_lane.policy->schedule[conflict->action].time(),
                                conflict->crosses},
        conflict->crosses ? Severity::error : Severity::warning, 0);
  }

  void understated() const {
    const auto& measured = m_table.target_measured(m_lane.target)[m_lane.dimension];
    if (m_lane.replica == 0 && measured && measured->throttle_events > 0)
      add(FindingId::demand_understated, facts::Understated{m_lane.dimension, measured->throttle_events},
          Severity::warning, 0);
  }

private:
  void add(FindingId id, facts::Any facts, Severity severity, double magnitude) const {
    Finding& finding = m_findings.emplace_back(m_view.finding(id, std::move(facts), m_lane.target));
    finding.severity = severity;
    finding.magnitude = magnitude;
    finding.subject = name_of(m_lane.dimension) + (m_lane.replica > 0 ? m_table.where(m_lane.replica) : "");
    if (const Location& capacity = m_table.replicas[m_lane.replica].capacity[m_lane.target].at; capacity.file)
      finding.at = capacity;
    for (const Contribution& part : m_view.result().demand.contributions) {
      if (part.replica != m_lane.replica || part.dimension != m_lane.dimension ||
          m_table.capacity_owner(part.target) != m_lane.target)
        continue;
      std::string name = contributor_name(m_view.workload(), part.pattern);
      if (finding.patterns.empty() || finding.patterns.back() != name)
        finding.patterns.push_back(std::move(name));
    }
  }

  const TableView& m_view;
  const Table& m_table;
  const Planning& m_planning;
  const LaneResult& m_lane;
  facts::Lane m_place;
  std::vector<Finding>& m_findings;
};

Finding backfill_finding(const TableView& view, int target) {
  const LaneResult& lane = view.result().configured->lane(0, target, Dimension::write);
  const double capacity = lane.policy ? lane.policy->first() : lane.warm;
  facts::Backfill facts{.entries = view.contents().targets[target].count,
                        .spare = capacity - lane.units.usual / view.workload().timeline.month().count(),
                        .usual_peak = lane.peak.usual};
  if (facts.spare > 0)
    facts.hours = backfill_units(view.table(), view.contents(), target) / facts.spare / k_hour.count();
  if (lane.policy) facts.capacity = capacity;
  const bool starves = lane.policy != nullptr && capacity * (1 + k_float_slack) < lane.peak.usual;
  Finding finding = view.finding(FindingId::backfill, facts, target);
  finding.severity = starves ? Severity::error : Severity::note;
  finding.magnitude = starves ? lane.peak.usual - capacity : 0;
  return finding;
}

Finding short_job_finding(const TableView& view, const ShortJob& job) {
  const Pattern& pattern = view.workload().patterns[job.pattern];
  Finding finding =
      view.finding(FindingId::short_job,
                   facts::ShortJob{k_minute * pattern.run->duration, view.table().target_name(job.target),
                                   job.key, job.dimension, job.peak, job.most});
  const bool throttles = job.peak > job.most * (1 + k_float_slack);
  finding.severity = throttles ? Severity::error : Severity::warning;
  finding.subject = pattern.name;
  finding.magnitude = throttles ? job.peak / job.most : 0;
  finding.at = pattern.at;
  finding.patterns = {pattern.name};
  return finding;
}

}  // namespace

void find_capacity_problems(const TableView& view, std::vector<Finding>& findings) {
  for (const LaneResult& lane : view.result().configured->lanes) {
    const LaneRules rules(view, lane, findings);
    for (const Limit limit : {Limit::provisioned, Limit::maximum, Limit::growth}) rules.throttling(limit);
    rules.may_be_new();
    rules.quota();
    rules.schedule();
    rules.understated();
  }
  for (int target = 1; target < view.table().targets() && view.workload().timeline.month_index == 0;
       ++target) {
    if (view.table().index(target)->is_new) findings.push_back(backfill_finding(view, target));
  }
  for (const ShortJob& job : view.result().short_jobs) findings.push_back(short_job_finding(view, job));
}

void find_account_problems(const Evaluation& evaluation, std::vector<Finding>& findings) {
  for (const auto& [place, need] : provisioned_peaks(evaluation, &SceneHours::capacity)) {
    const auto& [region, dimension] = place;
    if (need <= evaluation.workload->planning.account_quota[dimension]) continue;
    findings.push_back({.id = FindingId::quota,
                        .facts = facts::AccountQuota{dimension, need},
                        .target = region,
                        .subject = std::string("account ") + name_of(dimension),
                        .magnitude = need,
                        .at = evaluation.workload->at});
  }
}

std::vector<Finding> find_high_guesses(const Evaluation& likely, const Evaluation& high) {
  const Planning& planning = likely.workload->planning;
  std::vector<Finding> findings;
  for (int place = 0; place < std::ssize(high.tables); ++place) {
    const ModeResult& result = *high.tables[place].configured;
    if (likely.tables[place].configured->excess_throttled(planning) > 0 ||
        result.excess_throttled(planning) == 0)
      continue;
    findings.push_back(
        TableView{likely, place}.finding(FindingId::high_guess, facts::HighGuess{result.throttled_share()}));
    findings.back().magnitude = result.throttled;
  }
  return findings;
}

}  // namespace ddbcap
