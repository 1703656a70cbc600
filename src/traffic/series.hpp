#pragma once

#include <vector>

#include "model/measurement.hpp"
#include "model/timeline.hpp"

namespace ddbcap {

// A value for each minute, or each hour, of a window. One value alone holds throughout, and none is zero.
using Series = std::vector<float>;

inline float value_at(const Series& series, int step) {
  if (series.empty()) return 0;
  return series.size() == 1 ? series.front() : series[step];
}

double peak_of(const Series& series);
double sum_of(const Series& series, int steps);
double mean_of(const Series& series, int steps);

// into += series * weight
void add_scaled(Series& into, const Series& series, double weight);
// into *= series
void multiply(Series& into, const Series& series);
// into = max(into, series)
void raise_to(Series& into, const Series& series);

// Without its first steps.
Series after(Series series, int steps);
// With nothing in its first steps.
Series silent_until(Series series, int step, int steps);

Series hourly_means(const Series& minutes, const Window& window);
Series hourly_peaks(const Series& minutes, const Window& window);

// The month in which every surge above the last hour's mean is larger by `margin`.
Series stressed(const Series& demand, double margin);

// A measured series on a window: in place where it covers it, and elsewhere repeated by time of week.
Series lay_on_window(const Measurement& measured, const Window& window);

}  // namespace ddbcap
