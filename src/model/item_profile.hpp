#pragma once

#include <string>
#include <vector>

#include "model/distribution.hpp"
#include "model/units.hpp"

namespace ddbcap {

struct Attribute {
  std::string name;
  Bytes value;        // mean size of the value, in the items that have it
  Share presence{1};  // the share of items that have it

  Bytes with_name() const { return value + Bytes{static_cast<double>(name.size())}; }
  bool operator==(const Attribute&) const = default;
};

// What is known of one type of item: its sizes in bytes and, where they are known, its attributes.
struct ItemProfile {
  Distribution size;
  std::vector<Attribute> attributes;

  const Attribute* find(const std::string& name) const {
    for (const Attribute& attribute : attributes) {
      if (attribute.name == name) return &attribute;
    }
    return nullptr;
  }
  bool operator==(const ItemProfile&) const = default;
};

}  // namespace ddbcap
