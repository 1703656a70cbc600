#pragma once

#include "formats/bills/billed.hpp"
#include "input/files.hpp"
#include "model/parallel.hpp"

namespace ddbcap {

// Whether the file starts as a bill does, or the folder holds such a file.
bool holds_bill(const std::string& path, const Files& files);

// Reads files and delivery folders, a piece at a time. Throws InputError.
Billed read_bills(const std::vector<std::string>& paths, const Files& files, const Progress& progress = {},
                  const Location& named_at = {});

}  // namespace ddbcap
