#include "analysis/risk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "capacity/autoscaling.hpp"
#include "input/clock.hpp"
#include "model/parallel.hpp"

namespace ddbcap {
namespace {

// A minimum for each part of the day, as a share of the highest.
struct DailySteps {
  std::vector<std::pair<ScheduledAction, double>> steps;
};

std::array<double, 24> level_by_hour(const Series& calm, const std::string& zone, const Timeline& timeline) {
  const Series hours = hourly_means(calm, timeline);
  std::array<std::vector<float>, 24> samples;
  for (int h = 0; h < timeline.hours(); ++h) {
    const float level =
        std::max(value_at(hours, h), value_at(hours, std::min(h + 1, timeline.hours() - 1)) * 0.9F);
    samples[to_local(timeline.start + std::int64_t{h} * 60 + 30, zone) / 60 % 24].push_back(level);
  }
  std::array<double, 24> levels{};
  for (std::size_t h = 0; h < levels.size(); ++h) {
    std::ranges::sort(samples[h]);
    if (!samples[h].empty()) levels[h] = samples[h][samples[h].size() * 3 / 4];
  }
  return levels;
}

// Joins neighbouring hours, where that raises the least, until few enough steps are left.
DailySteps daily_steps(const std::array<double, 24>& levels, std::size_t count, const std::string& zone,
                       const Timeline& timeline) {
  struct Span {
    int hour;
    int length;
    double level;
  };
  std::vector<Span> spans;
  spans.reserve(levels.size());
  for (int h = 0; h < 24; ++h) spans.push_back({h, 1, levels[h]});
  while (spans.size() > count) {
    const auto waste = [&](std::size_t i) {
      const Span& a = spans[i];
      const Span& b = spans[(i + 1) % spans.size()];
      return std::abs(a.level - b.level) * (a.level < b.level ? a.length : b.length);
    };
    std::size_t best = 0;
    for (std::size_t i = 1; i < spans.size(); ++i) best = waste(i) < waste(best) ? i : best;
    const std::size_t next = (best + 1) % spans.size();
    spans[best] = {spans[best].hour, spans[best].length + spans[next].length,
                   std::max(spans[best].level, spans[next].level)};
    spans.erase(spans.begin() + next);
  }
  std::ranges::sort(spans, {}, &Span::hour);
  DailySteps daily;
  for (const Span& span : spans) {
    daily.steps.emplace_back(scheduled_cron(fmt::format("0 {} * * ? *", span.hour), zone, 1, timeline),
                             span.level / std::ranges::max(levels));
  }
  return daily;
}

// A policy does better on the months that it was picked on than on others, so one standard error is added.
Share risk_per_month(double failures, double tried, const Timeline& timeline) {
  const double share = std::min(1.0, (failures + std::sqrt(failures)) / tried);
  return Share(1 - std::pow(1 - share, timeline.to_month()));
}

class RiskSearch {
public:
  RiskSearch(const Load& load, const StressMonths& months, Share risk, const Workload& workload)
      : m_months(months), m_workload(workload), m_surges(surges_of(load)), m_order(months.traces.size() - 1) {
    std::iota(m_order.begin(), m_order.end(), 1);
    for (const Trace& trace : months.traces) m_peak = std::max(m_peak, trace.peak());
    // Picking the cheapest of many policies on one sample flatters it, so it may use only part of the risk.
    constexpr double k_usable = 0.5;
    const double per_timeline = 1 - std::pow(1 - risk * k_usable, 1 / workload.timeline.to_month());
    m_allowed = months.random ? static_cast<int>(per_timeline * static_cast<double>(m_order.size())) : 0;
    if (!m_surges.empty())
      m_surged = stressed(months.traces.front().demand(), workload.planning.surge_margin);
    if (m_surges.empty() && months.calm.size() / k_minutes_per_day >= 2) {
      const std::string zone = load.timezone();
      const auto levels = level_by_hour(months.calm, zone, workload.timeline);
      if (std::ranges::max(levels) > std::ranges::min(levels) * 1.2)
        m_daily = daily_steps(levels, k_daily_entries, zone, workload.timeline);
    }
  }

  RiskCurve run() {
    const double most = m_workload.planning.target_utilization.value_or(k_optimize_utilization);
    m_best = {false, most, capacity_for(m_peak, most)};
    m_best_cost = m_best.level;
    for (const bool scheduled : {false, true}) {
      if (m_months.traces.front().demand().size() == 1 ||
          (scheduled && m_surges.empty() && m_daily.steps.empty()))
        break;
      // A schedule is one more thing to maintain, so it must save something worth having.
      if (scheduled) m_best_cost *= 0.99;
      for (double percent = most * 100; percent >= 20;
           percent = std::ceil(percent - 1e-9) - (percent > 72 || percent <= 56 ? 6 : 2)) {
        if (!improve({scheduled, percent / 100, 1})) break;
      }
    }
    raise_idle_minimum();
    return curve();
  }

private:
  static constexpr std::size_t k_daily_entries = 6;
  struct Choice {
    bool scheduled;
    double target;
    double level;  // the minimum, or the highest of the day's

    Choice at(double other) const { return {scheduled, target, std::max(1.0, std::round(other))}; }
  };

  Policy policy_of(const Choice& choice) const {
    Policy policy{choice.level, std::max(choice.level, capacity_for(m_peak, std::min(choice.target, 0.7))),
                  Share(choice.target)};
    if (!choice.scheduled) return policy;
    if (!m_surges.empty())
      policy.schedule =
          schedule_for(m_surges, m_surged, choice.level, k_optimize_utilization, m_workload.timeline);
    for (const auto& [action, share] : m_daily.steps) {
      policy.schedule.emplace_back(action).min = std::max(1.0, std::round(choice.level * share));
      policy.min = std::min(policy.min, *policy.schedule.back().min);
    }
    return policy;
  }

  bool holds(const Policy& policy, std::size_t month, const Planning& planning, Course& course) const {
    const Trace& trace = m_months.traces[month];
    return simulate(std::array{Lane{&trace, &policy, &course, tolerated_shortfall(trace, m_workload)}},
                    m_workload.timeline, planning);
  }

  // The mean over a few months, so that one month's luck does not choose.
  double cost(const Policy& policy) {
    const std::size_t months = m_months.random ? 3 : 1;
    double sum = 0;
    for (std::size_t month = 0; month < months; ++month) {
      simulate(std::array{Lane{&m_months.traces[month], &policy, &m_course}}, m_workload.timeline,
               m_workload.planning);
      sum += m_course.billed_mean(m_workload.timeline, m_workload.pricing.bill_peak);
    }
    return sum / static_cast<double>(months);
  }

  // Months that one policy fails are tried first on the next.
  bool is_safe(const Choice& choice) {
    const Policy policy = policy_of(choice);
    if (!holds(policy, 0, m_workload.planning, m_course)) return false;
    // Most policies that fail do so in the first few months. The rest are worth the other cores.
    const std::size_t first =
        std::min<std::size_t>(m_order.size(), 2 * static_cast<std::size_t>(m_allowed) + 8);
    std::vector<char> failed(m_months.traces.size());
    std::atomic<int> failures{0};
    const auto run = [&](std::size_t begin, std::size_t end) {
      Course course;
      for (std::size_t i = begin; i < end && failures <= m_allowed; ++i) {
        if (holds(policy, m_order[i], m_workload.planning, course)) continue;
        failed[m_order[i]] = 1;
        ++failures;
      }
    };
    run(0, first);
    constexpr std::size_t k_chunk = 8;
    for_each_index(failures > m_allowed ? 0 : (m_order.size() - first + k_chunk - 1) / k_chunk,
                   [&](std::size_t chunk) {
                     run(first + chunk * k_chunk, std::min(m_order.size(), first + (chunk + 1) * k_chunk));
                   });
    // The order moves only the time that an answer takes, never the answer.
    std::ranges::stable_partition(m_order, [&](std::size_t month) { return failed[month] != 0; });
    return failures <= m_allowed;
  }

  // Looks for a safe level at this target that beats the best. False once lower targets cannot.
  bool improve(const Choice& least) {
    if (cost(policy_of(least)) >= m_best_cost) return false;
    double safe = 1;
    if (!is_safe(least)) {
      double too_dear = capacity_for(m_peak, least.target);
      while (too_dear - safe > std::max(1.0, safe * 0.01)) {
        const double middle = std::ceil(std::sqrt(safe * too_dear) - 0.5);
        (cost(policy_of(least.at(middle))) < m_best_cost ? safe : too_dear) = std::max(middle, safe + 1);
      }
      if (!is_safe(least.at(safe))) return true;
      // Step down with a widening stride, then close in: each safe try costs a run of every month.
      double unsafe = 0;
      for (double stride = 0.04; safe - unsafe > std::max(1.0, safe * 0.015); stride *= 2) {
        const double next =
            std::floor(unsafe > 0 ? (safe + unsafe) / 2 : std::max(1.0, safe * (1 - std::min(stride, 0.5))));
        (is_safe(least.at(next)) ? safe : unsafe) = next;
      }
    }
    if (const double found = cost(policy_of(least.at(safe))); found < m_best_cost)
      std::tie(m_best, m_best_cost) = std::pair(least.at(safe), found);
    return true;
  }

  // A minimum just under the lowest capacity that is ever reached costs nothing, and helps after a quiet
  // spell.
  void raise_idle_minimum() {
    if (m_best.scheduled) return;
    const double before = cost(policy_of(m_best));
    const Choice raised =
        m_best.at(std::floor(std::ranges::min(m_course.steps, {}, &Course::Step::capacity).capacity * 0.95));
    if (raised.level > m_best.level && cost(policy_of(raised)) <= before * 1.0001 && is_safe(raised))
      m_best = raised;
  }

  RiskPoint measure(const Choice& choice) const {
    Course course;
    RiskPoint point{policy_of(choice)};
    simulate(std::array{Lane{m_months.traces.data(), &point.policy, &course}}, m_workload.timeline,
             m_workload.planning);
    point.capacity = course.billed_mean(m_workload.timeline, m_workload.pricing.bill_peak);
    Planning late = m_workload.planning;
    ++late.scaling_delay;
    const auto risk = [&](const Planning& planning, std::size_t stride) {
      double failures = 0;
      double tried = 0;
      for (std::size_t month = 1; month < m_months.traces.size(); month += stride, ++tried)
        failures += holds(point.policy, month, planning, course) ? 0 : 1;
      return tried > 0 ? risk_per_month(failures, tried, m_workload.timeline) : Share();
    };
    point.risk = risk(m_workload.planning, 1);
    point.risk_if_late = std::max(point.risk, risk(late, m_order.size() > 32 ? 4 : 1));
    return point;
  }

  RiskCurve curve() const {
    std::vector<Choice> choices{m_best};
    for (const double shift : {-0.12, -0.05, 0.05, 0.12}) {
      if (!m_months.random) break;
      const double most = m_workload.planning.target_utilization.value_or(k_optimize_utilization);
      const double target = std::round(m_best.target * (1 - shift) * 100) / 100;
      choices.push_back(Choice{m_best.scheduled, std::clamp(target, service::k_min_target, most)}.at(
          m_best.level * (1 + shift)));
    }
    std::vector<RiskPoint> points(choices.size());
    for_each_index(choices.size(), [&](std::size_t i) { points[i] = measure(choices[i]); });
    points.front().chosen = true;
    std::ranges::stable_sort(points, {}, &RiskPoint::capacity);
    RiskCurve result{.months = static_cast<int>(m_order.size())};
    for (RiskPoint& point : points) {
      if (point.chosen || result.points.empty() || point.risk < result.points.back().risk)
        result.points.push_back(std::move(point));
    }
    return result;
  }

  const StressMonths& m_months;
  const Workload& m_workload;
  std::vector<Surge> m_surges;
  std::vector<std::size_t> m_order;
  Series m_surged;
  DailySteps m_daily;
  Course m_course;
  double m_peak = 0;
  int m_allowed = 0;
  Choice m_best{};
  double m_best_cost = 0;
};

}  // namespace

RiskCurve search_with_risk(const Load& load, const StressMonths& months, Share risk,
                           const Workload& workload) {
  return RiskSearch(load, months, risk, workload).run();
}

Share joint_risk(const ReadWrite<const StressMonths*>& months, const ReadWrite<Policy>& policies,
                 const Workload& workload) {
  const std::size_t count = std::max(months.read->traces.size(), months.write->traces.size()) - 1;
  std::atomic<int> failures{0};
  for_each_index(count, [&](std::size_t month) {
    ReadWrite<Course> courses;
    const auto lane = [&](Dimension d) {
      const std::vector<Trace>& traces = months[d]->traces;
      const Trace& trace = traces[1 + month % (traces.size() - 1)];
      return Lane{&trace, &policies[d], &courses[d], tolerated_shortfall(trace, workload)};
    };
    failures += simulate(std::array{lane(Dimension::read), lane(Dimension::write)}, workload.timeline,
                         workload.planning)
                    ? 0
                    : 1;
  });
  return risk_per_month(failures, static_cast<double>(count), workload.timeline);
}

}  // namespace ddbcap
