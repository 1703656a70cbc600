#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "traffic/series.hpp"

namespace ddbcap {

class Random;

// Each view leaves out more than the one before.
enum class View {
  checked,  // everything that must not throttle
  billed,   // without one-time jobs
  regular,  // without single events
  seen,     // without the rise of a launch curve: what a table has served before
};

// Traffic in each minute, for a level of 1.
struct Shape {
  std::array<std::shared_ptr<const Series>, 4> views;  // none for a job
  std::vector<std::pair<int, float>> job_minutes;      // those in which a job runs, with their levels
  int minutes = 0;                                     // of the timeline, for a job
  double month_seconds = 0;     // its integral over a month, single events counted once
  double one_time_seconds = 0;  // the integral of what is outside the month's bill
  double top = 1;               // of the curve without events or noise, whose mean is 1
  double peak = 1;              // with everything
  bool measured = false;
  std::string timezone = "UTC";  // the clock that its days follow
  std::optional<Curve> curve;    // what it was made from
  const Pattern* job = nullptr;

  void add_to(Series& into, View view, double weight) const;
  bool same(View a, View b) const;
  // How many times its minute's mean a job reaches that is shorter than a minute. 1 for all else.
  double within_minute() const { return job ? 1 / std::min(job->run->duration, 1.0) : 1; }
};

Shape flat_shape(const Timeline& timeline);
Shape curve_shape(const Curve& curve, const Timeline& timeline);
float noise_factor(Share deviation, Random& random);
// A level of 1 is one request in each run.
Shape run_shape(const Pattern& job, const Timeline& timeline);
Shape measured_shape(const Measurement& measured, const Timeline& timeline);

// The mean, over so many minutes, of straight lines through the points.
double mean_level(const std::vector<Curve::Point>& points, int minutes);

// Whether something that repeats keeps its time on the local clock when the clocks change.
bool keeps_local_time(double every);

// The minutes at which something that may repeat starts.
std::vector<double> occurrences(double start, std::optional<double> every, const std::string& zone,
                                const Timeline& timeline);

// Demand is linear: weights are summed for each shape, and expanded to minutes once.
class Load {
public:
  struct Term {
    const Shape* shape;
    double weight;
  };

  void add(const Shape& shape, double weight);
  void add(const Load& other, double weight = 1);

  const std::vector<Term>& terms() const { return m_terms; }
  bool empty() const { return m_terms.empty(); }
  Series expand(View view, double factor = 1) const;
  double peak(View view) const;
  double peak_within_minute(View view) const;
  bool same(View a, View b) const;
  double per_month() const;
  double one_time() const;
  std::string timezone() const;  // of the first shape that has a local one

private:
  std::vector<Term> m_terms;
};

}  // namespace ddbcap
