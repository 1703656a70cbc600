#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "metering/index_entry.hpp"
#include "model/text.hpp"
#include "plan/design/redesign.hpp"

namespace ddbcap {
namespace {

constexpr Duration k_longest_period = k_day * 3650;

// The pattern goes, and so do the calls to it.
std::vector<Edit> removing(const Redesign& design, const Pattern& pattern) {
  const Workload& workload = design.workload();
  std::vector<Edit> edits{{{"patterns", pattern.name}, {}}};
  for (const int stream : design.demand().patterns[&pattern - workload.patterns.data()].streams) {
    if (const Journey* journey = workload.journey_of(design.demand().streams[stream].caller))
      edits.push_back({{"journeys", journey->name, "calls", pattern.name}, {}});
  }
  return edits;
}

void eventual_read(const Redesign& design, const Pattern& pattern) {
  const Action& action = pattern.actions[0];
  if (!action.strong || pattern.transactional) return;
  design.offer(RemedyId::eventual_read, action.target, pattern.at,
               fmt::format("Read {} with eventual consistency, at half the units.", pattern.name),
               "A read may miss a write made just before it.",
               followed_by(design.without(pattern, {"consistency"}),
                           {design.of_action(pattern, "consistency", Node::scalar("eventual"))}));
}

void single_item_transaction(const Redesign& design, const Pattern& pattern) {
  const Action& action = pattern.actions[0];
  if (!pattern.transactional || action.verb == Verb::check || action.items.size() != 1 ||
      action.items[0].count != Distribution(1))
    return;
  const std::map<Verb, const char*> plain{{Verb::get, "GetItem"},
                                          {Verb::put, "PutItem"},
                                          {Verb::update, "UpdateItem"},
                                          {Verb::remove, "DeleteItem"}};
  std::vector<Edit> edits = design.without(pattern, {"actions", "replays"});
  const Node& actions = design.node_of(pattern)["actions"];
  for (const Node& entry : (actions.is_list() ? actions.children[0] : actions).children) {
    if (entry.key != "op") edits.push_back(of_pattern(pattern, entry.key, entry));
  }
  edits.push_back(of_pattern(pattern, "op", Node::scalar(plain.at(action.verb))));
  if (action.verb == Verb::get) edits.push_back(of_pattern(pattern, "consistency", Node::scalar("strong")));
  design.offer(RemedyId::single_item_transaction, 0, pattern.at,
               fmt::format("{} is a transaction of one item. A plain {} takes half the units.", pattern.name,
                           plain.at(action.verb)),
               "It loses the idempotency token.", std::move(edits));
}

// The `items` that a read's filter keeps.
Node items_returned(const Redesign& design, const Pattern& pattern) {
  const Table& table = design.table();
  const Action& action = pattern.actions[0];
  Node counts =
      design.recounted(pattern, [&](const ItemCount& items) { return items.count.mean() * action.returned; });
  for (std::size_t i = 0; i < table.items.size() && action.items.empty(); ++i) {
    const double share =
        action.target == 0 ? 1.0 : index_entry(table, *table.index(action.target), table.items[i]).membership;
    if (share > 0)
      counts.append(table.items[i].name,
                    number_value(std::ceil(design.contents().types[i].count * share * action.returned)));
  }
  return counts;
}

void filter_by_key(const Redesign& design, const Pattern& pattern) {
  const Table& table = design.table();
  const Action& action = pattern.actions[0];
  if (action.returned == 1) return;
  Node counts = items_returned(design, pattern);
  if (counts.children.empty()) return;
  std::vector<Edit> edits = design.with_items(pattern, std::move(counts));
  append(edits, design.without(pattern, {"returned", "segments"}));
  if (action.verb == Verb::scan) {
    edits.push_back(of_pattern(pattern, "op", Node::scalar("Query")));
    // A Query must say which table its item types are in, and how many shards it reads if its key has any.
    if (!design.node_of(pattern).find("table"))
      edits.push_back(of_pattern(pattern, "table", Node::string(table.name)));
    if (!pattern.fan_out_given) edits.push_back(of_pattern(pattern, "fan_out", number_value(1)));
  }
  design.offer(action.verb == Verb::scan ? RemedyId::scan : RemedyId::filter_waste, action.target, pattern.at,
               fmt::format("Make {} a Query whose key selects only the {} that its filter keeps.",
                           pattern.name, show_percent(action.returned)),
               "The key must hold the filter's attribute. An index made for it would cost writes, which are "
               "not included.",
               std::move(edits));
}

void export_for_scan(const Redesign& design, const Pattern& pattern, const PatternDemand& demand) {
  const double scans = demand.requests.total() * pattern.fan_out;
  if (!scans_everything(pattern) || scans <= 0) return;
  const double seconds = std::clamp(std::round(design.workload().timeline.month().count() / scans), 1.0,
                                    k_longest_period.count());
  const Node& exports = design.node()["exports"];
  Node list = exports.is_list() ? exports : Node::list();
  if (exports.is_map()) list.children.push_back(exports);
  list.children.push_back(map_value({{"every", Node::scalar(show(Duration(seconds)))}}));
  design.offer(
      RemedyId::scan, pattern.actions[0].target, pattern.at,
      fmt::format("Replace {} with an export to S3.", pattern.name),
      "It needs PITR, which is included. The data arrives as files, minutes later, and S3's charges "
      "are extra.",
      followed_by(removing(design, pattern), {{keys_of(design.table(), 0, {"pitr"}), flag_value(true)},
                                              {keys_of(design.table(), 0, {"exports"}), std::move(list)}}));
}

void ttl_for_deletes(const Redesign& design, const Pattern& pattern) {
  const Table& table = design.table();
  const Workload& workload = design.workload();
  const Action& action = pattern.actions[0];
  if (action.verb != Verb::remove || action.items.size() != 1 || pattern.transactional) return;
  const ItemType& item = table.items[action.items[0].type];
  const Contents::Type& type = design.contents().types[action.items[0].type];
  if (type.flow.deletes <= 0) return;
  // Items live as long as it takes the deletes to work through what is stored, and then linger.
  const double days =
      std::clamp(std::round(type.count / type.flow.deletes * (workload.timeline.month() / k_day)), 1.0,
                 k_longest_period / k_day);
  const double lingering = type.flow.deletes * (workload.planning.ttl_lag / workload.timeline.month());
  std::vector<Edit> edits = removing(design, pattern);
  if (!item.ttl)
    edits.push_back({keys_of(table, 0, {"items", item.name, "ttl"}), Node::scalar(show_exact(days) + "d")});
  edits.push_back(
      {keys_of(table, 0, {"items", item.name, "count"}),
       number_value(std::round((type.count + lingering) / std::max(workload.storage_scale, 1e-9)))});
  design.offer(RemedyId::ttl, 0, pattern.at,
               fmt::format("Let TTL delete {} items for free, in place of {}.", item.name, pattern.name),
               "The time must be known when the item is written, and expired items stay readable for days.",
               std::move(edits));
}

}  // namespace

void change_patterns(const Redesign& design) {
  for (const int p : design.dearest_patterns()) {
    const Pattern& pattern = design.workload().patterns[p];
    if (pattern.actions.size() > 1) continue;
    eventual_read(design, pattern);
    single_item_transaction(design, pattern);
    filter_by_key(design, pattern);
    export_for_scan(design, pattern, design.demand().patterns[p]);
    ttl_for_deletes(design, pattern);
  }
}

}  // namespace ddbcap
