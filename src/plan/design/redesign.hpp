#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "plan/edits.hpp"
#include "plan/remedy.hpp"
#include "plan/scenario.hpp"

// What the rules for design changes share. A rule offers only edits that leave the workload valid.
namespace ddbcap {

// Each offer costs an evaluation, so a table's offers are for no more patterns, or item types, than this.
constexpr std::size_t k_most_redesigned = 16;

// One table to find changes for, and where they are put.
struct Redesign {
  const Scenario& scenario;
  int place;
  std::vector<Remedy>& offers;

  const Workload& workload() const { return scenario.workload(); }
  const Table& table() const { return workload().tables[place]; }
  const Demand& demand() const { return scenario.evaluation.demand; }
  const TableResult& result() const { return scenario.evaluation.tables[place]; }
  const Contents& contents() const { return demand().contents[place]; }
  const std::vector<int>& patterns() const { return demand().patterns_of[place]; }
  const Node& node() const { return scenario.loaded->document["tables"].children[place]; }
  const Node& node_of(const Pattern& pattern) const;

  // The patterns whose first action reads the table itself (0) or that index.
  std::vector<const Pattern*> readers(int target) const;
  // The dearest first.
  std::vector<int> dearest_patterns() const;

  // Sets a key of a pattern's one action, wherever that is written.
  Edit of_action(const Pattern& pattern, const std::string& key, Node value) const;
  // Deletes those of the keys that the pattern or its actions have.
  std::vector<Edit> without(const Pattern& pattern, std::initializer_list<const char*> keys) const;
  // Gives a pattern's one action these `items`.
  std::vector<Edit> with_items(const Pattern& pattern, Node items) const;
  // The `items` of a pattern's one action, with other numbers.
  Node recounted(const Pattern& pattern, const std::function<double(const ItemCount&)>& count) const;
  // An index's `items`, with each type's share multiplied.
  Node membership(int target, double factor = 1) const;

  void offer(RemedyId id, int target, const Location& at, std::string text, std::string caveat,
             std::vector<Edit> edits) const;
};

Node size_value(double bytes);
// An item's `size`, with each of its sizes changed.
Node sizes_value(const Distribution& sizes, const std::function<double(double)>& resize);

// The rules, each in the file of its name.
void change_items(const Redesign& design);
void change_patterns(const Redesign& design);
void change_indexes(const Redesign& design);
void change_table(const Redesign& design);
void split_table(const Redesign& design);

}  // namespace ddbcap
