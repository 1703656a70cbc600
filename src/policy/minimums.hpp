#pragma once

#include <vector>

#include "policy/cases.hpp"

// Scheduled minimums for traffic that is known ahead.
namespace ddbcap {

// A schedule whose minimums wait for the policy's level. Each is the larger of its own and its share of that.
struct Minimums {
  std::vector<ScheduledAction> actions;
  std::vector<double> shares;
  double busiest = 0;        // the load that the largest share stands for
  bool below_floor = false;  // each part of the day has its own load as its floor

  bool operator==(const Minimums&) const = default;
};

// Which surges get a minimum, and how much of one.
struct MinimumChoice {
  bool in_usual_month = true;  // also where that takes an action that fires in every month
  bool cautious = false;       // held to each surge's end, and high enough for all that it may meet
};

// Raises the minimum shortly before each surge, and lowers it after. What no cron can follow gets none, since
// dates would run out.
Minimums minimums_for_surges(const Cases& cases, MinimumChoice choice, const Planning& planning);

// A minimum for each part of the day. None where the day is nearly level, or no months are drawn.
Minimums minimums_for_the_day(const Cases& cases, const std::string& zone);

}  // namespace ddbcap
