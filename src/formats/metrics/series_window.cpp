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

}  // namespace

void look_for_window(std::vector<RawSeries>& file, bool lists_idle_series) {
  constexpr std::int64_t k_longest_burst = 12 * 3600L;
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
  WindowSign sign = covered * 2 >= last - first ? WindowSign::filled : WindowSign::sparse;
  if (sign == WindowSign::filled && shows_idleness && last - first < k_longest_burst) sign = WindowSign::none;
  for (RawSeries& series : file) {
    series.first_second = first;
    series.last_second = last;
    series.window_sign = sign;
  }
}

}  // namespace ddbcap
