#pragma once

#include "commands/emit/deployment.hpp"
#include "analysis/estimate.hpp"

namespace ddbcap {

// The settings of one of estimate's options, or of optimize's "plan" or "committed-plan", warmed for their
// peaks. Throws InputError where the option is not sold.
Deployment deployment_for(const Loaded& loaded, const PriceBook& book, const std::string& option,
                          const Progress& progress = {});

}  // namespace ddbcap
