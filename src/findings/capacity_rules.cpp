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

  void quota() const {
    // The warm throughput of a table in use is a fact about it, and not something that is asked for.
    const bool asks_for_warmth =
        !has_been_in_use(m_table).value_or(false) || m_table.target_is_new(m_lane.target);
    const double warm = asks_for_warmth ? m_table.target_warm(m_lane.target)[m_lane.dimension] : 0;
    const double quota = m_planning.table_quota[m_lane.dimension];
    const double served = std::max(m_lane.peak.ever, m_lane.capacity_peak);
    // A quota that is raised for the traffic has room for its pre-warming.
    const bool covers_warmth = is_past(served, quota) && warm <= quota_for(served);
    const double need = covers_warmth ? served : std::max(served, warm);
    if (is_past(need, quota)) add(FindingId::quota, facts::TableQuota{m_place, need}, Severity::error, need);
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

  void decreases() const {
    constexpr double k_worth_a_note = 0.01;
    constexpr double k_worth_a_warning = 0.1;
    if (m_lane.held_up_hours <= 0) return;
    const Dollars cost = m_view.evaluation.prices.cost(m_lane.usage, m_lane.held_up_hours);
    if (cost < k_half_cent || cost < m_lane.cost * k_worth_a_note) return;
    add(FindingId::decreases_refused, facts::DecreasesRefused{m_place, cost, m_lane.cost},
        cost < m_lane.cost * k_worth_a_warning ? Severity::note : Severity::warning, cost.value);
  }

  void tight_maximum() const {
    constexpr double k_least_room = 1.25;
    const Policy* policy = m_lane.policy;
    if (policy == nullptr || !policy->target || policy->min >= policy->max || m_lane.own_throttled > 0)
      return;
    const double most = std::max(policy->max, m_lane.capacity_peak);
    if (most < m_lane.peak.ever * k_least_room && most < m_planning.table_quota[m_lane.dimension])
      add(FindingId::near_maximum, facts::NearMaximum{m_lane.dimension, most, m_lane.peak.ever},
          Severity::note, 0);
  }

private:
  void add(FindingId id, facts::Any facts, Severity severity, double magnitude) const {
    Finding& finding = m_findings.emplace_back(m_view.lane_finding(id, std::move(facts), m_place));
    finding.severity = severity;
    finding.magnitude = magnitude;
  }

  const TableView& m_view;
  const Table& m_table;
  const Planning& m_planning;
  const LaneResult& m_lane;
  facts::Lane m_place;
  std::vector<Finding>& m_findings;
};

Finding backfill_finding(const TableView& view, int target) {
  constexpr Duration k_too_long = k_day * 30;
  const LaneResult& lane = view.result().configured->lane(0, target, Dimension::write);
  const double in_use = lane.units.usual / view.workload().timeline.month().count();
  const double quota = view.workload().planning.table_quota.write;
  const double most =
      lane.policy ? lane.policy->first()
                  : std::min(quota, view.table().home().capacity[target].max_units.write.value_or(quota));
  facts::Backfill facts{.entries = view.contents().targets[target].count,
                        .units = backfill_units(view.table(), view.contents(), target),
                        .usual_peak = lane.peak.usual,
                        .target = target};
  // On-demand grows as it is filled, so it is too slow only if its most is. One that throttles is told so.
  const bool is_too_slow = facts.units > std::max(0.0, most - in_use) * k_too_long.count() &&
                           (lane.policy != nullptr || most > in_use);
  facts.spare = (lane.policy != nullptr || is_too_slow ? most : std::min(most, lane.warm)) - in_use;
  if (facts.spare > 0) facts.time = Duration(facts.units / facts.spare);
  if (lane.policy) facts.capacity = most;
  facts.starves = lane.policy != nullptr && is_past(lane.peak.usual, most);
  Finding finding = view.finding(FindingId::backfill, facts, target);
  finding.severity = facts.starves || is_too_slow ? Severity::error : Severity::note;
  if (is_too_slow) finding.magnitude = facts.units / k_too_long.count() + in_use - most;
  if (facts.starves) finding.magnitude = std::max(finding.magnitude, lane.peak.usual - most);
  return finding;
}

// A key that a short event overruns is a hot key.
void find_short_events(const TableView& view, std::vector<Finding>& findings) {
  for (const Spike& spike : view.result().spikes) {
    const TargetLoad& load = view.result().demand.load[spike.replica][spike.target];
    const Dimension d = spike.dimension;
    if (!load.load[d].has_short_event() || !is_past(spike.peak, spike.most)) continue;
    // Where whole minutes are as high, and throttle, that has a finding already.
    const LaneResult& lane = view.result().configured->lane(spike.replica, spike.target, d);
    if (!is_past(spike.peak, lane.peak.ever) && lane.fails_at(spike.limit, view.workload().planning))
      continue;
    facts::ShortEvent facts{spike};
    for (const Load::Term& term : load.load[d].terms()) {
      for (const Surge* event : term.shape->short_events()) {
        if (!holds(facts.events, event->name)) facts.events.push_back(event->name);
      }
    }
    findings.push_back(view.lane_finding(FindingId::short_event, facts, {spike.replica, spike.target, d}));
    findings.back().magnitude = spike.peak / spike.most;
  }
}

Finding short_job_finding(const TableView& view, const ShortJob& job) {
  const Caller& caller = view.workload().caller(job.caller);
  Finding finding = view.finding(
      FindingId::short_job,
      facts::ShortJob{k_minute * caller.level.run->duration, view.table().target_name(job.target), job.key,
                      job.dimension, job.peak, job.most,
                      k_minute * std::min(caller.level.run->every.value_or(1), 1.0), job.caller});
  const bool throttles = is_past(job.peak, job.most);
  finding.severity = throttles ? Severity::error : Severity::warning;
  finding.subject = caller.name;
  finding.magnitude = throttles ? job.peak / job.most : 0;
  finding.at = caller.at;
  finding.patterns = {caller.name};
  return finding;
}

}  // namespace

void find_capacity_problems(const TableView& view, std::vector<Finding>& findings) {
  for (const LaneResult& lane : view.result().configured->lanes) {
    const LaneRules rules(view, lane, findings);
    for (const Limit limit : {Limit::provisioned, Limit::maximum, Limit::growth}) rules.throttling(limit);
    rules.quota();
    rules.schedule();
    rules.decreases();
    rules.tight_maximum();
  }
  for (int target = 1; target < view.table().targets() && view.workload().timeline.month_index == 0;
       ++target) {
    if (view.table().index(target)->is_new) findings.push_back(backfill_finding(view, target));
  }
  for (const ShortJob& job : view.result().short_jobs) findings.push_back(short_job_finding(view, job));
  find_short_events(view, findings);
  find_measurement_problems(view, findings);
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
