#pragma once

#include "ddbcap/analysis/estimate.hpp"

namespace ddbcap {

// A change to the workload, and what it does to the configured bill when it is made alone.
struct Advice {
  enum class Kind { setting, design, commitment };

  std::string id;
  std::string target;
  std::string text;
  std::string caveat;
  Location at;
  std::vector<Setting> settings;
  Kind kind = Kind::design;
  Dollars saving;
};

// Changes that may pay for one table, not yet priced.
std::vector<Advice> item_changes(const Study& study, int place);
std::vector<Advice> design_changes(const Loaded& loaded, const Study& study, int table);

// The table's patterns, the dearest first. Only so many are worth a change each.
std::vector<int> dearest_patterns(const Study& study, int table);

// A copy of the pattern's one action with other numbers of items.
std::vector<Setting> with_items(const Pattern& pattern, const Table& table,
                                const std::function<double(const ItemCount&)>& count);

// The index's `items`, with each type's share multiplied.
Setting with_membership(const Table& table, int target, double factor);

}  // namespace ddbcap
