#pragma once

#include "commands/estimate/estimate.hpp"
#include "render/document.hpp"

namespace ddbcap {

// A usual week and each episode, the worst first. Without `as_configured`, an on-demand table is drawn on its
// proposed capacity, unless that would hide throttling.
void add_demand_charts(doc::Document& document, const Estimate& estimate, bool as_configured);

}  // namespace ddbcap
