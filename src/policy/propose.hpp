#pragma once

#include <vector>

#include "capacity/replica_model.hpp"
#include "policy/search.hpp"

namespace ddbcap {

// What a proposal does with the policies that the workload gives, and with measured traffic.
enum class Proposing {
  missing,   // keeps those that are given
  all,       // replaces them
  measured,  // the same, and runs measured lanes as high as their drawn months allow
};

// Cost against risk for one measured lane.
struct LaneRisk {
  int replica = 0;
  int target = 0;
  Dimension dimension = Dimension::read;
  int months = 0;
  std::vector<RiskPoint> curve;
};

struct Proposal {
  TableSetup setup;
  Share risk;  // of throttling in a month, where months were drawn
  std::vector<LaneRisk> lanes;
};

// Policies for a whole table. A global table gets one write policy, which holds in every region.
Proposal propose_policies(const Workload& workload, const Table& table, const TableLoad& load,
                          Proposing proposing);

}  // namespace ddbcap
