#pragma once

#include <vector>

#include "cli/commands.hpp"
#include "load/change.hpp"

// What the command line asks `diff` and `check` to compare. Each throws InputError.
namespace ddbcap {

Change change_to_diff(const Request& request, const DiskFiles& files, const Progress& progress);
std::vector<Change> changes_to_check(const Request& request, const DiskFiles& files,
                                     const Progress& progress);

}  // namespace ddbcap
