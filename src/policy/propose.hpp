#pragma once

#include <vector>

#include "capacity/replica_model.hpp"
#include "policy/search.hpp"

namespace ddbcap {

// What a proposal does with the policies that the workload gives, and with measured traffic.
enum class Proposing {
  missing,   // keeps those that are given
  all,       // replaces them
  measured,  // the same, and runs finely measured lanes as high as their drawn months allow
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

// How many of a table's lanes are measured well enough for `Proposing::measured`.
int lanes_to_draw(const TableLoad& load, const Timeline& timeline);

// Of the lanes that have traffic.
Evidence weakest_evidence(const TableLoad& load, const Timeline& timeline);

// What a table may be asked for beyond its likely load today.
struct Outlook {
  TableLoad high;     // with every guess at its high; empty where no rate is a guess
  double growth = 1;  // in a year, and never less than 1
};

// Policies for a whole table. A global table gets one write policy, which holds in every region.
Proposal propose_policies(const Workload& workload, const Table& table, const TableLoad& load,
                          Proposing proposing, const Outlook& outlook = {});

}  // namespace ddbcap
