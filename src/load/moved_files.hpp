#pragma once

#include <set>

#include "input/earlier_files.hpp"

namespace ddbcap {

struct EarlierPath {
  std::string path;
  bool is_much_alike;  // otherwise it is only the best of those that are gone
};

// The path that a file or folder had before it was moved, even if it was edited too. `parts` are the files
// that were read from a folder.
std::optional<EarlierPath> moved_from(const std::string& path, const std::set<std::string>& parts,
                                      const EarlierFiles& earlier, const Files& today);

}  // namespace ddbcap
