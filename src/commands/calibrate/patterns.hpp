#pragma once

#include <map>
#include <string>
#include <vector>

#include "commands/calibrate/calibrate.hpp"
#include "evaluate/evaluation.hpp"
#include "formats/metrics/consumed.hpp"

namespace ddbcap {

// The units of one call of each pattern that has results. Throws InputError on an unknown pattern or table.
std::vector<Calibration::Row> calibrate_patterns(const Evaluation& evaluation,
                                                 const std::map<std::string, ConsumedByPattern>& observed);

}  // namespace ddbcap
