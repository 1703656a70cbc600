#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/table_id.hpp"

namespace ddbcap {

// What a report's figures are added up by, as --by gives it.
class Grouping {
public:
  // `word` is one of `words`, or tag:KEY. Throws InputError.
  Grouping(const std::string& word, const std::vector<std::string>& words);

  const std::string& word() const { return m_word; }
  std::string title() const;
  // For an account, a region or a tag.
  std::string group_of(const TableId& table, const std::map<std::string, std::string>& tags) const;

private:
  std::string m_word;
  std::string m_tag;
};

}  // namespace ddbcap
