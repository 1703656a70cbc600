#pragma once

#include "commands/check/check.hpp"

namespace ddbcap {

// Holds a diff against the budgets and waivers of one workload, and adds the outcome to `check`.
void judge(const Diff& diff, const Workload& limits, const Budget& flags, std::int64_t now, Check& check);

}  // namespace ddbcap
