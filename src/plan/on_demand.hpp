#pragma once

#include "findings/sizing.hpp"
#include "plan/remedy.hpp"
#include "plan/scenario.hpp"

// Remedies for a table that is on-demand.
namespace ddbcap {

Remedy prewarm(const Scenario& scenario, int place, int target, const Warmth& warmth, bool is_certain = true);

// A maximum of about twice the lane's peak. `high` is the same table with every guess at its high.
Remedy set_maximum(const Scenario& scenario, int place, const LaneResult& lane, const ModeResult& high);

}  // namespace ddbcap
