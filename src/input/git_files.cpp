#include "input/git_files.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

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
  fs::path folder = located(path);
  std::error_code ignored;
  if (fs::is_symlink(folder, ignored)) folder = folder.parent_path();
  while (!fs::is_directory(folder, ignored) && folder.has_relative_path()) folder = folder.parent_path();
  GitProcess git(folder.string(), {"rev-parse", "--show-toplevel"});
  if (const auto top = one_line(git); top && !top->empty()) return fs::canonical(*top);
  const std::string complaint = git.complaint();
  throw InputError(
      {},
      fmt::format("{} is not in a git repository that can be read ({})", quote(path), printable(complaint)),
      !complaint.contains("ownership")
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

// LFS keeps what it has fetched under its checksum, where it can be read without git-lfs or a network.
std::optional<std::string> from_lfs_store(const std::string& pointer, const fs::path& top) {
  constexpr std::string_view k_label = "\noid sha256:";
  constexpr std::size_t k_id_length = 64;
  const std::size_t label = is_lfs_pointer(pointer) ? pointer.find(k_label) : std::string::npos;
  if (label == std::string::npos) return std::nullopt;
  const std::string id = pointer.substr(label + k_label.size(), k_id_length);
  if (id.size() != k_id_length || id.find_first_not_of("0123456789abcdef") != std::string::npos)
    return std::nullopt;
  GitProcess git(top.string(), {"rev-parse", "--git-common-dir"});
  return DiskFiles().read(
      (top / one_line(git).value_or(".git") / "lfs/objects" / id.substr(0, 2) / id.substr(2, 2) / id)
          .string());
}

}  // namespace

GitFiles::GitFiles(const std::string& ref, fs::path top)
    : m_ref(ref), m_top(std::move(top)), m_commit(commit_of(ref, m_top)) {}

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

// `place` is the top, or a folder that the commit has.
const GitFiles::Folder& GitFiles::folder_at(const fs::path& place, const std::string& path) const {
  if (const auto known = m_folders.find(place); known != m_folders.end()) return known->second;
  const std::string id = place == m_top
                             ? m_commit + "^{tree}"
                             : folder_at(place.parent_path(), path).at(place.filename().string()).id;
  // A tree is a run of "MODE NAME", a zero byte and the raw id.
  const std::string tree = object(id, path);
  const std::size_t id_bytes = m_commit.size() / 2;
  Folder& folder = m_folders[place];
  for (std::size_t at = 0, end = 0; (end = tree.find('\0', at)) != std::string::npos;
       at = end + 1 + id_bytes) {
    const std::size_t space = tree.find(' ', at);
    folder[tree.substr(space + 1, end - space - 1)] = {
        tree.substr(at, space - at), absl::BytesToHexString(tree.substr(end + 1, id_bytes))};
  }
  return folder;
}

// Walks an absolute route as the system would, but through the commit wherever it is inside the repository.
std::optional<GitFiles::Found> GitFiles::follow(const fs::path& route, const std::string& path,
                                                int links) const {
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
    const Folder& entries = folder_at(folder, path);
    const auto found = entries.find(name.string());
    if (found == entries.end()) return std::nullopt;
    const Entry& entry = found->second;
    if (entry.mode == k_folder_mode) continue;
    if (entry.mode == k_link_mode) return follow(onward(object(entry.id, path)), path, links + 1);
    if (entry.mode != k_submodule_mode)
      return part == route.end() ? std::optional(Found{this, place, &entry}) : std::nullopt;
    if (!fs::exists(place / ".git"))
      throw unreadable(path, m_ref, "its submodule is not checked out", "run `git submodule update --init`");
    std::unique_ptr<GitFiles>& submodule = m_submodules[place];
    if (!submodule) submodule = std::make_unique<GitFiles>(entry.id, top_of_repository(place.string()));
    return submodule->follow(onward(name), path, links + 1);
  }
  if (!is_within(m_top, place)) throw out_of_reach(path);
  return Found{this, place, nullptr};
}

// One git serves every question. It answers "NAME: filter: VALUE".
bool GitFiles::has_filter(const std::string& name) const {
  if (name.starts_with('"') || name.contains('\n')) return true;
  if (!m_attributes)
    m_attributes.emplace(m_top.string(), std::vector<std::string>{"check-attr", "--stdin", "filter"});
  const std::string answer = m_attributes->ask(name).value_or("");
  return !answer.ends_with(": unspecified") && !answer.ends_with(": unset");
}

// As a checkout would write it. What a filter such as LFS keeps in git only stands for that.
std::string GitFiles::content(const Found& found, const std::string& path) const {
  std::string bytes = object(found.file->id, path);
  const std::string name = found.place.lexically_relative(m_top).string();
  if (std::optional<std::string> stored = from_lfs_store(bytes, m_top)) return std::move(*stored);
  if (has_filter(name)) {
    GitProcess git(m_top.string(), {"cat-file", "--filters", "--path=" + name, found.file->id});
    std::optional<std::string> filtered = git.finish();
    if (!filtered)
      throw unreadable(path, m_ref, "its filter fails: " + git.complaint(),
                       "for LFS, run `git lfs fetch origin` with that commit");
    bytes = std::move(*filtered);
  }
  if (is_lfs_pointer(bytes))
    throw unreadable(path, m_ref, "it is in LFS, and this clone lacks its content",
                     "install git-lfs, and run `git lfs fetch origin` with that commit");
  return bytes;
}

std::optional<std::string> GitFiles::read(const std::string& path) const {
  const std::scoped_lock lock(m_mutex);
  const std::optional<Found> found = follow(fs::absolute(path).lexically_normal(), path, 0);
  if (!found) return std::nullopt;
  if (!found->file) throw unreadable(path, m_ref, "it is a folder", "name a readable file");
  return found->owner->content(*found, path);
}

std::optional<std::vector<std::string>> GitFiles::list(const std::string& path) const {
  if (!may_read(path)) return std::nullopt;
  const std::scoped_lock lock(m_mutex);
  const std::optional<Found> found = follow(fs::absolute(path).lexically_normal(), path, 0);
  if (!found || found->file) return std::nullopt;
  std::vector<std::string> names;
  for (const auto& [name, entry] : found->owner->folder_at(found->place, path)) {
    std::error_code ignored;
    const fs::path place = found->place / name;
    // A submodule that is not checked out is empty on the other side too.
    if (entry.mode == k_submodule_mode && !fs::exists(place / ".git", ignored)) continue;
    const bool is_folder = entry.mode == k_folder_mode || entry.mode == k_submodule_mode ||
                           (entry.mode == k_link_mode && fs::is_directory(place, ignored));
    names.push_back(name + (is_folder ? "/" : ""));
  }
  std::ranges::sort(names);
  return names;
}

bool GitFiles::may_read(const std::string& path) const {
  std::error_code failed;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), failed);
  return path != "-" && (failed || is_within(m_top, real));
}

// Unlike `git diff`, this never rewrites the index.
std::vector<std::string> GitFiles::differences(const std::vector<std::string>& options) const {
  std::vector<std::string> arguments{"diff-index", "-z"};
  arguments.append_range(options);
  arguments.insert(arguments.end(), {m_commit, "--"});
  GitProcess git(m_top.string(), arguments);
  const std::optional<std::string> output = git.finish();
  if (!output) throw unreadable(".", m_ref, git.complaint(), "fetch the commit in full");
  return absl::StrSplit(*output, '\0', absl::SkipEmpty());
}

std::string GitFiles::from_here(const std::string& name) const {
  return (m_top / name).lexically_relative(fs::current_path()).string();
}

std::vector<std::string> GitFiles::touched(bool (*is_wanted)(const std::string& name)) const {
  std::vector<std::string> paths;
  for (const std::string& name : differences({"--name-only", "--no-renames"})) {
    if (is_wanted(name)) paths.push_back(from_here(name));
  }
  return paths;
}

std::map<std::string, std::string> GitFiles::gone() const {
  // The status, the old path, and any new one.
  const std::vector<std::string> fields =
      differences({"--name-status", "--find-renames", "--diff-filter=RD"});
  std::map<std::string, std::string> paths;
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
    std::string& now = paths[from_here(fields[i + 1])];
    if (fields[i].starts_with('R')) now = from_here(fields.at(++i + 1));
  }
  return paths;
}

void GitFiles::require_may_be_new(const std::string& path) const {
  if (is_tracked(path)) return;
  throw InputError(
      {},
      fmt::format("git does not track {}, so it has no version {} to be compared with", quote(path), when()),
      "if it is new, `git add` it; if it is generated, make it in a checkout of the base too, and use "
      "--base-dir");
}

InputError GitFiles::out_of_reach(const std::string& path) const {
  return {{},
          fmt::format("{} is outside the repository, so a change to it would not show", quote(path)),
          "move it into the repository and commit it, or compare with a saved report: --baseline FILE"};
}

fs::path repository_of(const std::string& workload_path) {
  fs::path top = top_of_repository(workload_path);
  while (!is_within(top, fs::current_path())) {
    GitProcess git(top.string(), {"rev-parse", "--show-superproject-working-tree"});
    const std::string around = one_line(git).value_or("");
    if (around.empty()) break;
    top = fs::canonical(around);
  }
  return top;
}

bool is_within(const fs::path& top, const fs::path& place) {
  return std::ranges::mismatch(top, place).in1 == top.end();
}

bool is_tracked(const std::string& path) {
  const fs::path place = located(path);
  const bool is_folder = fs::is_directory(place);
  GitProcess git((is_folder ? place : place.parent_path()).string(),
                 {"--literal-pathspecs", "ls-files", "--error-unmatch", "--",
                  is_folder ? "." : place.filename().string()});
  return git.finish().has_value();
}

bool is_lfs_pointer(std::string_view text) {
  return text.starts_with("version https://git-lfs.github.com/spec/");
}

std::optional<fs::path> repository_around(fs::path folder) {
  std::error_code ignored;
  for (; !fs::exists(folder / ".git", ignored); folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return std::nullopt;
  }
  return folder;
}

std::string repository_path(const std::string& path) {
  std::error_code ignored;
  if (path.empty() || !fs::exists(path, ignored)) return path;
  const fs::path place = located(path);
  const std::optional<fs::path> top = repository_around(place.parent_path());
  return top ? place.lexically_relative(*top).string() : path;
}

}  // namespace ddbcap
