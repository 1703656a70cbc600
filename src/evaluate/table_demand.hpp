#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capacity/table_load.hpp"
#include "evaluate/demand.hpp"

namespace ddbcap {

constexpr int k_measured = -1;  // in place of a pattern
constexpr int k_expiry = -2;

// The units that one pattern takes from one table or index in one region.
struct Contribution {
  int pattern = 0;
  int replica = 0;
  int target = 0;
  Dimension dimension = Dimension::read;
  Monthly units;
  int caller = pattern;
};

// All that one table is asked for.
struct TableDemand {
  TableLoad load;
  std::vector<Contribution> contributions;
};

struct Conditions {
  double multiple = 1;  // of all traffic
  bool cold_cache = false;
  bool high_guesses = false;  // in the load, and not in the month's units
};

TableDemand demand_on_table(const Workload& workload, const Demand& demand, ShapeStore& shapes, int place,
                            Conditions conditions = {});

// The part of its table's measured writes that a GSI with none of its own is taken to receive.
Share assumed_share_of_measured(const Index& index);

// Whether the table has been in use: as `new` says, or else as its metrics or a description with items show.
// Nothing where none of them tells.
std::optional<bool> has_been_in_use(const Table& table);

// Of a caller, or of what stands in place of one.
std::string contributor_name(const Workload& workload, int caller);

}  // namespace ddbcap
