#include "plan/edits.hpp"

#include <fmt/format.h>

#include <set>
#include <span>

#include "input/clock.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// The part of the document that holds one region's settings for a table or index.
const Node& settings_node(const Loaded& loaded, int place, int replica, int target) {
  const Table& table = loaded.workload.tables[place];
  const Node& home = loaded.document["tables"].children[place];
  const Node& site = replica == 0 ? home : home["replicas"][table.replicas[replica].region];
  return target == 0 ? site : site["indexes"][table.index(target)->name];
}

std::vector<Edit> to_on_demand(const Loaded& loaded, int place) {
  const Table& table = loaded.workload.tables[place];
  if (table.home().mode == Mode::on_demand) return {};
  std::vector<Edit> edits{{keys_of(table, 0, {"capacity"}), Node::scalar("on-demand")}};
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    for (int target = replica == 0 ? 1 : 0; target < table.targets(); ++target) {
      if (!settings_node(loaded, place, replica, target)["capacity"].is_null())
        edits.push_back({keys_in_replica(table, replica, target, {"capacity"}), Node::scalar("on-demand")});
    }
  }
  return edits;
}

}  // namespace

Node number_value(double number) {
  return Node::scalar(show_exact(number));
}

Node flag_value(bool flag) {
  return Node::scalar(flag ? "true" : "false");
}

Node map_value(std::initializer_list<std::pair<const char*, Node>> entries) {
  Node map = Node::map();
  for (const auto& [key, value] : entries) map.append(key, value);
  return map;
}

Node value_of(const ScheduledAction& action) {
  Node entry = map_value({{action.fires_once() ? "at" : "cron", Node::string(action.time())}});
  if (action.timezone != "UTC") entry.append("timezone", Node::scalar(action.timezone));
  if (!action.from.empty()) entry.append("from", Node::string(action.from));
  if (!action.until.empty()) entry.append("until", Node::string(action.until));
  if (action.min) entry.append("min", number_value(*action.min));
  if (action.max) entry.append("max", number_value(*action.max));
  return entry;
}

Node value_of(const Policy& policy) {
  if (policy.is_fixed()) return number_value(policy.first());
  Node map =
      map_value({{"min", number_value(policy.min)},
                 {"max", number_value(policy.max)},
                 {"target", Node::scalar(policy.target ? show_exact(*policy.target * 100) + "%" : "none")}});
  if (policy.initial) map.append("initial", number_value(*policy.initial));
  if (policy.scale_in_cooldown.count() > 0)
    map.append("scale_in_cooldown", Node::scalar(show(policy.scale_in_cooldown)));
  if (policy.scale_out_cooldown.count() > 0)
    map.append("scale_out_cooldown", Node::scalar(show(policy.scale_out_cooldown)));
  if (policy.disable_scale_in) map.append("disable_scale_in", flag_value(true));
  if (policy.schedule.empty()) return map;
  Node& schedule = map.append("schedule", Node::list());
  for (const ScheduledAction& action : policy.schedule) schedule.children.push_back(value_of(action));
  return map;
}

Keys keys_of(const Table& table, int target, std::initializer_list<std::string> more) {
  return keys_in_replica(table, 0, target, more);
}

Keys keys_in_replica(const Table& table, int replica, int target, std::initializer_list<std::string> more) {
  Keys keys{"tables", table.name};
  if (replica > 0) keys.insert(keys.end(), {"replicas", table.replicas[replica].region});
  if (target > 0) keys.insert(keys.end(), {"indexes", table.index(target)->name});
  keys.insert(keys.end(), more);
  return keys;
}

std::vector<Edit> replicas_as_map(const Loaded& loaded, int place) {
  const Table& table = loaded.workload.tables[place];
  if (!table.is_global() || settings_node(loaded, place, 0, 0)["replicas"].is_map()) return {};
  Node map = Node::map();
  for (const Replica& replica : std::span(table.replicas).subspan(1)) map.append(replica.region, Node::map());
  return {{keys_of(table, 0, {"replicas"}), std::move(map)}};
}

Edit of_pattern(const Pattern& pattern, const std::string& key, Node value) {
  return {{"patterns", pattern.name, key}, std::move(value)};
}

std::vector<Edit> running_as(const Loaded& loaded, int place, const TableSetup& setup) {
  if (setup.mode() == Mode::on_demand) return to_on_demand(loaded, place);
  const Table& table = loaded.workload.tables[place];
  std::vector<Edit> edits = replicas_as_map(loaded, place);
  for (int replica = 0; replica < std::ssize(setup.replicas); ++replica) {
    for (int target = 0; target < table.targets(); ++target) {
      if (!table.has_capacity(target)) continue;
      const ReadWrite<Policy>& policies = setup.replicas[replica][target];
      Node capacity = map_value({{"mode", Node::scalar("provisioned")}, {"read", value_of(policies.read)}});
      // A global table has one write setting.
      if (replica == 0) capacity.append("write", value_of(policies.write));
      edits.push_back({keys_in_replica(table, replica, target, {"capacity"}), std::move(capacity)});
    }
  }
  return edits;
}

std::vector<Edit> in_class(const Loaded& loaded, int place, TableClass table_class) {
  const Table& table = loaded.workload.tables[place];
  std::vector<Edit> edits;
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    const bool follows_home = replica > 0 && settings_node(loaded, place, replica, 0)["class"].is_null();
    if (!follows_home && table.replicas[replica].table_class != table_class)
      edits.push_back({keys_in_replica(table, replica, 0, {"class"}), Node::scalar(name_of(table_class))});
  }
  return edits;
}

std::vector<Edit> committing_to(const Loaded& loaded, const Commitments& wanted, bool renewed) {
  const auto end_of = [&](int years) {
    return Node::scalar(show_date(loaded.workload.timeline.month_at(12 * years).start));
  };
  const Commitments owned = loaded.workload.owned();
  const Node& written = loaded.document["commitments"];
  std::vector<Edit> edits;
  if (wanted.reserved.size() > owned.reserved.size()) {
    Node list = written["reserved"].is_list() ? written["reserved"] : Node::list();
    if (written["reserved"].is_map()) list.children.push_back(written["reserved"]);
    for (const Reservation& one : std::span(wanted.reserved).subspan(owned.reserved.size())) {
      list.children.push_back(map_value({{"region", Node::scalar(one.region)},
                                         {"term", Node::scalar(fmt::format("{}y", one.years))},
                                         {name_of(one.dimension), number_value(one.units)}}));
      if (!renewed) list.children.back().append("until", end_of(one.years));
    }
    edits.push_back({{"commitments", "reserved"}, std::move(list)});
  }
  if (wanted.savings_plan_per_hour != owned.savings_plan_per_hour) {
    edits.push_back(
        {{"commitments", "savings_plan", "per_hour"}, number_value(wanted.savings_plan_per_hour.value)});
    // A workload has one Savings Plan, so one that is owned and renewed takes the new one with it.
    const bool ends = !renewed && (owned.savings_plan_until || owned.savings_plan_per_hour == Dollars{});
    if (ends || written["savings_plan"].find("until"))
      edits.push_back({{"commitments", "savings_plan", "until"}, ends ? end_of(1) : Node()});
  }
  return edits;
}

void append(std::vector<Edit>& edits, const std::vector<Edit>& more) {
  edits.insert(edits.end(), more.begin(), more.end());
}

std::vector<Edit> followed_by(std::vector<Edit> earlier, const std::vector<Edit>& later) {
  std::set<Keys> replaced;
  for (const Edit& edit : later) replaced.insert(edit.keys);
  std::erase_if(earlier, [&](const Edit& edit) {
    for (Keys keys = edit.keys; !keys.empty(); keys.pop_back()) {
      if (replaced.contains(keys)) return true;
    }
    return false;
  });
  append(earlier, later);
  return earlier;
}

}  // namespace ddbcap
