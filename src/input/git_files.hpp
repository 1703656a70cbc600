#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "input/earlier_files.hpp"
#include "input/git_process.hpp"

namespace ddbcap {

// Files as they were at a commit of a repository. The work tree is never touched.
class GitFiles : public EarlierFiles {
public:
  // Throws InputError when there is no such commit.
  GitFiles(const std::string& ref, std::filesystem::path top);

  std::optional<std::string> read(const std::string& path) const override;
  std::optional<std::vector<std::string>> list(const std::string& path) const override;
  bool may_read(const std::string& path) const override;
  std::map<std::string, std::string> gone() const override;
  std::vector<std::string> touched(bool (*is_wanted)(const std::string& name)) const override;
  bool lacks_generated_files() const override { return true; }
  void require_may_be_new(const std::string& path) const override;
  InputError out_of_reach(const std::string& path) const override;
  std::string when() const override { return "at " + quote(m_ref); }

private:
  struct Entry {
    std::string mode;
    std::string id;
  };
  using Folder = std::map<std::string, Entry>;
  // What a path leads to, in this repository or in one of its submodules.
  struct Found {
    const GitFiles* owner;
    std::filesystem::path place;
    const Entry* file;  // none for a folder
  };

  std::vector<std::string> differences(const std::vector<std::string>& options) const;
  std::string from_here(const std::string& name) const;
  std::string object(const std::string& id, const std::string& path) const;
  const Folder& folder_at(const std::filesystem::path& place, const std::string& path) const;
  std::optional<Found> follow(const std::filesystem::path& route, const std::string& path, int links) const;
  std::string content(const Found& found, const std::string& path) const;
  bool has_filter(const std::string& name) const;

  std::string m_ref;
  std::filesystem::path m_top;
  std::string m_commit;

  mutable std::mutex m_mutex;  // guards all below
  mutable std::optional<GitProcess> m_objects;
  mutable std::optional<GitProcess> m_attributes;
  mutable std::map<std::filesystem::path, Folder> m_folders;
  mutable std::map<std::filesystem::path, std::unique_ptr<GitFiles>> m_submodules;
};

// The top of the repository whose commits a workload is compared with. For one in a submodule, that is the
// repository around it, unless the current folder is in the submodule too. Throws InputError.
std::filesystem::path repository_of(const std::string& workload_path);

bool is_within(const std::filesystem::path& top, const std::filesystem::path& place);

// Whether git's index holds the file, or a file in the folder.
bool is_tracked(const std::string& path);

// Whether the text is what Git LFS keeps in a file's place.
bool is_lfs_pointer(std::string_view text);

// The top of the repository that holds a folder. It works where git is not installed.
std::optional<std::filesystem::path> repository_around(std::filesystem::path folder);

// `path` from the top of the repository that holds it, as CI annotations need it. Unchanged outside one.
std::string repository_path(const std::string& path);

}  // namespace ddbcap
