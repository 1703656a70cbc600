#pragma once

#include <string>

namespace ddbcap {

// Which table in AWS. A file may leave any part empty.
struct TableId {
  std::string account;
  std::string region;
  std::string name;

  auto operator<=>(const TableId&) const = default;

  // Nothing that both give differs.
  bool may_be(const TableId& other) const {
    const auto agree = [](const std::string& a, const std::string& b) {
      return a.empty() || b.empty() || a == b;
    };
    return agree(account, other.account) && agree(region, other.region) && agree(name, other.name);
  }
};

// The ID of a name that has the form STACK-ID-LETTERS.
inline std::string logical_id_in(const std::string& name) {
  const std::string before_letters = name.substr(0, name.rfind('-'));
  return before_letters.substr(before_letters.rfind('-') + 1);
}

// Whether CloudFormation could have made the name, as STACK-ID-LETTERS, for the resource with this id.
inline bool is_generated_name(const std::string& name, const std::string& logical_id) {
  const std::size_t last = name.rfind('-');
  return last != std::string::npos && name.size() - last > 8 &&
         name.substr(0, last).ends_with("-" + logical_id) &&
         name.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", last + 1) == std::string::npos;
}

}  // namespace ddbcap
