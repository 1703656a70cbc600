#include <algorithm>

#include "formats/recordings/cases.hpp"
#include "formats/recordings/recording.hpp"
#include "load/reader.hpp"

namespace ddbcap {
namespace {

using recording::Case;

// Turns a recording's cases into actions. A size that the workload gives, or an index that it defines in
// another way, takes the place of what was seen.
class CaseReader {
public:
  CaseReader(const Node& node, const Pattern& pattern, const Workload& workload)
      : m_node(node), m_pattern(pattern), m_workload(workload) {}

  std::vector<Action> actions_of(const recording::Use& use) const {
    std::vector<Action> actions;
    for (const Case& one : use.cases) {
      const Action& mean = mean_of(one);
      if (one.kind == Case::Kind::fetch && !mean.fetch) continue;
      Action action{.verb = one.verb,
                    .at = mean.at,
                    .table = mean.table,
                    .strong = mean.strong,
                    .cache_hits = mean.cache_hits};
      if (one.verb == Verb::query || one.verb == Verb::scan) {
        action.target = mean.target;
        action.times = one.count / use.calls;
        actions.push_back(range_read(one, std::move(action)));
        continue;
      }
      for (const auto& [type, count] : one.items) {
        action.items = {{type_named(type, action.table)}};
        action.times = count / use.calls;
        actions.push_back(is_write(one.verb) ? write(one, action) : get(one, action));
      }
    }
    return actions;
  }

private:
  const Action& mean_of(const Case& one) const {
    const auto likeness = [&](const Action& action) {
      return std::tuple(m_workload.tables[action.table].name == one.table, action.verb == one.verb,
                        action.strong == one.strong);
    };
    return *std::ranges::max_element(m_pattern.actions, {}, likeness);
  }

  int type_named(const std::string& name, int table) const {
    const std::vector<ItemType>& types = m_workload.tables[table].items;
    const auto found = std::ranges::find(types, name, &ItemType::name);
    if (found == types.end()) recording::refuse_damaged(m_node, "an item type is missing");
    return static_cast<int>(found - types.begin());
  }

  bool has_recorded_sizes(const Action& action) const {
    return std::ranges::all_of(action.items, [&](const ItemCount& items) {
      return m_workload.tables[action.table].items[items.type].is_as_recorded;
    });
  }

  static std::shared_ptr<const Seen> bytes_read(const Case& one) {
    return std::make_shared<const Seen>(Bytes{one.bytes / one.count});
  }

  Action range_read(const Case& one, Action action) const {
    for (const auto& [type, count] : one.items)
      action.items.push_back({type_named(type, action.table), whole_numbers_around(count / one.count)});
    const Index* index = m_workload.tables[action.table].index(action.target);
    if (has_recorded_sizes(action) && (index == nullptr || index->is_as_recorded))
      action.seen = bytes_read(one);
    return action;
  }

  Action get(const Case& one, Action action) const {
    action.misses = Share(one.missing ? 1 : 0);
    if (!one.missing && has_recorded_sizes(action)) action.seen = bytes_read(one);
    return action;
  }

  // The type's own shares are those of all that the tests touched, and not of what this call writes.
  static Share share_with_keys(const Case& one, const Index& index, const ItemType& item) {
    double share = 1;
    for (const std::string& name : index.key.attributes()) {
      const Attribute* attribute = item.profile.find(name);
      if (attribute != nullptr && attribute->presence == 1) continue;
      share = std::min(
          share, attribute != nullptr && one.having.contains(name) ? one.having.at(name) / one.count : 0);
    }
    return Share(share);
  }

  Action write(const Case& one, Action action) const {
    // A cancelled transaction pays for each item that it tried to put, though none was there.
    const bool is_attempted = one.failed && m_pattern.transactional && one.verb == Verb::put;
    action.misses = Share(one.missing && !is_attempted ? 1 : 0);
    action.overwrites = action.misses.rest();
    action.condition_failures = Share(one.failed ? 1 : 0);
    action.changes_known = true;
    action.changes.assign_range(one.changes);
    action.adds.assign_range(one.adds);
    action.removes.assign_range(one.removes);
    if (has_recorded_sizes(action)) {
      action.size_before = Distribution(one.bytes_before / one.count);
      action.size_after = Distribution(one.bytes / one.count);
    }
    Seen seen;
    const Table& table = m_workload.tables[action.table];
    for (int target = 1; target < table.targets(); ++target) {
      const Index& index = *table.index(target);
      const ItemType& item = table.items[action.items.front().type];
      if (!index.is_as_recorded && !index.items && item.has_recorded_attributes)
        seen.membership[target] = share_with_keys(one, index, item);
      if (!index.is_as_recorded) continue;
      const Case::Entry entry = one.entries.contains(index.name) ? one.entries.at(index.name) : Case::Entry{};
      seen.entries[target] = {entry.change};
      if (index.projection != Projection::all)
        seen.entries[target] = {entry.change, Bytes{entry.bytes_before / one.count},
                                Bytes{entry.bytes / one.count}};
    }
    action.seen = std::make_shared<const Seen>(std::move(seen));
    return action;
  }

  const Node& m_node;
  const Pattern& m_pattern;
  const Workload& m_workload;
};

bool says_what_it_holds(const Table& table) {
  return table.stored ||
         std::ranges::any_of(table.items, [](const ItemType& item) { return item.count.has_value(); });
}

// Unless the workload says otherwise, a key that never varied in the tests has one value.
void read_constant_key(const Node& key, Pattern& pattern, const Workload& workload, Recorded& recorded) {
  const auto action = std::ranges::find(pattern.actions, key["table"].text,
                                        [&](const Action& one) { return workload.tables[one.table].name; });
  if (action == pattern.actions.end() || action->items.empty()) return;
  const Table& table = workload.tables[action->table];
  const auto index = std::ranges::find(table.indexes, key["index"].text, &Index::name);
  if (key.find("index") != nullptr && (index == table.indexes.end() || !index->is_as_recorded)) return;
  const int target = key.find("index") ? 1 + static_cast<int>(index - table.indexes.begin()) : 0;
  const ItemType* item = &table.items[action->items.front().type];
  const std::string name = spread_name(table.target_key(target).partition, item);
  const Spread* given = find_spread(name, pattern.spread, item, table);
  if (given != nullptr && given->gives_shares()) return;
  Spread spread = given ? *given : Spread{.at = key.at};
  spread.distinct = 1;
  if (spread.shards == 1) recorded.constant_keys.emplace_back(action->table, target);
  pattern.spread[name] = std::move(spread);
}

}  // namespace

void read_recorded(const Node& node, Pattern& pattern, const Reading& reading) {
  const Node& seen = node["recorded"];
  if (seen["uses"].children.empty()) recording::refuse_damaged(seen, "a pattern has no uses");
  Recorded recorded{.lacks_limit = seen["lacks_limit"].text == "true",
                    .is_overridden = !same_content(recording::describing_keys(node), seen["mean_call"])};
  Action& first = pattern.actions.front();
  if (seen["reads_whole_table"].text == "true" && !recorded.is_overridden && first.verb == Verb::scan) {
    recorded.is_overridden = says_what_it_holds(reading.workload.tables[first.table]);
    recorded.scans_unknown_size = !recorded.is_overridden;
    if (recorded.is_overridden) first.items.clear();
  }
  const CaseReader reader(seen, pattern, reading.workload);
  double calls = 0;
  for (const Node& entry : seen["uses"].children) {
    const recording::Use use = recording::read_use(entry);
    RecordedUse made{recorded.is_overridden ? std::vector<Action>() : reader.actions_of(use),
                     use.repeated_reads / std::max(recording::read_figure(entry, "runs"), 1.0),
                     recording::read_figure(entry, "runs"), use.after_query};
    // By itself a pattern is the calls that were made outside any journey, or else the mean of all.
    if (entry.key.empty() || !seen["uses"].find("")) {
      for (const Action& action : made.cases) pattern.cases.emplace_back(action).times *= use.calls;
      calls += use.calls;
    }
    recorded.uses[entry.key] = std::make_shared<const RecordedUse>(std::move(made));
  }
  for (Action& action : pattern.cases) action.times /= calls;
  for (const Node& key : seen["constant_keys"].children)
    read_constant_key(key, pattern, reading.workload, recorded);
  pattern.recorded = std::make_shared<const Recorded>(std::move(recorded));
}

}  // namespace ddbcap
