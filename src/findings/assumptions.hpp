#pragma once

#include <set>
#include <string>
#include <vector>

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// Every default and choice that moves a figure of this evaluation, as sentences.
std::vector<std::string> assumptions_of(const Evaluation& evaluation);

// Those that come from one table's items, charges and settings.
void add_table_assumptions(const Evaluation& evaluation, int place, std::set<std::string>& all);

}  // namespace ddbcap
