#pragma once

#include <string>

#include "commands/emit/chosen.hpp"

namespace ddbcap {

// The option as a workload that extends the one it was made from, with what the command line changed.
// `output` is where it will be written. Throws InputError where there is no file to extend.
std::string plan_file(const Chosen& chosen, const Overrides& overrides, const std::string& output);

}  // namespace ddbcap
