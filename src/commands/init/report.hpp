#pragma once

#include "load/starter.hpp"

namespace ddbcap {

// A commented workload that refers to the files that were gathered; without any, an example to edit.
std::string starter_workload(const Starter& starter);

}  // namespace ddbcap
