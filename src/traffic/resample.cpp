#include "traffic/resample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "input/clock.hpp"

namespace ddbcap {
namespace {

float median(std::vector<float> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// The median of about two hours around each minute, which a shorter surge does not move.
Series running_level(const Series& measured) {
  constexpr int k_step = 10;
  constexpr int k_reach = 6;
  const int minutes = static_cast<int>(measured.size());
  Series blocks;
  for (int t = 0; t < minutes; t += k_step)
    blocks.push_back(median({measured.begin() + t, measured.begin() + std::min(t + k_step, minutes)}));
  const int count = static_cast<int>(blocks.size());
  Series smooth(count);
  for (int b = 0; b < count; ++b)
    smooth[b] = median(
        {blocks.begin() + std::max(0, b - k_reach), blocks.begin() + std::min(count, b + k_reach + 1)});
  Series level(minutes);
  for (int t = 0; t < minutes; ++t) {
    const float place =
        std::clamp(static_cast<float>(t) / k_step - 0.5F, 0.0F, static_cast<float>(count - 1));
    const int b = static_cast<int>(place);
    level[t] = std::lerp(smooth[b], smooth[std::min(b + 1, count - 1)], place - static_cast<float>(b));
  }
  return level;
}

// A rise that comes at the same time on most days is part of the day, not a surge to be moved.
void add_daily_rises(const Series& measured, Series& expected) {
  constexpr int k_least_days = 4;
  const int minutes = static_cast<int>(measured.size());
  for (int minute = 0; minute < k_minutes_per_day && minutes >= k_least_days * k_minutes_per_day; ++minute) {
    Series extras;
    for (int t = minute; t < minutes; t += k_minutes_per_day) extras.push_back(measured[t] - expected[t]);
    const float usual = std::max(0.0F, median(std::move(extras)));
    for (int t = minute; t < minutes; t += k_minutes_per_day) expected[t] += usual;
  }
}

std::vector<int> changing_clock(const Window& window, const std::string& zone) {
  const std::vector<ClockRun> runs = clock_runs(window, zone);
  if (runs.size() == 1) return {};
  const std::int64_t first = std::ranges::min(runs, {}, &ClockRun::local).local;
  std::vector<int> clock(window.minutes);
  for (const ClockRun& run : runs)
    std::iota(clock.begin() + run.first, clock.begin() + run.end, static_cast<int>(run.local - first));
  return clock;
}

// An hour that comes twice keeps its second run, and one that is skipped takes the level after it.
Series on_clock(const Series& series, const std::vector<int>& clock) {
  if (clock.empty()) return series;
  Series laid(std::ranges::max(clock) + 1);
  int filled = 0;
  for (std::size_t t = 0; t < series.size(); ++t) {
    std::fill(laid.begin() + std::min(filled, clock[t]), laid.begin() + clock[t] + 1, series[t]);
    filled = clock[t] + 1;
  }
  return laid;
}

}  // namespace

Resampler::Resampler(const Series& series, const Window& window, const std::string& zone)
    : m_clock(changing_clock(window, zone)), m_calm(on_clock(series, m_clock)) {
  const Series measured = m_calm;
  const int minutes = static_cast<int>(measured.size());
  m_floor = static_cast<float>(mean_of(measured, minutes) / 4);
  if (m_floor <= 0) return;
  Series expected = running_level(measured);
  Series by_minute(k_minutes_per_day);
  for (int t = 0; t < minutes / k_minutes_per_day * k_minutes_per_day; ++t)
    by_minute[t % k_minutes_per_day] += expected[t];
  m_quietest = static_cast<int>(std::ranges::min_element(by_minute) - by_minute.begin());
  add_daily_rises(measured, expected);
  find_surges(measured, expected);
  m_growth = fitted_growth();
}

// Surges of users grow with the traffic beneath them, and those of jobs do not. The slope of size against
// level tells which these are. Where they are too few to tell, it stays near a half.
double Resampler::fitted_growth() const {
  constexpr double k_prior_slope = 0.5;
  constexpr double k_prior_weight = 1;
  double mean_log_level = 0;
  for (const MeasuredSurge& surge : m_surges)
    mean_log_level += std::log(surge.level) / static_cast<double>(m_surges.size());
  double products = k_prior_slope * k_prior_weight;
  double squares = k_prior_weight;
  for (const MeasuredSurge& surge : m_surges) {
    const double apart = std::log(surge.level) - mean_log_level;
    products += apart * std::log(peak_of(surge.extra) * surge.level);
    squares += apart * apart;
  }
  constexpr double k_proportional = 0.7;  // and above, since a month's surges give the slope only roughly
  const double slope = products / squares;
  return slope >= k_proportional ? 1 : std::max(slope, 0.0);
}

Series Resampler::on_window(Series by_clock) const {
  if (m_clock.empty()) return by_clock;
  Series series(m_clock.size());
  std::ranges::transform(m_clock, series.begin(), [&](int minute) { return by_clock[minute]; });
  return series;
}

void Resampler::find_surges(const Series& measured, const Series& expected) {
  const int minutes = static_cast<int>(measured.size());
  Series extra(minutes);
  Series sizes(minutes);
  for (int t = 0; t < minutes; ++t) {
    extra[t] = (measured[t] - expected[t]) / std::max(expected[t], m_floor);
    sizes[t] = std::abs(extra[t]);
  }
  constexpr float k_deviations_per_median = 1.4826F;
  const float deviation = median(std::move(sizes)) * k_deviations_per_median;
  const float starts_above = std::max(5 * deviation, 0.25F);
  for (int t = 0; t < minutes; ++t) {
    if (extra[t] <= starts_above) continue;
    int first = t;
    while (first > 0 && extra[first - 1] > starts_above / 2) --first;
    while (t < minutes && extra[t] > starts_above / 2) ++t;
    m_surges.push_back({{extra.begin() + first, extra.begin() + t}, std::max(expected[first], m_floor)});
    std::copy(expected.begin() + first, expected.begin() + t, m_calm.begin() + first);
  }
}

Series Resampler::shuffled_days(Random& random) const {
  constexpr int k_blend = 60;
  const int minutes = static_cast<int>(m_calm.size());
  const int days = (minutes - m_quietest - k_blend) / k_minutes_per_day;
  const int stride = days >= 14 ? 7 : 1;  // with two weeks in hand, a day keeps its weekday
  Series month = m_calm;
  for (int day = 0; day < days; ++day) {
    const int other = day % stride + stride * random.below((days - day % stride + stride - 1) / stride);
    const float* from = &m_calm[m_quietest + other * k_minutes_per_day];
    float* to = &month[m_quietest + day * k_minutes_per_day];
    // Days fade into one another, so that no join is itself a surge.
    for (int t = 0; t < k_blend; ++t) to[t] = std::lerp(to[t], from[t], static_cast<float>(t) / k_blend);
    std::copy(from + k_blend, from + k_minutes_per_day, to + k_blend);
    for (int t = k_minutes_per_day; t < k_minutes_per_day + k_blend; ++t) {
      to[t] = day + 1 < days ? from[t]
                             : std::lerp(from[t], to[t], static_cast<float>(t - k_minutes_per_day) / k_blend);
    }
  }
  return month;
}

Series Resampler::draw(Random& random) const {
  // One month seldom holds the largest surge that the service has.
  constexpr double k_size = 1.07;
  constexpr double k_size_spread = 0.05;
  Series month = shuffled_days(random);
  const Series calm_days = m_growth < 1 ? month : Series{};
  const int minutes = static_cast<int>(month.size());
  for (std::size_t i = 0; i < m_surges.size(); ++i) {
    const auto& [surge, level] = m_surges[random.below(static_cast<int>(m_surges.size()))];
    const int start = random.below(minutes - static_cast<int>(surge.size()) + 1);
    const double for_level =
        m_growth < 1 ? std::pow(std::max(calm_days[start], m_floor) / level, m_growth - 1) : 1;
    const auto size = static_cast<float>((k_size + k_size_spread * random.normal()) * for_level);
    for (std::size_t t = 0; t < surge.size(); ++t) {
      float& units = month[start + t];
      if (m_growth < 1) {
        // Jobs that met were measured as one surge, so meetings are not made up on top of those.
        const float calm = calm_days[start + t];
        units = std::max(units, calm + size * surge[t] * std::max(calm, m_floor));
      } else {
        // Users' surges multiply, up to a point: two rare ones would otherwise make an absurd one.
        units += size * surge[t] * std::clamp(units, m_floor, 3 * std::max(m_calm[start + t], m_floor));
      }
    }
  }
  return on_window(std::move(month));
}

}  // namespace ddbcap
