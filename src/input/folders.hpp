#pragma once

#include <functional>
#include <string>
#include <vector>

#include "input/files.hpp"

// Finding files. Hidden names and node_modules are passed over unless they are written out.
namespace ddbcap {

bool is_glob(const std::string& path);

// The files and folders that a path with *, ?, [a-z] or ** matches, in order. Throws InputError past a limit.
std::vector<std::string> paths_matching(const std::string& glob, const Files& files);

// Takes a folder's path and the names of its files. Returns whether to go on into its folders.
using FolderVisitor = std::function<bool(const std::string& folder, const std::vector<std::string>& names)>;

// Visits a folder, and then those below it. Throws InputError past a limit.
void each_folder(const std::string& top, const Files& files, const FolderVisitor& visit);

std::string path_in(const std::string& folder, const std::string& name);

}  // namespace ddbcap
