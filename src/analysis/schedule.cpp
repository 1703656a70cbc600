#include "analysis/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "capacity/autoscaling.hpp"
#include "input/clock.hpp"
#include "input/cron.hpp"

namespace ddbcap {
namespace {

constexpr int k_lead_minutes = 10;

constexpr double k_minutes_per_month = k_default_hours_per_month * 60;

// The longest period of a cron that meets every time that something repeats. None if there is no such cron.
std::optional<double> cron_period(double every) {
  if (every == k_minutes_per_month) return every;
  for (const double period : {k_minutes_per_week, k_minutes_per_day}) {
    if (std::fmod(every, period) == 0) return period;
  }
  if (std::fmod(every, 60) != 0 || std::fmod(k_minutes_per_day, every) != 0) return std::nullopt;
  return every;
}

std::string_view weekday_of(const CivilTime& time) {
  return std::string_view("MONTUEWEDTHUFRISATSUN").substr(static_cast<std::size_t>(time.weekday) * 3, 3);
}

// Where a cron's time is skipped when the clocks go forward, one that fires before that, in that month.
std::optional<std::string> cron_before_skip(const std::string& cron, const std::string& zone,
                                            const Timeline& timeline) {
  const auto skipped = next_skipped_times(timeline.start, zone);
  if (!skipped) return std::nullopt;
  const std::vector<int> lost = cron_minutes(Node::scalar(cron), "UTC", skipped->first, skipped->second);
  if (lost.empty() || lost.back() < 0) return std::nullopt;
  const CivilTime time = to_civil(skipped->first - k_lead_minutes);
  return fmt::format("{} {} ? {} {} *", time.minute, time.hour, time.month, weekday_of(time));
}

// The cron that fires at `minute` and each period from it, where there is one.
std::optional<std::string> cron_for(double minute, double period, const std::string& zone,
                                    const Timeline& timeline) {
  constexpr int k_days_in_every_month = 28;
  const CivilTime time = to_civil(to_local(timeline.start + static_cast<std::int64_t>(minute), zone));
  if (period == k_minutes_per_month) {
    if (time.day > k_days_in_every_month) return std::nullopt;
    return fmt::format("{} {} {} * ? *", time.minute, time.hour, time.day);
  }
  if (period == k_minutes_per_week)
    return fmt::format("{} {} ? * {} *", time.minute, time.hour, weekday_of(time));
  if (period == k_minutes_per_day) return fmt::format("{} {} * * ? *", time.minute, time.hour);
  const int hours = static_cast<int>(period / 60);
  return fmt::format("{} {}/{} * * ? *", time.minute, time.hour % hours, hours);
}

ScheduledAction scheduled_once(double minute, double min, const Timeline& timeline) {
  ScheduledAction action{.at = show_date_time(timeline.start + static_cast<std::int64_t>(minute)),
                         .min = min};
  if (minute < timeline.minutes) action.minutes = {static_cast<int>(minute)};
  return action;
}

// Surges may begin or end together, and the higher minimum then stands.
void add_once(std::vector<ScheduledAction>& schedule, ScheduledAction action) {
  const auto same = std::ranges::find_if(schedule, [&](const ScheduledAction& other) {
    return other.cron == action.cron && other.timezone == action.timezone;
  });
  if (same == schedule.end()) return schedule.push_back(std::move(action));
  same->min = std::max(same->min, action.min);
}

double peak_during(const std::vector<std::pair<int, int>>& spans, const Series& demand) {
  float peak = 0;
  for (const auto& [first, end] : spans) {
    for (int t = first; t < end; ++t) peak = std::max(peak, value_at(demand, t));
  }
  return peak;
}

// The surges that come once, with those that run into one another joined.
std::vector<Surge> single_spans(std::vector<Surge> surges) {
  std::erase_if(surges, [](const Surge& surge) { return surge.every.has_value(); });
  std::ranges::stable_sort(surges, {}, &Surge::start);
  std::vector<Surge> joined;
  for (Surge& surge : surges) {
    if (joined.empty() || surge.start - k_lead_minutes > joined.back().end) {
      joined.push_back(std::move(surge));
    } else {
      joined.back().end = std::max(joined.back().end, surge.end);
    }
  }
  return joined;
}

// The times that a surge repeats with no single one on top, or all of them if there are none such.
std::vector<std::pair<int, int>> ordinary_spans(const Surge& surge, const std::vector<Surge>& singles,
                                                const Timeline& timeline) {
  std::vector<std::pair<int, int>> spans = surge.spans(timeline);
  std::erase_if(spans, [&](const std::pair<int, int>& span) {
    return std::ranges::any_of(
        singles, [&](const Surge& single) { return single.start < span.second && span.first < single.end; });
  });
  return spans.empty() ? surge.spans(timeline) : spans;
}

const Bounds& bounds_at(const std::vector<Bounds>& bounds, int minute) {
  return *std::prev(std::ranges::upper_bound(bounds, minute, {}, &Bounds::minute));
}

// Holds a minimum through a span, among repeating actions: it is set again after each that fires meanwhile,
// never in the same minute as one, and gives way at the end to theirs.
void hold_minimum(const Surge& span, double min, const std::vector<Bounds>& repeating,
                  const Timeline& timeline, std::vector<ScheduledAction>& schedule) {
  const auto free_from = [&](int minute) {
    while (bounds_at(repeating, minute).minute == minute) ++minute;
    return minute;
  };
  // AWS allows 200 actions. By this many, auto scaling has long followed the surge.
  const std::size_t most = schedule.size() + 20;
  const int end = free_from(static_cast<int>(std::ceil(span.end)));
  for (int minute = free_from(static_cast<int>(span.start) - k_lead_minutes);
       minute < end && schedule.size() < most;) {
    schedule.push_back(scheduled_once(minute, std::max(min, bounds_at(repeating, minute).min), timeline));
    const auto next = std::ranges::upper_bound(repeating, minute, {}, &Bounds::minute);
    minute = next == repeating.end() ? end : free_from(next->minute);
  }
  schedule.push_back(scheduled_once(end, bounds_at(repeating, end).min, timeline));
}

}  // namespace

std::vector<std::pair<int, int>> Surge::spans(const Timeline& timeline) const {
  std::vector<std::pair<int, int>> all;
  for (const double first : occurrences(start, every, timezone, timeline)) {
    all.emplace_back(static_cast<int>(first),
                     static_cast<int>(std::min<double>(std::ceil(first + end - start), timeline.minutes)));
  }
  return all;
}

std::vector<Surge> surges_of(const Shape& shape) {
  if (shape.job) {
    const Run& run = *shape.job->run;
    return {{shape.job->name, run.start, run.start + run.duration, run.every, run.timezone}};
  }
  std::vector<Surge> surges;
  if (!shape.curve) return surges;
  for (const Event& event : shape.curve->events) {
    const double length = std::min(event.ramp + event.duration + 2 * event.half_life,
                                   event.every.value_or(limit::k_timeline_minutes));
    if (event.multiplier > 1)
      surges.push_back({event.name, event.start, event.start + length, event.every, shape.curve->timezone});
  }
  const std::vector<Curve::Point>& points = shape.curve->points;
  const auto rise = std::ranges::adjacent_find(points, std::less(), &Curve::Point::level);
  if (rise == points.end()) return surges;
  constexpr double k_settling = 120;
  const double top = std::ranges::max(points, {}, &Curve::Point::level).minute;
  if (top > 0)
    surges.push_back({"the rise of " + shape.curve->name, std::max(0.0, rise->minute),
                      std::max(top, rise[1].minute) + k_settling});
  return surges;
}

std::vector<Surge> surges_of(const Load& load) {
  std::vector<Surge> surges;
  for (const Load::Term& term : load.terms())
    std::ranges::copy(surges_of(*term.shape), std::back_inserter(surges));
  std::ranges::stable_sort(surges, {}, &Surge::start);
  return surges;
}

ScheduledAction scheduled_cron(const std::string& cron, const std::string& zone, double min,
                               const Timeline& timeline) {
  return {.cron = cron,
          .timezone = zone,
          .min = min,
          .minutes = cron_minutes(Node::scalar(cron), zone, timeline.start, timeline.minutes)};
}

std::vector<ScheduledAction> schedule_for(const std::vector<Surge>& surges, const Series& demand, double base,
                                          double utilization, const Timeline& timeline) {
  const std::vector<Surge> singles = single_spans(surges);
  Policy policy{base, base};
  // Dates would run out, so what no cron can follow is left to the policy's own minimum.
  for (const Surge& surge : surges) {
    const std::optional<double> period = surge.every ? cron_period(*surge.every) : std::nullopt;
    if (!period || surge.end - surge.start + k_lead_minutes >= *period) continue;
    const std::string zone = *period > 60 ? surge.timezone : "UTC";
    const auto raise = cron_for(surge.start - k_lead_minutes, *period, zone, timeline);
    const auto lower = cron_for(std::ceil(surge.end), *period, zone, timeline);
    const double min =
        capacity_for(peak_during(ordinary_spans(surge, singles, timeline), demand), utilization);
    if (!raise || !lower || min <= base) continue;
    add_once(policy.schedule, scheduled_cron(*raise, zone, min, timeline));
    add_once(policy.schedule, scheduled_cron(*lower, zone, base, timeline));
    if (const auto earlier = cron_before_skip(*raise, zone, timeline);
        earlier && *period <= k_minutes_per_week)
      add_once(policy.schedule, scheduled_cron(*earlier, zone, min, timeline));
  }
  std::vector<ScheduledAction> schedule = policy.schedule;
  if (singles.empty()) return schedule;
  const std::vector<Bounds> repeating = bounds_over_time(policy);
  for (const Surge& span : singles) {
    const double min = capacity_for(peak_during(span.spans(timeline), demand), utilization);
    if (min > base) hold_minimum(span, min, repeating, timeline, schedule);
  }
  return schedule;
}

void merge_schedule(Policy& policy, std::vector<ScheduledAction> added) {
  const std::vector<Bounds> own = bounds_over_time(policy);
  for (ScheduledAction& action : added) {
    for (const int minute : action.minutes) {
      const Bounds& then = bounds_at(own, minute);
      action.min = std::max(*action.min, then.min);
      if (*action.min > then.max) action.max = std::max(policy.max, *action.min);
    }
    const auto coincides = [&](const ScheduledAction& other) {
      const bool same_cron =
          !other.cron.empty() && other.cron == action.cron && other.timezone == action.timezone;
      return !other.minutes.empty() && (same_cron || other.minutes == action.minutes);
    };
    for (const ScheduledAction& other : policy.schedule) {
      if (coincides(other) && !action.max) action.max = other.max;
    }
    std::erase_if(policy.schedule, coincides);
  }
  std::ranges::move(added, std::back_inserter(policy.schedule));
}

std::vector<Surge> one_time_jobs(const Load& load) {
  Load jobs;
  for (const Load::Term& term : load.terms()) {
    if (term.shape->one_time_seconds > 0) jobs.add(*term.shape, term.weight);
  }
  return surges_of(jobs);
}

Policy without_minimums_for(const std::vector<Surge>& jobs, Policy policy) {
  constexpr int k_near = 60;
  const auto fires_once = [](const ScheduledAction& action) {
    return action.cron.empty() && action.min && action.minutes.size() == 1;
  };
  const auto starts_a_job = [&](const ScheduledAction& action) {
    return fires_once(action) && std::ranges::any_of(jobs, [&](const Surge& job) {
             return job.start >= action.minutes[0] && job.start <= action.minutes[0] + k_near;
           });
  };
  std::vector<ScheduledAction>& schedule = policy.schedule;
  for (std::ptrdiff_t first = 0; first + 1 < std::ssize(schedule); ++first) {
    if (!starts_a_job(schedule[first])) continue;
    std::ptrdiff_t last = first + 1;
    while (last + 1 < std::ssize(schedule) && fires_once(schedule[last]) &&
           schedule[last].min >= schedule[first].min)
      ++last;
    if (!fires_once(schedule[last])) continue;
    const int lowered = schedule[last].minutes[0];
    const bool ends = std::ranges::any_of(
        jobs, [&](const Surge& job) { return job.end <= lowered && job.end >= lowered - k_near; });
    Policy rest = policy;
    rest.schedule.erase(rest.schedule.begin() + first, rest.schedule.begin() + last + 1);
    if (!ends || schedule[last].min != bounds_at(bounds_over_time(rest), lowered).min) continue;
    schedule = std::move(rest.schedule);
    --first;
  }
  return policy;
}

}  // namespace ddbcap
