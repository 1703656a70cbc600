#pragma once

#include "evaluate/demand.hpp"

namespace ddbcap {

// Fills in what each table holds in a later month of a forecast, and what it held in the months before.
void age_contents(const Workload& workload, Demand& demand);

// The mean size of the backups that are held, against the table's now. They were taken when it had other
// sizes.
double size_of_held_backups(const std::vector<Bytes>& past_sizes, const Backups& backups,
                            const Timeline& timeline);

}  // namespace ddbcap
