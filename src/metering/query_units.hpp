#pragma once

#include <span>

#include "model/distribution.hpp"
#include "model/units.hpp"

namespace ddbcap {

// The items of one type that a Query or Scan evaluates. Each item's size is independent of the others'.
struct Evaluated {
  Distribution sizes;
  Distribution count;
};

// The mean strong read units of a call that evaluates all of these, split evenly over its segments.
// The time is linear in the number of types, sizes and counts.
Units mean_query_units(std::span<const Evaluated> types, int segments);

}  // namespace ddbcap
