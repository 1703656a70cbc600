#pragma once

#include "commands/estimate/estimate.hpp"
#include "render/document.hpp"

namespace ddbcap {

// What the workload says, so that a reader without the file can check it.
void add_inputs(doc::Document& document, const Estimate& estimate);

}  // namespace ddbcap
