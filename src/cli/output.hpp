#pragma once

#include <functional>
#include <ostream>
#include <string>

#include "input/files.hpp"

namespace ddbcap {

// Throws InputError if `path` is one of the inputs, is a folder, or lies in a folder that does not exist.
void check_output(const std::string& path, const DiskFiles& inputs);

// Sends what `write` gives to `path`, or to `standard_output` for an empty path or "-". A file is replaced
// whole or not at all, through symbolic links and with its permissions; a device or a pipe is written
// directly. Throws as check_output does, and std::runtime_error when the write fails.
void write_output(const std::string& path, const DiskFiles& inputs, std::ostream& standard_output,
                  const std::function<void(std::ostream&)>& write);

}  // namespace ddbcap
