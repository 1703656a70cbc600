#pragma once

#include <string>
#include <vector>

#include "input/files.hpp"
#include "input/node.hpp"

namespace ddbcap {

namespace import {
struct Origins;
}

// Reads the files under the document's `sources`, joins their tables into `tables` and removes `sources`.
// Paths are relative to `workload_path`. Returns what had to be assumed or was not read; throws InputError.
std::vector<std::string> join_sources(Node& document, const Files& files, const std::string& workload_path,
                                      import::Origins* origins = nullptr);

}  // namespace ddbcap
