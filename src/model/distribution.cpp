#include "model/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ddbcap {

Distribution::Distribution(std::vector<Point> weighted) {
  std::ranges::stable_sort(weighted, {}, &Point::value);
  double total = 0;
  for (const Point& point : weighted) total += point.share;
  for (const Point& point : weighted) {
    if (point.share <= 0) continue;
    if (m_points.empty() || m_points.back().value != point.value) m_points.push_back({point.value, 0});
    m_points.back().share += point.share / total;
  }
}

double Distribution::quantile(double share) const {
  double below = 0;
  for (const Point& point : m_points) {
    below += point.share;
    if (below >= share - 1e-12) return point.value;
  }
  return max();
}

Distribution Distribution::banded(double width) const {
  std::vector<Point> merged;
  double band = -1;
  for (const Point& point : m_points) {
    if (std::ceil(point.value / width) != band) {
      band = std::ceil(point.value / width);
      merged.push_back(point);
      continue;
    }
    Point& last = merged.back();
    last.share += point.share;
    last.value = std::min(point.value, last.value + (point.value - last.value) * point.share / last.share);
  }
  return Distribution(std::move(merged));
}

Distribution whole_numbers_around(double mean) {
  const double low = std::floor(mean);
  return Distribution({{low, low + 1 - mean}, {low + 1, mean - low}});
}

Distribution sizes_from_percentiles(double p50, double p99, double max) {
  if (p99 <= p50) return Distribution({{p50, 0.99}, {(p50 + max) / 2, 0.01}});
  constexpr double k_z99 = 2.3263478740408408;
  const double sigma = std::log(p99 / p50) / k_z99;
  const auto below = [&](double size) {
    return size <= 0 ? 0 : std::erfc(-std::log(size / p50) / sigma / std::numbers::sqrt2) / 2;
  };
  std::vector<Distribution::Point> points;
  double low = 0;
  while (low < max) {
    // Bands widen with size, and never straddle a 1 KB step.
    const double width = std::clamp(std::exp2(std::floor(std::log2(low + 1))) / 8, 4.0, 1024.0);
    const double high = std::min(low + width, max);
    const double share = below(high) - below(low);
    if (share > 1e-12) points.push_back({(low + high) / 2, share});
    low = high;
  }
  points.push_back({max, 1 - below(max)});
  return Distribution(std::move(points));
}

}  // namespace ddbcap
