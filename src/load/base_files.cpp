#include "load/base_files.hpp"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <filesystem>

#include "formats/kind.hpp"
#include "input/folders.hpp"
#include "input/outer_keys.hpp"

namespace ddbcap {
namespace {

class FilesBefore : public Files {
public:
  FilesBefore(std::shared_ptr<const EarlierFiles> earlier, std::shared_ptr<const Files> today)
      : m_earlier(std::move(earlier)), m_today(std::move(today)) {}

  std::optional<std::string> read(const std::string& path) const override {
    if (!m_earlier) return m_today->read(path);
    if (std::optional<std::string> bytes = earlier_version(path)) return bytes;
    return is_terraform_plan(path, *m_today) ? m_today->read(path) : m_earlier->read(path);
  }

  std::optional<std::vector<std::string>> list(const std::string& path) const override {
    std::optional<std::vector<std::string>> now = m_today->list(path);
    if (!m_earlier) return now;
    std::optional<std::vector<std::string>> then = m_earlier->list(path);
    if (!now) return then;
    std::set<std::string> names;
    if (then) names.insert(then->begin(), then->end());
    for (const std::string& name : *now) {
      if (names.contains(name)) continue;
      if (name.ends_with('/') ||
          (name.ends_with(".json") && is_terraform_plan(path_in(path, name), *m_today)))
        names.insert(name);
    }
    return std::vector(names.begin(), names.end());
  }

  bool may_read(const std::string& path) const override { return !m_earlier || m_earlier->may_read(path); }

  bool is_plan_to_undo(const std::string& path) const override {
    return !(m_earlier && earlier_version(path)) && is_terraform_plan(path, *m_today);
  }

private:
  std::optional<std::string> earlier_version(const std::string& path) const {
    return m_earlier->may_read(path) ? m_earlier->read(path) : std::nullopt;
  }

  std::shared_ptr<const EarlierFiles> m_earlier;
  std::shared_ptr<const Files> m_today;
};

class FilesAfter : public Files {
public:
  FilesAfter(std::shared_ptr<const EarlierFiles> earlier, std::shared_ptr<const Files> today)
      : m_earlier(std::move(earlier)), m_today(std::move(today)) {}

  std::optional<std::string> read(const std::string& path) const override {
    std::optional<std::string> bytes = m_today->read(path);
    if (bytes && !may_read(path) && !is_terraform_plan(path, *m_today)) throw m_earlier->out_of_reach(path);
    return bytes;
  }
  std::optional<std::vector<std::string>> list(const std::string& path) const override {
    return m_today->list(path);
  }
  bool may_read(const std::string& path) const override { return m_earlier->may_read(path); }

private:
  std::shared_ptr<const EarlierFiles> m_earlier;
  std::shared_ptr<const Files> m_today;
};

std::set<std::string> words_in(const std::string& text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t\n,:{}[]\"'"), absl::SkipEmpty());
}

double share_in_common(const std::set<std::string>& a, const std::set<std::string>& b) {
  const auto common = static_cast<double>(
      std::ranges::count_if(a, [&](const std::string& word) { return b.contains(word); }));
  return common / std::max(1.0, static_cast<double>(a.size() + b.size()) - common);
}

bool is_same_path(const std::string& a, const std::string& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}

// Of the files that are gone, and are of its kind, the one that shares the most words with it.
std::optional<std::string> file_moved_from(const std::string& path,
                                           const std::map<std::string, std::string>& gone,
                                           const EarlierFiles& earlier, const Files& today) {
  const std::string text = to_utf8(today.bytes(path)).text;
  const FileKind kind = kind_of(path, text);
  const std::set<std::string> words = words_in(text);
  std::optional<std::string> best;
  double most = 0;
  for (const auto& [then, now] : gone) {
    const std::filesystem::path ending = std::filesystem::path(then).extension();
    const bool is_it = !now.empty() && is_same_path(now, path);
    const bool may_be_it = ending == ".yaml" || ending == ".yml" || ending == ".json" ||
                           ending == std::filesystem::path(path).extension();
    if (!is_it && (!now.empty() || !may_be_it)) continue;
    std::string old;
    // An unrelated file that cannot be read must not stop the check.
    Diagnostics().attempt([&, name = then] { old = to_utf8(earlier.read(name).value_or("")).text; });
    const double share = is_it ? 2 : share_in_common(words, words_in(old));
    if (share <= most || (!is_it && kind_of(then, old) != kind)) continue;
    best = then;
    most = share;
  }
  return best;
}

}  // namespace

bool is_terraform_plan(const std::string& path, const Files& files) {
  const std::optional<std::string> bytes = files.list(path) ? std::nullopt : files.read(path);
  if (!bytes) return false;
  const std::string text = to_utf8(*bytes).text;
  const std::size_t start = content_start(text);
  if (kind_of(path, text) != FileKind::terraform_json || text[start] != '{') return false;
  bool has_plan = false;
  each_flow_key(text, start, [&](std::string_view key) {
    has_plan = key == "planned_values";
    return !has_plan;
  });
  return has_plan;
}

std::shared_ptr<const Files> files_before(std::shared_ptr<const EarlierFiles> earlier,
                                          std::shared_ptr<const Files> today) {
  return std::make_shared<FilesBefore>(std::move(earlier), std::move(today));
}

std::shared_ptr<const Files> files_after(std::shared_ptr<const EarlierFiles> earlier,
                                         std::shared_ptr<const Files> today) {
  return std::make_shared<FilesAfter>(std::move(earlier), std::move(today));
}

std::optional<std::string> moved_from(const std::string& path, const std::set<std::string>& parts,
                                      const EarlierFiles& earlier, const Files& today) {
  const std::map<std::string, std::string> gone = earlier.gone();
  if (!today.list(path)) return file_moved_from(path, gone, earlier, today);
  for (const std::string& part : parts) {
    const std::optional<std::string> then =
        today.read(part) ? file_moved_from(part, gone, earlier, today) : std::nullopt;
    if (!then) continue;
    // As far above the old file as the folder is above the new one.
    const std::string up =
        std::filesystem::path(path_in(path, ".")).lexically_relative(relative_to(part, ".")).string();
    return path_in(relative_to(*then, "."), up);
  }
  return std::nullopt;
}

}  // namespace ddbcap
