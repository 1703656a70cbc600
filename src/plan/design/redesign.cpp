#include "plan/design/redesign.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "formats/recordings/recording.hpp"
#include "metering/index_entry.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// A recording knows which items each call met. A written size or share stands for all of a type's alike.
bool blurs_items(const Table& table, const Edit& edit) {
  if (edit.keys.size() != 5 || edit.keys[0] != "tables" || edit.keys[1] != table.name) return false;
  if (edit.keys[2] == "items" && edit.keys[4] == "size") {
    const auto item = std::ranges::find(table.items, edit.keys[3], &ItemType::name);
    return item != table.items.end() && item->is_as_recorded && item->profile.size.points().size() > 1;
  }
  const auto index = std::ranges::find(table.indexes, edit.keys[3], &Index::name);
  if (edit.keys[2] != "indexes" || edit.keys[4] != "items" || index == table.indexes.end()) return false;
  return std::ranges::any_of(table.items, [&](const ItemType& item) {
    const Share share = index_entry(table, *index, item).membership;
    return item.has_recorded_attributes && !index->items && share > 0 && share < 1;
  });
}

}  // namespace

const Node& Redesign::node_of(const Pattern& pattern) const {
  return scenario.loaded->document["patterns"].children[&pattern - workload().patterns.data()];
}

std::vector<const Pattern*> Redesign::readers(int target) const {
  std::vector<const Pattern*> found;
  for (const int p : patterns()) {
    const Action& action = workload().patterns[p].actions[0];
    if (action.table == place && action.target == target && !is_write(action.verb))
      found.push_back(&workload().patterns[p]);
  }
  return found;
}

std::vector<int> Redesign::dearest_patterns() const {
  std::map<int, Dollars> costs;
  for (const Contribution& part : result().demand.contributions)
    costs[part.pattern] += result().cost_of(part, table());
  std::vector<int> dearest = patterns();
  std::ranges::stable_sort(dearest, std::greater(), [&](int pattern) { return costs[pattern]; });
  dearest.resize(std::min(dearest.size(), k_most_redesigned));
  return dearest;
}

Edit Redesign::of_action(const Pattern& pattern, const std::string& key, Node value) const {
  const Node& actions = node_of(pattern)["actions"];
  Keys keys{"patterns", pattern.name};
  if (!actions.is_null()) keys.emplace_back("actions");
  if (actions.is_list()) keys.emplace_back("0");
  keys.push_back(key);
  return {std::move(keys), std::move(value)};
}

std::vector<Edit> Redesign::without(const Pattern& pattern, std::initializer_list<const char*> keys) const {
  const Node& actions = node_of(pattern)["actions"];
  std::vector<Edit> edits;
  for (const char* key : keys) {
    if (node_of(pattern).find(key)) edits.push_back(of_pattern(pattern, key, {}));
    if (actions.is_map() && actions.find(key)) edits.push_back(of_action(pattern, key, {}));
    for (std::size_t i = 0; actions.is_list() && i < actions.children.size(); ++i) {
      if (actions.children[i].find(key))
        edits.push_back({{"patterns", pattern.name, "actions", std::to_string(i), key}, {}});
    }
  }
  return edits;
}

std::vector<Edit> Redesign::with_items(const Pattern& pattern, Node items) const {
  std::vector<Edit> edits = without(pattern, {"item"});
  edits.push_back(of_action(pattern, "items", std::move(items)));
  return edits;
}

Node Redesign::recounted(const Pattern& pattern, const std::function<double(const ItemCount&)>& count) const {
  Node counts = Node::map();
  for (const ItemCount& items : pattern.actions[0].items)
    counts.append(table().items[items.type].name, number_value(round_half_up(count(items), 3)));
  return counts;
}

Node Redesign::membership(int target, double factor) const {
  // A type with no entries must still be listed where a pattern reads it there, or may add the index's key to
  // it.
  std::set<int> reached;
  for (const int p : patterns()) {
    for (const Action& action : workload().patterns[p].actions) {
      if (action.table != place || (action.target != target && action.adds.empty())) continue;
      for (const ItemCount& items : action.items) reached.insert(items.type);
    }
  }
  const Index& index = *table().index(target);
  Node shares = Node::map();
  for (int type = 0; type < std::ssize(table().items); ++type) {
    const ItemType& item = table().items[type];
    const Share share = index_entry(table(), index, item).membership;
    if (index.items ? index.items->contains(item.name) : share > 0 || reached.contains(type))
      shares.append(item.name, number_value(share * factor));
  }
  return shares;
}

void Redesign::offer(RemedyId id, int target, const Location& at, std::string text, std::string caveat,
                     std::vector<Edit> edits) const {
  const auto blurs_journeys = [&](int p) {
    const Pattern& pattern = workload().patterns[p];
    const auto describes_it = [&](const Edit& edit) {
      return edit.keys.size() > 2 && edit.keys[0] == "patterns" && edit.keys[1] == pattern.name &&
             recording::is_describing_key(edit.keys[2]);
    };
    return !pattern.cases.empty() && pattern.recorded->uses.size() > 1 &&
           std::ranges::any_of(edits, describes_it);
  };
  // Such an edit would give every journey the pattern's mean call, and that alone would look like a saving.
  if (std::ranges::any_of(patterns(), blurs_journeys)) return;
  if (std::ranges::any_of(edits, [&](const Edit& edit) { return blurs_items(table(), edit); })) return;
  offers.push_back(
      {id, place, table().target_name(target), at, std::move(text), std::move(caveat), std::move(edits)});
}

Node size_value(double bytes) {
  return Node::scalar(show_exact(std::max(1.0, round_half_up(bytes, 2))) + "B");
}

Node sizes_value(const Distribution& sizes, const std::function<double(double)>& resize) {
  std::map<double, double> shares;
  for (const auto& point : sizes.points())
    shares[std::max(1.0, round_half_up(resize(point.value), 2))] += point.share;
  if (shares.size() == 1) return size_value(shares.begin()->first);
  Node map = Node::map();
  for (const auto& [size, share] : shares)
    map.append(size_value(size).text, number_value(std::min(share, 1.0)));
  return map;
}

}  // namespace ddbcap
