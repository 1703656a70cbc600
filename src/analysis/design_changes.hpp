#pragma once

#include "analysis/estimate.hpp"
#include "analysis/settings.hpp"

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
  Dollars total;  // of the month, once it is made
};

// Changes that may pay for one table, not yet priced.
std::vector<Advice> design_changes(const Loaded& loaded, const Study& study, int place);

// What the rules for changes look at, and where they put what they propose.
struct Redesign {
  const Loaded& loaded;
  const Study& study;
  int place;
  std::vector<Advice>& changes;

  const Workload& workload() const { return loaded.workload; }
  const Table& table() const { return workload().tables[place]; }
  const Node& node() const { return loaded.document["tables"].children[place]; }
  const Node& node_of(const Pattern& pattern) const;
  std::vector<const Pattern*> readers(int target) const;
  void add(const char* id, int target, const Location& at, std::string text, std::string caveat,
           std::vector<Setting> settings) const;
};

void change_items(const Redesign& design);
void change_patterns(const Redesign& design);
void change_indexes(const Redesign& design);
void change_table(const Redesign& design);

// The table's patterns, the dearest first. Only so many are worth a change each.
std::vector<int> dearest_patterns(const Study& study, int table);

// A copy of the pattern's one action with other numbers of items.
std::vector<Setting> with_items(const Pattern& pattern, const Table& table,
                                const std::function<double(const ItemCount&)>& count);

// The index's `items`, with each type's share multiplied.
Setting with_membership(const Table& table, int target, double factor);

}  // namespace ddbcap
