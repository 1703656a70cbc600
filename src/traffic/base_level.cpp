#include "traffic/base_level.hpp"

#include <algorithm>
#include <cmath>

#include "input/clock.hpp"

namespace ddbcap {
namespace {

Series day_of(const Curve& curve) {
  if (curve.daily.empty()) {
    Series level(k_minutes_per_day, 1);
    return level;
  }
  std::vector<Curve::Point> points = curve.daily;
  points.insert(points.begin(), {curve.daily.back().minute - k_minutes_per_day, curve.daily.back().level});
  points.push_back({curve.daily.front().minute + k_minutes_per_day, curve.daily.front().level});
  if (!curve.daily_steps) return levels_on(points, {0, k_minutes_per_day});
  Series day(k_minutes_per_day);
  for (int t = 0; t < k_minutes_per_day; ++t) day[t] = static_cast<float>(curve.daily[t / 60].level);
  return day;
}

Series week_of(const Curve& curve) {
  const Series day = day_of(curve);
  Series week;
  week.reserve(k_minutes_per_week);
  for (const double factor : curve.weekly) {
    for (int t = 0; t < k_minutes_per_day; ++t) week.push_back(static_cast<float>(value_at(day, t) * factor));
  }
  return week;
}

Series repeat_week(const Series& week, const Window& window, const std::string& zone) {
  Series levels(window.minutes);
  for (const ClockRun& run : clock_runs(window, zone)) {
    for (int t = run.first; t < run.end;) {
      const int first = minute_of_week(run.local + t - run.first);
      const int count = std::min(run.end - t, k_minutes_per_week - first);
      std::copy_n(week.begin() + first, count, levels.begin() + t);
      t += count;
    }
  }
  return levels;
}

}  // namespace

double level_at(const std::vector<Curve::Point>& points, double minute) {
  if (points.empty()) return 1;
  const auto next = std::ranges::upper_bound(points, minute, {}, &Curve::Point::minute);
  if (next == points.begin()) return next->level;
  const Curve::Point& last = next[-1];
  if (next == points.end()) return last.level;
  return std::lerp(last.level, next->level, (minute - last.minute) / (next->minute - last.minute));
}

Series levels_on(const std::vector<Curve::Point>& points, const Window& window) {
  const auto start = static_cast<double>(window.start);
  if (points.empty() || window.overlap(points.front().minute, points.back().minute) == 0)
    return {static_cast<float>(level_at(points, start))};
  Series levels(window.minutes);
  for (int t = 0; t < window.minutes; ++t) levels[t] = static_cast<float>(level_at(points, start + t));
  return levels;
}

int minute_of_week(std::int64_t local) {
  constexpr std::int64_t k_first_monday = std::int64_t{4} * k_minutes_per_day;  // 1970 began on a Thursday
  return static_cast<int>(wrapped(local - k_first_monday, k_minutes_per_week));
}

Window measured_span(const Timeline& timeline, int rhythm) {
  return {timeline.start, std::max(timeline.measured_minutes, rhythm)};
}

BaseLevel::BaseLevel(const Curve& curve, const Timeline& timeline)
    : m_file(curve.file), m_timezone(curve.timezone) {
  if (!curve.daily.empty()) m_rhythm = k_minutes_per_day;
  if (std::ranges::min(curve.weekly) != std::ranges::max(curve.weekly)) m_rhythm = k_minutes_per_week;
  if (m_rhythm > 0) m_week = week_of(curve);
  m_span = measured_span(timeline, m_rhythm);
  if (!m_file && m_week.empty()) return;
  const Series whole = m_file ? on(m_span) : m_week;
  m_mean = mean_of(whole, static_cast<int>(whole.size()));
  m_top = peak_of(whole);
}

Series BaseLevel::on(const Window& window) const {
  Series levels = m_week.empty() ? Series{1} : repeat_week(m_week, window, m_timezone);
  if (!m_file) return levels;
  // Before measuring began the level is the first, so that a lead-in ends in no jump that nobody saw.
  const auto early =
      static_cast<int>(std::clamp<std::int64_t>(m_span.start - window.start, 0, window.minutes));
  Series measured = lay_on_window(*m_file, {window.start + early, window.minutes - early});
  if (early > 0) measured.insert(measured.begin(), early, lay_on_window(*m_file, {m_span.start, 1}).front());
  if (!m_week.empty()) multiply(measured, levels);
  return measured;
}

std::vector<double> BaseLevel::folded(int period, std::int64_t from) const {
  if (!m_file && m_week.empty()) {
    std::vector<double> level(period, 1);
    return level;
  }
  const int weeks = m_file ? std::max(1, m_span.minutes / k_minutes_per_week) : 1;
  const Series levels = m_file ? on({m_span.start, weeks * k_minutes_per_week}) : m_week;
  const int first = m_file ? minute_of_week(to_local(m_span.start, m_timezone)) : 0;
  const int shift = first - minute_of_week(to_local(from, m_timezone)) + k_minutes_per_week;
  std::vector<double> means(period);
  const double weight = period / static_cast<double>(levels.size());
  for (std::size_t t = 0; t < levels.size(); ++t) means[(t + shift) % period] += levels[t] * weight;
  return means;
}

}  // namespace ddbcap
