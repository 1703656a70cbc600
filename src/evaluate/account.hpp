#pragma once

#include <map>
#include <string>

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// The highest hour of the provisioned lanes together, in each region, as the account's quotas count them.
std::map<std::pair<std::string, Dimension>, double> provisioned_peaks(const Evaluation& evaluation,
                                                                      Series SceneHours::* hourly);

}  // namespace ddbcap
