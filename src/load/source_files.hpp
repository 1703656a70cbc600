#pragma once

#include <string>
#include <vector>

#include "formats/role.hpp"
#include "model/unread.hpp"

namespace ddbcap {

// The files that a path, a folder or a glob stands for.
struct FoundFiles {
  std::vector<std::string> paths;
  std::vector<Unread> unread;  // files among them that seem to define tables, but in no form that is read
  bool is_several = false;     // they were found, and not named
  std::vector<std::string> series;  // those of them that are
};

// Of a folder or a glob, only the files that suit the role. A CDK app's folder stands for its manifest.
// Throws InputError where there are none.
FoundFiles find_files(const std::string& path, Role role, const Files& files, const Location& named_at = {});

// Whether a file of this name is looked into, where it is only found.
bool may_be_input(const std::string& name);

Unread unread_file(const std::string& path, std::string cause, std::string remedy);

}  // namespace ddbcap
