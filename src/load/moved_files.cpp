#include "load/moved_files.hpp"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <filesystem>

#include "formats/kind.hpp"
#include "input/folders.hpp"

namespace ddbcap {
namespace {

using Words = std::set<std::string>;

Words words_in(const std::string& text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t\n,:{}[]\"'"), absl::SkipEmpty());
}

Words words_in_path(const std::string& path) {
  const std::string stem = std::filesystem::absolute(path).lexically_normal().replace_extension().string();
  return absl::StrSplit(stem, absl::ByAnyChar("/.-_ "), absl::SkipEmpty());
}

double words_in_common(const Words& a, const Words& b) {
  return static_cast<double>(
      std::ranges::count_if(a, [&](const std::string& word) { return b.contains(word); }));
}

double share_in_common(const Words& a, const Words& b) {
  const double common = words_in_common(a, b);
  return common / std::max(1.0, static_cast<double>(a.size() + b.size()) - common);
}

bool is_same_path(const std::string& a, const std::string& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}

// Of the files that are gone, and are of its kind, the one that is most like it. Files for two stages may
// differ less than an edit makes one differ from itself, so the words of their paths count too.
std::optional<EarlierPath> file_moved_from(const std::string& path,
                                           const std::map<std::string, std::string>& gone,
                                           const EarlierFiles& earlier, const Files& today) {
  constexpr double k_much_alike = 0.5;
  constexpr double k_for_word_of_path = 0.25;
  constexpr double k_for_git_rename = 0.1;
  const std::string text = to_utf8(today.bytes(path)).text;
  const FileKind kind = kind_of(path, text);
  const Words words = words_in(text);
  const Words path_words = words_in_path(path);
  std::optional<EarlierPath> best;
  double most = 0;
  for (const auto& [then, now] : gone) {
    const std::filesystem::path ending = std::filesystem::path(then).extension();
    const bool is_git_rename = !now.empty() && is_same_path(now, path);
    const bool may_be_it = ending == ".yaml" || ending == ".yml" || ending == ".json" ||
                           ending == std::filesystem::path(path).extension();
    const Words old_path_words = words_in_path(then);
    const double of_path = words_in_common(old_path_words, path_words);
    const bool went_elsewhere =
        !now.empty() && words_in_common(old_path_words, words_in_path(now)) >= of_path;
    if (!is_git_rename && (went_elsewhere || !may_be_it)) continue;
    std::string old;
    // An unrelated file that cannot be read must not stop the check.
    succeeds([&] { old = to_utf8(earlier.read(then).value_or("")).text; });
    const double share = share_in_common(words, words_in(old));
    const double likeness = share + of_path * k_for_word_of_path + (is_git_rename ? k_for_git_rename : 0);
    if (likeness <= most || (!is_git_rename && (share == 0 || kind_of(then, old) != kind))) continue;
    best = {then, is_git_rename || share >= k_much_alike};
    most = likeness;
  }
  return best;
}

}  // namespace

std::optional<EarlierPath> moved_from(const std::string& path, const std::set<std::string>& parts,
                                      const EarlierFiles& earlier, const Files& today) {
  const std::map<std::string, std::string> gone = earlier.gone();
  if (!today.list(path)) return file_moved_from(path, gone, earlier, today);
  for (const std::string& part : parts) {
    std::optional<EarlierPath> then =
        today.read(part) ? file_moved_from(part, gone, earlier, today) : std::nullopt;
    if (!then) continue;
    // As far above the old file as the folder is above the new one.
    const std::string up =
        std::filesystem::path(path_in(path, ".")).lexically_relative(relative_to(part, ".")).string();
    then->path = path_in(relative_to(then->path, "."), up);
    return then;
  }
  return std::nullopt;
}

}  // namespace ddbcap
