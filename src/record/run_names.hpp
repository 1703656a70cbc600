#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "record/recorder.hpp"
#include "record/tally.hpp"

namespace ddbcap::record {

// Calls under this name are served, and left out.
constexpr std::string_view k_setup = "setup";

// The run that a call belongs to. `started` is that of the last control call, if there was one.
RunName run_of(const Incoming& call, const std::optional<RunName>& started);

// The journey that a path's NAME stands for.
std::string journey_in_path(std::string_view name);

}  // namespace ddbcap::record
