#include "capacity/autoscaling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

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
  Scaler(const ScalerInput& lane, const Window& window, int lead, const Planning& planning)
      : m_lane(lane),
        m_policy(*lane.policy),
        m_trace(lane.trace),
        m_planning(planning),
        m_schedule(lane.bounds),
        m_end(window.minutes) {
    apply_schedule();
    const double first = m_trace->demand().front();
    const double settled = m_policy.target ? capacity_for(first, *m_policy.target) : m_policy.first();
    m_capacity = std::clamp(settled, m_min, m_max);
    m_bucket = m_capacity * planning.burst;
    lane.history->minutes = m_end;
    lane.history->lead = lead;
    lane.history->steps.assign(1, {0, m_capacity});
    lane.history->throttled.clear();
    lane.history->throttled_sum = 0;
    lane.history->was_held_up = false;
    if (m_trace->demand().size() > 1) return;
    const bool stays = m_next == m_schedule.size();
    if (stays && first <= m_capacity * (1 + k_float_slack)) {
      m_minute = m_end;
    } else {
      m_trace = &m_expanded.emplace(Series(m_end, m_trace->demand().front()));
    }
  }

  bool gave_up() const { return m_lane.history->throttled_sum > m_lane.allowance; }

  // The minute at which it wants a decrease, or never.
  int advance() {
    while (m_minute < m_end && !gave_up()) {
      apply_schedule();
      if (m_minute >= m_landing) land();
      if (m_capacity < m_min) set_capacity(m_min);
      int stop =
          std::min({m_end, m_landing, m_next < m_schedule.size() ? m_schedule[m_next].minute : k_never});
      if (m_capacity > m_max) {
        if (m_minute >= m_no_decrease_before) return m_minute;
        stop = std::min(stop, m_no_decrease_before);
      }
      if (m_landing != k_never) {
        wait_until(stop);
        continue;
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

  void deny(int until) {
    m_no_decrease_before = until;
    if (m_capacity > m_max || m_lowered_at > m_since) m_lane.history->was_held_up = true;
  }

private:
  void apply_schedule() {
    for (; m_next < m_schedule.size() && m_schedule[m_next].minute <= m_minute; ++m_next) {
      if (m_schedule[m_next].min < m_min) m_lowered_at = m_minute;
      m_min = m_schedule[m_next].min;
      m_max = m_schedule[m_next].max;
      if (m_schedule[m_next].opens) m_since = m_minute;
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
    m_lane.history->steps.push_back({m_minute, capacity});
  }

  double served(int minute) const {
    const std::vector<CapacityHistory::Shortfall>& throttled = m_lane.history->throttled;
    double units = m_trace->demand()[minute];
    for (const auto& refused : throttled | std::views::reverse) {
      if (refused.minute < minute) break;
      if (refused.minute == minute) units -= refused.units;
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
    if (!m_policy.target) return {};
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
    m_lane.history->throttled.push_back({minute, static_cast<float>(units)});
    if (minute >= m_lane.history->lead) m_lane.history->throttled_sum += units;
  }

  bool ask(int minute, double highest) {
    m_minute = minute + 1;
    m_asked = std::clamp(capacity_for(highest, *m_policy.target), m_min, m_max);
    return m_asked != m_capacity;
  }

  // Passes the whole blocks from `t` in which nothing can happen. The bucket only fills meanwhile.
  int skip_quiet(int t, int stop, const Alarms& alarm, double& bucket) const {
    constexpr unsigned k_block = Trace::k_block;
    const Trace::Block* const blocks = m_trace->blocks().data();
    const Trace::Block* const first = blocks + t / k_block;
    const Trace::Block* const last = blocks + stop / k_block;
    const auto level = static_cast<float>(m_capacity);
    const float high = alarm.up_from == k_never ? std::numeric_limits<float>::max() : alarm.high;
    const auto is_calm = [&](const Trace::Block* at) { return at->peak <= level && at->alarm_high <= high; };
    const Trace::Block* block = first;
    double served = 0;
    for (const Trace::Block* armed = blocks + std::min(stop, alarm.down_from) / k_block;
         block < armed && is_calm(block); ++block)
      served += block->sum;
    for (; block < last && is_calm(block) && block->alarm_low >= alarm.low; ++block) served += block->sum;
    const auto minutes = static_cast<int>((block - first) * k_block);
    if (minutes > 0)
      bucket = std::min(bucket + (m_capacity * minutes - served), m_capacity * m_planning.burst);
    return t + minutes;
  }

  // True when an alarm has asked for other capacity, at the end of the minute before m_minute.
  bool serve_until(int stop) {
    const Alarms alarm = alarms();
    const float* demand = m_trace->demand().data();
    const double capacity = m_capacity;
    const double full = capacity * m_planning.burst;
    double bucket = m_bucket;
    int t = m_minute;
    while (t < stop && !gave_up()) {
      if (t % Trace::k_block == 0) t = skip_quiet(t, stop, alarm, bucket);
      // The minutes of many months do not fit the cache, so none are read that need not be.
      const bool may_fall = m_trace->blocks()[t / Trace::k_block].alarm_low < alarm.low;
      const int down_from = may_fall ? alarm.down_from : k_never;
      for (const int ahead : {16, 32, 48}) __builtin_prefetch(demand + std::min(t + ahead, m_end));
      for (const int end = std::min((t | (Trace::k_block - 1)) + 1, stop); t < end; ++t) {
        serve(t, demand[t], full, bucket);
        const bool up = t >= alarm.up_from && std::min(demand[t], demand[t - 1]) > alarm.high;
        if (!up && (t < down_from || demand[t] >= alarm.low || m_trace->recent_peak(t) >= alarm.low))
          continue;
        m_bucket = bucket;
        return ask(t, up ? std::max(served(t), served(t - 1)) : m_trace->recent_peak(t));
      }
    }
    m_minute = t;
    m_bucket = bucket;
    return false;
  }

  void serve(int minute, double demand, double full, double& bucket) const {
    bucket += m_capacity - demand;
    if (bucket < 0) throttle(minute, -std::exchange(bucket, 0));
    bucket = std::min(bucket, full);
  }

  // No alarm counts while a change is under way.
  void wait_until(int stop) {
    const float* demand = m_trace->demand().data();
    double bucket = m_bucket;
    for (int t = m_minute; t < stop; ++t) serve(t, demand[t], m_capacity * m_planning.burst, bucket);
    m_minute = stop;
    m_bucket = bucket;
  }

  const ScalerInput& m_lane;
  const Policy& m_policy;
  const Trace* m_trace;
  std::optional<Trace> m_expanded;
  const Planning& m_planning;
  std::span<const Bounds> m_schedule;
  std::size_t m_next = 0;
  int m_end;
  int m_minute = 0;
  int m_since = 0;
  int m_landing = k_never;
  int m_no_decrease_before = 0;
  int m_cooled_at = 0;
  int m_lowered_at = 0;  // the minimum, by a scheduled action
  double m_min = 0;
  double m_max = 0;
  double m_capacity = 0;
  double m_asked = 0;
  double m_bucket = 0;  // in minutes of units a second
};

}  // namespace

double capacity_for(double demand, double target) {
  const double exact = demand / target;
  return std::max(1.0, std::ceil(exact - std::min(exact * k_float_slack, 0.5)));
}

bool simulate(std::span<const ScalerInput> lanes, const Window& window, int lead, const Planning& planning,
              Decreases decreases) {
  std::array<std::optional<Scaler>, 2> scalers;
  std::array<int, 2> asks{k_never, k_never};
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    asks[i] = scalers[i].emplace(lanes[i], window, lead, planning).advance();
    if (scalers[i]->gave_up()) return false;
  }
  DecreaseQuota quota(window.start);
  while (std::min(asks[0], asks[1]) != k_never) {
    const std::size_t i = asks[1] < asks[0] ? 1 : 0;
    if (const int allowed = quota.next_allowed(asks[i]); allowed > asks[i]) {
      scalers[i]->deny(allowed);
    } else {
      if (decreases == Decreases::by_quota) quota.spend(asks[i]);
      scalers[i]->grant();
    }
    asks[i] = scalers[i]->advance();
    if (scalers[i]->gave_up()) return false;
  }
  return true;
}

}  // namespace ddbcap
