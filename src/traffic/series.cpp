#include "traffic/series.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "model/wide_loops.hpp"

namespace ddbcap {
namespace {

// Eight running results side by side, which the compiler may keep in vector registers.
template <class Value, class Combine>
Value fold_values(std::span<const float> values, Combine combine) {
  std::array<Value, 8> parts{};
  std::size_t i = 0;
  for (; i + parts.size() <= values.size(); i += parts.size()) {
    for (std::size_t k = 0; k < parts.size(); ++k) parts[k] = combine(parts[k], values[i + k]);
  }
  Value result{};
  for (; i < values.size(); ++i) result = combine(result, values[i]);
  for (const Value part : parts) result = combine(result, part);
  return result;
}

float highest(std::span<const float> values) {
  return fold_values<float>(values, [](float a, float b) { return a > b ? a : b; });
}

double total(std::span<const float> values) {
  return fold_values<double>(values, [](double a, double b) { return a + b; });
}

template <class Combine>
void combine_into(Series& into, const Series& series, Combine combine) {
  if (series.empty()) return;
  if (into.size() < series.size()) into.assign(series.size(), value_at(into, 0));
  if (series.size() == 1) {
    for (float& value : into) value = combine(value, series.front());
    return;
  }
  for (std::size_t i = 0; i < into.size(); ++i) into[i] = combine(into[i], series[i]);
}

template <class Reduce>
Series by_hour(const Series& minutes, const Window& window, Reduce reduce) {
  if (minutes.size() <= 1) return minutes;
  Series hours(window.hours());
  for (int h = 0; h < window.hours(); ++h) {
    hours[h] =
        reduce(std::span(minutes).subspan(static_cast<std::size_t>(h) * 60, window.minutes_in_hour(h)));
  }
  return hours;
}

// The minute of a series of that length that stands in for one outside it.
std::int64_t stand_in(std::int64_t offset, int length) {
  for (const int cycle : {k_minutes_per_week, k_minutes_per_day}) {
    if (length >= cycle) return wrapped(offset, static_cast<std::int64_t>(length / cycle) * cycle);
    if (wrapped(offset, cycle) < length) return wrapped(offset, cycle);
  }
  return wrapped(offset, length);
}

}  // namespace

DDBCAP_WIDE_LOOPS double peak_of(const Series& series) {
  return highest(series);
}

DDBCAP_WIDE_LOOPS double sum_of(const Series& series, int steps) {
  return series.size() == 1 ? static_cast<double>(series.front()) * steps : total(series);
}

double mean_of(const Series& series, int steps) {
  return sum_of(series, steps) / steps;
}

DDBCAP_WIDE_LOOPS void add_scaled(Series& into, const Series& series, double weight) {
  combine_into(into, series,
               [weight](float sum, float value) { return static_cast<float>(sum + value * weight); });
}

DDBCAP_WIDE_LOOPS void multiply(Series& into, const Series& series) {
  combine_into(into, series, [](float a, float b) { return a * b; });
}

DDBCAP_WIDE_LOOPS void raise_to(Series& into, const Series& series) {
  combine_into(into, series, [](float a, float b) { return a > b ? a : b; });
}

Series after(Series series, int steps) {
  if (series.size() > 1) series.erase(series.begin(), series.begin() + steps);
  return series;
}

Series silent_until(Series series, int step, int steps) {
  if (peak_of(series) == 0) return series;
  if (series.size() == 1) series.assign(steps, series.front());
  std::fill_n(series.begin(), step, 0.0F);
  return series;
}

DDBCAP_WIDE_LOOPS Series hourly_means(const Series& minutes, const Window& window) {
  return by_hour(minutes, window, [](std::span<const float> hour) {
    return static_cast<float>(total(hour) / static_cast<double>(hour.size()));
  });
}

DDBCAP_WIDE_LOOPS Series hourly_peaks(const Series& minutes, const Window& window) {
  return by_hour(minutes, window, highest);
}

DDBCAP_WIDE_LOOPS Series stressed(const Series& demand, double margin) {
  constexpr std::size_t k_window = 60;
  // The running sum must go minute by minute. Kept apart from it, the rest is vectorised and has no branch.
  Series result(demand.size(), value_at(demand, 0));
  double sum = 0;
  for (std::size_t t = 1; t < demand.size(); ++t) {
    sum += static_cast<double>(demand[t - 1]) - (t > k_window ? demand[t - 1 - k_window] : 0);
    result[t] = static_cast<float>(t < k_window ? sum / static_cast<double>(t) : sum * (1.0 / k_window));
  }
  combine_into(result, demand, [more = static_cast<float>(margin)](float mean, float units) {
    const float above = units - mean;
    return units + more * ((above + std::abs(above)) / 2);
  });
  return result;
}

Series lay_on_window(const Measurement& measured, const Window& window) {
  const int length = measured.minutes();
  if (measured.period == 1 && window.start >= measured.start && window.end() <= measured.start + length) {
    const auto first = measured.values.begin() + (window.start - measured.start);
    return {first, first + window.minutes};
  }
  Series series(window.minutes);
  for (int t = 0; t < window.minutes;) {
    const std::int64_t offset = window.start + t - measured.start;
    const bool covered = offset >= 0 && offset < length;
    const auto minute = static_cast<int>(covered ? offset : stand_in(offset, length));
    const int run = covered ? std::min(measured.period - minute % measured.period, window.minutes - t) : 1;
    std::fill_n(series.begin() + t, run, measured.values[minute / measured.period]);
    t += run;
  }
  return series;
}

}  // namespace ddbcap
