#include <algorithm>

#include "capacity/autoscaling.hpp"

namespace ddbcap {
namespace {

int end_of(const std::vector<Course::Step>& steps, std::size_t i, const Timeline& timeline) {
  return i + 1 < steps.size() ? steps[i + 1].minute : timeline.minutes;
}

}  // namespace

double Course::peak() const {
  return std::ranges::max(steps, {}, &Step::capacity).capacity;
}

Series Course::hourly(const Timeline& timeline, bool peak) const {
  if (steps.size() == 1) return {static_cast<float>(steps.front().capacity)};
  std::vector<double> hours(timeline.hours());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const int end = end_of(steps, i, timeline);
    for (int t = steps[i].minute; t < end; t = (t / 60 + 1) * 60) {
      const int hour = t / 60;
      const int minutes = std::min(end, (hour + 1) * 60) - t;
      hours[hour] = peak ? std::max(hours[hour], steps[i].capacity)
                         : hours[hour] + steps[i].capacity * minutes / timeline.minutes_in_hour(hour);
    }
  }
  Series series(hours.size());
  std::ranges::transform(hours, series.begin(), [](double capacity) { return static_cast<float>(capacity); });
  return series;
}

double Course::billed_mean(const Timeline& timeline, bool peak) const {
  double sum = 0;
  if (peak) {
    const Series hours = hourly(timeline, true);
    for (int h = 0; h < timeline.hours(); ++h)
      sum += static_cast<double>(value_at(hours, h)) * timeline.minutes_in_hour(h);
  } else {
    for (std::size_t i = 0; i < steps.size(); ++i)
      sum += steps[i].capacity * (end_of(steps, i, timeline) - steps[i].minute);
  }
  return sum / timeline.minutes;
}

Series Course::shortage(const Timeline& timeline) const {
  Series series(throttled.empty() ? 0 : timeline.minutes);
  for (const Shortfall& shortfall : throttled) series[shortfall.minute] = shortfall.units;
  return series;
}

}  // namespace ddbcap
