#pragma once

#include "model/policy.hpp"

// The figures of a proposed policy that no search is needed for.
namespace ddbcap {

// To two significant digits, and at least 1.
double round_up(double units);
double round_down(double units);

// A maximum costs nothing until it is used, so it has room for several times the peak that is `planned`. It
// passes the quota only as far as today's `peak` and the policy's minimums call for.
double roomy_maximum(const Policy& policy, double peak, double planned, double quota);

}  // namespace ddbcap
