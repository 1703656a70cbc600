#include "formats/definitions/aws_shapes.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/definitions/kept_settings.hpp"
#include "formats/definitions/schedules.hpp"
#include "input/clock.hpp"
#include "input/quantity.hpp"
#include "input/timestamp.hpp"

namespace ddbcap::import {
namespace {

Node name_list(const std::vector<Node>& names) {
  Node list = Node::list();
  for (const Node& name : names) {
    if (Node kept = as_name(name); !kept.is_null()) list.children.push_back(std::move(kept));
  }
  if (list.children.empty()) return {};
  list.at = list.children.front().at;
  return list;
}

Node as_time(const Node& value) {
  if (is_unknown(value)) return value;
  const std::optional<std::int64_t> second = TimestampReader("", DateOrder::month_first).read(value.text);
  if (!second) throw InputError(value.at, "expected a time here", "write it like 2027-03-01T09:30:00Z");
  return Node::string(show_date_time(*second / 60), value.at);
}

void read_layout(const Node& shape, const char* size_field, Layout& layout) {
  give_key_schema(layout, shape["KeySchema"], "AttributeName", "KeyType");
  layout.warm.read.give(as_maximum(dig(shape, {"WarmThroughput", "ReadUnitsPerSecond"})));
  layout.warm.write.give(as_maximum(dig(shape, {"WarmThroughput", "WriteUnitsPerSecond"})));
  layout.stored_count.give(as_number(shape["ItemCount"]));
  layout.stored_size.give(as_number(shape[size_field], "B"));
}

void read_indexes(const Node& list, const char* type, TableDefinition& table, RegionDefinition& region) {
  if (is_unknown(list)) table.unknown_indexes = list;
  std::set<std::string> listed;
  for (const Node& shape : entries(list)) {
    if (is_unknown(shape)) table.unknown_indexes = shape;
    if (is_unknown(shape) || shape["IndexStatus"].text == "DELETING") continue;
    IndexDefinition& index = define_index(table, dig(shape, {"IndexName"}), type, shape.at);
    if (!listed.insert(index.name).second)
      throw InputError(shape.at, "the index " + quote(index.name) + " is listed twice", "rename one of them");
    read_layout(shape, "IndexSizeBytes", index);
    index.projection.give(as_projection(dig(shape, {"Projection", "ProjectionType"}),
                                        dig(shape, {"Projection", "NonKeyAttributes"})));
    index.attribute.give(as_name(dig(shape, {"VectorAttribute", "AttributeName"})));
    index.dimensions.give(as_number(shape["Dimensions"]));
    read_throughput(shape, region.targets[index.name]);
  }
}

void attach(Catalog& catalog, const ScaledTarget& target, std::function<void(CapacityDefinition&)> change) {
  catalog.attach(target.table, [&catalog, target, change = std::move(change)](TableDefinition& table,
                                                                              RegionDefinition& region) {
    if (!target.index.empty() && !table.find_index(target.index)) {
      if (table.partition_key.given()) {
        catalog.note_unread({table.name + "/" + target.index,
                             "It has auto scaling, but its table has no such index.",
                             "Add the file that defines the index to `sources`, or remove the auto scaling.",
                             target.table.at});
        return;
      }
      define_index(table, Node::string(target.index), "global", target.table.at);
    }
    change(region.targets[target.index].capacity[target.dimension]);
  });
}

ScheduledAction action_of(const Node& entry) {
  constexpr std::size_t k_to_the_minute = 16;
  const std::string& at = entry["at"].text;
  return {.cron = entry["cron"].text,
          .at = at.empty() ? "" : at.substr(0, k_to_the_minute) + ":00",
          .timezone = entry.find("timezone") ? entry["timezone"].text : "UTC",
          .min = to_number(entry["min"].text),
          .max = to_number(entry["max"].text),
          .from = entry["from"].text,
          .until = entry["until"].text};
}

// Code and a description may both list one action.
void hold_action(LaneOrigin& lane, const HeldAction& held) {
  const auto same = std::ranges::find_if(lane.actions, [&](const HeldAction& other) {
    return other.action == held.action &&
           (other.holder.name == held.holder.name || other.holder.id.empty() != held.holder.id.empty());
  });
  if (same == lane.actions.end()) return lane.actions.push_back(held);
  std::optional<Holder> holder = same->holder;
  hold(holder, held.holder);
  same->holder = *holder;
}

}  // namespace

Node as_mode(const Node& value) {
  return as_word(value, {{"PROVISIONED", "provisioned"}, {"PAY_PER_REQUEST", "on-demand"}});
}

Node as_table_class(const Node& value) {
  return as_word(value, {{"STANDARD", "standard"}, {"STANDARD_INFREQUENT_ACCESS", "standard-ia"}});
}

Node as_consistency(const Node& value) {
  return as_word(value, {{"EVENTUAL", "eventual"}, {"STRONG", "strong"}});
}

Node as_insights(const Node& enabled, const Node& mode) {
  if (!is_true(enabled) || mode.is_null()) return as_flag(enabled);
  return as_word(mode, {{"ACCESSED_AND_THROTTLED_KEYS", "true"}, {"THROTTLED_KEYS", "throttled-keys"}});
}

Node as_projection(const Node& type, const Node& attributes) {
  Node word = as_word(type, {{"ALL", "all"}, {"KEYS_ONLY", "keys-only"}, {"INCLUDE", "include"}});
  if (word.text != "include") return word;
  if (const Node* open = find_unknown(attributes)) return *open;
  Node names = name_list({entries(attributes).begin(), entries(attributes).end()});
  // Terraform keeps them as a set, so files agree only in one order.
  std::ranges::sort(names.children, {}, &Node::text);
  return names.is_null() ? Node::scalar("keys-only", type.at) : names;
}

Node as_maximum(const Node& value) {
  return to_number(value.text).value_or(1) <= 0 ? Node() : as_number(value);
}

std::string region_of(const Node& arn, const std::string& otherwise) {
  const std::vector<std::string> parts = absl::StrSplit(arn.text, ':');
  // DynamoDB Local writes "ddblocal", which is no region.
  const bool named = is_known_text(arn) && parts.size() > 5 && parts[3].contains('-');
  return named ? parts[3] : otherwise;
}

std::string account_in(const Node& arn) {
  const std::vector<std::string> parts = absl::StrSplit(arn.text, ':');
  // Emulators write zeros.
  const bool named =
      is_known_text(arn) && parts.size() > 5 && parts[4].find_first_not_of('0') != std::string::npos;
  return named ? parts[4] : "";
}

void give_key(Layout& layout, const std::vector<Node>& partition, const std::vector<Node>& sort) {
  layout.partition_key.give(name_list(partition));
  layout.sort_key.give(name_list(sort));
}

void give_key_schema(Layout& layout, const Node& schema, std::string_view name_field,
                     std::string_view type_field) {
  std::vector<Node> partition;
  std::vector<Node> sort;
  if (is_unknown(schema)) partition.push_back(schema);
  for (const Node& element : entries(schema)) {
    const Node type = as_word(dig(element, {type_field}), {{"HASH", "partition"}, {"RANGE", "sort"}});
    const bool is_partition = is_unknown(type) ? partition.empty() : type.text == "partition";
    (is_partition ? partition : sort).push_back(dig(element, {name_field}));
  }
  give_key(layout, partition, sort);
}

void give_key_type(TableDefinition& table, const Node& name, const Node& type) {
  if (!is_known_text(name)) return;
  table.key_types[name.text].give(as_name(as_word(
      type, {{"S", "S"}, {"N", "N"}, {"B", "B"}, {"String", "S"}, {"Number", "N"}, {"Binary", "B"}})));
}

IndexDefinition& define_index(TableDefinition& table, const Node& name, const char* type,
                              const Location& at) {
  IndexDefinition& index =
      table.index(is_known_text(name) ? name.text : fmt::format("index-{}", table.indexes.size() + 1), at);
  index.type.give(Node::scalar(type, at));
  index.has_real_name = is_known_text(name);
  return index;
}

void read_table_shape(const Node& shape, TableDefinition& table, RegionDefinition& region) {
  read_layout(shape, "TableSizeBytes", table);
  for (const Node& attribute : entries(shape["AttributeDefinitions"])) {
    give_key_type(table, dig(attribute, {"AttributeName"}), dig(attribute, {"AttributeType"}));
  }
  read_throughput(shape, region.table());
  read_indexes(shape["GlobalSecondaryIndexes"], "global", table, region);
  read_indexes(shape["LocalSecondaryIndexes"], "local", table, region);
  read_indexes(shape["VectorIndexes"], "vector", table, region);
  table.consistency.give(as_consistency(shape["MultiRegionConsistency"]));
  for (const Node& witness : entries(shape["GlobalTableWitnesses"])) {
    table.witness.give(as_name(first_given(dig(witness, {"Region"}), witness["RegionName"])));
  }
}

void read_throughput(const Node& shape, TargetDefinition& target) {
  const Node& units = first_given(shape["ProvisionedThroughput"], shape["ProvisionedThroughputOverride"]);
  const Node& most = first_given(shape["OnDemandThroughput"], shape["OnDemandThroughputOverride"]);
  target.capacity.read.units.give(as_maximum(dig(units, {"ReadCapacityUnits"})));
  target.capacity.write.units.give(as_maximum(dig(units, {"WriteCapacityUnits"})));
  target.capacity.read.max_units.give(as_maximum(dig(most, {"MaxReadRequestUnits"})));
  target.capacity.write.max_units.give(as_maximum(dig(most, {"MaxWriteRequestUnits"})));
  if (to_number(units["NumberOfDecreasesToday"].text))
    target.decreases_today.give(units["NumberOfDecreasesToday"]);
  const Node& insights = shape["ContributorInsightsSpecification"];
  target.insights.give(as_insights(dig(insights, {"Enabled"}), insights["Mode"]));
}

std::optional<ScaledTarget> scaled_target(const Node& resource_id, const Node& dimension,
                                          const std::string& region) {
  const bool names_table = resource_id.text.starts_with("table/");
  if (names_table && is_unknown(dimension)) throw unresolved(dimension, "the scalable dimension");
  if (!dimension.text.starts_with("dynamodb:")) return std::nullopt;
  ScaledTarget target{.table = {.region = region, .at = first_given(resource_id, dimension).at}};
  if (dimension.text.ends_with("WriteCapacityUnits")) target.dimension = Dimension::write;
  if (names_table) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(resource_id.text.substr(6), "/index/");
    target.table.name = parts.first;
    target.index = parts.second;
  }
  if (target.table.name.empty() && !is_unknown(resource_id)) {
    throw InputError(target.table.at, "this resource id names no table",
                     "write it as table/NAME or table/NAME/index/INDEX");
  }
  return target;
}

ScalingLimits read_limits(const Node& scalable_target) {
  const Node& suspended = scalable_target["SuspendedState"];
  return {scalable_target["MinCapacity"], scalable_target["MaxCapacity"],
          suspended["DynamicScalingInSuspended"], suspended["DynamicScalingOutSuspended"],
          suspended["ScheduledScalingSuspended"]};
}

TargetTracking read_tracking(const Node& policy) {
  const Node& tracking = dig(policy, {"TargetTrackingScalingPolicyConfiguration"});
  return {dig(tracking, {"TargetValue"}), tracking["ScaleInCooldown"], tracking["ScaleOutCooldown"],
          tracking["DisableScaleIn"]};
}

ScheduledScaling read_schedule(const Node& action) {
  return {dig(action, {"Schedule"}),
          action["Timezone"],
          dig(action, {"ScalableTargetAction", "MinCapacity"}),
          dig(action, {"ScalableTargetAction", "MaxCapacity"}),
          action["StartTime"],
          action["EndTime"]};
}

void give_tracking(CapacityDefinition& capacity, const TargetTracking& tracking) {
  capacity.target.give(as_number(tracking.target, "%"));
  capacity.scale_in_cooldown.give(as_number(tracking.scale_in_cooldown, "s"));
  capacity.scale_out_cooldown.give(as_number(tracking.scale_out_cooldown, "s"));
  capacity.disable_scale_in.give(as_flag(tracking.disable_scale_in));
}

Holder named(Holder holder, const Node& name) {
  if (is_known_text(name)) holder.name = name.text;
  return holder;
}

void attach_limits(Catalog& catalog, const ScaledTarget& target, const ScalingLimits& limits,
                   const Holder& holder) {
  if (is_true(limits.scale_out_suspended) && !is_true(limits.scale_in_suspended)) {
    catalog.note("Scale-out is suspended, but is priced as if it ran",
                 show_place(limits.scale_out_suspended.at));
  }
  attach(catalog, target, [limits, holder](CapacityDefinition& capacity) {
    hold(capacity.origin.target, holder);
    capacity.min.give(as_number(limits.min));
    capacity.max.give(as_number(limits.max));
    capacity.scale_in_suspended |= is_true(limits.scale_in_suspended);
    capacity.scale_out_suspended |= is_true(limits.scale_out_suspended);
    capacity.schedule_suspended |= is_true(limits.schedule_suspended);
  });
}

void attach_tracking(Catalog& catalog, const ScaledTarget& target, TargetTracking tracking,
                     const Holder& holder) {
  if (tracking.target.is_null()) tracking.target = unknown("the policy tracks no target", target.table.at);
  attach(catalog, target, [tracking, holder](CapacityDefinition& capacity) {
    hold(capacity.origin.policy, holder);
    give_tracking(capacity, tracking);
  });
}

void attach_schedule(Catalog& catalog, const ScaledTarget& target, const ScheduledScaling& action,
                     const Holder& holder) {
  Node expression = action.expression;
  if (expression.is_null()) expression.at = target.table.at;
  Node entry = to_schedule_entry(expression);
  if (entry.is_map()) {
    if (!action.timezone.text.empty()) entry.append("timezone", as_name(action.timezone));
    if (!action.from.text.empty()) entry.append("from", as_time(action.from));
    if (!action.until.text.empty()) entry.append("until", as_time(action.until));
    if (!action.min.text.empty()) entry.append("min", as_number(action.min));
    if (!action.max.text.empty()) entry.append("max", as_number(action.max));
  }
  if (expression.text.starts_with("rate(")) {
    catalog.note("A rate() schedule is taken to count from midnight", show_place(expression.at));
  }

  attach(catalog, target, [entry, holder](CapacityDefinition& capacity) {
    hold_action(capacity.origin, {holder, action_of(entry)});
    capacity.schedule.push_back(entry);
  });
}

}  // namespace ddbcap::import
