#pragma once

#include <vector>

#include "input/node.hpp"
#include "model/workload.hpp"

// What a part of a workload needs of the journeys, which may reach across parts.
namespace ddbcap {

// The places of the journeys that call any of these patterns, whose places rise.
std::vector<int> journeys_calling(const Workload& workload, const std::vector<int>& patterns);

void drop_calls_to_missing_patterns(Node& document);

}  // namespace ddbcap
