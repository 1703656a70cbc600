#include "commands/emit/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace ddbcap::emit {
namespace {

// The first capacity of auto scaling is no setting that lasts.
std::optional<Policy> lasting(std::optional<Policy> policy) {
  if (policy && policy->is_fixed()) return Policy{policy->first(), policy->first()};
  if (policy) policy->initial.reset();
  return policy;
}

std::vector<import::HeldAction> actions_today(const LaneChange& lane) {
  std::vector<import::HeldAction> actions = lane.origin->actions;
  if (!actions.empty() || !lane.from) return actions;
  for (const ScheduledAction& action : lane.from->schedule) actions.push_back({{}, action});
  return actions;
}

void compare_schedules(const Table& table, LaneChange& lane, Sheet& sheet) {
  lane.stale = actions_today(lane);
  if (!lane.to) return;
  std::set<std::string> names;
  for (const import::HeldAction& held : lane.stale) names.insert(held.holder.name);
  int number = 0;
  for (WrittenAction& written : schedule_of(table, lane.target, lane.dimension, *lane.to, sheet)) {
    const auto same = std::ranges::find(lane.stale, written.action, &import::HeldAction::action);
    do {
      written.name = fmt::format("{}-{}", name_of(lane.dimension), ++number);
    } while (names.contains(written.name));
    (same == lane.stale.end() ? lane.added : lane.kept).push_back(std::move(written));
    if (same != lane.stale.end()) lane.stale.erase(same);
  }
}

LaneChange lane_change(const Difference& difference, int replica, int target, Dimension d, Sheet& sheet) {
  const Table& table = difference.table();
  const Replica& site = table.replicas[replica];
  const Capacity& before = difference.today.replicas[replica].capacity[target];
  const Capacity& after = site.capacity[target];
  const std::string index = target == 0 ? "" : table.index(target)->name;
  LaneChange lane{replica,
                  target,
                  d,
                  &difference.origin().target(replica, site.region, index).lanes[d],
                  before.policy[d],
                  after.policy[d],
                  before.max_units[d],
                  after.max_units[d]};
  lane.differs =
      difference.switches() || lasting(lane.from) != lasting(lane.to) || lane.most_from != lane.most_to;
  if (!lane.differs) return lane;
  if (lane.to) lane.to = policy_of(table, site, target, d);
  compare_schedules(table, lane, sheet);
  return lane;
}

}  // namespace

bool LaneChange::changes_tracking() const {
  if (!from) return true;
  return from->target != to->target || from->scale_in_cooldown != to->scale_in_cooldown ||
         from->scale_out_cooldown != to->scale_out_cooldown || from->disable_scale_in != to->disable_scale_in;
}

bool Difference::is_empty() const {
  return warmed.empty() && reclassed.empty() && std::ranges::none_of(lanes, &LaneChange::differs);
}

bool Difference::lacks_index(int target) const {
  const Index* index = table().index(target);
  return index != nullptr && index->is_new && !table().target_is_new(0) &&
         !origin().described_indexes.contains(index->name);
}

double Difference::first_units(int target, Dimension dimension) const {
  double units = 0;
  for (const LaneChange& one : lanes) {
    if (one.target == target && one.dimension == dimension) units = std::max(units, one.to->first());
  }
  return units;
}

const LaneChange& Difference::lane(int replica, int target, Dimension dimension) const {
  return *std::ranges::find_if(lanes, [&](const LaneChange& one) {
    return one.replica == replica && one.target == target && one.dimension == dimension;
  });
}

Difference difference_of(const Table& today, const DeployedTable& deployed, std::vector<int> warmed,
                         Sheet& sheet) {
  Difference difference{today, deployed, {}, std::move(warmed)};
  const Table& table = deployed.table;
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    if (table.replicas[replica].table_class != today.replicas[replica].table_class)
      difference.reclassed.push_back(replica);
    for (int target = 0; target < table.targets(); ++target) {
      if (!table.has_capacity(target)) continue;
      for (const Dimension d : k_dimensions)
        difference.lanes.push_back(lane_change(difference, replica, target, d, sheet));
    }
  }
  return difference;
}

}  // namespace ddbcap::emit
