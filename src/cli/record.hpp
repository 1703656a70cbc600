#pragma once

#include "cli/commands.hpp"

namespace ddbcap {

constexpr const char* k_default_recording = "recording.json";

// Runs `ddbcap record`, and returns its exit status. Throws InputError.
int record_calls(const Request& request, const Console& console);

}  // namespace ddbcap
