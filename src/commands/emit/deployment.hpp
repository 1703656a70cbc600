#pragma once

#include <set>
#include <string>
#include <vector>

#include "commands/emit/dates.hpp"
#include "formats/definitions/origin.hpp"
#include "model/table.hpp"

namespace ddbcap {

struct DeployedTable {
  // Each replica is on-demand or provisioned, with every policy filled in. Policy::initial is the first
  // capacity. Warm throughput is set where it is above zero.
  Table table;
  import::TableOrigin origin;
  std::set<int> keys_at_risk;  // the targets that get Contributor Insights
  std::set<int> warm_already;  // those whose warm throughput is no more than they have without it
};

// The settings that `emit` writes.
struct Deployment {
  std::string name;
  std::string option;
  std::vector<DeployedTable> tables;
  std::vector<std::string> needs;  // what the settings count on, and the code cannot do
  Dates dates;
};

}  // namespace ddbcap
