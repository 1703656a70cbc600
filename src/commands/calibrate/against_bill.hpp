#pragma once

#include "commands/calibrate/calibrate.hpp"
#include "evaluate/evaluation.hpp"

namespace ddbcap {

// The table that another file means. One in its region goes first. Throws InputError where several could be.
std::optional<int> find_table(const Workload& workload, const TableId& id);

void compare_bill(const Evaluation& evaluation, const Billed& billed, Calibration& result);

using RecordedCapacity =
    std::map<std::pair<int, int>, ReadWrite<std::optional<Measurement>>>;  // by table and target
Calibration::CapacityBilling tell_capacity_billing(const Workload& workload, const Billed& billed,
                                                   const RecordedCapacity& recorded);

}  // namespace ddbcap
