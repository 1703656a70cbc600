#pragma once

#include "commands/emit/deployment.hpp"
#include "load/load.hpp"
#include "pricing/price_book.hpp"

namespace ddbcap {

// The settings of one of estimate's options, or of optimize's "plan" or "committed-plan". Throws InputError
// where the option is not sold. `now` is an instant, which decides the waivers in force.
Deployment deployment_for(const Loaded& loaded, const PriceBook& book, const std::string& option,
                          std::int64_t now, const Progress& progress = {});

}  // namespace ddbcap
