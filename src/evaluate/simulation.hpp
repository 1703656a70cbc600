#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "capacity/replica_model.hpp"
#include "pricing/usage.hpp"

namespace ddbcap {

// In a month that has each episode once.
struct Throttling {
  double units = 0;
  double minutes = 0;
  std::int64_t first = 0;  // an instant
};

// The highest of each hour in one scene.
struct SceneHours {
  Scene::Kind kind = Scene::Kind::cycle;
  Window window;
  Series demand;
  Series capacity;
  Series shortage;
};

// The reads or the writes of one table or GSI in one region, through every scene of its calendar.
struct LaneRun {
  int replica = 0;
  int target = 0;
  Dimension dimension = Dimension::read;
  double demanded = 0;
  Throttling throttling;
  double own_throttled = 0;  // the units of those that no GSI turned away
  ByLimit<Throttling> by_limit;
  double granted = 0;  // on-demand: what it serves at once when it is new, and with what it has served
  double warm = 0;
  Monthly capacity_hours;  // provisioned, as they are billed
  double capacity_peak = 0;
  double held_up_hours = 0;  // the part of the usual month's that refused decreases bring
  std::shared_ptr<const std::vector<SceneHours>> hours;  // the cycle first
  std::shared_ptr<const HourlyUse> use;

  bool throttles_too_much(const Planning& planning) const {
    return planning.throttles_too_much(own_throttled, demanded);
  }
  // Whether it does, and this limit has a part in that.
  bool fails_at(Limit limit, const Planning& planning) const {
    return by_limit[limit].units > 0 && throttles_too_much(planning);
  }
};

// By replica, then by target, the reads before the writes. `served` is as a ReplicaModel takes it.
std::vector<LaneRun> simulate_table(const Workload& workload, const Table& table, const TableLoad& load,
                                    const TableSetup& setup, double served = 1);

}  // namespace ddbcap
