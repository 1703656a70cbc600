#pragma once

#include <vector>

#include "capacity/conflicts.hpp"
#include "capacity/keys.hpp"

namespace ddbcap {

// What one table or index is asked for in one region. A table's includes its LSIs'.
struct TargetLoad {
  ReadWrite<Load> load;  // in units a second
  ReadWrite<Monthly> units;
  ReadWrite<Peak> peak;
  ReadWrite<Peak> spike;  // the highest second
  KeyLoads keys;
  std::vector<HeldItem> held;  // of the table itself
};

using TableLoad = std::vector<std::vector<TargetLoad>>;  // by replica, then by target

// Every lane's load, as a calendar takes them.
std::vector<const Load*> loads_of(const TableLoad& load);

}  // namespace ddbcap
