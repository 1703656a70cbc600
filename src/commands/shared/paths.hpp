#pragma once

#include <string>

namespace ddbcap {

// `path` as a workload that is written to `output` must name it. Standard output stands for the current
// folder.
std::string seen_from(const std::string& output, const std::string& path);

}  // namespace ddbcap
