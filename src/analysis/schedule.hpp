#pragma once

#include "traffic/shape.hpp"

// Scheduled minimums for surges that are known ahead.
namespace ddbcap {

// An event, a job or the rise of a launch curve. Times are minutes of the timeline.
struct Surge {
  std::string name;
  double start = 0;
  double end = 0;
  std::optional<double> every;
  std::string timezone = "UTC";

  // The first minute and the end of each time that it happens.
  std::vector<std::pair<int, int>> spans(const Timeline& timeline) const;
};

std::vector<Surge> surges_of(const Shape& shape);
std::vector<Surge> surges_of(const Load& load);

ScheduledAction scheduled_cron(const std::string& cron, const std::string& zone, double min,
                               const Timeline& timeline);

// Raises the minimum shortly before each surge, to its peak at `utilization`, and lowers it to `base` after.
std::vector<ScheduledAction> schedule_for(const std::vector<Surge>& surges, const Series& demand, double base,
                                          double utilization, const Timeline& timeline);

// Adds scheduled minimums to a policy, without undoing or contradicting those that it has.
void merge_schedule(Policy& policy, std::vector<ScheduledAction> added);

std::vector<Surge> one_time_jobs(const Load& load);

// Without the minimums that are raised for one of these jobs and lowered after it, which are the job's cost.
Policy without_minimums_for(const std::vector<Surge>& jobs, Policy policy);

}  // namespace ddbcap
