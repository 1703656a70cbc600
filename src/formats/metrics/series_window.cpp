#include <algorithm>
#include <limits>

#include "formats/metrics/series_formats.hpp"

namespace ddbcap {
namespace {

// The seconds that the series' points stand for. They may be in any order.
std::int64_t seconds_covered(const RawSeries& series) {
  std::int64_t step = series.period ? static_cast<std::int64_t>(series.period->count()) : 0;
  for (std::size_t i = 1; i < series.points.size() && !series.period; ++i) {
    const std::int64_t apart = std::abs(series.points[i].second - series.points[i - 1].second);
    if (apart > 0 && (step == 0 || apart < step)) step = apart;
  }
  return std::max<std::int64_t>(step, 60) * std::ssize(series.points);
}

// Capacity is recorded whatever the traffic, and so is a series that has zeros.
bool is_recorded_when_idle(const RawSeries& series) {
  if (series.metric == Metric::throttle_events || series.points.empty()) return false;
  return series.metric == Metric::provisioned || series.metric == Metric::utilization ||
         std::ranges::contains(series.points, 0.0, &RawSeries::Point::value);
}

bool is_named_by_cloudwatch(const RawSeries& series) {
  return std::ranges::any_of(series.names, names_cloudwatch_metric);
}

}  // namespace

void look_for_window(std::vector<RawSeries>& file, bool lists_idle_series) {
  constexpr std::int64_t k_longest_burst = 12 * 3600L;
  constexpr std::int64_t k_longest_fine_step = 300;
  constexpr std::int64_t k_longest_job = 7 * 86400L;
  std::int64_t first = std::numeric_limits<std::int64_t>::max();
  std::int64_t last = 0;
  std::int64_t covered = 0;
  bool shows_idleness = false;
  for (const RawSeries& series : file) {
    for (const RawSeries::Point& point : series.points) {
      first = std::min(first, point.second);
      last = std::max(last, point.second);
    }
    covered = std::max(covered, seconds_covered(series));
    shows_idleness |= lists_idle_series && series.points.empty() && series.metric != Metric::throttle_events;
  }
  if (covered == 0) return;
  const std::int64_t span = last - first;
  WindowSign sign = covered * 2 >= span ? WindowSign::filled : WindowSign::sparse;
  if (sign == WindowSign::filled && span < k_longest_job) {
    const bool is_all_busy = std::ranges::none_of(file, is_recorded_when_idle);
    const bool is_cloudwatchs = lists_idle_series || std::ranges::any_of(file, is_named_by_cloudwatch);
    if (is_all_busy) sign = WindowSign::busy;
    // People ask for the last hour or three, and a burst hardly ever lasts whole hours to the minute.
    const bool is_as_asked = covered > span && covered - span <= k_longest_fine_step && covered % 3600 == 0;
    if (span < k_longest_burst && (shows_idleness || (is_all_busy && is_cloudwatchs && !is_as_asked)))
      sign = WindowSign::none;
  }
  for (RawSeries& series : file) {
    series.first_second = first;
    series.last_second = last;
    series.window_sign = sign;
  }
}

}  // namespace ddbcap
