#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"
#include "plan/design/redesign.hpp"

namespace ddbcap {
namespace {

void remove_dax(const Redesign& design) {
  const Table& table = design.table();
  std::vector<Edit> edits{{keys_of(table, 0, {"dax"}), {}}};
  for (const int p : design.patterns()) {
    const Pattern& pattern = design.workload().patterns[p];
    if (replica_of(pattern, table) == 0) append(edits, design.without(pattern, {"cache_hits"}));
  }
  design.offer(RemedyId::remove_dax, 0, table.home().dax->at,
               "Remove DAX: the reads that it answers cost less than its nodes.",
               "Reads take milliseconds in place of microseconds.", std::move(edits));
}

void add_dax(const Redesign& design) {
  const Table& table = design.table();
  const auto is_cacheable = [&](const Action& action) {
    return action.table == design.place && !action.strong && !action.cache_hits &&
           (action.verb == Verb::get || action.verb == Verb::query);
  };
  std::vector<Edit> edits{{keys_of(table, 0, {"dax"}),
                           map_value({{"node", Node::scalar("r5.large")}, {"nodes", number_value(3)}})}};
  for (const int p : design.patterns()) {
    const Pattern& pattern = design.workload().patterns[p];
    if (replica_of(pattern, table) == 0 && std::ranges::all_of(pattern.actions, is_cacheable))
      edits.push_back(of_pattern(pattern, "cache_hits", Node::scalar("80%")));
  }
  if (edits.size() == 1) return;
  design.offer(RemedyId::add_dax, 0, table.at, "Put DAX (3 r5.large nodes) in front of the eventual reads.",
               "It assumes a hit rate of 80% and that three nodes carry the load: measure both. Cached reads "
               "can be stale.",
               std::move(edits));
}

void cheaper_protection(const Redesign& design) {
  const Table& table = design.table();
  Dollars storage;
  Dollars pitr;
  Dollars backups;
  for (const Usage& usage : design.result().services) {
    if (usage.region != table.home().region) continue;
    const Dollars cost = design.scenario.evaluation.prices.cost(usage);
    if (usage.item.charge == Charge::storage) storage += cost;
    if (usage.item.charge == Charge::pitr) pitr += cost;
    if (info_of(usage.item.charge).group == ChargeGroup::backup) backups += cost;
  }
  const auto money = [&](Dollars amount) { return show(amount, design.workload().pricing.currency); };
  if (backups.value > 0 && backups + pitr > storage) {
    design.offer(RemedyId::backups, 0, table.home().backups.front().at,
                 fmt::format("Backups cost {} a month, against {} for storing the table. PITR alone restores "
                             "to any second of the last 35 days.",
                             money(backups), money(storage)),
                 "Nothing older than 35 days can be restored, and no copy lies outside the account.",
                 {{keys_of(table, 0, {"backups"}), {}}, {keys_of(table, 0, {"pitr"}), flag_value(true)}});
  } else if (pitr > storage && table.home().transfers.empty()) {
    design.offer(
        RemedyId::pitr, 0, table.at,
        fmt::format(
            "PITR costs {} a month, against {} for storing the table. One weekly backup costs half as much.",
            money(pitr), money(storage)),
        "A restore can lose up to a week of writes.",
        {{keys_of(table, 0, {"pitr"}), flag_value(false)},
         {keys_of(table, 0, {"backups"}),
          map_value({{"every", Node::scalar("7d")}, {"keep", Node::scalar("7d")}})}});
  }
}

}  // namespace

void change_table(const Redesign& design) {
  if (design.table().home().dax) {
    remove_dax(design);
  } else {
    add_dax(design);
  }
  cheaper_protection(design);
}

}  // namespace ddbcap
