#include "input/folders.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <filesystem>
#include <set>

#include "input/diagnostics.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

bool is_passed_over(const std::string& name) {
  return name.starts_with('.') || name == "node_modules/";
}

class FolderWalk {
public:
  FolderWalk(const Files& files, const FolderVisitor& visit) : m_files(files), m_visit(visit) {}

  void enter(const std::string& folder, int depth) {
    std::vector<std::string> names;
    std::vector<std::string> folders;
    for (std::string& name : m_files.list(folder).value_or(std::vector<std::string>())) {
      ++m_entries;
      if (is_passed_over(name)) continue;
      if (name.ends_with('/')) {
        folders.push_back(path_in(folder, name));
      } else {
        names.push_back(std::move(name));
      }
    }
    if (depth > limit::k_folder_depth || m_entries > limit::k_folder_entries) {
      throw InputError({},
                       fmt::format("{} lies past the limit of {} folders deep, or of {} files", quote(folder),
                                   limit::k_folder_depth, show_number(limit::k_folder_entries)),
                       "name a smaller folder, in which no link leads to a folder above it");
    }
    if (!m_visit(folder, names)) return;
    for (const std::string& inner : folders) enter(inner, depth + 1);
  }

private:
  const Files& m_files;
  const FolderVisitor& m_visit;
  std::size_t m_entries = 0;
};

// What one part of a glob matches in a folder. A last ** stands for the folder, which holds all below it.
void add_matches(const std::string& folder, const std::string& part, bool is_last, const Files& files,
                 std::set<std::string>& found) {
  if (part == "**" && !is_last) {
    return each_folder(folder, files, [&](const std::string& inner, const std::vector<std::string>&) {
      found.insert(inner);
      return true;
    });
  }
  if (part == "**" || (!is_glob(part) && (!is_last || part == ".."))) {
    found.insert(path_in(folder, part == "**" ? "." : part));
    return;
  }
  for (std::string name : files.list(folder).value_or(std::vector<std::string>())) {
    if (name == "node_modules/" && is_glob(part)) continue;
    if (name.ends_with('/')) name.pop_back();
    if (fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) == 0) found.insert(path_in(folder, name));
  }
}

}  // namespace

bool is_glob(const std::string& path) {
  return path.find_first_of("*?[") != std::string::npos;
}

std::vector<std::string> paths_matching(const std::string& glob, const Files& files) {
  const std::filesystem::path whole = path_in(glob, ".");
  std::set<std::string> found{"."};
  for (auto part = whole.begin(); part != whole.end(); ++part) {
    const bool is_last = std::next(part) == whole.end();
    std::set<std::string> further;
    for (const std::string& folder : found) {
      // A folder on the way may have brackets in its own name.
      if (!is_last && files.list(path_in(folder, part->string()))) {
        further.insert(path_in(folder, part->string()));
      } else {
        add_matches(folder, part->string(), is_last, files, further);
      }
    }
    found = std::move(further);
  }
  return {found.begin(), found.end()};
}

void each_folder(const std::string& top, const Files& files, const FolderVisitor& visit) {
  FolderWalk(files, visit).enter(path_in(top, "."), 0);
}

std::string path_in(const std::string& folder, const std::string& name) {
  std::string path = (std::filesystem::path(folder) / name).lexically_normal().string();
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

}  // namespace ddbcap
