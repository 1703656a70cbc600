#include "commands/shared/grouping.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "model/text.hpp"

namespace ddbcap {

Grouping::Grouping(const std::string& word, const std::vector<std::string>& words) : m_word(fold(word)) {
  if (m_word.starts_with("tag:") && word.size() > 4) {
    m_tag = word.substr(word.find(':') + 1);
    m_word = "tag:" + m_tag;
  } else if (!std::ranges::contains(words, m_word)) {
    std::vector<std::string> all = words;
    all.emplace_back("tag:KEY");
    throw InputError(flag_location("--by", word), "nothing is grouped by " + quote(word), suggest(word, all));
  }
}

std::string Grouping::title() const {
  if (!m_tag.empty()) return "Tag " + m_tag;
  return absl::ascii_toupper(m_word.front()) + m_word.substr(1);
}

std::string Grouping::group_of(const TableId& table, const std::map<std::string, std::string>& tags) const {
  if (m_tag.empty()) {
    const std::string& name = m_word == "account" ? table.account : table.region;
    return name.empty() ? "(not given)" : name;
  }
  // Athena changes the letter case of a key.
  const auto found =
      tags.contains(m_tag)
          ? tags.find(m_tag)
          : std::ranges::find(tags, fold(m_tag), [](const auto& tag) { return fold(tag.first); });
  return found == tags.end() ? "(no tag)" : found->second;
}

}  // namespace ddbcap
