#pragma once

#include "model/workload.hpp"
#include "render/document.hpp"

namespace ddbcap {

// The curves that the traffic follows, their events, and the measured series.
void add_traffic_inputs(doc::Document& document, const Workload& workload);

// "day 20 02:00 UTC, then every 3 months"
std::string show_starts(const Timeline& timeline, double start, std::optional<double> every, bool any_time);

}  // namespace ddbcap
