#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "ddbcap/capacity/autoscaling.hpp"

namespace ddbcap {
namespace {

constexpr int k_never = std::numeric_limits<int>::max();

// Four decreases in a UTC day are free. After that, each needs an hour since the last.
class DecreaseQuota {
public:
  explicit DecreaseQuota(std::int64_t start) : m_offset(static_cast<int>(start % k_minutes_per_day)) {}

  int next_allowed(int minute) const {
    if (day_of(minute) != m_day || m_used < service::k_free_decreases) return minute;
    const int midnight = (m_day + 1) * k_minutes_per_day - m_offset;
    return std::max(minute, std::min(m_last + service::k_minutes_between_decreases, midnight));
  }

  void spend(int minute) {
    m_used = day_of(minute) == m_day ? m_used + 1 : 1;
    m_day = day_of(minute);
    m_last = minute;
  }

private:
  int day_of(int minute) const { return (minute + m_offset) / k_minutes_per_day; }

  int m_offset;
  int m_day = -1;
  int m_used = 0;
  int m_last = 0;
};

// One dimension's capacity. It runs by itself until it wants a decrease, which the quota must allow.
class Scaler {
public:
  Scaler(const Lane& lane, const Timeline& timeline, const Planning& planning)
      : m_lane(lane),
        m_policy(*lane.policy),
        m_trace(lane.trace),
        m_planning(planning),
        m_end(timeline.minutes),
        m_min(m_policy.min),
        m_max(m_policy.max) {
    for (const ScheduledAction& action : m_policy.schedule) {
      for (const int minute : action.minutes) m_schedule.emplace_back(minute, &action);
    }
    std::ranges::stable_sort(m_schedule, {}, &Firing::first);
    apply_schedule();
    const double first = m_trace->demand().front();
    const double settled = m_policy.target ? capacity_for(first, *m_policy.target) : m_min;
    m_capacity = std::clamp(m_policy.initial.value_or(settled), m_min, m_max);
    m_bucket = m_capacity * planning.burst;
    lane.course->steps.assign(1, {0, m_capacity});
    lane.course->throttled.clear();
    lane.course->throttled_sum = 0;
    if (m_trace->demand().size() > 1) return;
    const bool stays = m_policy.schedule.empty() && (!m_policy.initial || !m_policy.target);
    if (stays && first <= m_capacity * (1 + k_float_slack)) {
      m_minute = m_end;
    } else {
      m_trace = &m_expanded.emplace(Series(m_end, m_trace->demand().front()));
    }
  }

  bool gave_up() const { return m_lane.course->throttled_sum > m_lane.allowance; }

  // The minute at which it wants a decrease, or never.
  int advance() {
    while (m_minute < m_end && !gave_up()) {
      apply_schedule();
      if (m_minute >= m_landing) land();
      if (m_capacity < m_min) set_capacity(m_min);
      int stop =
          std::min({m_end, m_landing, m_next < m_schedule.size() ? m_schedule[m_next].first : k_never});
      if (m_capacity > m_max) {
        if (m_minute >= m_no_decrease_before) return m_minute;
        stop = std::min(stop, m_no_decrease_before);
      }
      if (!serve_until(stop)) continue;
      if (m_asked < m_capacity) return m_minute;
      m_landing = m_minute + m_planning.scaling_delay;
    }
    return k_never;
  }

  void grant() {
    if (m_capacity > m_max) {
      set_capacity(m_max);
    } else {
      m_landing = m_minute + m_planning.scaling_delay;
    }
  }

  void deny(int until) { m_no_decrease_before = until; }

private:
  using Firing = std::pair<int, const ScheduledAction*>;

  void apply_schedule() {
    for (; m_next < m_schedule.size() && m_schedule[m_next].first <= m_minute; ++m_next) {
      const ScheduledAction& action = *m_schedule[m_next].second;
      // A bound that is not named gives way to the one that is.
      m_max = action.max.value_or(std::max(m_max, action.min.value_or(0)));
      m_min = action.min.value_or(std::min(m_min, m_max));
    }
  }

  void land() {
    const double capacity = std::clamp(m_asked, m_min, std::max(m_max, m_capacity));
    const double cooldown = std::min(m_policy.scale_in_cooldown / k_minute, static_cast<double>(m_end));
    m_cooled_at = capacity < m_capacity ? m_minute + static_cast<int>(std::ceil(cooldown)) : 0;
    m_landing = k_never;
    set_capacity(capacity);
  }

  void set_capacity(double capacity) {
    m_capacity = capacity;
    m_since = m_minute;
    m_lane.course->steps.push_back({m_minute, capacity});
  }

  double served(int minute) const {
    const std::vector<Course::Shortfall>& throttled = m_lane.course->throttled;
    double units = m_trace->demand()[minute];
    for (std::size_t i = throttled.size(); i-- > 0 && throttled[i].minute >= minute;) {
      if (throttled[i].minute == minute) units -= throttled[i].units;
    }
    return units;
  }

  // The levels and minutes from which each alarm can go off. A throttled minute is above the high level
  // whether one looks at demand or at what was served, so the alarms can be judged on demand.
  struct Alarms {
    float high = 0;
    float low = 0;
    int up_from = k_never;
    int down_from = k_never;
  };

  Alarms alarms() const {
    if (!m_policy.target || m_landing != k_never) return {};
    const double target = *m_policy.target;
    // Below `low`, the capacity asked for is also less than the present one.
    const double low = std::min(m_capacity * (target - service::k_scale_in_gap) * (1 - k_float_slack) - 1e-9,
                                (m_capacity - 1) * target * (1 + k_float_slack / 2) + 1e-9);
    Alarms result{static_cast<float>(m_capacity * target * (1 + 2 * k_float_slack)), static_cast<float>(low)};
    if (m_capacity < m_max) result.up_from = m_since + service::k_scale_out_minutes - 1;
    if (m_capacity > m_min && m_capacity <= m_max && !m_policy.disable_scale_in) {
      result.down_from =
          std::max({m_since + service::k_scale_in_minutes, m_no_decrease_before, m_cooled_at}) - 1;
    }
    return result;
  }

  void throttle(int minute, double units) const {
    if (units <= m_capacity * k_float_slack * 100) return;
    m_lane.course->throttled.push_back({minute, static_cast<float>(units)});
    m_lane.course->throttled_sum += units;
  }

  bool ask(int minute, double highest) {
    m_minute = minute + 1;
    m_asked = std::clamp(capacity_for(highest, *m_policy.target), m_min, m_max);
    return m_asked != m_capacity;
  }

  // True when an alarm has asked for other capacity, at the end of the minute before m_minute.
  bool serve_until(int stop) {
    constexpr int k_block = Trace::k_block;
    const Alarms alarm = alarms();
    const float* demand = m_trace->demand().data();
    const float* recent_peak = m_trace->recent_peaks().data();
    const Trace::Block* blocks = m_trace->blocks().data();
    const double capacity = m_capacity;
    const double full = capacity * m_planning.burst;
    const auto level = static_cast<float>(capacity);
    double bucket = m_bucket;
    int t = m_minute;
    while (t < stop) {
      const Trace::Block& block = blocks[t / k_block];
      const int block_end = (t / k_block + 1) * k_block;
      const bool quiet = block.peak <= level &&
                         (block.alarm_high <= alarm.high || block_end <= alarm.up_from) &&
                         (block.alarm_low >= alarm.low || block_end <= alarm.down_from);
      if (quiet && t % k_block == 0 && block_end <= stop) {
        bucket = std::min(full, bucket + (capacity * k_block - block.sum));
        t = block_end;
        continue;
      }
      for (const int end = std::min(block_end, stop); t < end; ++t) {
        bucket += capacity - demand[t];
        if (bucket < 0) throttle(t, -std::exchange(bucket, 0));
        bucket = std::min(bucket, full);
        const bool up = t >= alarm.up_from && std::min(demand[t], demand[t - 1]) > alarm.high;
        if (!up && (t < alarm.down_from || recent_peak[t] >= alarm.low)) continue;
        m_bucket = bucket;
        return ask(t, up ? std::max(served(t), served(t - 1)) : recent_peak[t]);
      }
      if (gave_up()) break;
    }
    m_minute = t;
    m_bucket = bucket;
    return false;
  }

  const Lane& m_lane;
  const Policy& m_policy;
  const Trace* m_trace;
  std::optional<Trace> m_expanded;
  const Planning& m_planning;
  std::vector<Firing> m_schedule;
  std::size_t m_next = 0;
  int m_end;
  int m_minute = 0;
  int m_since = 0;
  int m_landing = k_never;
  int m_no_decrease_before = 0;
  int m_cooled_at = 0;
  double m_min;
  double m_max;
  double m_capacity = 0;
  double m_asked = 0;
  double m_bucket = 0;  // in minutes of units a second
};

}  // namespace

double capacity_for(double demand, double target) {
  const double exact = demand / target;
  return std::max(1.0, std::ceil(exact - std::min(exact * k_float_slack, 0.5)));
}

bool simulate(std::span<const Lane> lanes, const Timeline& timeline, const Planning& planning) {
  std::array<std::optional<Scaler>, 2> scalers;
  std::array<int, 2> asks{k_never, k_never};
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    asks[i] = scalers[i].emplace(lanes[i], timeline, planning).advance();
    if (scalers[i]->gave_up()) return false;
  }
  DecreaseQuota quota(timeline.start);
  while (std::min(asks[0], asks[1]) != k_never) {
    const std::size_t i = asks[1] < asks[0] ? 1 : 0;
    if (const int allowed = quota.next_allowed(asks[i]); allowed > asks[i]) {
      scalers[i]->deny(allowed);
    } else {
      quota.spend(asks[i]);
      scalers[i]->grant();
    }
    asks[i] = scalers[i]->advance();
    if (scalers[i]->gave_up()) return false;
  }
  return true;
}

}  // namespace ddbcap
