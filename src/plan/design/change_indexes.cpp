#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "load/reader.hpp"
#include "model/text.hpp"
#include "plan/design/redesign.hpp"

namespace ddbcap {
namespace {

// Deletes the entries under `keys` whose names are not kept.
template <class Entries>
void prune(const Entries& entries, const std::set<std::string>& kept, const Keys& keys,
           std::vector<Edit>& edits) {
  for (const auto& entry : entries) {
    if (kept.contains(entry.first)) continue;
    edits.push_back({keys, {}});
    edits.back().keys.push_back(entry.first);
  }
}

// Removes an index, and whatever describes only its keys.
std::vector<Edit> without_index(const Redesign& design, int target) {
  const Table& table = design.table();
  Table rest = table;
  rest.indexes.erase(rest.indexes.begin() + target - 1);
  std::set<std::string> attributes;
  for (int other = 0; other < rest.targets(); ++other) {
    for (const std::string& name : rest.target_key(other).attributes()) attributes.insert(name);
  }
  std::vector<Edit> edits{{keys_of(table, target), {}}};
  std::set<std::string> of_table;
  add_spread_names(rest, nullptr, of_table);
  for (const ItemType& item : rest.items) {
    std::set<std::string> of_item;
    add_spread_names(rest, &item, of_item);
    prune(item.spread, of_item, keys_of(table, 0, {"items", item.name, "spread"}), edits);
    prune(item.keys, attributes, keys_of(table, 0, {"items", item.name, "keys"}), edits);
    of_table.merge(of_item);
  }
  prune(table.spread, of_table, keys_of(table, 0, {"spread"}), edits);
  prune(table.key_types, attributes, keys_of(table, 0, {"key_types"}), edits);
  for (const int p : design.patterns()) {
    const Pattern& pattern = design.workload().patterns[p];
    std::set<std::string> names;
    for (const Action& action : pattern.actions) {
      const Table& used = action.table == design.place ? rest : design.workload().tables[action.table];
      for (const ItemCount& items : action.items) add_spread_names(used, &used.items[items.type], names);
    }
    prune(pattern.spread, names, {"patterns", pattern.name, "spread"}, edits);
  }
  const std::string& name = table.index(target)->name;
  for (const Node& replica : design.node()["replicas"].children) {
    if (replica["indexes"].find(name))
      edits.push_back({keys_of(table, 0, {"replicas", replica.key, "indexes", name}), {}});
  }
  return edits;
}

// The share of an index's entries that lies under the key values which a pattern asks for.
double share_asked_for(const Pattern& pattern, const Table& table, const Index& index) {
  const std::string entry = spread_name(index.key.partition, nullptr);
  if (!pattern.spread.contains(entry) || !table.spread.contains(entry)) return 1;
  double asked = 0;
  for (const auto& [value, share] : table.spread.at(entry).shares)
    asked += pattern.spread.at(entry).shares.contains(value) ? share.value : 0;
  return asked > 0 ? asked : 1;
}

void sparse_index(const Redesign& design, int target, const std::vector<const Pattern*>& reads) {
  constexpr double k_most_wanted = 0.75;
  const Table& table = design.table();
  const Index& index = *table.index(target);
  double wanted = 0;
  std::vector<Edit> edits;
  for (const Pattern* pattern : reads) {
    const Share returned = pattern->actions[0].returned;
    wanted += returned * share_asked_for(*pattern, table, index);
    if (returned == 1) continue;
    if (!pattern->actions[0].items.empty())
      append(edits, design.with_items(*pattern, design.recounted(*pattern, [&](const ItemCount& items) {
        return items.count.mean() * returned;
      })));
    append(edits, design.without(*pattern, {"returned"}));
  }
  if (reads.empty() || wanted > k_most_wanted) return;
  edits.push_back({keys_of(table, target, {"items"}), design.membership(target, wanted)});
  design.offer(RemedyId::sparse_index, target, index.at,
               fmt::format("Make {} sparse: give its key only to the {} of items that its readers want.",
                           index.name, show_percent(wanted)),
               "Writers must add and remove the key as an item's state changes.", std::move(edits));
}

void change_index(const Redesign& design, int target) {
  const Table& table = design.table();
  const Index& index = *table.index(target);
  const std::vector<const Pattern*> reads = design.readers(target);
  if (design.patterns().empty() && !index.measured.read) return;
  if (reads.empty() && (!index.measured.read || std::ranges::max(index.measured.read->values) == 0)) {
    design.offer(RemedyId::unused_index, target, index.at,
                 fmt::format("Remove {}, which no pattern reads.", index.name),
                 index.type == IndexType::local
                     ? "An LSI goes only with its table, so the table must be rebuilt."
                     : "Check its consumed reads first: bringing it back takes a backfill.",
                 without_index(design, target));
    return;
  }
  if (index.projection != Projection::keys_only && !index.stored) {
    std::vector<Edit> edits{{keys_of(table, target, {"projection"}), Node::scalar("keys-only")}};
    if (index.entry_size) edits.push_back({keys_of(table, target, {"entry_size"}), {}});
    design.offer(RemedyId::narrow_projection, target, index.at,
                 fmt::format("Project only keys into {}.", index.name),
                 "Its readers get keys alone; fetching the items is not included. The index must be rebuilt.",
                 std::move(edits));
  }
  sparse_index(design, target, reads);
}

}  // namespace

void change_indexes(const Redesign& design) {
  for (int target = 1; target < design.table().targets(); ++target) change_index(design, target);
}

}  // namespace ddbcap
