#pragma once

#include "load/load.hpp"

// A table that moves to another workload takes its limits and waivers along in the base, so that any which
// it loses on the way shows as an edit.
namespace ddbcap {

// Gives the table's copy each limit of its old workload that its new one, `now`, does not hold it to.
void carry_limits(const Loaded& from, const Table& table, const Workload& now, Node& copy);

// Adds to the document the old workload's waivers on the part's tables.
void carry_waivers(const Loaded& from, const WorkloadPart& part, Node& document);

// Takes those out of the old workload's document, but for any that it still has `now`.
void drop_carried_waivers(Loaded& from, const WorkloadPart& part, const Workload& now);

}  // namespace ddbcap
