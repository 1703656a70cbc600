#pragma once

#include <map>
#include <string>
#include <vector>

#include "record/schema.hpp"

namespace ddbcap::record {

// Learns a table's item types. A recording holds no values, so types are told apart by their attributes.
class ItemTypes {
public:
  // Gives a label that stands for the item's attributes. An index's part of an item tells no size.
  std::string note(const Item& item, bool is_whole, const Schema& table);

  struct Learnt {
    std::map<std::string, std::string> names;                  // of the types, by label
    std::map<std::string, std::vector<std::string>> optional;  // the attributes that others of its type lack
    nlohmann::ordered_json items;                              // as a workload writes them; never empty
  };
  Learnt finish(const Schema& table) const;

  struct Sum {
    double count = 0;
    double bytes = 0;
  };
  // The items that have one set of attributes.
  struct Layout {
    std::string label;
    std::map<double, Sum> sizes;  // by write units
    std::map<std::string, Sum> attributes;
  };

private:
  std::map<std::pair<bool, std::vector<std::string>>, Layout>
      m_layouts;  // by whether it is a part, and names
};

}  // namespace ddbcap::record
