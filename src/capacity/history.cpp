#include "capacity/history.hpp"

#include <algorithm>
#include <limits>

namespace ddbcap {
namespace {

// Calls visit(first, end, capacity) for each stretch of one capacity, in minutes since the lead ended.
template <class Visit>
void each_level(const CapacityHistory& history, Visit visit) {
  const std::vector<CapacityHistory::Step>& steps = history.steps;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const int first = std::max(steps[i].minute - history.lead, 0);
    const int end = (i + 1 < steps.size() ? steps[i + 1].minute : history.minutes) - history.lead;
    if (end > first) visit(first, end, steps[i].capacity);
  }
}

}  // namespace

double CapacityHistory::lowest() const {
  double least = std::numeric_limits<double>::infinity();
  each_level(*this, [&](int, int, double capacity) { least = std::min(least, capacity); });
  return least;
}

Series CapacityHistory::hourly(bool peak) const {
  if (steps.back().minute <= lead) return {static_cast<float>(steps.back().capacity)};
  const Window counted{0, minutes - lead};
  std::vector<double> hours(counted.hours());
  each_level(*this, [&](int first, int end, double capacity) {
    for (int t = first; t < end; t = (t / 60 + 1) * 60) {
      const int hour = t / 60;
      const int held = std::min(end, (hour + 1) * 60) - t;
      hours[hour] = peak ? std::max(hours[hour], capacity)
                         : hours[hour] + capacity * held / counted.minutes_in_hour(hour);
    }
  });
  Series series(hours.size());
  std::ranges::transform(hours, series.begin(), [](double capacity) { return static_cast<float>(capacity); });
  return series;
}

double CapacityHistory::billed_mean(bool peak) const {
  const Window counted{0, minutes - lead};
  double sum = 0;
  if (peak) {
    const Series hours = hourly(true);
    for (int h = 0; h < counted.hours(); ++h)
      sum += static_cast<double>(value_at(hours, h)) * counted.minutes_in_hour(h);
  } else {
    each_level(*this, [&](int first, int end, double capacity) { sum += capacity * (end - first); });
  }
  return sum / counted.minutes;
}

Series CapacityHistory::shortage() const {
  Series series(throttled.empty() ? 0 : minutes);
  for (const Shortfall& shortfall : throttled) series[shortfall.minute] = shortfall.units;
  return series;
}

}  // namespace ddbcap
