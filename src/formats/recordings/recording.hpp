#pragma once

#include <string_view>

#include "input/node.hpp"

namespace ddbcap::recording {

// Adds a file to those that were read before it, as if one run had recorded them all. Throws InputError.
void read_recording(const SourcePtr& file, Node& all);

// The keys with which a workload would describe the mean call of a recording's pattern. Throws InputError.
Node mean_call(const Node& pattern);

// Those of a pattern's keys that say what its calls do. While they are as recorded, its cases are metered.
Node describing_keys(const Node& pattern);
bool is_describing_key(std::string_view key);

}  // namespace ddbcap::recording
