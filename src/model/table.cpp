#include "ddbcap/model/table.hpp"

#include <algorithm>

namespace ddbcap {

std::vector<std::string> KeySchema::attributes() const {
  std::vector<std::string> all = partition;
  all.insert(all.end(), sort.begin(), sort.end());
  return all;
}

bool Table::has_index(IndexType type) const {
  return std::ranges::find(indexes, type, &Index::type) != indexes.end();
}

std::string spread_name(const std::vector<std::string>& attributes, const ItemType* item) {
  std::string name;
  for (const std::string& attribute : attributes) {
    if (!name.empty()) name += '+';
    name += item != nullptr && item->keys.contains(attribute) ? item->keys.at(attribute) : attribute;
  }
  return name;
}

const char* name_of(TableClass table_class) {
  return table_class == TableClass::standard ? "standard" : "standard-ia";
}

const char* name_of(Severity severity) {
  if (severity == Severity::error) return "error";
  return severity == Severity::warning ? "warning" : "note";
}

}  // namespace ddbcap
