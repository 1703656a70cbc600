#pragma once

#include "ddbcap/analysis/study.hpp"
#include "ddbcap/load/load.hpp"

// Scheduled minimums for surges that are known ahead, and policies as --set would write them.
namespace ddbcap {

// An event, a job or the rise of a launch curve. Times are minutes of the timeline.
struct Surge {
  std::string name;
  double start = 0;
  double end = 0;
  std::optional<double> every;

  bool operator==(const Surge&) const = default;
};

std::vector<Surge> surges_of(const Shape& shape);
std::vector<Surge> surges_of(const Load& load);

ScheduledAction scheduled_cron(const std::string& cron, const std::string& zone, double min,
                               const Timeline& timeline);

// Raises the minimum shortly before each surge, to its peak at `utilization`, and lowers it to `base` after.
std::vector<ScheduledAction> schedule_for(const std::vector<Surge>& surges, const Series& demand, double base,
                                          double utilization, const Timeline& timeline);

std::string to_flow_yaml(const Policy& policy);
std::string describe(const Policy& policy);
Node to_node(const ScheduledAction& action);

// The keys of one replica's settings for a table or index. A replica's need its `replicas` to be a map.
std::vector<std::string> keys_in_replica(const Table& table, int replica, int target, const std::string& key);
std::vector<Setting> replicas_as_map(const Loaded& loaded, int place);

// Makes a table provisioned, with these policies for each replica.
std::vector<Setting> provision(const Loaded& loaded, int place, const std::vector<Policies>& replicas);

}  // namespace ddbcap
