#pragma once

#include "analysis/schedule.hpp"
#include "capacity/autoscaling.hpp"

// Policies that hold on months that they have not seen.
namespace ddbcap {

constexpr Share k_optimize_utilization{0.9};

struct RiskPoint {
  Policy policy;
  double capacity = 0;  // the mean that is billed
  Share risk;           // of throttling in a month
  Share risk_if_late;   // when every change lands a minute later
  bool chosen = false;
};

struct RiskCurve {
  int months = 0;
  std::vector<RiskPoint> points;  // the cheapest first

  const RiskPoint& chosen() const { return *std::ranges::find(points, true, &RiskPoint::chosen); }
};

// The months that a policy is tried on. The first is the month as given.
struct StressMonths {
  std::vector<Trace> traces;
  Series calm;          // without surges that come at no fixed time
  bool random = false;  // they are a sample, not a list of cases that must all hold
};

StressMonths stress_months(const Load& load, const Workload& workload, const std::string& seed);
bool is_uncertain(const Load& load);

// The cheapest policy, with scheduled minimums where they pay, that throttles in no more than `risk` of
// months.
RiskCurve search_with_risk(const Load& load, const StressMonths& months, Share risk,
                           const Workload& workload);

// The share of months in which either dimension throttles, as they share their decreases.
Share joint_risk(const ReadWrite<const StressMonths*>& months, const ReadWrite<Policy>& policies,
                 const Workload& workload);

}  // namespace ddbcap
