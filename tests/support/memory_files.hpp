#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "input/diagnostics.hpp"
#include "input/files.hpp"

namespace ddbcap::test {

// Files that exist only in a test. Any other path is read from the disk.
class MemoryFiles : public Files {
public:
  MemoryFiles(std::initializer_list<std::pair<const std::string, std::string>> files) : m_files(files) {}

  std::optional<std::string> read(const std::string& path) const override {
    const auto found = m_files.find(path);
    return found == m_files.end() ? DiskFiles().read(path) : found->second;
  }

  std::optional<std::vector<std::string>> list(const std::string& path) const override {
    const std::string folder = path == "." ? "" : path + (path.ends_with('/') ? "" : "/");
    std::set<std::string> names;
    for (const auto& file : m_files) {
      if (!file.first.starts_with(folder)) continue;
      const std::string rest = file.first.substr(folder.size());
      names.insert(rest.substr(0, std::min(rest.find('/'), rest.size()) + 1));
    }
    return names.empty() ? DiskFiles().list(path) : std::vector(names.begin(), names.end());
  }

private:
  std::map<std::string, std::string> m_files;
};

// The messages that `action` is refused with, as the user sees them. Empty when it is accepted.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace ddbcap::test
