#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "commands/calibrate/calibrate.hpp"
#include "evaluate/evaluation.hpp"
#include "formats/metrics/consumed.hpp"

namespace ddbcap {

// Adds the units of one call of each pattern that has results, and its place to `seen`. Throws InputError on
// an unknown table.
void calibrate_patterns(const Evaluation& evaluation,
                        const std::map<std::string, ConsumedByPattern>& observed, std::set<int>& seen,
                        Calibration& result);

}  // namespace ddbcap
