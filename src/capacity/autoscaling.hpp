#pragma once

#include <limits>
#include <span>
#include <vector>

#include "model/workload.hpp"
#include "traffic/series.hpp"

namespace ddbcap {

// Demand is held in floats, so a limit is passed only by more than their error.
constexpr double k_float_slack = 2e-7;

// The capacity at which this demand runs at the target.
double capacity_for(double demand, double target);

// Demand, in units a second, with the summaries that let a simulation pass over quiet minutes.
class Trace {
public:
  static constexpr int k_block = 8;
  struct Block {
    float peak;
    float sum;
    float alarm_high;  // the highest level that two minutes running both reach
    float alarm_low;   // the lowest level that fifteen minutes running all stay within
  };

  explicit Trace(Series demand);

  const Series& demand() const { return m_demand; }
  const Series& recent_peaks() const { return m_recent_peaks; }  // of the last fifteen minutes
  const std::vector<Block>& blocks() const { return m_blocks; }
  double peak() const { return m_peak; }
  double mean() const { return m_mean; }

private:
  Series m_demand;
  Series m_recent_peaks;
  std::vector<Block> m_blocks;
  double m_peak;
  double m_mean;
};

// What provisioned capacity did over the timeline.
struct Course {
  struct Step {
    int minute;
    double capacity;
  };
  struct Shortfall {
    int minute;
    float units;  // a second
  };

  std::vector<Step> steps;
  std::vector<Shortfall> throttled;
  double throttled_sum = 0;

  double peak() const;
  // The capacity that each hour bills: its mean, or its peak.
  Series hourly(const Timeline& timeline, bool peak) const;
  double billed_mean(const Timeline& timeline, bool peak) const;
  Series shortage(const Timeline& timeline) const;
};

struct Lane {
  const Trace* trace;
  const Policy* policy;
  Course* course;
  // The simulation gives up once the sum of the shortfalls passes this.
  double allowance = std::numeric_limits<double>::infinity();
};

// Runs the reads and writes of one table or GSI, which share a quota of decreases. False if it gave up.
bool simulate(std::span<const Lane> lanes, const Timeline& timeline, const Planning& planning);

// Both dimensions, to the end.
ReadWrite<Course> simulate(const ReadWrite<const Trace*>& traces, const ReadWrite<Policy>& policies,
                           const Timeline& timeline, const Planning& planning);

// The allowance that planning.throttle_tolerance gives a lane.
double tolerated_shortfall(const Trace& trace, const Workload& workload);

}  // namespace ddbcap
