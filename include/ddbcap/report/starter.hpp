#pragma once

#include <string>
#include <vector>

#include "ddbcap/input/files.hpp"

namespace ddbcap {

// A commented workload that refers to these source and series files, as seen from the folder of
// `output_path`; without any, an example to edit. Throws InputError on a file that cannot be read.
std::string starter_workload(const std::vector<std::string>& paths, const Files& files,
                             const std::string& output_path);

}  // namespace ddbcap
