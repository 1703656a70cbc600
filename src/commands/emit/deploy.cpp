#include "commands/emit/deploy.hpp"

#include <algorithm>
#include <cmath>

#include "findings/sizing.hpp"
#include "plan/switching.hpp"

namespace ddbcap {
namespace {

bool was_on_demand(const Chosen& chosen, int place) {
  return chosen.today->workload.tables[place].home().mode == Mode::on_demand;
}

void set_capacity(Table& table, const ModeResult& mode, bool switches) {
  for (const LaneResult& lane : mode.lanes) {
    const Dimension d = lane.dimension;
    Replica& replica = table.replicas[lane.replica];
    replica.mode = mode.mode();
    Capacity& capacity = replica.capacity[lane.target];
    capacity.policy[d].reset();
    if (lane.policy == nullptr) continue;
    Policy& policy = capacity.policy[d].emplace(*lane.policy);
    capacity.max_units[d].reset();
    if (policy.target && (switches || !table.target_is_new(lane.target)))
      policy.initial = first_capacity(lane);
  }
}

// What a table or GSI is warm for without being asked. AWS refuses a warm throughput below it.
ReadWrite<double> natural_warmth(const Table& table, const ModeResult& mode, int target,
                                 const Planning& planning) {
  const bool is_on_demand = mode.mode() == Mode::on_demand;
  ReadWrite<double> units = is_on_demand ? service::k_new_table_throughput : ReadWrite<double>{};
  for (const LaneResult& lane : mode.lanes) {
    if (lane.target != target) continue;
    const Dimension d = lane.dimension;
    if (!is_on_demand) {
      const double first = table.replicas[lane.replica].capacity[target].policy[d]->first();
      units[d] = std::max({units[d], first, std::ceil(lane.capacity_peak)});
    } else if (lane.warm > lane.granted) {
      units[d] = warmth_of(mode, target, planning).now[d];
    }
  }
  return units;
}

ReadWrite<double> higher_of(ReadWrite<double> a, ReadWrite<double> b) {
  return {std::max(a.read, b.read), std::max(a.write, b.write)};
}

// It never falls, so it is written only where it asks for more than the table has.
void set_warmth(DeployedTable& deployed, const Chosen& chosen, int place) {
  Table& table = deployed.table;
  for (int target = 0; target < table.targets(); ++target) {
    ReadWrite<double>& warm = target == 0 ? table.warm : table.indexes[target - 1].warm;
    warm = chosen.warm(place, target);
    if (warm == ReadWrite<double>{}) continue;
    ReadWrite<double> least =
        natural_warmth(table, *chosen.option.tables[place], target, chosen.workload().planning);
    if (was_on_demand(chosen, place)) least = higher_of(least, service::k_new_table_throughput);
    const auto& described = deployed.origin.described_warmth;
    if (const auto found = described.find(target == 0 ? "" : table.index(target)->name);
        found != described.end())
      least = higher_of(least, found->second);
    warm = higher_of(warm, least);
    if (warm != least) continue;
    warm = {};
    deployed.warm_already.insert(target);
  }
}

void mark_keys_at_risk(const std::vector<Finding>& findings, Deployment& deployment) {
  for (const Finding& finding : findings) {
    if (finding.id != FindingId::hot_key && finding.id != FindingId::key_spread_unknown) continue;
    DeployedTable& deployed = deployment.tables[finding.table];
    for (int target = 0; target < deployed.table.targets(); ++target) {
      if (finding.target == deployed.table.target_name(target)) deployed.keys_at_risk.insert(target);
    }
  }
}

}  // namespace

Deployment deployment_of(const Chosen& chosen, std::int64_t now) {
  const Loaded& loaded = *chosen.written->loaded;
  Deployment deployment{loaded.workload.name, chosen.name, {}, needs_of(chosen), Dates(loaded, now)};
  for (int place = 0; place < std::ssize(chosen.option.tables); ++place) {
    DeployedTable& deployed = deployment.tables.emplace_back(DeployedTable{chosen.workload().tables[place]});
    if (loaded.origins && loaded.origins->tables.contains(deployed.table.name))
      deployed.origin = loaded.origins->tables.at(deployed.table.name);
    set_capacity(deployed.table, *chosen.option.tables[place], was_on_demand(chosen, place));
    set_warmth(deployed, chosen, place);
  }
  mark_keys_at_risk(chosen.written->findings, deployment);
  return deployment;
}

}  // namespace ddbcap
