#include <algorithm>
#include <utility>

#include "formats/definitions/aws_shapes.hpp"
#include "formats/definitions/cdk_app.hpp"
#include "formats/definitions/kept_settings.hpp"
#include "formats/definitions/nested_stacks.hpp"
#include "formats/definitions/template.hpp"
#include "formats/definitions/unread_resources.hpp"

namespace ddbcap::import {
namespace {

// A specification that is on by being there.
Node presence(const Node& specification) {
  return specification.is_map() ? Node::scalar("true", specification.at) : as_flag(specification);
}

void read_regional(const Node& shape, RegionDefinition& region) {
  region.table_class.give(as_table_class(shape["TableClass"]));
  region.pitr.give(as_flag(dig(shape, {"PointInTimeRecoverySpecification", "PointInTimeRecoveryEnabled"})));
  region.kinesis.give(presence(shape["KinesisStreamSpecification"]));
}

// A GlobalTable's settings for one dimension.
void read_global_capacity(const Node& shape, Dimension dimension, TargetDefinition& target) {
  const std::string word = dimension == Dimension::read ? "Read" : "Write";
  CapacityDefinition& capacity = target.capacity[dimension];
  capacity.max_units.give(
      as_maximum(dig(shape, {word + "OnDemandThroughputSettings", "Max" + word + "RequestUnits"})));
  const Node& provisioned = dig(shape, {word + "ProvisionedThroughputSettings"});
  capacity.units.give(as_number(dig(provisioned, {word + "CapacityUnits"})));
  const Node& scaling = provisioned[word + "CapacityAutoScalingSettings"];
  capacity.min.give(as_number(dig(scaling, {"MinCapacity"})));
  capacity.max.give(as_number(dig(scaling, {"MaxCapacity"})));
  give_tracking(capacity, read_tracking(scaling));
}

Dialect dialect_of(const Node& resource) {
  const std::string& type = resource["Type"].text;
  if (type == "AWS::Serverless::SimpleTable") return Dialect::simple_table;
  return type == "AWS::DynamoDB::GlobalTable" ? Dialect::global_table : Dialect::table;
}

class StackReader {
public:
  StackReader(const Node& root, const Stack& stack, Catalog& catalog)
      : m_catalog(catalog),
        m_root(root),
        m_place(stack),
        m_region(stack.source.region.empty() ? root["Metadata"]["ddbcap"]["Region"].text
                                             : stack.source.region),
        m_home(m_region.empty() || (!stack.id.is_apart && !stack.source.region.empty())
                   ? catalog.home_region()
                   : m_region),
        m_nested(stack, m_region, catalog),
        m_stack(root, stack, m_region.empty() ? catalog.home_region() : m_region, catalog.shared(),
                [this](const Node& resource) {
                  return m_is_ready ? m_nested.outputs_of(resource, m_stack) : Node();
                }) {}

  Node read() {
    m_is_ready = true;
    each({"AWS::DynamoDB::Table", "AWS::Serverless::SimpleTable"}, &StackReader::read_table);
    each({"AWS::DynamoDB::GlobalTable"}, &StackReader::read_global_table);
    m_nested.read_all(m_stack);
    each({"Custom::DynamoDBReplica"}, &StackReader::read_cdk_replica);
    each({"AWS::ApplicationAutoScaling::ScalableTarget"}, &StackReader::read_scalable_target);
    each({"AWS::ApplicationAutoScaling::ScalingPolicy"}, &StackReader::read_policy);
    each({"AWS::DAX::Cluster"}, &StackReader::read_cluster);
    read_backups();
    note_unread_resources(m_root, m_stack, m_catalog);
    note_assumed_values();
    return m_stack.publish_outputs();
  }

private:
  using Read = void (StackReader::*)(const Node& resource, const Node& properties);

  void each(std::initializer_list<std::string_view> types, Read read_one) {
    for (const Node& resource : m_stack.resources()) {
      if (!std::ranges::contains(types, resource["Type"].text) || is_for_another_service(resource)) continue;
      if (!m_stack.is_created(resource)) continue;
      const Node properties = m_stack.evaluate(resource["Properties"]);
      const Node& macro = dig(properties, {"Fn::Transform"});
      if (is_unknown(macro)) throw unresolved(macro, "the content of " + quote(resource.key));
      (this->*read_one)(resource, properties);
    }
  }

  void note_assumed_values() {
    for (const std::string& name : m_stack.defaults_taken())
      m_catalog.note("No value is given for these parameters of templates, so they take their defaults",
                     name);
    if (m_stack.chose_by_region() && m_region.empty() && m_place.source.workload_region.empty())
      m_catalog.note("Templates that choose by region, and are given none, are read in",
                     m_catalog.home_region());
    note_values_in_samconfig(m_stack.defaults_taken(), m_place.source, m_catalog);
  }

  Holder holder_in_stack(const Node& resource) const {
    Holder holder{resource.key, resource["Metadata"]["aws:cdk:path"].text, resource.key_at};
    if (holder.cdk_path.empty() && m_place.cdk_paths.contains(holder.id))
      holder.cdk_path = m_place.cdk_paths.at(holder.id);
    return holder;
  }

  // Told without evaluating, so that another service's conditions need no parameters.
  bool is_for_another_service(const Node& resource) const {
    const Node& target = resource["Properties"]["ScalingTargetId"];
    const Node* owner =
        target.children.empty() ? nullptr : m_stack.find_resource(target.children.front().text);
    const Node& service = (owner ? *owner : resource)["Properties"]["ServiceNamespace"];
    if (service.is_scalar()) return service.text != "dynamodb";
    const std::string& metric = metric_of(resource["Properties"]);
    return !metric.empty() && !metric.starts_with("DynamoDB");
  }

  static const std::string& metric_of(const Node& policy) {
    return policy["TargetTrackingScalingPolicyConfiguration"]["PredefinedMetricSpecification"]
                 ["PredefinedMetricType"]
                     .text;
  }

  // By its name as this template builds it, or by a Ref to it from any stack.
  TableDefinition* table_called(const std::string& text) const {
    for (const auto* tables : {&m_by_name, &std::as_const(m_catalog.shared().tables)}) {
      if (const auto found = tables->find(text); found != tables->end()) return found->second;
    }
    return nullptr;
  }

  TableDefinition& define(const Node& resource, const Node& properties,
                          const std::vector<std::string>& regions) {
    Node name = as_name(properties["TableName"]);
    // No name holds a brace, so a tool puts something in its place.
    if (name.text.contains('{')) name.text += unknown("a tool fills it in", name.at).text;
    std::vector<std::string> ids{resource.key};
    if (!m_place.id.name.empty()) ids.push_back(m_place.id.name + "." + resource.key);
    TableDefinition& table = m_catalog.define(name, regions, resource.key_at, ids, m_place.id);
    if (table.declared && table.at.path() != resource.key_at.path())
      m_catalog.note("Several templates define a table of one name, which is taken to be one table",
                     table.name);
    table.declared = true;
    table.name_is_generated = properties["TableName"].is_null();
    if (const Node& stack_name = m_place.pseudo_parameters["AWS::StackName"]; is_known_text(stack_name))
      table.deployed_stack = stack_name.text;
    table.written_name = properties["TableName"].text;
    hold_table(table, dialect_of(resource), holder_in_stack(resource));
    const auto retains = [&](const char* policy) {
      return m_stack.evaluate_if_sound(resource[policy]).text.starts_with("Retain");
    };
    table.origin.stays_when_removed = retains("DeletionPolicy");
    table.origin.stays_when_replaced = retains("UpdateReplacePolicy");
    keep_shared_settings(properties, table.origin);
    note_unread_properties(properties, table.origin);
    note_unknown_properties(resource, properties, m_catalog);
    m_catalog.shared().tables[m_stack.reference_to(resource.key)] = &table;
    if (!table.written_name.empty()) m_by_name[table.written_name] = &table;

    const bool is_simple = dialect_of(resource) == Dialect::simple_table;
    const bool provisioned = !is_simple || properties.find("ProvisionedThroughput") != nullptr;
    const Node implied = Node::scalar(provisioned ? "PROVISIONED" : "PAY_PER_REQUEST", resource.key_at);
    table.mode.give(as_mode(first_given(properties["BillingMode"], implied)));
    table.stream.give(presence(properties["StreamSpecification"]));
    const Node& ttl = properties["TimeToLiveSpecification"];
    if (is_true(ttl["Enabled"])) table.ttl_attribute.give(as_name(ttl["AttributeName"]));
    if (is_simple) {
      const Node& key = properties["PrimaryKey"];
      const Node key_name = key.is_null() ? Node::string("id", resource.key_at) : dig(key, {"Name"});
      give_key(table, {key_name}, {});
      give_key_type(table, key_name, key.is_null() ? Node::string("S", resource.key_at) : key["Type"]);
    }
    return table;
  }

  void read_table(const Node& resource, const Node& properties) {
    TableDefinition& table = define(resource, properties, {m_region});
    table.has_fixed_home = true;
    RegionDefinition& region = table.region(m_region, resource.key_at);
    read_table_shape(properties, table, region);
    read_regional(properties, region);
    keep_regional_settings(properties, table.origin, region.origin);
  }

  void read_global_table(const Node& resource, const Node& properties) {
    if (const Node* source = properties.find("GlobalTableSourceArn")) {
      throw InputError(
          source->at,
          quote(resource.key) + " is a replica of a table in another account, which cannot be imported",
          "take this template out of sources, and add its region to that table's `replicas`");
    }
    const Node& replicas = properties["Replicas"];
    if (is_unknown(replicas)) throw unresolved(replicas, "the list of replicas");
    std::vector<std::string> regions;
    for (const Node& replica : entries(replicas)) {
      const Node& region = dig(replica, {"Region"});
      if (is_unknown(region)) throw unresolved(region, "a replica's region");
      if (region.text.empty()) throw InputError(replica.at, "this replica has no region", "give it a Region");
      regions.push_back(region.text);
    }
    if (regions.empty()) {
      throw InputError(resource.key_at, "this global table has no replicas",
                       "list its regions under Replicas");
    }
    TableDefinition& table = define(resource, properties, regions);
    table.prefer_home(m_home);
    read_table_shape(properties, table, table.regions.front());
    for (const Node& replica : replicas.children) read_replica(replica, properties, table);
  }

  static void read_replica(const Node& replica, const Node& properties, TableDefinition& table) {
    RegionDefinition& region = table.region(replica["Region"].text, replica.at);
    region.at = replica["Region"].at;
    read_regional(replica, region);
    keep_regional_settings(replica, table.origin, region.origin);
    note_unread_properties(replica, table.origin);
    // A workload's replica would take these from home.
    if (replica.find("TableClass") == nullptr) region.table_class.give(Node::scalar("standard", replica.at));
    if (!region.pitr.given()) region.pitr.give(Node::scalar("false", replica.at));
    const auto read_target = [](const Node& own, const Node& shared, TargetDefinition& target) {
      read_throughput(own, target);
      // A table that spans accounts holds its read settings beside its write settings.
      const bool has_own = is_unknown(own) || own.find("ReadOnDemandThroughputSettings") != nullptr ||
                           own.find("ReadProvisionedThroughputSettings") != nullptr;
      read_global_capacity(has_own ? own : shared, Dimension::read, target);
      read_global_capacity(shared, Dimension::write, target);
    };
    read_target(replica, properties, region.table());
    const Node& own_indexes = replica["GlobalSecondaryIndexes"];
    const Node unlisted = is_unknown(own_indexes) ? own_indexes : Node();
    std::size_t position = 0;
    for (const Node& shared : entries(properties["GlobalSecondaryIndexes"])) {
      if (is_unknown(shared) || position == table.indexes.size()) continue;
      const Node& name = shared["IndexName"];
      const auto own = std::ranges::find(own_indexes.children, name.text,
                                         [](const Node& index) { return index["IndexName"].text; });
      const std::string& index = is_known_text(name) ? name.text : table.indexes.at(position).name;
      read_target(own == own_indexes.children.end() ? unlisted : *own, shared, region.targets[index]);
      ++position;
    }
  }

  // CDK's Table construct adds replicas through a custom resource.
  void read_cdk_replica(const Node& resource, const Node& properties) {
    TableDefinition* table = table_called(properties["TableName"].text);
    const Node& region = properties["Region"];
    if (!table) return note_without_table(resource, "replica");
    if (is_unknown(region)) throw unresolved(region, "a replica's region");
    const std::string& home = m_region.empty() ? m_catalog.home_region() : m_region;
    if (region.text.empty() || region.text == home) return;
    table->replica(region.text, region.at).pitr.give(Node::scalar("false", region.at));
  }

  void note_without_table(const Node& resource, const std::string& what) {
    m_catalog.note_unread({resource.key,
                           "The template does not show which table this " + what + " belongs to.",
                           "Give the table that setting in the workload, and waive this.", resource.key_at});
  }

  void read_cluster(const Node& resource, const Node& properties) {
    m_catalog.add_cluster({resource.key, m_region, as_name(properties["NodeType"]),
                           as_number(properties["ReplicationFactor"]), resource.key_at});
  }

  // A plan may serve only other services, so a fault in it matters only once it selects a table.
  void read_backups() {
    for (const Node& resource : m_stack.resources()) {
      if (resource["Type"].text != "AWS::Backup::BackupPlan") continue;
      const Node properties = m_stack.evaluate_if_sound(resource["Properties"]);
      const Node& plan = is_unknown(properties) ? properties : properties["BackupPlan"];
      m_catalog.shared().backup_rules[m_stack.reference_to(resource.key)] =
          is_unknown(plan) ? plan : plan["BackupPlanRule"];
    }
    for (const Node& resource : m_stack.resources()) {
      if (resource["Type"].text != "AWS::Backup::BackupSelection" || !m_stack.may_be_created(resource))
        continue;
      const Node properties = m_stack.evaluate_if_sound(resource["Properties"]);
      const Node exists = m_stack.created(resource);
      m_catalog.add_selection(
          {.id = resource.key,
           .at = resource.key_at,
           .region = m_region,
           .account = m_place.id.account,
           .plan = properties["BackupPlanId"].text,
           .rules = is_unknown(exists) ? exists : Node(),
           .selection = is_unknown(properties) ? properties : properties["BackupSelection"]});
    }
  }

  std::optional<ScaledTarget> target_of(const Node& properties) const {
    const Node& id = properties["ResourceId"];
    auto target = scaled_target(id, properties["ScalableDimension"], m_region);
    if (!target) return target;
    target->table.account = m_place.id.account;
    if (TableDefinition* table = table_called(target->table.name)) {
      target->table.table = table;
      // A GlobalTable's stack is in one of its regions, which is home unless the source says.
      if (!table->is_in(m_region)) target->table.region.clear();
    }
    const bool names_table =
        target->table.table != nullptr || is_known_text(Node::string(target->table.name));
    if (!names_table || is_unknown(Node::string(target->index))) {
      throw unresolved(id, "the table or index that this auto scaling belongs to");
    }
    return target;
  }

  void read_scalable_target(const Node& resource, const Node& properties) {
    const auto target = target_of(properties);
    if (!target) return;
    m_targets.emplace(m_stack.reference_to(resource.key), *target);
    attach_limits(m_catalog, *target, read_limits(properties), holder_in_stack(resource));
    const Node& actions = properties["ScheduledActions"];
    for (const Node& action : is_unknown(actions) ? std::span(&actions, 1) : entries(actions)) {
      attach_schedule(m_catalog, *target, read_schedule(action),
                      named(holder_in_stack(resource), action["ScheduledActionName"]));
    }
  }

  void read_policy(const Node& resource, const Node& properties) {
    const auto known = m_targets.find(properties["ScalingTargetId"].text);
    const auto target = known == m_targets.end() ? target_of(properties) : known->second;
    if (!target && metric_of(properties).starts_with("DynamoDB"))
      note_without_table(resource, "scaling policy");
    if (!target) return;
    attach_tracking(m_catalog, *target, read_tracking(properties),
                    named(holder_in_stack(resource), properties["PolicyName"]));
  }

  Catalog& m_catalog;
  const Node& m_root;
  const Stack& m_place;
  std::string m_region;     // the source's, or the one that `emit` wrote the template for
  std::string m_home;       // preferred, for a GlobalTable
  bool m_is_ready = false;  // the template's loops are expanded
  NestedStacks m_nested;
  Template m_stack;
  std::unordered_map<std::string, TableDefinition*> m_by_name;
  std::unordered_map<std::string, ScaledTarget> m_targets;
};

}  // namespace

Node read_stack(const Node& root, const Stack& stack, Catalog& catalog) {
  return StackReader(root, stack, catalog).read();
}

void read_cloudformation(const Node& root, const Source& source, Catalog& catalog) {
  read_stack(root, stack_of_template(source, catalog), catalog);
}

}  // namespace ddbcap::import
