#pragma once

#include <vector>

#include "traffic/load.hpp"

namespace ddbcap {

// Dates and weekdays meet in every way within this long.
constexpr double k_years_ahead = 28;

// Of the times that a surge repeats from an instant on, the start of the one at which each load is highest.
// `repeating` are all the surges that drift against the week, this one among them.
std::vector<double> worst_starts(const Surge& surge, const std::vector<const Surge*>& repeating,
                                 const std::vector<const Load*>& loads, const Selection& selection, std::int64_t from);

}  // namespace ddbcap
