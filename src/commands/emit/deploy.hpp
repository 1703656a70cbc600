#pragma once

#include "commands/emit/chosen.hpp"
#include "commands/emit/deployment.hpp"

namespace ddbcap {

// `now` is an instant, before which nothing is scheduled.
Deployment deployment_of(const Chosen& chosen, std::int64_t now);

}  // namespace ddbcap
