#pragma once

#include <memory>
#include <vector>

#include "capacity/keys.hpp"
#include "metering/meter.hpp"
#include "traffic/shape.hpp"

namespace ddbcap {

struct PatternDemand {
  std::shared_ptr<const Shape> shape;
  double level = 0;
  Metered metered;

  double requests_per_month() const { return level * shape->month_seconds; }
  double one_time_requests() const { return level * shape->one_time_seconds; }
};

// What the patterns ask for, and what the tables then hold.
struct Demand {
  std::shared_ptr<const Shape> flat;
  Timeline timeline;
  std::map<std::string, std::shared_ptr<const Shape>> curves;  // those in use, by name
  std::vector<PatternDemand> patterns;
  std::vector<std::vector<int>> patterns_of;  // each table
  std::vector<Contents> contents;             // of each table
};

// Curves that `earlier` has too are not laid out again.
Demand demand_of(const Workload& workload, const Demand* earlier = nullptr);

constexpr int k_measured = -1;  // in place of a pattern
constexpr int k_expiry = -2;

// The units that one pattern takes from one table or index in one region.
struct Contribution {
  int pattern = 0;
  int replica = 0;
  int target = 0;
  Dimension dimension = Dimension::read;
  double per_month = 0;
  double one_time = 0;
};

// The part of its table's measured writes that a GSI with none of its own is taken to receive.
Share assumed_share_of_measured(const Index& index);

std::string contributor_name(const Workload& workload, int pattern);

struct TargetLoad {
  ReadWrite<Load> load;  // a table's includes its LSIs'
  KeyLoads keys;
};

// The load on one table. It holds the table's measured minutes, so it is kept only while the table is
// studied.
struct TableLoad {
  std::vector<std::unique_ptr<const Shape>> measured;
  std::vector<std::vector<TargetLoad>> replicas;  // by replica, then by target
  std::vector<Contribution> contributions;
};

enum class Cache { warm, cold };

TableLoad load_on_table(const Workload& workload, const Demand& demand, int table, Cache cache = Cache::warm);

// Calls visit(pattern, draw) for each draw on the table.
template <class Visit>
void each_draw(const Demand& demand, int table, Visit visit) {
  for (const int pattern : demand.patterns_of[table]) {
    for (const Draw& draw : demand.patterns[pattern].metered.draws) {
      if (draw.table == table) visit(pattern, draw);
    }
  }
}

}  // namespace ddbcap
