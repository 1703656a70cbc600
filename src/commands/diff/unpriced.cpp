#include "commands/diff/unpriced.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "model/text.hpp"

namespace ddbcap {
namespace {

// The copies of the table that are held at once.
double backups_held(const Replica& site) {
  constexpr Duration k_for_ever = k_day * 36500;
  double copies = 0;
  for (const Backups& one : site.backups) copies += one.size ? 0 : one.keep.value_or(k_for_ever) / one.every;
  return copies;
}

struct Gains {
  std::vector<std::string> by_traffic;
  std::vector<std::string> by_storage;
};

Gains gains_of(const Table& table, const Table& old) {
  Gains gains;
  const bool is_on_demand = table.home().mode == Mode::on_demand;
  if (is_on_demand && old.home().mode != Mode::on_demand) gains.by_traffic.emplace_back("on-demand billing");
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    const Replica& site = table.replicas[replica];
    const auto was =
        replica == 0 ? old.replicas.begin() : std::ranges::find(old.replicas, site.region, &Replica::region);
    if (was == old.replicas.end()) {
      if (is_on_demand) gains.by_traffic.push_back("a replica in " + site.region);
      continue;
    }
    const std::string where = table.where(replica);
    if (site.kinesis && !was->kinesis) gains.by_traffic.push_back("change capture to Kinesis" + where);
    if (site.insights == Insights::all_keys && was->insights != site.insights)
      gains.by_traffic.push_back("Contributor Insights" + where);
    if (site.pitr && !was->pitr) gains.by_storage.push_back("point-in-time recovery" + where);
    if (backups_held(site) > backups_held(*was) * (1 + 1e-9))
      gains.by_storage.push_back("more backups" + where);
  }
  return gains;
}

}  // namespace

std::vector<UnpricedChange> find_unpriced_changes(const Evaluation& before, const Evaluation& after) {
  std::unordered_map<std::string_view, const Table*> old;
  for (const Table& table : before.workload->tables) old.emplace(table.name, &table);
  std::vector<UnpricedChange> changes;
  for (std::size_t place = 0; place < after.tables.size(); ++place) {
    const Table& table = after.workload->tables[place];
    if (!old.contains(table.name)) continue;
    const Gains gains = gains_of(table, *old.at(table.name));
    const auto add = [&](const std::vector<std::string>& gained, const char* missing, FindingId lacks) {
      if (gained.empty()) return;
      changes.push_back({table.name,
                         fmt::format("{} gains {}. That is not priced, since {} is not given.", table.name,
                                     show_list(gained), missing),
                         lacks, table.at});
    };
    const Contents& contents = after.demand.contents[place];
    if (!after.tables[place].has_traffic) add(gains.by_traffic, "its traffic", FindingId::no_traffic);
    if (contents.unknown && contents.all().value <= 0)
      add(gains.by_storage, "what it stores", FindingId::storage_unknown);
  }
  return changes;
}

std::vector<std::string> note_unpriced_classes(const Evaluation& before, const Evaluation& after) {
  std::unordered_map<std::string_view, TableClass> old;
  for (const Table& table : before.workload->tables) old.emplace(table.name, table.home().table_class);
  std::vector<std::string> notes;
  for (std::size_t place = 0; place < after.tables.size(); ++place) {
    const Table& table = after.workload->tables[place];
    if (!old.contains(table.name) || old.at(table.name) == table.home().table_class) continue;
    if (after.tables[place].has_traffic && !after.demand.contents[place].unknown) continue;
    notes.push_back(
        fmt::format("{} moves to the class {}. Whether that saves or costs turns on its traffic and on what "
                    "it stores, which are not both given.",
                    table.name, name_of(table.home().table_class)));
  }
  return notes;
}

}  // namespace ddbcap
