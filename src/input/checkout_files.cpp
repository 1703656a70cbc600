#include "input/checkout_files.hpp"

#include <fmt/format.h>

#include "input/folders.hpp"
#include "input/git_files.hpp"

namespace ddbcap {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code failed;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), failed);
  return failed ? path : real;
}

}  // namespace

CheckoutFiles::CheckoutFiles(std::string folder, const DiskFiles& disk)
    : m_name(std::move(folder)), m_disk(disk), m_here(fs::current_path()) {
  if (!disk.list(m_name))
    throw InputError({}, "there is no folder " + quote(m_name),
                     "give --base-dir a checkout of the base, as `git worktree add` makes one");
  m_there = real_path(m_name);
  const std::optional<fs::path> top = repository_around(m_here);
  std::error_code ignored;
  if (top && (fs::exists(m_there / ".git", ignored) ||
              fs::is_directory(m_there / m_here.lexically_relative(*top), ignored)))
    m_here = *top;
  if (m_there == m_here || m_there == fs::current_path())
    throw InputError({}, quote(m_name) + " is this checkout, so nothing could differ",
                     "give --base-dir a checkout of the base");
}

fs::path CheckoutFiles::counterpart(const std::string& path) const {
  const fs::path whole = fs::absolute(path).lexically_normal();
  const fs::path place = is_within(m_here, whole) ? whole : real_path(whole);
  return (m_there / place.lexically_relative(m_here)).lexically_normal();
}

bool CheckoutFiles::may_read(const std::string& path) const {
  const fs::path there = counterpart(path);
  std::error_code ignored;
  return path != "-" && real_path(there) != real_path(path) &&
         (is_within(m_there, there) || fs::exists(there, ignored));
}

std::optional<std::string> CheckoutFiles::read(const std::string& path) const {
  if (!may_read(path)) throw out_of_reach(path);
  return m_disk.read(counterpart(path).string());
}

std::optional<std::vector<std::string>> CheckoutFiles::list(const std::string& path) const {
  return may_read(path) ? m_disk.list(counterpart(path).string()) : std::nullopt;
}

// The files of one checkout, by their paths in this one.
std::set<std::string> CheckoutFiles::files_in(const fs::path& top) const {
  std::set<std::string> paths;
  each_folder(top.string(), m_disk, [&](const std::string& folder, const std::vector<std::string>& names) {
    if (top != m_there && folder == m_there) return false;
    const fs::path here = m_here / fs::path(folder).lexically_relative(top);
    for (const std::string& name : names) {
      paths.insert((here / name).lexically_normal().lexically_relative(fs::current_path()).string());
    }
    return true;
  });
  return paths;
}

std::map<std::string, std::string> CheckoutFiles::gone() const {
  std::map<std::string, std::string> paths;
  for (const std::string& path : files_in(m_there)) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) paths.emplace(path, "");
  }
  return paths;
}

std::vector<std::string> CheckoutFiles::touched(bool (*is_wanted)(const std::string& name)) const {
  std::set<std::string> all = files_in(m_there);
  all.merge(files_in(m_here));
  std::vector<std::string> paths;
  for (const std::string& path : all) {
    succeeds([&] {
      if (is_wanted(path) && read(path) != m_disk.read(path)) paths.push_back(path);
    });
  }
  return paths;
}

// A wrong folder, or a file that nobody has generated there, must not pass for a new workload.
void CheckoutFiles::require_may_be_new(const std::string& path) const {
  std::error_code ignored;
  fs::path folder = counterpart(path);
  while (!fs::exists(folder, ignored) && folder.has_relative_path()) folder = folder.parent_path();
  // git leaves no folder empty but that of a submodule.
  if (folder != m_there && fs::is_empty(folder, ignored))
    throw InputError({}, quote(folder.string()) + " is empty, as a submodule is until it is checked out",
                     "run `git submodule update --init` in " + quote(m_name));
  if (fs::exists(m_there / ".git", ignored) && repository_around(m_here) && is_tracked(path)) return;
  throw InputError({},
                   fmt::format("{} has no {}", quote(m_name),
                               quote(counterpart(path).lexically_relative(m_there).string())),
                   "generate it there too, as by `cdk synth`; if it is new, `git add` it, and make the base "
                   "with `git worktree add`");
}

InputError CheckoutFiles::out_of_reach(const std::string& path) const {
  return {{},
          fmt::format("{} has no version of its own in {}, so a change to it would not show", quote(path),
                      quote(m_name)),
          "move it into the checkout, and name it by a relative path"};
}

}  // namespace ddbcap
