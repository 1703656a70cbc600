#pragma once

#include <string>

#include "commands/optimize/optimize.hpp"
#include "commands/shared/grouping.hpp"
#include "render/document.hpp"

namespace ddbcap {

// `fits_screen` leaves out all but the waste, for a large account that is named in place of a workload.
doc::Document optimize_document(const Optimization& result, const std::optional<Grouping>& by = {},
                                bool fits_screen = false);
std::string to_json(const Optimization& result, const std::optional<Grouping>& by = {});

}  // namespace ddbcap
