#pragma once

#include <vector>

#include "model/workload.hpp"

namespace ddbcap {

// A value for each minute, or each hour, of the timeline. One value alone holds throughout, and none is zero.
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
// into = max(into, series)
void raise_to(Series& into, const Series& series);

Series hourly_means(const Series& minutes, const Timeline& timeline);
Series hourly_peaks(const Series& minutes, const Timeline& timeline);

// The month in which every surge above the last hour's mean is larger by `margin`.
Series stressed(const Series& demand, double margin);

// A measured series on the timeline: in place where it covers it, and elsewhere repeated by time of week.
Series lay_on_timeline(const Measurement& measured, const Timeline& timeline);

}  // namespace ddbcap
