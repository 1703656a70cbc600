#pragma once

#include <memory>

#include "input/earlier_files.hpp"

// What each side of a change may read.
namespace ddbcap {

// Whether it is a plan, which holds the state before it too, and not just a state.
bool is_terraform_plan(const std::string& path, const Files& files);

// The earlier files, and today's plans where those lack them. Without `earlier`, today's files with each plan
// undone.
std::shared_ptr<const Files> files_before(std::shared_ptr<const EarlierFiles> earlier,
                                          std::shared_ptr<const Files> today);

// Today's files, but for those whose earlier version cannot be had.
std::shared_ptr<const Files> files_after(std::shared_ptr<const EarlierFiles> earlier,
                                         std::shared_ptr<const Files> today);

// The path that a file or folder had before it was moved, even if it was edited too. `parts` are the files
// that were read from a folder.
std::optional<std::string> moved_from(const std::string& path, const std::set<std::string>& parts,
                                      const EarlierFiles& earlier, const Files& today);

}  // namespace ddbcap
