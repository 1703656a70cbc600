#pragma once

#include <vector>

#include "policy/cases.hpp"

namespace ddbcap {

// The most that a policy runs at where its risk is measured, unless the workload says otherwise.
constexpr Share k_measured_utilization{0.9};

struct RiskPoint {
  Policy policy;
  double capacity = 0;  // the mean that is billed
  Share risk;           // of throttling in a month
  Share risk_if_late;   // when every change lands a minute later
  bool chosen = false;
};

struct SearchResult {
  Policy policy;
  // Where months are drawn: cost against risk around the choice, the cheapest first.
  std::vector<RiskPoint> curve;
  int months = 0;         // that were drawn
  bool is_still = false;  // its traffic is flat, so its capacity never moves
};

// The cheapest policy, with scheduled minimums where they serve, that holds in every case and throttles in no
// more than `risk` of the drawn months. Its maximum is only high enough for those.
SearchResult search_policy(const Cases& cases, const std::string& zone, Share risk, const Workload& workload);

// A policy does better on the months that it was picked on than on others, so one standard error is added.
Share risk_per_month(double failures, double tried, const Scene& cycle);

}  // namespace ddbcap
