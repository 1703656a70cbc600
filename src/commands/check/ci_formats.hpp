#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commands/check/check.hpp"

namespace ddbcap {

// `path_of` gives a file's path as the repository knows it.
std::string to_github(const std::vector<Check>& checks,
                      const std::function<std::string(const std::string&)>& path_of);
std::string to_junit(const std::vector<Check>& checks);

}  // namespace ddbcap
