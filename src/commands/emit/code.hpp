#pragma once

#include <string>
#include <vector>

#include "commands/emit/deployment.hpp"

// Infrastructure code. Each throws InputError on a name that the format cannot hold.
namespace ddbcap {

struct Emitted {
  std::string text;
  std::vector<std::string> warnings;  // of what may throttle if it is deployed as it is
};

Emitted to_terraform(const Deployment& deployment);
Emitted to_cloudformation(const Deployment& deployment);  // JSON

}  // namespace ddbcap
