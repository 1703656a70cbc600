#pragma once

#include <optional>

#include "plan/choice.hpp"
#include "plan/remedy.hpp"

namespace ddbcap {

// What a provisioned lane starts at when its table leaves on-demand. Auto scaling is too slow to start lower.
double first_capacity(const LaneResult& lane);

// The remedy that makes a choice. Nothing where the table stays as it is in `scenario`, where it was chosen.
std::optional<Remedy> switch_to(const Scenario& scenario, const Choice& choice);

}  // namespace ddbcap
