#pragma once

#include <memory>
#include <string>

#include "model/workload.hpp"
#include "traffic/series.hpp"

namespace ddbcap {

// Traffic without events, points or noise: a drawn week, a measured series, or their product.
class BaseLevel {
public:
  BaseLevel() = default;  // flat
  BaseLevel(const Curve& curve, const Timeline& timeline);

  Series on(const Window& window) const;
  double mean() const { return m_mean; }
  double top() const { return m_top; }
  bool is_measured() const { return m_file != nullptr; }
  const Measurement* measurement() const { return m_file.get(); }
  // The minutes after which what is drawn repeats: a day, a week, or zero where it is flat.
  int rhythm() const { return m_rhythm; }
  // The mean level at each minute of a period that divides the week, from an instant on.
  std::vector<double> folded(int period, std::int64_t from) const;

private:
  Series m_week;  // from Monday, by the local clock; empty where it is flat
  std::shared_ptr<const Measurement> m_file;
  std::string m_timezone = "UTC";
  Window m_span;  // of what was measured
  int m_rhythm = 0;
  double m_mean = 1;
  double m_top = 1;
};

// Straight lines between the points, level outside them.
double level_at(const std::vector<Curve::Point>& points, double minute);
Series levels_on(const std::vector<Curve::Point>& points, const Window& window);

// Minutes since Monday began.
int minute_of_week(std::int64_t local);

// The span of the measured series, made a whole day or week where something has that rhythm.
Window measured_span(const Timeline& timeline, int rhythm);

}  // namespace ddbcap
