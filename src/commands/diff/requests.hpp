#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// What one request of a pattern, or one run of a journey, takes over all its tables and indexes, before and
// after a change.
struct RequestChange {
  struct Side {
    ReadWrite<double> units;
    // These two only where the units changed.
    std::optional<Share> utilization;  // of the fullest provisioned capacity that takes those units
    std::optional<double> headroom;    // the multiple of traffic at which one of its tables throttles
  };

  std::string name;
  Location at;
  std::optional<Side> before;
  std::optional<Side> after;
  std::vector<std::string> tables;
  std::string why;
  bool is_journey = false;
  bool lacks_rate = false;      // it is made by itself, and no month counts that
  bool lost_its_tests = false;  // the workload still has the journey, with other units
  std::string changed_calls;    // of a journey

  bool differs(Dimension dimension) const;
  bool differs() const { return differs(Dimension::read) || differs(Dimension::write); }
};

// Every pattern and journey of either side, the largest rise first. `at_new_traffic` is the old design under
// the new traffic, so that no rate moves a figure.
std::vector<RequestChange> compare_requests(const Evaluation& before, const Evaluation& at_new_traffic,
                                            const Evaluation& after);

// Whether units are past a limit by more than rounding.
bool is_more_than(double units, double limit);

}  // namespace ddbcap
