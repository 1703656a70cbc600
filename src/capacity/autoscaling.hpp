#pragma once

#include <limits>
#include <span>
#include <vector>

#include "capacity/history.hpp"
#include "capacity/trace.hpp"
#include "model/workload.hpp"

namespace ddbcap {

// Demand is held in floats, so a limit is passed only by more than their error.
constexpr double k_float_slack = 2e-7;

// The capacity at which this demand runs at the target.
double capacity_for(double demand, double target);

// A policy's minimum and maximum from a minute of a window on.
struct Bounds {
  int minute;
  double min;
  double max;
  bool opens = false;  // the lane begins here, so its alarms have no earlier minutes
};

// The reads or the writes of one table or GSI, to be simulated.
struct ScalerInput {
  const Trace* trace;
  const Policy* policy;
  std::span<const Bounds> bounds;  // in order, the first from before the window
  CapacityHistory* history;
  // The simulation gives up once the sum of the shortfalls passes this.
  double allowance = std::numeric_limits<double>::infinity();
};

enum class Decreases { by_quota, unlimited };

// Runs one lane, or the reads and then the writes of one table or GSI, which share a quota of decreases.
// Capacity starts settled on the first minute. False if it gave up.
bool simulate(std::span<const ScalerInput> lanes, const Window& window, int lead, const Planning& planning,
              Decreases decreases = Decreases::by_quota);

}  // namespace ddbcap
