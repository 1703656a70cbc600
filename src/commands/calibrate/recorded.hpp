#pragma once

#include <set>

#include "commands/calibrate/calibrate.hpp"
#include "evaluate/evaluation.hpp"

namespace ddbcap {

// Sets each journey and pattern of a recording beside the workload's of the same name, and adds those callers
// to `seen`. A recorded journey may stand for a pattern too, since tests can name nothing else.
void calibrate_recorded(const Evaluation& written, const Evaluation& recorded, std::set<int>& seen,
                        Calibration& result);

}  // namespace ddbcap
