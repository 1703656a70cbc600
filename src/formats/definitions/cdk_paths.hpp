#pragma once

#include <map>
#include <string>

#include "input/files.hpp"

namespace ddbcap::import {

// The construct path of each logical id, from the files that CDK writes beside STACK.template.json. Empty
// where they are missing or cannot be read, since no figure depends on them.
std::map<std::string, std::string> cdk_paths_beside(const std::string& template_path, const Files& files);

}  // namespace ddbcap::import
