#pragma once

#include <map>
#include <string>
#include <vector>

#include "input/node.hpp"

namespace ddbcap {

// The key under `tables` of each of a recording's tables. It adds those that the workload lacks, and takes
// `recorded_name` out. Throws InputError where it cannot be told which table the tests mean.
std::map<std::string, std::string> match_recorded_tables(const Node& recorded, Node& tables,
                                                         std::vector<std::string>& assumptions);

}  // namespace ddbcap
