#pragma once

#include <optional>

#include "load/load.hpp"

// The workloads that lie between an old one and a new one, so that each kind of change is priced alone.
namespace ddbcap {

// The old workload at the new one's pricing settings. Nothing where they are the same.
std::optional<Workload> with_new_pricing(const Workload& before, const Workload& after);

// The old design, which is written in `document`, under the new traffic. Nothing where the traffic is the
// same.
std::optional<Workload> with_new_traffic(const Workload& before, const Node& document, const Loaded& after);

}  // namespace ddbcap
