#pragma once

#include <vector>

#include "traffic/series.hpp"

namespace ddbcap {

// What provisioned capacity did in a window. The first `lead` minutes only let it settle, and count in no
// figure.
struct CapacityHistory {
  struct Step {
    int minute;
    double capacity;
  };
  struct Shortfall {
    int minute;
    float units;  // a second
  };

  int minutes = 0;
  int lead = 0;
  std::vector<Step> steps;
  std::vector<Shortfall> throttled;
  double throttled_sum = 0;
  bool was_held_up = false;  // the quota refused a decrease that a scheduled action called for

  double lowest() const;
  // The capacity of each hour: its mean, or its peak.
  Series hourly(bool peak) const;
  double billed_mean(bool peak) const;
  Series shortage() const;  // in each minute, those of the lead too
};

}  // namespace ddbcap
