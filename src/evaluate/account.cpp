#include "evaluate/account.hpp"

#include <algorithm>

namespace ddbcap {
namespace {

float in_cycle(const SceneHours& cycle, Series SceneHours::* hourly, std::int64_t hour) {
  return value_at(cycle.*hourly,
                  static_cast<int>(wrapped(hour - cycle.window.start / 60, cycle.window.hours())));
}

double peak_together(const std::vector<const LaneResult*>& lanes, Series SceneHours::* hourly) {
  const auto cycle_of = [](const LaneResult* lane) -> const SceneHours& { return lane->hours->front(); };
  const Window longest = cycle_of(std::ranges::max(lanes, {}, [&](const LaneResult* lane) {
                           return (cycle_of(lane).*hourly).size();
                         })).window;
  std::vector<double> usual(longest.hours());
  std::map<std::int64_t, double> beyond;  // what the other scenes add in their hours
  for (const LaneResult* lane : lanes) {
    for (int h = 0; h < longest.hours(); ++h)
      usual[h] += in_cycle(cycle_of(lane), hourly, longest.start / 60 + h);
    std::map<std::int64_t, double> own;
    for (const SceneHours& scene : std::span(*lane->hours).subspan(1)) {
      for (int h = 0; h < scene.window.hours(); ++h) {
        const std::int64_t hour = scene.window.start / 60 + h;
        const double more = value_at(scene.*hourly, h) - in_cycle(cycle_of(lane), hourly, hour);
        if (more > 0) own[hour] = std::max(own[hour], more);
      }
    }
    for (const auto& [hour, more] : own) beyond[hour] += more;
  }
  double peak = std::ranges::max(usual);
  for (const auto& [hour, more] : beyond)
    peak = std::max(peak, usual[wrapped(hour - longest.start / 60, longest.hours())] + more);
  return peak;
}

}  // namespace

std::map<std::pair<std::string, Dimension>, double> provisioned_peaks(const Evaluation& evaluation,
                                                                      Series SceneHours::* hourly) {
  std::map<std::pair<std::string, Dimension>, std::vector<const LaneResult*>> by_region;
  for (const TableResult& table : evaluation.tables) {
    for (const LaneResult& lane : table.configured->lanes) {
      if (lane.policy) by_region[{lane.usage.region, lane.dimension}].push_back(&lane);
    }
  }
  std::map<std::pair<std::string, Dimension>, double> peaks;
  for (const auto& [place, lanes] : by_region) peaks[place] = peak_together(lanes, hourly);
  return peaks;
}

}  // namespace ddbcap
