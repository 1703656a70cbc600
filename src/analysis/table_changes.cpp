#include <fmt/format.h>

#include <cmath>

#include "analysis/design_changes.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void cache(const Redesign& design) {
  const Table& table = design.table();
  const bool has_dax = table.home().dax.has_value();
  std::vector<Setting> settings{
      {keys_of(table, 0, {"dax"}), has_dax ? "null" : "{node: r5.large, nodes: 3}"}};
  for (int target = 0; target < table.targets(); ++target) {
    for (const Pattern* pattern : design.readers(target)) {
      const Action& action = pattern->actions[0];
      if (replica_of(*pattern, table) > 0 ||
          (!has_dax && (action.strong || action.verb == Verb::scan || action.verb == Verb::search)))
        continue;
      settings.push_back(of_pattern(*pattern, "cache_hits", has_dax ? "null" : "80%"));
    }
  }
  if (has_dax)
    return design.add("remove-dax", 0, table.home().dax->at,
                      "Remove DAX: the reads that it answers cost less than its nodes.",
                      "Reads take milliseconds in place of microseconds.", std::move(settings));
  if (settings.size() == 1) return;
  design.add(
      "add-dax", 0, table.at, "Put DAX (3 r5.large nodes) in front of the eventual reads.",
      "It assumes a hit rate of 80% and that three nodes carry the load: measure both. Cached reads can be "
      "stale.",
      std::move(settings));
}

void protection(const Redesign& design) {
  const Table& table = design.table();
  Dollars storage;
  Dollars pitr;
  Dollars backups;
  for (const Usage& usage : design.study.tables[design.place].services) {
    if (usage.region != table.home().region) continue;
    const Dollars cost = design.study.prices.cost(usage);
    if (usage.charge == "storage") storage += cost;
    if (usage.charge == "pitr") pitr += cost;
    if (usage.charge.find("backup") != std::string::npos && usage.charge.find("restore") == std::string::npos)
      backups += cost;
  }
  const auto money = [&](Dollars amount) { return show(amount, design.workload().pricing.currency); };
  if (backups.value > 0 && backups + pitr > storage) {
    design.add(
        "backups", 0, table.home().backups.front().at,
        fmt::format("Backups cost {} a month, against {} for storing the table. PITR alone restores to any "
                    "second of the last 35 days.",
                    money(backups), money(storage)),
        "Nothing older than 35 days can be restored, and no copy lies outside the account.",
        {{keys_of(table, 0, {"backups"}), "null"}, {keys_of(table, 0, {"pitr"}), "true"}});
  } else if (pitr > storage && table.home().transfers.empty()) {
    design.add(
        "pitr", 0, table.at,
        fmt::format("PITR costs {} a month, against {} for storing the table. One weekly backup costs half "
                    "as much.",
                    money(pitr), money(storage)),
        "A restore can lose up to a week of writes.",
        {{keys_of(table, 0, {"pitr"}), "false"}, {keys_of(table, 0, {"backups"}), "{every: 7d, keep: 7d}"}});
  }
}

// The steady patterns stay, on provisioned capacity. The spiky ones get an on-demand table of their own.
void two_tables(const Redesign& design) {
  const Table& table = design.table();
  constexpr double k_spiky = 3;
  const std::string name = table.name + "-spiky";
  std::vector<Setting> settings;
  std::vector<std::string> moved;
  for (const int p : design.study.demand.patterns_of[design.place]) {
    const Pattern& pattern = design.workload().patterns[p];
    const Shape& shape = *design.study.demand.patterns[p].shape;
    if (design.node_of(pattern).find("actions") != nullptr || pattern.actions.size() > 1) return;
    const bool spiky = !scans_everything(pattern) && shape.peak * design.workload().timeline.month().count() >
                                                         k_spiky * shape.month_seconds;
    if (spiky) moved.push_back(pattern.name);
    settings.push_back(of_pattern(pattern, "table", as_yaml(spiky ? name : table.name)));
  }
  const bool has_steady = moved.size() < settings.size() || table.measured.read || table.measured.write;
  if (moved.empty() || !has_steady) return;
  Node copy = Node::map();
  for (const Node& entry : design.node().children) {
    const std::set<std::string_view> shared{
        "key",     "indexes", "spread",         "class", "region", "replicas", "replica_consistency",
        "witness", "new",     "warm_throughput"};
    if (shared.contains(entry.key)) copy.children.push_back(entry);
  }
  for (Node& entry : copy.children) {
    for (Node& part : entry.children) {
      for (const char* key : {"capacity", "measured", "stored", "dax", "backups", "exports", "indexes"})
        part.erase(key);
    }
  }
  for (const ItemType& item : table.items) {
    Node& type = copy.ensure_map("items").append(item.name, design.node()["items"][item.name]);
    for (const char* key : {"sample", "sample_file"}) {
      if (type.find(key))
        type.set("size", Node::scalar(show_exact(std::ceil(item.profile.size.mean())) + "B"));
      type.erase(key);
    }
    if (item.count) type.set("count", Node::scalar("0"));
  }
  settings.push_back({{"tables", name}, to_flow_yaml(copy)});
  settings.push_back({keys_of(table, 0, {"capacity"}), "proposed"});
  design.add("split-table", 0, table.at,
             fmt::format("Give {} an on-demand table, and provision {} for its steady base.",
                         show_list(moved), table.name),
             "It works only if the spiky traffic has items of its own.", std::move(settings));
}

}  // namespace

void change_table(const Redesign& design) {
  cache(design);
  protection(design);
  two_tables(design);
  std::set<std::pair<std::string, std::string>> offered;  // one fix may cure both reads and writes
  for (const Finding& finding : design.study.tables[design.place].findings) {
    if (finding.key && offered.emplace(finding.target, finding.fix).second)
      design.changes.push_back({finding.id, finding.target, finding.fix,
                                "It cures a hot key, and need not save money.", finding.at, finding.cure});
  }
}

}  // namespace ddbcap
