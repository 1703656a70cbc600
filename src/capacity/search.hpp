#pragma once

#include "capacity/autoscaling.hpp"

namespace ddbcap {

// For each dimension that is not `given`: the cheapest minimum and target that throttle neither in this
// month nor in the stressed one.
ReadWrite<Policy> propose_policies(const ReadWrite<const Trace*>& traces,
                                   const ReadWrite<std::optional<Policy>>& given, const Workload& workload);

}  // namespace ddbcap
