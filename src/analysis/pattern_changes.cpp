#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/design_changes.hpp"
#include "metering/index_entry.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void consistency(const Redesign& design, const Pattern& pattern) {
  const Action& action = pattern.actions[0];
  if (action.strong && !pattern.transactional) {
    Setting eventual = of_pattern(pattern, "consistency", "eventual");
    if (design.node_of(pattern)["actions"].is_list())
      eventual.keys.insert(eventual.keys.begin() + 2, {"actions", "0"});
    design.add("eventual-read", action.target, pattern.at,
               fmt::format("Read {} with eventual consistency, at half the units.", pattern.name),
               "A read may miss a write made just before it.", {eventual});
  }
  if (!pattern.transactional || action.items.size() != 1 || action.items[0].count.max() != 1 ||
      action.verb == Verb::check)
    return;
  const std::map<Verb, const char*> plain{{Verb::get, "GetItem"},
                                          {Verb::put, "PutItem"},
                                          {Verb::update, "UpdateItem"},
                                          {Verb::remove, "DeleteItem"}};
  std::vector<Setting> settings;
  const Node& actions = design.node_of(pattern)["actions"];
  for (const Node& entry : (actions.is_list() ? actions.children[0] : actions).children) {
    if (entry.key != "op") settings.push_back(of_pattern(pattern, entry.key, to_flow_yaml(entry)));
  }
  for (const char* key : {"actions", "replays"}) settings.push_back(of_pattern(pattern, key, "null"));
  settings.push_back(of_pattern(pattern, "op", plain.at(action.verb)));
  if (action.verb == Verb::get) settings.push_back(of_pattern(pattern, "consistency", "strong"));
  design.add("single-item-transaction", 0, pattern.at,
             fmt::format("{} is a transaction of one item. A plain {} takes half the units.", pattern.name,
                         plain.at(action.verb)),
             "It loses the idempotency token.", std::move(settings));
}

void scan_and_filter(const Redesign& design, const Pattern& pattern, const PatternDemand& demand) {
  const Table& table = design.table();
  const Action& action = pattern.actions[0];
  const Contents& contents = design.study.demand.contents[design.place];
  if (action.returned < 1) {
    std::vector<Setting> settings = with_items(
        pattern, table, [&](const ItemCount& items) { return items.count.mean() * action.returned; });
    for (std::size_t i = 0; i < table.items.size() && action.items.empty(); ++i) {
      const double share = action.target == 0
                               ? 1.0
                               : index_entry(table, *table.index(action.target), table.items[i]).membership;
      if (share > 0)
        settings.push_back({{"patterns", pattern.name, "items", table.items[i].name},
                            show_exact(std::ceil(contents.types[i].count * share * action.returned))});
    }
    settings.push_back(of_pattern(pattern, "returned", "null"));
    if (action.verb == Verb::scan)
      settings.insert(settings.end(),
                      {of_pattern(pattern, "op", "Query"), of_pattern(pattern, "segments", "null")});
    design.add(
        action.verb == Verb::scan ? "scan" : "filter-waste", action.target, pattern.at,
        fmt::format("Make {} a Query whose key selects only the {} that its filter keeps.", pattern.name,
                    show_percent(action.returned)),
        "The key must hold the filter's attribute. An index made for it would cost writes, which are not "
        "included.",
        std::move(settings));
  }
  if (!scans_everything(pattern) || demand.requests_per_month() <= 0) return;
  const double seconds = std::round(design.workload().timeline.month().count() /
                                    (demand.requests_per_month() * pattern.fan_out));
  const Node& exports = design.node()["exports"];
  Node list = exports.is_list() ? exports : Node::list();
  if (exports.is_map()) list.children.push_back(exports);
  list.children.emplace_back(Node::map())
      .append("every", Node::scalar(show(Duration(std::max(seconds, 1.0)))));
  design.add(
      "scan", action.target, pattern.at, fmt::format("Replace {} with an export to S3.", pattern.name),
      "It needs PITR, which is included. The data arrives as files, minutes later, and S3's charges are "
      "extra.",
      {{{"patterns", pattern.name}, "null"},
       {keys_of(table, 0, {"pitr"}), "true"},
       {keys_of(table, 0, {"exports"}), to_flow_yaml(list)}});
}

void paid_deletes(const Redesign& design, const Pattern& pattern) {
  const Table& table = design.table();
  const Action& action = pattern.actions[0];
  if (action.verb != Verb::remove || action.items.size() != 1 || pattern.transactional) return;
  const ItemType& item = table.items[action.items[0].type];
  const Contents::Type& type = design.study.demand.contents[design.place].types[action.items[0].type];
  if (type.flow.deletes <= 0) return;
  // Items live as long as it takes the deletes to work through what is stored, and then linger.
  const double days =
      std::clamp(std::round(type.count / type.flow.deletes * (design.workload().timeline.month() / k_day)),
                 1.0, 36500.0);
  const double lingering =
      type.flow.deletes * (design.workload().planning.ttl_lag / design.workload().timeline.month());
  std::vector<Setting> settings{{{"patterns", pattern.name}, "null"}};
  if (!item.ttl) settings.push_back({keys_of(table, 0, {"items", item.name, "ttl"}), show_exact(days) + "d"});
  settings.push_back(
      {keys_of(table, 0, {"items", item.name, "count"}),
       show_exact(std::round((type.count + lingering) / std::max(design.workload().storage_scale, 1e-9)))});
  design.add("ttl", 0, pattern.at,
             fmt::format("Let TTL delete {} items for free, in place of {}.", item.name, pattern.name),
             "The time must be known when the item is written, and expired items stay readable for days.",
             std::move(settings));
}

}  // namespace

void change_patterns(const Redesign& design) {
  for (const int p : dearest_patterns(design.study, design.place)) {
    const Pattern& pattern = design.workload().patterns[p];
    if (pattern.actions.size() > 1) continue;
    consistency(design, pattern);
    scan_and_filter(design, pattern, design.study.demand.patterns[p]);
    paid_deletes(design, pattern);
  }
}

}  // namespace ddbcap
