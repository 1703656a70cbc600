#pragma once

#include "input/files.hpp"

namespace ddbcap::bills {

bool is_manifest(const std::string& path);

// The names of the folders that hold the current deliveries, by the manifests among these files. Throws
// InputError where some of the parts that one lists are there, and others are not.
std::set<std::string> follow_manifests(const std::vector<std::string>& paths, const Files& files);

}  // namespace ddbcap::bills
