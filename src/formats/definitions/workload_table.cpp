#include <algorithm>
#include <set>

#include "formats/definitions/definition.hpp"
#include "input/quantity.hpp"

namespace ddbcap::import {
namespace {

void put(Node& map, std::string key, Node value) {
  if (value.is_null() || (value.is_map() && value.children.empty())) return;
  value.key_at = value.at;
  map.append(std::move(key), std::move(value));
}

// For settings that move no cost.
Node if_known(const Node& value) {
  return find_unknown(value) ? Node() : value;
}

Node required(const Node& value, const Location& at) {
  return value.is_null() ? unknown("no source file gives it", at) : value;
}

const TargetDefinition& target_in(const RegionDefinition& region, const std::string& index) {
  static const TargetDefinition absent;
  const auto found = region.targets.find(index);
  return found == region.targets.end() ? absent : found->second;
}

// Registering a scalable target moves capacity inside its bounds.
Node within(const Node& units, const Node& min, const Node& max) {
  const auto number = to_number(units.text);
  if (!number) return units;
  if (*number < to_number(min.text).value_or(*number)) return min;
  return *number > to_number(max.text).value_or(*number) ? max : units;
}

// Several files may list the same scheduled action.
Node list_of_distinct(const std::vector<Node>& all) {
  if (all.empty()) return {};
  Node list = Node::list(all.front().at);
  std::set<std::string> seen;
  for (const Node& entry : all) {
    if (seen.insert(to_flow_yaml(entry)).second) list.children.push_back(entry);
  }
  return list;
}

Node policy_of(const CapacityDefinition& capacity, const Location& at) {
  const Node min = required(capacity.min.get("the minimum capacity"), at);
  const Node max = required(capacity.max.get("the maximum capacity"), at);
  Node policy = Node::map(min.at);
  put(policy, "min", min);
  put(policy, "max", max);
  if (capacity.target.given() && !(capacity.scale_in_suspended && capacity.scale_out_suspended)) {
    put(policy, "target", capacity.target.get("the target utilization"));
    put(policy, "scale_in_cooldown", capacity.scale_in_cooldown.get("the scale-in cooldown"));
    put(policy, "scale_out_cooldown", if_known(capacity.scale_out_cooldown.get("the scale-out cooldown")));
    put(policy, "disable_scale_in",
        capacity.scale_in_suspended ? Node::scalar("true", min.at)
                                    : capacity.disable_scale_in.get("disabling scale-in"));
  } else {
    put(policy, "target", Node::scalar("none", min.at));
    put(policy, "initial", within(required(capacity.units.highest(), min.at), min, max));
  }
  if (!capacity.schedule_suspended) put(policy, "schedule", list_of_distinct(capacity.schedule));
  return policy;
}

Node provisioned_units(const CapacityDefinition& own, const CapacityDefinition& home, const Location& at) {
  if (!own.unplaced_scaling.is_null()) return own.unplaced_scaling;
  if (own.scales()) return policy_of(own, at);
  if (own.units.given()) return own.units.get("the provisioned capacity");
  return &own == &home ? required({}, at) : provisioned_units(home, home, at);
}

class TableWriter {
public:
  explicit TableWriter(const TableDefinition& table)
      : m_table(table), m_home(table.regions.front()), m_mode(table.mode.get("the billing mode")) {
    const auto& capacity = target_in(m_home, "").capacity;
    if (m_mode.is_null() && (capacity.read.scales() || capacity.write.scales())) {
      m_mode = Node::scalar("provisioned", table.at);
    }
  }

  Node write() const {
    Node out = layout(m_table);
    if (!m_home.name.empty()) put(out, "region", Node::string(m_home.name, m_home.at));
    put(out, "capacity", capacity(m_home, "", m_table.at));
    put_regional(out, m_home);
    put(out, "ttl_attribute", if_known(m_table.ttl_attribute.get("the TTL attribute")));
    put(out, "stream", if_known(m_table.stream.get("the stream")));
    put(out, "indexes", indexes());
    if (lacks_local_sort_key(out)) out.erase("key");
    put(out, "key_types", key_types(out));
    put(out, "replicas", replicas());
    if (out.find("replicas")) {
      put(out, "replica_consistency", m_table.consistency.get("the consistency between regions"));
      put(out, "witness", m_table.witness.get("the witness"));
    }
    for (const Node& sample : m_table.samples) {
      Node item = Node::map(sample.at);
      put(item, "sample", sample);
      out.ensure_map("items").set(sample.key, std::move(item));
    }
    return out;
  }

private:
  static Node key_part(const Node& names) {
    return names.children.size() == 1 ? if_known(names.children.front()) : if_known(names);
  }

  static Node layout(const Layout& layout) {
    Node out = Node::map(layout.at);
    const Node partition = key_part(layout.partition_key.get("the partition key"));
    if (!partition.is_null()) {
      Node key = Node::map(partition.at);
      put(key, "partition", partition);
      put(key, "sort", key_part(layout.sort_key.get("the sort key")));
      put(out, "key", std::move(key));
    }
    Node warm = Node::map(first_given(layout.warm.read.highest(), layout.warm.write.highest()).at);
    for (const Dimension d : k_dimensions) put(warm, name_of(d), layout.warm[d].highest());
    put(out, "warm_throughput", std::move(warm));
    Node stored = Node::map(layout.stored_size.highest().at);
    put(stored, "count", layout.stored_count.highest());
    put(stored, "size", layout.stored_size.highest());
    if (stored.children.size() == 2) put(out, "stored", std::move(stored));
    return out;
  }

  // Half a key would look like an LSI without a sort key, which DynamoDB refuses.
  static bool lacks_local_sort_key(const Node& table) {
    return std::ranges::any_of(table["indexes"].children, [&](const Node& index) {
      return index["type"].text == "local" &&
             (index["key"]["sort"].is_null() || table["key"]["sort"].is_null());
    });
  }

  // Only for the keys whose names are known.
  Node key_types(const Node& table) const {
    std::set<std::string> names;
    const auto add_names = [&](const Node& owner) {
      for (const Node& part : owner["key"].children) {
        names.insert(part.text);
        for (const Node& name : part.children) names.insert(name.text);
      }
    };
    add_names(table);
    std::ranges::for_each(table["indexes"].children, add_names);
    Node types = Node::map(m_table.at);
    for (const auto& [name, type] : m_table.key_types) {
      if (names.contains(name)) put(types, name, if_known(type.get("a key's type")));
    }
    return types;
  }

  static void put_regional(Node& out, const RegionDefinition& region) {
    put(out, "class", region.table_class.get("the table class"));
    put(out, "pitr", region.pitr.get("point-in-time recovery"));
    put(out, "kinesis", region.kinesis.get("change capture to Kinesis"));
    put(out, "contributor_insights", target_in(region, "").insights.get("Contributor Insights"));
    if (!region.backups.empty())
      out.append("backups", Node::list(region.backups.front().at)).children = region.backups;
  }

  Node capacity(const RegionDefinition& region, const std::string& index, const Location& at) const {
    if (m_mode.is_null() || is_unknown(m_mode)) return index.empty() ? m_mode : Node();
    Node out = Node::map(index.empty() ? m_mode.at : at);
    put(out, "mode", m_mode);
    for (const Dimension d : k_dimensions) {
      const CapacityDefinition& own = target_in(region, index).capacity[d];
      const CapacityDefinition& home = target_in(m_home, index).capacity[d];
      if (m_mode.text == "provisioned") {
        put(out, name_of(d), provisioned_units(own, home, at));
      } else {
        put(out, std::string("max_") + name_of(d),
            (own.max_units.given() ? own : home).max_units.get("the maximum throughput"));
      }
    }
    return out;
  }

  // Null where the replica has the same as home.
  Node replica_capacity(const RegionDefinition& region, const std::string& index, const Location& at) const {
    const Node own = capacity(region, index, at);
    return same_content(own, capacity(m_home, index, at)) ? Node() : own;
  }

  static bool is_global(const IndexDefinition& index) {
    return index.type.get("the index type").text == "global";
  }

  // A workload's index follows its table, whereas in AWS each is switched on by itself.
  Node index_insights(const IndexDefinition& index) const {
    const Node& own = target_in(m_home, index.name).insights.get("Contributor Insights");
    if (is_unknown(own)) return own;
    const auto mode_of = [](const Node& value) { return value.is_null() ? "false" : value.text; };
    if (mode_of(own) == mode_of(target_in(m_home, "").insights.get("Contributor Insights"))) return {};
    return Node::scalar(mode_of(own), index.at);
  }

  Node indexes() const {
    if (!m_table.unknown_indexes.is_null()) return m_table.unknown_indexes;
    Node all = Node::map(m_table.at);
    for (const IndexDefinition& index : m_table.indexes) {
      Node out = layout(index);
      if (!index.has_real_name) put(out, "naming", Node::scalar("unknown", index.at));
      put(out, "type", index.type.get("the index type"));
      put(out, "projection", index.projection.get("the projection"));
      put(out, "attribute", index.attribute.get("the vector attribute"));
      put(out, "dimensions", index.dimensions.get("the dimensions"));
      if (is_global(index)) {
        Node own = capacity(m_home, index.name, index.at);
        if (own.children.size() > 1) put(out, "capacity", std::move(own));
        put(out, "contributor_insights", index_insights(index));
      }
      put(all, index.name, std::move(out));
    }
    return all;
  }

  Node replicas() const {
    if (!m_table.unknown_replicas.is_null()) return m_table.unknown_replicas;
    Node all = Node::map(m_table.regions.back().at);
    for (const RegionDefinition& region : m_table.regions) {
      if (&region == &m_home) continue;
      Node out = Node::map(region.at);
      put(out, "capacity", replica_capacity(region, "", m_table.at));
      put_regional(out, region);
      Node own_indexes = Node::map(region.at);
      for (const IndexDefinition& index : m_table.indexes) {
        Node own = Node::map(region.at);
        if (is_global(index)) put(own, "capacity", replica_capacity(region, index.name, index.at));
        put(own_indexes, index.name, std::move(own));
      }
      put(out, "indexes", std::move(own_indexes));
      all.append(region.name, std::move(out));
    }
    return all;
  }

  const TableDefinition& m_table;
  const RegionDefinition& m_home;
  Node m_mode;
};

}  // namespace

Node to_workload_table(const TableDefinition& table) {
  return TableWriter(table).write();
}

}  // namespace ddbcap::import
