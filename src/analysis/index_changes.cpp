#include <fmt/format.h>

#include <algorithm>

#include "analysis/design_changes.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// Removes an index, and whatever describes only its keys.
std::vector<Setting> without_index(const Redesign& design, int target) {
  const Table& table = design.table();
  std::set<std::string> kept;
  for (int other = 0; other < table.targets(); ++other) {
    if (other == target) continue;
    const KeySchema& key = table.target_key(other);
    for (const std::string& name : key.attributes()) kept.insert(name);
    for (const auto* part : {&key.partition, &key.sort}) {
      kept.insert(spread_name(*part, nullptr));
      for (const ItemType& item : table.items) kept.insert(spread_name(*part, &item));
    }
  }
  std::vector<Setting> settings{{keys_of(table, target), "null"}};
  const auto prune = [&](const auto& entries, std::vector<std::string> keys) {
    keys.emplace_back();
    for (const auto& entry : entries) {
      keys.back() = entry.first;
      if (!kept.contains(entry.first)) settings.push_back({keys, "null"});
    }
  };
  prune(table.spread, keys_of(table, 0, {"spread"}));
  prune(table.key_types, keys_of(table, 0, {"key_types"}));
  for (const ItemType& item : table.items) {
    prune(item.spread, keys_of(table, 0, {"items", item.name, "spread"}));
    prune(item.keys, keys_of(table, 0, {"items", item.name, "keys"}));
  }
  for (const int p : design.study.demand.patterns_of[design.place])
    prune(design.workload().patterns[p].spread, {"patterns", design.workload().patterns[p].name, "spread"});
  for (const Node& replica : design.node()["replicas"].children) {
    if (replica.find("indexes"))
      settings.push_back(
          {keys_of(table, 0, {"replicas", replica.key, "indexes", table.index(target)->name}), "null"});
  }
  return settings;
}

void change_index(const Redesign& design, int target) {
  const Table& table = design.table();
  const Index& index = *table.index(target);
  const std::vector<const Pattern*> reads = design.readers(target);
  if (design.study.demand.patterns_of[design.place].empty() && !index.measured.read) return;
  if (reads.empty() && (!index.measured.read || std::ranges::max(index.measured.read->values) == 0)) {
    return design.add(
        "unused-index", target, index.at, fmt::format("Remove {}, which no pattern reads.", index.name),
        index.type == IndexType::local ? "An LSI goes only with its table, so the table must be rebuilt."
                                       : "Check its consumed reads first: bringing it back takes a backfill.",
        without_index(design, target));
  }
  if (index.projection != Projection::keys_only && !index.stored) {
    design.add("narrow-projection", target, index.at, fmt::format("Project only keys into {}.", index.name),
               "Its readers get keys alone; fetching the items is not included. The index must be rebuilt.",
               {{keys_of(table, target, {"projection"}), "keys-only"},
                {keys_of(table, target, {"entry_size"}), "null"}});
  }
  // The share of entries that its readers ever want: what their filters keep, or the key values that they
  // ask for.
  const std::string entry = spread_name(index.key.partition, nullptr);
  double wanted = 0;
  std::vector<Setting> settings;
  for (const Pattern* pattern : reads) {
    const Share returned = pattern->actions[0].returned;
    double asked = pattern->spread.contains(entry) && table.spread.contains(entry) &&
                           !pattern->spread.at(entry).shares.empty()
                       ? 0
                       : 1;
    for (const auto& value : asked == 0 ? table.spread.at(entry).shares : std::map<std::string, Share>{}) {
      asked += pattern->spread.at(entry).shares.contains(value.first) ? value.second.value : 0;
    }
    wanted += returned * (asked > 0 ? asked : 1);
    if (returned == 1) continue;
    std::ranges::move(
        with_items(*pattern, table, [&](const ItemCount& items) { return items.count.mean() * returned; }),
        std::back_inserter(settings));
    settings.push_back(of_pattern(*pattern, "returned", "null"));
  }
  if (reads.empty() || wanted > 0.75) return;
  settings.push_back(with_membership(table, target, wanted));
  design.add("sparse-index", target, index.at,
             fmt::format("Make {} sparse: give its key only to the {} of items that its readers want.",
                         index.name, show_percent(wanted)),
             "Writers must add and remove the key as an item's state changes.", std::move(settings));
}

}  // namespace

void change_indexes(const Redesign& design) {
  for (int target = 1; target < design.table().targets(); ++target) change_index(design, target);
}

}  // namespace ddbcap
