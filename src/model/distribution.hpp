#pragma once

#include <vector>

namespace ddbcap {

// Values with the share of cases in which each occurs. Values rise, and shares sum to one.
class Distribution {
public:
  struct Point {
    double value;
    double share;
    bool operator==(const Point&) const = default;
  };

  explicit Distribution(double value = 0) : m_points{{value, 1}} {}
  // Weights of any total, in any order. At least one must be above zero.
  explicit Distribution(std::vector<Point> weighted);

  const std::vector<Point>& points() const { return m_points; }
  double min() const { return m_points.front().value; }
  double max() const { return m_points.back().value; }
  double quantile(double share) const;
  double mean() const {
    return expect([](double value) { return value; });
  }

  template <class Function>
  double expect(Function function) const {
    double sum = 0;
    for (const Point& point : m_points) sum += point.share * function(point.value);
    return sum;
  }

  // Merges the values within each band (0, width], (width, 2 width], ... into their mean. A width that
  // divides 1 KB leaves the units of every single item as they were.
  Distribution banded(double width) const;

  bool operator==(const Distribution&) const = default;

private:
  std::vector<Point> m_points;
};

// A whole number whose mean is `mean`: 2.25 is 2 in three cases of four, and 3 in the other.
Distribution whole_numbers_around(double mean);

// Log-normal sizes through a median and a 99th percentile, cut off at `max`.
Distribution sizes_from_percentiles(double p50, double p99, double max);

}  // namespace ddbcap
