#pragma once

#include <string>
#include <vector>

#include "load/load.hpp"

namespace ddbcap {

// Gives the tables, indexes, item types and patterns of `before` the names that they have in `after`, whether
// or not they were edited too. Says what it took to be renamed. `before` can then be evaluated, but not
// edited.
std::vector<std::string> follow_renames(Loaded& before, const Loaded& after);

}  // namespace ddbcap
