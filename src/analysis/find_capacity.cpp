#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/study.hpp"
#include "input/clock.hpp"
#include "input/diagnostics.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// The rules for one lane of the configured capacity.
class LaneRules {
public:
  LaneRules(const TableContext& context, const LaneResult& lane)
      : m_context(context), m_table(context.table), m_lane(lane), m_dimension(name_of(lane.dimension)) {}

  void throttling(Limit limit) const {
    if (m_lane.by(limit).units <= 0) return;
    const bool fixed = m_lane.policy && m_lane.policy->is_fixed();
    const bool capped =
        m_lane.policy && m_lane.capacity_peak >= m_lane.policy->max && m_lane.peak > m_lane.policy->max;
    std::string fix =
        "Raise the minimum, lower the target, or schedule a minimum ahead of the surge. `ddbcap review` "
        "gives the values.";
    if (fixed || capped)
      fix = fmt::format("Raise the {} to cover the peak, or use the proposed policy (capacity: proposed).",
                        fixed ? "capacity" : "maximum");
    if (limit == Limit::maximum) fix = fmt::format("Raise max_{} above the peak.", m_dimension);
    report("throttling", limit,
           fmt::format("{} is short of a peak of {} a second.",
                       limit == Limit::maximum ? "The on-demand maximum" : "Provisioned capacity",
                       show_plural(m_lane.peak, m_dimension + " unit")),
           fix);
  }

  void growth() const {
    if (m_context.result.configured->mode != Mode::on_demand) return;
    const std::string fix = fmt::format("Pre-warm it to {} {} units (warm_throughput).",
                                        show_number(quota_for(m_lane.peak)), m_dimension);
    if (m_lane.by(Limit::growth).units > 0) {
      return report(
          "needs-prewarm", Limit::growth,
          fmt::format("On-demand is warm for {} a second and doubles every 30 minutes, but the peak is {}.",
                      show_plural(m_lane.warm, m_dimension + " unit"), show_number(m_lane.peak)),
          fix);
    }
    const double fresh =
        throughput_granted(m_table, m_lane.replica, m_lane.target, Mode::on_demand)[m_lane.dimension];
    const bool known_to_exist = m_table.is_new.has_value() || m_table.measured.read || m_table.measured.write;
    if (known_to_exist || m_lane.regular_peak <= fresh * (1 + k_float_slack)) return;
    Finding finding = base("needs-prewarm", Severity::warning, m_lane.regular_peak);
    finding.message = fmt::format(
        "The table is assumed to have served its regular peak of {} a second{} before. A new one starts at "
        "{}.",
        show_plural(m_lane.regular_peak, m_dimension + " unit"), m_table.where(m_lane.replica),
        show_number(fresh));
    finding.fix = "Say `new: true` or `new: false`. If it is new: " + fix;
    m_context.report(std::move(finding));
  }

  void quota() const {
    const double quota = m_context.workload.planning.table_quota[m_lane.dimension];
    const double need = std::max(m_lane.peak, m_lane.capacity_peak);
    if (need <= quota * (1 + k_float_slack)) return;
    Finding finding = base("quota", Severity::error, need);
    finding.message = fmt::format("It needs {} a second{}, and the quota for a table or GSI is {}.",
                                  show_plural(need, m_dimension + " unit"), m_table.where(m_lane.replica),
                                  show_number(quota));
    finding.fix = fmt::format("Ask Service Quotas for {}, then set planning.quotas.table_{}.",
                              show_number(quota_for(need)), m_dimension);
    finding.reason = throttling_reason(Limit::quota, m_lane.target > 0, m_lane.dimension);
    m_context.report(std::move(finding));
  }

  void schedule() const {
    if (!m_lane.policy || m_lane.policy->schedule.empty()) return;
    const std::vector<Bounds> bounds = bounds_over_time(*m_lane.policy);
    std::optional<Finding> race;
    for (std::size_t i = 1; i < bounds.size(); ++i) {
      const Bounds& before = bounds[i - 1];
      const ScheduledAction& action = *bounds[i].action;
      const bool crosses =
          (!action.max && bounds[i].max != before.max) || (!action.min && bounds[i].min != before.min);
      const auto differ = [](const auto& a, const auto& b) { return a && b && a != b; };
      const bool races = before.minute == bounds[i].minute &&
                         (differ(action.min, before.action->min) || differ(action.max, before.action->max));
      if (!crosses && (!races || race)) continue;
      Finding finding = base("schedule-conflict", crosses ? Severity::error : Severity::warning, 0);
      finding.message = fmt::format(
          "The scheduled {} action {} {}. It is priced as if it took effect, which AWS does not promise.",
          m_dimension, quote(action.cron + action.at),
          crosses ? "puts the minimum above the maximum"
                  : "sets other bounds than one that fires in the same minute");
      finding.fix = crosses ? "Give it both min and max." : "Keep one of the two, or move one by a minute.";
      if (crosses) return m_context.report(std::move(finding));
      if (!race) race = std::move(finding);
    }
    if (race) m_context.report(std::move(*race));
  }

  void understated() const {
    const auto& measured = m_table.target_measured(m_lane.target)[m_lane.dimension];
    if (m_lane.replica > 0 || !measured || measured->throttle_events <= 0) return;
    Finding finding = base("demand-understated", Severity::warning, 0);
    finding.message = fmt::format(
        "The metrics show {} beside the consumed {} units, so real demand was higher than is priced here.",
        show_plural(measured->throttle_events, "throttle event"), m_dimension);
    finding.fix = "Measure again once it no longer throttles, or raise scale.traffic.";
    m_context.report(std::move(finding));
  }

private:
  Finding base(const char* id, Severity severity, double magnitude) const {
    const Location& capacity = m_table.replicas[m_lane.replica].capacity[m_lane.target].at;
    Finding finding{id,
                    severity,
                    m_table.target_name(m_lane.target),
                    m_dimension + (m_lane.replica > 0 ? m_table.where(m_lane.replica) : ""),
                    magnitude,
                    capacity.file ? capacity : m_table.target_at(m_lane.target)};
    for (const Contribution& part : m_context.result.contributions) {
      if (part.replica != m_lane.replica || part.dimension != m_lane.dimension ||
          m_table.capacity_owner(part.target) != m_lane.target)
        continue;
      std::string name = contributor_name(m_context.workload, part.pattern);
      if (finding.patterns.empty() || finding.patterns.back() != name)
        finding.patterns.push_back(std::move(name));
    }
    return finding;
  }

  void report(const char* id, Limit limit, const std::string& cause, std::string fix) const {
    const Throttling& throttling = m_lane.by(limit);
    const double share = throttling.units / m_lane.demanded;
    Finding finding =
        base(id, share > m_context.workload.planning.throttle_tolerance ? Severity::error : Severity::note,
             throttling.units);
    finding.message = fmt::format(
        "{} {} of its {} units{} throttle, in {} from {}.{}", cause, show_percent(share), m_dimension,
        m_table.where(m_lane.replica), show_plural(throttling.minutes, "minute"),
        show_minute(m_context.workload.timeline, throttling.first_minute),
        m_lane.target > 0 && m_lane.dimension == Dimension::write ? " The table's writes throttle with it."
                                                                  : "");
    finding.fix = std::move(fix);
    finding.reason = throttling_reason(limit, m_lane.target > 0, m_lane.dimension);
    m_context.report(std::move(finding));
  }

  const TableContext& m_context;
  const Table& m_table;
  const LaneResult& m_lane;
  std::string m_dimension;
};

void find_backfill(const TableContext& context, int target) {
  const Stored& stored = context.contents().targets[target];
  const auto lane = std::ranges::find_if(context.result.configured->lanes, [&](const LaneResult& one) {
    return one.target == target && one.dimension == Dimension::write;
  });
  const double capacity = lane->policy ? lane->policy->first() : lane->warm;
  const bool starves = lane->policy && capacity < lane->regular_peak;
  const double spare = capacity - lane->demanded / 60 / context.workload.timeline.minutes;
  const double units = std::max(stored.count, stored.size / service::k_write_unit);
  Finding finding{.id = "backfill",
                  .severity = starves ? Severity::error : Severity::note,
                  .target = context.table.target_name(target),
                  .magnitude = starves ? lane->regular_peak - capacity : 0,
                  .at = context.table.target_at(target)};
  finding.message = fmt::format("The new GSI must be filled with {} entries.", show_count(stored.count));
  if (spare > 0)
    finding.message += fmt::format(" At {} spare write units that takes at least {}.", show_number(spare),
                                   show_plural(units / spare / 3600, "hour"));
  if (lane->policy)
    finding.message += fmt::format(" It does not auto-scale until then, and has {} for a peak of {}.",
                                   show_number(capacity), show_number(lane->regular_peak));
  finding.fix = starves ? "Create it with enough write capacity for the peak and the backfill, or the "
                          "table's writes throttle."
                        : "Create it well before it is needed.";
  context.report(std::move(finding));
}

}  // namespace

double quota_for(double need) {
  constexpr double k_room = 1.2;
  return std::ceil(need * k_room / 1000 - 1e-6) * 1000;
}

void find_capacity_problems(const TableContext& context) {
  for (const LaneResult& lane : context.result.configured->lanes) {
    const LaneRules rules(context, lane);
    rules.throttling(Limit::provisioned);
    rules.throttling(Limit::maximum);
    rules.growth();
    rules.quota();
    rules.schedule();
    rules.understated();
  }
  for (int target = 1; target < context.table.targets(); ++target) {
    if (context.table.index(target)->is_new) find_backfill(context, target);
  }
}

void find_account_problems(const Study& study, std::vector<Finding>& findings) {
  for (const auto& [place, hourly] : study.provisioned_by_region(&LaneResult::hourly_capacity)) {
    const double quota = study.workload->planning.account_quota[place.second];
    const double need = peak_of(hourly);
    if (need <= quota) continue;
    const char* dimension = name_of(place.second);
    findings.push_back(
        {.id = "quota",
         .severity = Severity::error,
         .target = place.first,
         .subject = fmt::format("account {}", dimension),
         .magnitude = need,
         .at = study.workload->at,
         .message = fmt::format(
             "The provisioned tables in {} reach {} {} units together, and the account's quota is {}.",
             place.first, show_number(need), dimension, show_number(quota)),
         .fix = fmt::format("Ask Service Quotas for {}, then set planning.quotas.account_{}.",
                            show_number(quota_for(need)), dimension),
         .reason = throttling_reason(Limit::quota, false, place.second),
         .cure = {
             {{"planning", "quotas", fmt::format("account_{}", dimension)}, show_exact(quota_for(need))}}});
  }
}

}  // namespace ddbcap
