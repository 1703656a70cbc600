#include "analysis/design_changes.hpp"

#include <algorithm>

#include "metering/index_entry.hpp"
#include "model/text.hpp"

namespace ddbcap {

const Node& Redesign::node_of(const Pattern& pattern) const {
  return loaded.document["patterns"].children[&pattern - workload().patterns.data()];
}

std::vector<const Pattern*> Redesign::readers(int target) const {
  std::vector<const Pattern*> found;
  for (const int p : study.demand.patterns_of[place]) {
    const Action& action = workload().patterns[p].actions[0];
    if (action.table == place && action.target == target && !is_write(action.verb))
      found.push_back(&workload().patterns[p]);
  }
  return found;
}

void Redesign::add(const char* id, int target, const Location& at, std::string text, std::string caveat,
                   std::vector<Setting> settings) const {
  changes.push_back(
      {id, table().target_name(target), std::move(text), std::move(caveat), at, std::move(settings)});
}

std::vector<Advice> design_changes(const Loaded& loaded, const Study& study, int place) {
  std::vector<Advice> changes;
  for (const auto propose : {change_items, change_patterns, change_indexes, change_table})
    propose({loaded, study, place, changes});
  return changes;
}

std::vector<int> dearest_patterns(const Study& study, int table) {
  constexpr std::size_t k_most = 16;
  std::map<int, Dollars> costs;
  for (const Contribution& part : study.tables[table].contributions) {
    if (part.pattern >= 0)
      costs[part.pattern] += study.tables[table].cost_of(part, study.workload->tables[table]);
  }
  std::vector<int> patterns = study.demand.patterns_of[table];
  std::ranges::stable_sort(patterns, std::greater(), [&](int pattern) { return costs[pattern]; });
  patterns.resize(std::min(patterns.size(), k_most));
  return patterns;
}

std::vector<Setting> with_items(const Pattern& pattern, const Table& table,
                                const std::function<double(const ItemCount&)>& count) {
  std::vector<Setting> settings{of_pattern(pattern, "item", "null")};
  for (const ItemCount& items : pattern.actions[0].items) {
    settings.push_back({{"patterns", pattern.name, "items", table.items[items.type].name},
                        show_exact(round_half_up(count(items), 3))});
  }
  return settings;
}

Setting with_membership(const Table& table, int target, double factor) {
  Node shares = Node::map();
  for (const ItemType& item : table.items) {
    const Index& index = *table.index(target);
    const Share share = index_entry(table, index, item).membership;
    if (share > 0 || (index.items && index.items->contains(item.name)))
      shares.append(item.name, Node::scalar(show_exact(share * factor)));
  }
  return {keys_of(table, target, {"items"}), to_flow_yaml(shares)};
}

}  // namespace ddbcap
