#include "traffic/surge.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "input/clock.hpp"
#include "model/limits.hpp"

namespace ddbcap {
namespace {

// Adds the mean, in each minute, of a straight line from `from` at `begin` to `to` at `end`.
void add_segment(Series& levels, double begin, double end, double from, double to) {
  const auto size = static_cast<double>(levels.size());
  const auto last = static_cast<int>(std::clamp(std::ceil(end), 0.0, size));
  for (auto t = static_cast<int>(std::clamp(begin, 0.0, size)); t < last && end > begin; ++t) {
    const double low = std::max<double>(begin, t);
    const double high = std::min<double>(end, t + 1);
    levels[t] +=
        static_cast<float>((high - low) * std::lerp(from, to, ((low + high) / 2 - begin) / (end - begin)));
  }
}

// Adds a fall from `height` after each of the ends, which are in order.
void add_falls(Series& levels, const std::vector<double>& ends, double half_life, double height) {
  constexpr double k_gone = 1e-9;
  const double kept = std::exp2(-1 / half_life);
  const double mean_of_minute = (1 - kept) * half_life / std::numbers::ln2;
  auto next = ends.begin();
  double tail = 0;
  for (; next != ends.end() && *next < 0; ++next) tail += std::exp2(*next / half_life);
  for (double t = 0; t < static_cast<double>(levels.size()); ++t) {
    for (; next != ends.end() && *next <= t; ++next) tail += 1;
    levels[static_cast<std::size_t>(t)] += static_cast<float>(tail * mean_of_minute * height);
    tail *= kept;
    if (tail >= k_gone) continue;
    if (next == ends.end()) return;
    tail = 0;
    t = *next - 1;
  }
}

Depth depth_of(const Surge& surge, int cycle_minutes) {
  if (surge.is_usual()) return fits_cycle(surge, cycle_minutes) ? Depth::cycle : Depth::usual;
  if (surge.every) return Depth::everything;
  if (surge.kind == Surge::Kind::rise) return Depth::changes;
  return surge.kind == Surge::Kind::event ? Depth::single_events : Depth::one_time_jobs;
}

}  // namespace

bool Surge::is_usual() const {
  constexpr double k_longest_month = 31.0 * k_minutes_per_day;
  return every && *every <= k_longest_month;
}

int Surge::months_apart() const {
  return every && std::fmod(*every, k_minutes_per_month) == 0 ? static_cast<int>(*every / k_minutes_per_month)
                                                              : 0;
}

double Surge::length() const {
  return std::min(ramp + duration + 2 * half_life, every.value_or(limit::k_timeline_minutes));
}

double Surge::full_length() const {
  constexpr double k_half_lives = 20;  // a millionth is left
  return std::ceil(ramp + duration + k_half_lives * half_life);
}

bool keeps_local_time(double every) {
  const bool whole_hours = every > 60 && std::fmod(every, 60) == 0;
  return whole_hours &&
         (std::fmod(every, k_minutes_per_day) == 0 || std::fmod(k_minutes_per_day, every) == 0);
}

double Surge::start_of(std::int64_t time) const {
  if (time == 0) return start;
  const double later = static_cast<double>(time) * *every;
  const int months = months_apart();
  if (months == 0 && !keeps_local_time(*every)) return start + later;
  const std::int64_t first = to_local(std::llround(start), timezone);
  const std::int64_t local = months > 0 ? add_months(first, time * months) : first + std::llround(later);
  return static_cast<double>(to_instant(local, timezone));
}

std::int64_t Surge::first_from(double instant) const {
  // Clocks and calendars move a time by less than the period, so this starts before the answer.
  auto time = static_cast<std::int64_t>(std::floor((instant - start) / *every)) - 1;
  if (is_rare()) time = std::max<std::int64_t>(time, 0);
  while (start_of(time) < instant) ++time;
  return time;
}

std::vector<double> Surge::starts_in(const Window& window) const {
  std::vector<double> starts;
  if (!every) {
    if (window.overlap(start, start + full_length()) > 0) starts.push_back(start);
    return starts;
  }
  const double reach = std::min<double>(full_length(), std::max<double>(*every, limit::k_timeline_minutes));
  for (std::int64_t time = first_from(static_cast<double>(window.start) - reach + 1);; ++time) {
    const double next = start_of(time);
    if (next >= static_cast<double>(window.end())) return starts;
    starts.push_back(next);
  }
}

double Surge::share_billed(std::int64_t time, const Window& month) const {
  const double from = start + static_cast<double>(time) * every.value_or(0);
  const double minutes = std::max(kind == Kind::job ? duration : length(), 1.0);
  return month.overlap(from, from + minutes) / minutes;
}

std::vector<std::int64_t> Surge::times_billed(const Window& month) const {
  const auto time_at = [&](std::int64_t instant) {
    return static_cast<std::int64_t>(std::floor((static_cast<double>(instant) - start) / *every));
  };
  std::vector<std::int64_t> times;
  for (std::int64_t time = std::max<std::int64_t>(0, time_at(month.start)); time <= time_at(month.end());
       ++time) {
    if (share_billed(time, month) > 0) times.push_back(time);
  }
  return times;
}

void Surge::add_course(Series& into, const Window& window, const std::vector<double>& starts,
                       double height) const {
  if (starts.empty()) return;
  if (std::ssize(into) < window.minutes) into.assign(window.minutes, value_at(into, 0));
  std::vector<double> ends;
  for (const double instant : starts) {
    const double first = instant - static_cast<double>(window.start);
    add_segment(into, first, first + ramp, 0, height);
    add_segment(into, first + ramp, first + ramp + duration, height, height);
    if (half_life > 0) ends.push_back(std::ceil(first + ramp + duration));
  }
  if (half_life > 0) add_falls(into, ends, half_life, height);
}

bool fits_cycle(const Surge& surge, int cycle_minutes) {
  constexpr double k_many = 200;  // one time more or less is then half a percent
  if (!surge.is_usual() || surge.months_apart() > 0) return false;
  return std::fmod(cycle_minutes, *surge.every) == 0 || cycle_minutes / *surge.every >= k_many;
}

bool Selection::includes(const Surge& surge) const {
  if (begun_by && surge.start >= *begun_by && &surge != moved) return false;
  return &surge == moved || depth_of(surge, cycle_minutes) <= depth || std::ranges::contains(also, &surge);
}

std::vector<double> Selection::starts_of(const Surge& surge, const Window& window) const {
  if (&surge == moved) return {moved_to};
  return includes(surge) ? surge.starts_in(window) : std::vector<double>{};
}

}  // namespace ddbcap
