#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/workload.hpp"
#include "traffic/base_level.hpp"
#include "traffic/surge.hpp"

namespace ddbcap {

// Noise repeats after this long, so the cycle of a noisy table has the same noise whenever it starts.
constexpr int k_long_cycle = 4 * k_minutes_per_week;

// Traffic at any time, for a level of 1.
class Shape {
public:
  Shape() = default;  // flat
  // A level of 1 is the curve's mean in the first month, without its events.
  static Shape of_curve(const Curve& curve, const Timeline& timeline);
  // A level of 1 is what was measured. It follows the events and points of `curve`, which may be null.
  static Shape of_measured(const std::shared_ptr<const Measurement>& series, const Curve* curve,
                           const Timeline& timeline);
  // A level of 1 is one request in each run, or in each minute's runs together.
  static Shape of_job(const std::string& name, const Run& run);

  void add_to(Series& into, const Window& window, const Selection& selection, double weight) const;
  // Only what was measured, at the level of `usual_at`.
  void add_measured_to(Series& into, const Window& window, double usual_at, double weight) const;
  // Its integral over the month that the timeline looks at.
  Monthly seconds(const Timeline& timeline) const;
  // The least that `points` and lasting dips leave of the first level in a month.
  double least_share_in(const Window& month, const Timeline& timeline) const;

  const std::vector<Surge>& surges() const { return m_surges; }
  const std::vector<Curve::Point>& points() const { return m_points; }
  const BaseLevel& base() const { return m_base; }
  const std::string& timezone() const { return m_timezone; }
  bool is_job() const { return m_is_job; }
  bool is_noisy() const { return !m_noise.empty(); }
  // The top of the curve, without events or noise.
  double top() const { return m_top; }
  // How many times its minute's mean a job reaches that is shorter than a minute. 1 for all else.
  double within_minute() const { return m_is_job ? 1 / std::min(m_surges.front().duration, 1.0) : 1; }
  // The events whose top is too brief to show in any minute's mean.
  std::vector<const Surge*> short_events() const;
  bool has_short_event() const { return m_sharpened != nullptr; }
  // The same, with each such event holding its top for a whole minute.
  const Shape& sharpened() const { return m_sharpened ? *m_sharpened : *this; }

private:
  Shape(const Curve& curve, const Timeline& timeline);

  void sharpen();
  Series smooth_on(const Window& window, const Selection& selection) const;
  double mean_extra(const Surge& event) const;
  double extra_in(const Surge& event, double start, const Window& window) const;
  double mean_of_points(const Window& month) const;
  Monthly job_seconds(const Timeline& timeline) const;
  void add_episode(const Surge& event, const Timeline& timeline, Monthly& seconds) const;

  BaseLevel m_base;
  std::vector<Curve::Point> m_points;
  std::vector<Surge> m_surges;
  Series m_noise;
  std::shared_ptr<const Shape> m_sharpened;
  std::string m_timezone = "UTC";
  bool m_is_job = false;
  double m_scale = 1;
  double m_top = 1;
  // What repeating events add to the mean level, in the long run.
  double m_usual_extra = 0;
  double m_rare_extra = 0;
};

}  // namespace ddbcap
