#pragma once

#include <functional>

#include "model/workload.hpp"

namespace ddbcap {

// Gives the workload as it will be some months on: its traffic grown, its single events over, its items piled
// up. The first month is 0. It refers to `first`, and throws InputError where traffic grows past all
// planning.
std::function<Workload(int)> ageing_of(const Workload& first, int months);

}  // namespace ddbcap
