#pragma once

#include <string>

#include "ddbcap/analysis/deployment.hpp"

// Infrastructure code. Each throws InputError on a name that the format cannot hold.
namespace ddbcap {

std::string to_terraform(const Deployment& deployment);
std::string to_cloudformation(const Deployment& deployment);  // JSON

}  // namespace ddbcap
