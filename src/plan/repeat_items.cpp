#include "plan/repeat_items.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "plan/edits.hpp"

namespace ddbcap {
namespace {

// The items of a batch or a transaction, in the order of its actions.
struct GroupedItems {
  const ItemType* type;
  double count;
  bool is_repeated;
};

// A request that outgrows one call is made as several.
double calls_for(const Pattern& pattern, const std::vector<GroupedItems>& all) {
  int most_items = pattern.op == "BatchGetItem" ? service::k_max_batch_gets : service::k_max_batch_writes;
  if (pattern.transactional) most_items = service::k_max_transaction_actions;
  const Bytes most_bytes = pattern.transactional ? service::k_max_transaction : service::k_max_batch;
  const double largest = std::ranges::max(all, {}, &GroupedItems::count).count;
  for (double calls = std::max(1.0, std::ceil(largest / most_items));; calls = std::ceil(calls * 1.1)) {
    double items = 0;
    Bytes bytes;
    for (const GroupedItems& one : all) {
      items += std::ceil(one.count / calls);
      bytes += Bytes{one.type->profile.size.mean()} * std::ceil(one.count / calls);
    }
    if ((items <= most_items && bytes <= most_bytes) || calls >= largest) return calls;
  }
}

// The parts of a pattern's document that name items, each with the keys that lead to it.
std::vector<std::pair<Keys, const Node*>> item_holders(const Pattern& pattern, const Node& node) {
  const Node& actions = node["actions"];
  if (actions.is_null()) return {{{"patterns", pattern.name}, &node}};
  if (!actions.is_list()) return {{{"patterns", pattern.name, "actions"}, &actions}};
  std::vector<std::pair<Keys, const Node*>> holders;
  holders.reserve(actions.children.size());
  for (const Node& action : actions.children)
    holders.emplace_back(Keys{"patterns", pattern.name, "actions", std::to_string(holders.size())}, &action);
  return holders;
}

}  // namespace

std::vector<Edit> repeating_items(const Loaded& loaded, int pattern, const ItemTest& is_meant, double times) {
  const Pattern& written = loaded.workload.patterns[pattern];
  std::vector<GroupedItems> all;
  for (const Action& action : written.actions) {
    for (const ItemCount& items : action.items) {
      const bool repeats = is_meant(action, items);
      all.push_back({&loaded.workload.tables[action.table].items[items.type],
                     items.count.mean() * (repeats ? times : 1), repeats});
    }
  }
  if (std::ranges::all_of(all, &GroupedItems::is_repeated))
    return {of_pattern(written, "fan_out", number_value(written.fan_out * times))};

  const double calls = calls_for(written, all);
  std::vector<Edit> edits;
  if (calls > 1) edits.push_back(of_pattern(written, "fan_out", number_value(written.fan_out * calls)));
  auto next = all.begin();
  for (const auto& [keys, node] : item_holders(written, loaded.document["patterns"].children[pattern])) {
    const auto edit = [&, &to_holder = keys](std::initializer_list<std::string> more, Node value) {
      edits.push_back({to_holder, std::move(value)});
      edits.back().keys.insert(edits.back().keys.end(), more);
    };
    for (const auto end = next + std::max<std::ptrdiff_t>(std::ssize((*node)["items"].children), 1);
         next != end; ++next) {
      if (!next->is_repeated && calls == 1) continue;
      if (node->find("item")) edit({"item"}, {});
      edit({"items", next->type->name}, number_value(next->count / calls));
    }
  }
  return edits;
}

}  // namespace ddbcap
