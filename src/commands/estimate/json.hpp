#pragma once

#include <iosfwd>

#include "commands/estimate/estimate.hpp"
#include "render/json.hpp"

// The saved report, which a review adds to.
namespace ddbcap {

// Without the workload.
Json json_of(const Estimate& estimate);

// Writes the report, and last in it the workload with its series, so that the report can stand for it.
void write_with_workload(std::ostream& out, Json json, const Loaded& loaded);

}  // namespace ddbcap
