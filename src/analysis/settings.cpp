#include "analysis/settings.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace ddbcap {
namespace {

Node number(double value) {
  return Node::scalar(show_exact(value));
}

}  // namespace

std::vector<std::string> keys_of(const Table& table, int target, std::initializer_list<std::string> more) {
  std::vector<std::string> keys{"tables", table.name};
  if (target > 0) keys.insert(keys.end(), {"indexes", table.index(target)->name});
  keys.insert(keys.end(), more);
  return keys;
}

Node to_node(const ScheduledAction& action) {
  Node entry = Node::map();
  entry.append(action.cron.empty() ? "at" : "cron", Node::string(action.cron + action.at));
  if (action.timezone != "UTC") entry.append("timezone", Node::scalar(action.timezone));
  if (!action.from.empty()) entry.append("from", Node::string(action.from));
  if (!action.until.empty()) entry.append("until", Node::string(action.until));
  if (action.min) entry.append("min", number(*action.min));
  if (action.max) entry.append("max", number(*action.max));
  return entry;
}

std::string to_flow_yaml(const Policy& policy) {
  if (policy.is_fixed()) return show_exact(policy.first());
  Node map = Node::map();
  map.append("min", number(policy.min));
  map.append("max", number(policy.max));
  map.append("target", Node::scalar(policy.target ? show_exact(*policy.target * 100) + "%" : "none"));
  if (policy.initial) map.append("initial", number(*policy.initial));
  if (policy.scale_in_cooldown.count() > 0)
    map.append("scale_in_cooldown", Node::scalar(show(policy.scale_in_cooldown)));
  if (policy.scale_out_cooldown.count() > 0)
    map.append("scale_out_cooldown", Node::scalar(show(policy.scale_out_cooldown)));
  if (policy.disable_scale_in) map.append("disable_scale_in", Node::scalar("true"));
  if (!policy.schedule.empty()) map.append("schedule", Node::list());
  for (const ScheduledAction& action : policy.schedule)
    map.children.back().children.push_back(to_node(action));
  return to_flow_yaml(map);
}

std::vector<std::string> keys_in_replica(const Table& table, int replica, int target,
                                         const std::string& key) {
  std::vector<std::string> keys = keys_of(table, target, {key});
  if (replica > 0) keys.insert(keys.begin() + 2, {"replicas", table.replicas[replica].region});
  return keys;
}

std::vector<Setting> replicas_as_map(const Loaded& loaded, int place) {
  const Table& table = loaded.workload.tables[place];
  if (!table.is_global() || loaded.document["tables"].children[place]["replicas"].is_map()) return {};
  Node map = Node::map();
  for (const Replica& replica : std::span(table.replicas).subspan(1)) map.append(replica.region, Node::map());
  return {{keys_of(table, 0, {"replicas"}), to_flow_yaml(map)}};
}

std::vector<Setting> provision(const Loaded& loaded, int place, const std::vector<Policies>& replicas) {
  const Table& table = loaded.workload.tables[place];
  std::vector<Setting> settings = replicas_as_map(loaded, place);
  for (int replica = 0; replica < std::ssize(replicas); ++replica) {
    for (int target = 0; target < table.targets(); ++target) {
      if (!table.has_capacity(target)) continue;
      const ReadWrite<Policy>& policy = replicas[replica][target];
      settings.push_back({keys_in_replica(table, replica, target, "capacity"),
                          fmt::format("{{mode: provisioned, read: {}, write: {}}}", to_flow_yaml(policy.read),
                                      to_flow_yaml(policy.write))});
    }
  }
  return settings;
}

Setting of_pattern(const Pattern& pattern, const std::string& key, std::string value) {
  return {{"patterns", pattern.name, key}, std::move(value)};
}

std::string as_yaml(const std::string& name) {
  return to_flow_yaml(Node::string(name));
}

}  // namespace ddbcap
