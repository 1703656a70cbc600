#include "policy/search.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <numeric>

#include "model/parallel.hpp"
#include "policy/minimums.hpp"
#include "policy/room.hpp"

namespace ddbcap {
namespace {

// One way to schedule minimums.
struct Scheduling {
  Minimums minimums;
  CaseFirings firings;
};

struct Choice {
  const Scheduling* scheduling;
  double target;
  double level;  // the minimum, or the highest of the day's

  Choice at(double other) const { return {scheduling, target, round_up(other)}; }
};

double next_round(double units) {
  return round_up(std::ceil(units * 1.001));
}

Policy without_idle_schedule(Policy policy) {
  const auto keeps_minimum = [&](const ScheduledAction& action) { return action.min == policy.min; };
  if (std::ranges::all_of(policy.schedule, keeps_minimum)) policy.schedule.clear();
  return policy;
}

class Search {
public:
  Search(const Cases& cases, Share risk, const Workload& workload)
      : m_cases(cases),
        m_workload(workload),
        m_peak(cases.peak()),
        m_floor(round_up(cases.floor)),
        m_most(cases.drawn.empty() ? workload.planning.utilization()
                                   : workload.planning.target_utilization.value_or(k_measured_utilization)),
        m_order(cases.drawn.size()),
        m_unscheduled{{}, {cases, {}}},
        // Capacity that covers the peak never moves, and never throttles.
        m_best{&m_unscheduled, m_most, round_up(m_peak / m_most)},
        m_best_cost(m_best.level) {
    std::ranges::iota(m_order, 0);
    // Picking the cheapest of many policies on one sample flatters it, so it may use only part of the risk.
    constexpr double k_usable = 0.5;
    const double per_cycle = 1 - std::pow(1 - risk * k_usable, 1 / cases.calendar->cycle().per_month);
    m_allowed = static_cast<int>(per_cycle * static_cast<double>(m_order.size()));
  }

  SearchResult run(const std::string& zone) {
    const Trace& usual = m_cases.scenes.front().traces.front();
    if (m_cases.scenes.size() == 1 && usual.demand().size() == 1) {
      m_best.level = std::max(m_floor, round_down(capacity_for(usual.peak(), m_most)));
      return {.policy = policy_of(m_best), .is_still = true};
    }
    const Planning& planning = m_workload.planning;
    for (const bool in_usual_month : {true, false}) {
      const bool holds_easily =
          try_scheduling(minimums_for_surges(m_cases, {in_usual_month, false}, planning));
      if (!holds_easily) try_scheduling(minimums_for_surges(m_cases, {in_usual_month, true}, planning));
    }
    if (m_cases.calendar->surges().empty()) try_parts_of_day(minimums_for_the_day(m_cases, zone));
    raise_idle_minimum();
    return {without_idle_schedule(policy_of(m_best)),
            m_cases.drawn.empty() ? std::vector<RiskPoint>{} : risk_curve(),
            static_cast<int>(m_cases.drawn.size())};
  }

private:
  double least_level(const Scheduling& scheduling) const {
    return scheduling.minimums.below_floor ? round_up(scheduling.minimums.busiest) : m_floor;
  }

  // A table that is all but idle for part of each day need not keep its mean load then.
  void try_parts_of_day(Minimums minimums) {
    constexpr double k_idle = 0.25;
    try_scheduling(minimums);
    if (minimums.shares.empty() || std::ranges::min(minimums.shares) * minimums.busiest > m_floor * k_idle)
      return;
    minimums.below_floor = true;
    try_scheduling(std::move(minimums));
  }

  Policy policy_of(const Choice& choice) const {
    const Minimums& minimums = choice.scheduling->minimums;
    Policy policy{choice.level, std::max(choice.level, round_up(m_peak / choice.target)),
                  Share(choice.target), minimums.actions};
    for (std::size_t i = 0; i < policy.schedule.size(); ++i) {
      const double share =
          std::max(minimums.below_floor ? 1 : m_floor, round_up(choice.level * minimums.shares[i]));
      policy.schedule[i].min = std::max(*policy.schedule[i].min, share);
      policy.min = std::min(policy.min, share);
      policy.max = std::max(policy.max, *policy.schedule[i].min);
    }
    if (const double first = capacity_for(m_cases.opening, choice.target); first > policy.min)
      policy.initial = first;
    return policy;
  }

  static bool holds(const Policy& policy, std::span<const Bounds> bounds, const Case& one, const Trace& trace,
                    const Planning& planning, CapacityHistory& history) {
    return simulate(std::array{ScalerInput{&trace, &policy, bounds, &history, one.allowance}},
                    one.scene->window, one.scene->lead, planning);
  }

  // The mean capacity that is billed. Throttled demand is charged as if it had been served, so that it never
  // makes a policy cheaper. Two drawn months count too, so that one month's luck does not choose.
  double cost(const Choice& choice) {
    const Policy policy = policy_of(choice);
    double sum = 0;
    double minutes = 0;
    m_lowest = policy.max;
    for (std::size_t s = 0; s < m_cases.scenes.size(); ++s) {
      const Case& one = m_cases.scenes[s];
      if (!one.costed) continue;
      const std::vector<Bounds> bounds = choice.scheduling->firings.bounds(s, policy);
      for (std::size_t month = 0; month <= (s == 0 ? std::min<std::size_t>(2, m_order.size()) : 0); ++month) {
        const Trace& trace = month == 0 ? one.traces.front() : m_cases.drawn[month - 1];
        simulate(std::array{ScalerInput{&trace, &policy, bounds, &m_history}}, one.scene->window,
                 one.scene->lead, m_workload.planning);
        sum += m_history.billed_mean(m_workload.pricing.bill_peak) * one.scene->counted().minutes;
        if (month == 0) sum += m_history.throttled_sum / service::k_min_target;
        minutes += one.scene->counted().minutes;
        m_lowest = std::min(m_lowest, m_history.lowest());
      }
    }
    return sum / minutes;
  }

  bool is_safe(const Choice& choice) {
    const Policy policy = policy_of(choice);
    for (std::size_t s = 0; s < m_cases.scenes.size(); ++s) {
      const Case& one = m_cases.scenes[s];
      const std::vector<Bounds> bounds = choice.scheduling->firings.bounds(s, policy);
      for (auto trace = one.traces.rbegin(); trace != one.traces.rend(); ++trace) {
        if (!holds(policy, bounds, one, *trace, m_workload.planning, m_history)) return false;
      }
    }
    return m_order.empty() || holds_in_enough_months(policy, choice.scheduling->firings.bounds(0, policy));
  }

  bool holds_in_enough_months(const Policy& policy, const std::vector<Bounds>& bounds) {
    std::vector<char> failed(m_order.size());
    std::atomic<int> failures{0};
    const auto run = [&](std::size_t begin, std::size_t end) {
      CapacityHistory history;
      for (std::size_t i = begin; i < std::min(end, m_order.size()) && failures <= m_allowed; ++i) {
        if (holds(policy, bounds, m_cases.scenes.front(), m_cases.drawn[m_order[i]], m_workload.planning,
                  history))
          continue;
        failed[m_order[i]] = 1;
        ++failures;
      }
    };
    // Most policies that fail do so in the first few months. The rest are worth the other cores.
    constexpr std::size_t k_chunk = 8;
    const std::size_t first = 2 * static_cast<std::size_t>(m_allowed) + k_chunk;
    run(0, first);
    if (failures <= m_allowed)
      for_each_index(m_order.size() / k_chunk,
                     [&](std::size_t i) { run(first + i * k_chunk, first + (i + 1) * k_chunk); });
    // Months that one policy fails are tried first on the next. That moves only the time an answer takes.
    std::ranges::stable_partition(m_order, [&](std::size_t month) { return failed[month] != 0; });
    return failures <= m_allowed;
  }

  // A schedule is work to keep, and fails when its surge is late, so it must save something worth having.
  double saving_asked_of(const Choice& choice) const {
    constexpr double k_worth_having = 0.01;
    if (choice.scheduling == m_best.scheduling || m_best.scheduling == &m_unscheduled) return 1e-9;
    constexpr double k_worth_the_floor = 0.1;
    if (choice.scheduling->minimums.below_floor) return k_worth_the_floor;
    const bool is_simpler =
        choice.scheduling->minimums.actions.size() < m_best.scheduling->minimums.actions.size();
    return is_simpler ? -k_worth_having : k_worth_having;
  }

  enum class Outcome { too_dear, unsafe, best };

  Outcome consider(const Choice& choice) {
    const double found = cost(choice);
    if (found >= m_best_cost * (1 - saving_asked_of(choice))) return Outcome::too_dear;
    if (!is_safe(choice)) return Outcome::unsafe;
    m_best = choice;
    m_best_cost = found;
    return Outcome::best;
  }

  // True if it holds at the highest target with the least minimum, which leaves nothing to mend.
  bool try_scheduling(Minimums minimums) {
    const auto is_same = [&](const Scheduling& tried) { return tried.minimums == minimums; };
    if (std::ranges::any_of(m_schedulings, is_same)) return false;
    const CaseFirings firings(m_cases, {.schedule = minimums.actions});
    const Scheduling& scheduling = m_schedulings.emplace_back(Scheduling{std::move(minimums), firings});
    for (double percent = m_most * 100; percent >= service::k_min_target * 100 - 1e-9;
         percent = next_percent(percent)) {
      const Choice least{&scheduling, percent / 100, least_level(scheduling)};
      // A lower target only costs more, give or take the luck of the decreases.
      if (consider(least) != Outcome::unsafe) return percent == m_most * 100;
      find_lowest_level(least);
    }
    return false;
  }

  // Each safe try of drawn months is slow, so targets that are seldom the best are then tried in wider steps.
  double next_percent(double percent) const {
    const bool wide = percent > 72 || (percent <= 56 && !m_order.empty());
    return std::ceil(percent - 1e-9) - (wide ? 6 : 2);
  }

  // Safety is only nearly monotonic in the level, so this may miss a lucky one.
  void find_lowest_level(const Choice& least) {
    double unsafe = least.level;
    double enough = round_up(m_peak / least.target);
    while (next_round(unsafe) < enough) {
      const double middle =
          std::max(next_round(unsafe), round_down(unsafe * 4 < enough ? enough / 2 : (unsafe + enough) / 2));
      if (consider(least.at(middle)) == Outcome::unsafe) {
        unsafe = middle;
      } else {
        enough = middle;
      }
    }
  }

  // A higher minimum may spend the day's decreases better, and one that is never reached costs nothing.
  void raise_idle_minimum() {
    constexpr int k_tries = 6;
    const Choice found = m_best;
    const double settled = capacity_for(m_cases.scenes.front().traces.front().mean(), found.target);
    for (int i = 1; i <= k_tries && found.level < settled && m_order.empty(); ++i)
      consider(found.at(std::lerp(found.level, settled, static_cast<double>(i) / k_tries)));
    if (std::ranges::any_of(m_best.scheduling->minimums.shares, [](double share) { return share < 1; }))
      return;
    const double before = cost(m_best);
    const double lowest = m_lowest;
    for (const double share : {1.0, 0.95}) {
      const Choice raised = m_best.at(round_down(lowest * share));
      if (raised.level <= m_best.level || cost(raised) > before * 1.0001 || !is_safe(raised)) continue;
      m_best = raised;
      return;
    }
  }

  RiskPoint measure(const Choice& choice) const {
    const Case& cycle = m_cases.scenes.front();
    RiskPoint point{policy_of(choice)};
    const std::vector<Bounds> bounds = choice.scheduling->firings.bounds(0, point.policy);
    CapacityHistory history;
    simulate(std::array{ScalerInput{cycle.traces.data(), &point.policy, bounds, &history}},
             cycle.scene->window, cycle.scene->lead, m_workload.planning);
    point.capacity = history.billed_mean(m_workload.pricing.bill_peak);
    const auto risk = [&](const Planning& planning, std::size_t stride) {
      double failures = 0;
      double tried = 0;
      for (std::size_t month = 0; month < m_cases.drawn.size(); month += stride, ++tried)
        failures += holds(point.policy, bounds, cycle, m_cases.drawn[month], planning, history) ? 0 : 1;
      return risk_per_month(failures, tried, *cycle.scene);
    };
    Planning late = m_workload.planning;
    ++late.scaling_delay;
    point.risk = risk(m_workload.planning, 1);
    point.risk_if_late = std::max(point.risk, risk(late, m_order.size() > 32 ? 4 : 1));
    point.policy = without_idle_schedule(point.policy);
    return point;
  }

  std::vector<RiskPoint> risk_curve() const {
    constexpr std::array k_shifts{0.0, -0.12, -0.05, 0.05, 0.12};
    std::vector<RiskPoint> points(k_shifts.size());
    for_each_index(points.size(), [&](std::size_t i) {
      const double target =
          i == 0 ? m_best.target : std::round(m_best.target * (1 - k_shifts[i]) * 100) / 100;
      const Choice other{m_best.scheduling, std::clamp(target, service::k_min_target, m_most)};
      points[i] =
          measure(other.at(std::max(least_level(*m_best.scheduling), m_best.level * (1 + k_shifts[i]))));
    });
    points.front().chosen = true;
    std::ranges::stable_sort(points, {}, &RiskPoint::capacity);
    std::vector<RiskPoint> curve;
    for (RiskPoint& point : points) {
      if (point.chosen || curve.empty() || point.risk < curve.back().risk) curve.push_back(std::move(point));
    }
    return curve;
  }

  const Cases& m_cases;
  const Workload& m_workload;
  double m_peak;
  double m_floor;
  double m_most;
  std::vector<std::size_t> m_order;  // of the drawn months
  int m_allowed = 0;                 // of those, to throttle
  Scheduling m_unscheduled;
  std::deque<Scheduling> m_schedulings;
  Choice m_best;
  double m_best_cost;
  CapacityHistory m_history;
  double m_lowest = 0;  // the least capacity that the last costed policy reached
};

}  // namespace

SearchResult search_policy(const Cases& cases, const std::string& zone, Share risk,
                           const Workload& workload) {
  return Search(cases, risk, workload).run(zone);
}

Share risk_per_month(double failures, double tried, const Scene& cycle) {
  const double share = std::min(1.0, (failures + std::sqrt(failures)) / tried);
  return Share(1 - std::pow(1 - share, cycle.per_month));
}

}  // namespace ddbcap
