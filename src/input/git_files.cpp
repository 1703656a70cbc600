#include "input/git_files.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "input/diagnostics.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view k_folder_mode = "40000";
constexpr std::string_view k_link_mode = "120000";
constexpr std::string_view k_submodule_mode = "160000";
constexpr int k_most_links = 40;

std::optional<std::string> one_line(GitProcess& git) {
  std::optional<std::string> output = git.finish();
  if (output && output->ends_with('\n')) output->pop_back();
  return output;
}

// The real path of the folder that holds `path`, with the file's own name left as it is.
fs::path located(const std::string& path) {
  const fs::path whole = fs::absolute(path);
  std::error_code failed;
  const fs::path folder = fs::weakly_canonical(whole.parent_path(), failed);
  return failed ? whole : folder / whole.filename();
}

fs::path top_of_repository(const std::string& path) {
  if (path == "-")
    throw InputError({}, "standard input has no earlier version in git", "name the workload's file");
  fs::path folder = located(path).parent_path();
  std::error_code ignored;
  while (!fs::is_directory(folder, ignored) && folder.has_relative_path()) folder = folder.parent_path();
  GitProcess git(folder.string(), {"rev-parse", "--show-toplevel"});
  if (const auto top = one_line(git); top && !top->empty()) return fs::canonical(*top);
  const std::string complaint = git.complaint();
  throw InputError(
      {},
      fmt::format("{} is not in a git repository that can be read ({})", quote(path), printable(complaint)),
      complaint.find("ownership") == std::string::npos
          ? "run this in a checkout, or compare with a file: --baseline FILE"
          : "if you trust the checkout: git config --global --add safe.directory FOLDER");
}

std::string commit_of(const std::string& ref, const fs::path& top) {
  const auto parse = [&](const std::string& option, const std::string& argument) {
    GitProcess git(top.string(), {"rev-parse", "--quiet", option, argument});
    return one_line(git);
  };
  // No ref begins with - or ^, and git would take them for an option and a negation. It takes two steps
  // because a suffix would become part of a search such as :/text.
  const bool well_formed = !ref.empty() && !ref.starts_with('-') && !ref.starts_with('^');
  const auto object = well_formed ? parse("--verify", ref) : std::nullopt;
  if (const auto commit = object ? parse("--verify", *object + "^{commit}") : std::nullopt) return *commit;
  GitProcess git(top.string(), {"rev-parse", "--is-shallow-repository"});
  if (one_line(git) == "true") {
    throw InputError(
        {}, fmt::format("this shallow clone has no commit {}", quote(ref)),
        "fetch it first: `git fetch --unshallow`, `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab");
  }
  throw InputError({}, fmt::format("git knows no commit {}", quote(ref)),
                   "check the name, or `git fetch` it; a remote's branch is written like origin/main");
}

bool is_within(const fs::path& top, const fs::path& place) {
  return std::mismatch(top.begin(), top.end(), place.begin(), place.end()).first == top.end();
}

fs::path extended(fs::path start, fs::path::iterator part, const fs::path::iterator& end) {
  for (; part != end; ++part) start /= *part;
  return start;
}

InputError unreadable(const std::string& path, const std::string& ref, const std::string& why,
                      std::string remedy) {
  return {{},
          fmt::format("cannot read {} at {}: {}", quote(path), quote(ref), printable(why)),
          std::move(remedy)};
}

}  // namespace

GitFiles::GitFiles(const std::string& ref, const std::string& workload_path)
    : m_ref(ref), m_top(top_of_repository(workload_path)), m_commit(commit_of(ref, m_top)) {}

// One git serves every request. It answers "ID TYPE SIZE", then the bytes and a line break.
std::string GitFiles::object(const std::string& id, const std::string& path) const {
  if (!m_objects) m_objects.emplace(m_top.string(), std::vector<std::string>{"cat-file", "--batch"});
  const std::string header = m_objects->ask(id).value_or("");
  std::size_t size = 0;
  if (absl::SimpleAtoi(header.substr(header.rfind(' ') + 1), &size)) {
    if (size > limit::k_file_bytes) {
      m_objects.reset();
      throw unreadable(path, m_ref, "it is larger than the limit of " + show(Bytes{limit::k_file_bytes}),
                       "compare with a saved report: --baseline FILE");
    }
    std::string content = m_objects->read(size);
    if (m_objects->read(1) == "\n") return content;
  }
  m_objects->finish();
  const std::string complaint = m_objects->complaint();
  m_objects.reset();
  throw unreadable(path, m_ref, complaint.empty() ? "the clone lacks its content" : complaint,
                   "fetch the commit in full");
}

// `place` is below the top, in a folder that the commit has.
const GitFiles::Entry* GitFiles::entry_at(const fs::path& place, const std::string& path) const {
  const fs::path parent = place.parent_path();
  if (!m_folders.contains(parent)) {
    // A tree is a run of "MODE NAME", a zero byte and the raw id.
    const std::string tree =
        object(parent == m_top ? m_commit + "^{tree}" : entry_at(parent, path)->id, path);
    const std::size_t id_bytes = m_commit.size() / 2;
    Folder& folder = m_folders[parent];
    for (std::size_t at = 0, end = 0; (end = tree.find('\0', at)) != std::string::npos;
         at = end + 1 + id_bytes) {
      const std::size_t space = tree.find(' ', at);
      folder[tree.substr(space + 1, end - space - 1)] = {
          tree.substr(at, space - at), absl::BytesToHexString(tree.substr(end + 1, id_bytes))};
    }
  }
  const Folder& folder = m_folders.at(parent);
  const auto found = folder.find(place.filename().string());
  return found == folder.end() ? nullptr : &found->second;
}

// Walks an absolute route as the system would, but through the commit wherever it is inside the repository.
std::optional<std::string> GitFiles::follow(const fs::path& route, const std::string& path, int links) const {
  if (links > k_most_links)
    throw unreadable(path, m_ref, "its symbolic links form a loop", "name a readable file");
  fs::path place;
  for (auto part = route.begin(); part != route.end();) {
    const fs::path name = *part++;
    if (name == "..") place = place.parent_path();
    if (name == ".." || name == "." || name.empty()) continue;
    const fs::path folder = place;
    place /= name;
    const auto onward = [&](const fs::path& target) { return extended(folder / target, part, route.end()); };
    if (!is_within(m_top, folder)) {
      std::error_code not_a_link;
      const fs::path target = fs::read_symlink(place, not_a_link);
      if (!not_a_link) return follow(onward(target), path, links + 1);
      continue;
    }
    const Entry* entry = entry_at(place, path);
    if (!entry) return std::nullopt;
    if (entry->mode == k_folder_mode) continue;
    if (entry->mode == k_link_mode) return follow(onward(object(entry->id, path)), path, links + 1);
    if (entry->mode == k_submodule_mode) {
      if (!fs::exists(place / ".git"))
        throw unreadable(path, m_ref, "its submodule is not checked out",
                         "run `git submodule update --init`");
      return GitFiles(entry->id, (place / ".git").string()).read(onward(name).string());
    }
    return part == route.end() ? std::optional(object(entry->id, path)) : std::nullopt;
  }
  if (is_within(m_top, place)) throw unreadable(path, m_ref, "it is a folder", "name a readable file");
  return m_disk.read(place.string());
}

std::optional<std::string> GitFiles::read(const std::string& path) const {
  const std::lock_guard lock(m_mutex);
  return follow(fs::absolute(path).lexically_normal(), path, 0);
}

std::optional<std::string> GitFiles::renamed_from(const std::string& path) const {
  const std::lock_guard lock(m_mutex);
  if (!m_earlier_paths) {
    // Unlike `git diff`, this never rewrites the index. It gives the status, the old path and the new.
    GitProcess git(m_top.string(), {"diff-index", "-z", "--name-status", "--find-renames", "--diff-filter=R",
                                    m_commit, "--"});
    const std::optional<std::string> output = git.finish();
    if (!output) throw unreadable(path, m_ref, git.complaint(), "fetch the commit in full");
    const std::vector<std::string> fields = absl::StrSplit(*output, '\0');
    m_earlier_paths.emplace();
    for (std::size_t i = 0; i + 2 < fields.size(); i += 3)
      m_earlier_paths->emplace(fields[i + 2], fields[i + 1]);
  }
  const auto found = m_earlier_paths->find(located(path).lexically_relative(m_top).string());
  if (found == m_earlier_paths->end()) return std::nullopt;
  const fs::path earlier = m_top / found->second;
  return (fs::path(path).is_absolute() ? earlier : earlier.lexically_relative(fs::current_path())).string();
}

// Looks for .git itself: it is called for each annotation, and must work where git is not installed.
std::string repository_path(const std::string& path) {
  std::error_code ignored;
  if (path.empty() || !fs::exists(path, ignored)) return path;
  const fs::path place = located(path);
  for (fs::path folder = place; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (fs::exists(folder / ".git", ignored)) return place.lexically_relative(folder).string();
  }
  return path;
}

}  // namespace ddbcap
