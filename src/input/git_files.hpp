#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "input/files.hpp"
#include "input/git_process.hpp"

namespace ddbcap {

// Files as they were at a commit of the repository that holds a workload. Paths are given as for the disk,
// and one that leads outside the repository is read from the disk. The work tree is never touched.
class GitFiles : public Files {
public:
  // Throws InputError when there is no git, no repository or no such commit.
  GitFiles(const std::string& ref, const std::string& workload_path);

  std::optional<std::string> read(const std::string& path) const override;

  // The path that the file had at the commit, if git sees it as renamed since. read() takes it as it is.
  std::optional<std::string> renamed_from(const std::string& path) const;

private:
  struct Entry {
    std::string mode;
    std::string id;
  };
  using Folder = std::map<std::string, Entry>;

  std::string object(const std::string& id, const std::string& path) const;
  const Entry* entry_at(const std::filesystem::path& place, const std::string& path) const;
  std::optional<std::string> follow(const std::filesystem::path& route, const std::string& path,
                                    int links) const;

  std::string m_ref;
  std::filesystem::path m_top;
  std::string m_commit;
  DiskFiles m_disk;

  mutable std::mutex m_mutex;  // guards all below
  mutable std::optional<GitProcess> m_objects;
  mutable std::map<std::filesystem::path, Folder> m_folders;
  mutable std::optional<std::map<std::string, std::string>> m_earlier_paths;
};

// `path` from the top of the repository that holds it, as CI annotations need it. Unchanged outside one.
std::string repository_path(const std::string& path);

}  // namespace ddbcap
