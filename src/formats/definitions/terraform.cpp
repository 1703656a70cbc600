#include <absl/strings/str_split.h>
#include <algorithm>
#include <set>

#include "formats/definitions/aws_shapes.hpp"
#include "formats/definitions/kept_settings.hpp"
#include "formats/definitions/plan.hpp"
#include "formats/definitions/readers.hpp"
#include "formats/definitions/terraform_services.hpp"

namespace ddbcap::import {
namespace {

constexpr const char* k_table = "aws_dynamodb_table";
constexpr const char* k_index = "aws_dynamodb_global_secondary_index";
constexpr const char* k_replica = "aws_dynamodb_table_replica";
constexpr const char* k_scalable_target = "aws_appautoscaling_target";

void read_layout(const Node& values, Layout& layout) {
  if (values["key_schema"].children.empty()) {
    give_key(layout, {values["hash_key"]}, {values["range_key"]});
  } else {
    give_key_schema(layout, values["key_schema"], "attribute_name", "key_type");
  }
  for (const Dimension d : k_dimensions) {
    const std::string field = std::string(name_of(d)) + "_units_per_second";
    layout.warm[d].give(as_maximum(dig(block(values, "warm_throughput"), {field})));
  }
}

void read_capacity(const Node& values, TargetDefinition& target) {
  const Node& units = first_given(block(values, "provisioned_throughput"), values);
  for (const Dimension d : k_dimensions) {
    const std::string word = name_of(d);
    target.capacity[d].units.give(
        as_maximum(first_given(dig(units, {word + "_capacity"}), units[word + "_capacity_units"])));
    target.capacity[d].max_units.give(
        as_maximum(dig(block(values, "on_demand_throughput"), {"max_" + word + "_request_units"})));
  }
}

// A block of a table, or an aws_dynamodb_global_secondary_index.
void read_index(const Node& values, const char* type, TableDefinition& table, RegionDefinition& region) {
  IndexDefinition& index =
      define_index(table, first_given(values["index_name"], values["name"]), type, values.at);
  Node keyed = values;
  if (std::string_view(type) == "local") {
    const Node& partition = table.partition_key.get("the partition key");
    if (!partition.children.empty()) keyed.set("hash_key", partition.children.front());
  }
  read_layout(keyed, index);
  for (const Node& part : values["key_schema"].children)
    give_key_type(table, part["attribute_name"], part["attribute_type"]);
  const Node& projection = first_given(block(values, "projection"), values);
  index.projection.give(
      as_projection(dig(projection, {"projection_type"}), dig(projection, {"non_key_attributes"})));
  read_capacity(values, region.targets[index.name]);
}

// The provider computes the list of GSIs when the code has none. Key attributes that nothing else uses tell
// that case from a list that really is open.
bool has_unused_attributes(const Node& values) {
  std::set<std::string> used{values["hash_key"].text, values["range_key"].text};
  for (const Node& index : values["local_secondary_index"].children) used.insert(index["range_key"].text);
  return is_unknown(values["attribute"]) ||
         std::ranges::any_of(values["attribute"].children,
                             [&](const Node& a) { return !used.contains(a["name"].text); });
}

void read_replicas(const Node& list, TableDefinition& table) {
  if (is_unknown(list)) table.unknown_replicas = list;
  for (const Node& replica : entries(list)) {
    const Node& region = dig(replica, {"region_name"});
    if (!is_known_text(region)) {
      table.unknown_replicas = region;
      continue;
    }
    const Node off = Node::scalar("false", replica.at);
    RegionDefinition& site = table.replica(region.text, region.at);
    site.pitr.give(as_flag(first_given(replica["point_in_time_recovery"], off)));
    keep_terraform_settings(replica, table.origin, site.origin);
    table.consistency.give(as_consistency(replica["consistency_mode"]));
  }
}

std::vector<std::string> ids_of(const PlanResource& resource, bool name_is_shared) {
  std::string stand_in = resource.name;
  // Modules tend to call their one table "this", so only the module's own name tells two apart.
  if (name_is_shared && !resource.module.empty()) {
    stand_in = resource.module.substr(std::string_view("module.").size()) + stand_in;
    std::erase_if(stand_in, [](char c) { return c == '"' || c == ']'; });
  }
  if (!resource.key.empty() && resource.key != "0") stand_in += "-" + resource.key;
  std::vector<std::string> ids{stand_in, resource.address, resource.name};
  if (!resource.module.empty()) ids.push_back(resource.module.substr(0, resource.module.size() - 1));
  if (resource.address.ends_with("[0]"))
    ids.push_back(resource.address.substr(0, resource.address.size() - 3));
  return ids;
}

Holder holder_in_plan(const PlanResource& resource) {
  return named({.id = resource.address, .at = resource.values.at}, resource.values["name"]);
}

// What tells two accounts apart: in a plan the provider, and in a state the ARN.
std::string account_sign(const PlanResource& resource) {
  return resource.provider.empty() ? account_in(resource.values["arn"]) : resource.provider;
}

class PlanReader {
public:
  PlanReader(const Node& root, const Source& source, Catalog& catalog)
      : m_plan(root,
               {"aws_dynamodb_", "aws_appautoscaling_", "aws_backup_plan", "aws_backup_selection",
                "aws_dax_cluster", "awscc_dynamodb_", "aws_cloudformation_stack",
                "aws_serverlessapplicationrepository_", "aws_cloudcontrolapi_", "aws_scheduler_schedule",
                "aws_sfn_state_machine", "terraform_data", "null_resource"},
               source.region,
               source.files != nullptr && source.files->is_plan_to_undo(source.path) ? PlanSide::prior
                                                                                     : PlanSide::planned),
        m_catalog(catalog) {}

  void read() {
    for (const PlanResource& resource : m_plan.resources()) {
      if (resource.type != k_table) continue;
      m_modules_by_name[resource.name].insert(resource.module);
      m_accounts[{resource.values["name"].text, resource.region}][account_sign(resource)] =
          account_in(resource.values["arn"]);
    }
    find_separate_parts();
    each("aws_dynamodb_global_table", &PlanReader::read_legacy_group);
    each(k_table, &PlanReader::read_table);
    each(k_index, &PlanReader::read_separate_index);
    each(k_replica, &PlanReader::read_separate_replica);
    each("aws_dynamodb_kinesis_streaming_destination", &PlanReader::read_kinesis);
    each("aws_dynamodb_contributor_insights", &PlanReader::read_insights);
    each("aws_dynamodb_resource_policy", &PlanReader::read_resource_policy);
    each(k_scalable_target, &PlanReader::read_scalable_target);
    each("aws_appautoscaling_policy", &PlanReader::read_policy);
    each("aws_appautoscaling_scheduled_action", &PlanReader::read_scheduled_action);
    read_terraform_services(m_plan, m_tables, m_catalog);
  }

private:
  void each(std::string_view type, void (PlanReader::*read_one)(const PlanResource&)) {
    for (const PlanResource& resource : m_plan.resources()) {
      if (resource.type == type) (this->*read_one)(resource);
    }
  }

  // In the global tables of 2017, each replica is a table of its own, and this resource joins them.
  void read_legacy_group(const PlanResource& resource) {
    const Node& name = resource.values["name"];
    if (!is_known_text(name) || find_unknown(resource.values["replica"])) {
      return m_catalog.note_unread({resource.address, "The plan does not show which tables it joins.",
                                    "Name the state after the apply, or waive this.", resource.values.at});
    }
    for (const Node& replica : entries(resource.values["replica"]))
      m_legacy_regions[name.text].push_back(replica["region_name"].text);
    m_catalog.note("Global tables of version 2017 are priced as current ones, without their extra writes",
                   name.text);
  }

  // That of the table which a resource is, or names. Before an apply, the provider's name stands for it
  // where the plan has the table twice.
  std::string account_of(const PlanResource& resource, const std::string& table,
                         const std::string& region) const {
    const auto found = m_accounts.find({table, region});
    if (found == m_accounts.end()) return "";
    const std::map<std::string, std::string>& by_sign = found->second;
    if (by_sign.size() == 1) return by_sign.begin()->second;
    const std::string sign = account_sign(resource);
    return by_sign.contains(sign) && !by_sign.at(sign).empty() ? by_sign.at(sign) : sign;
  }

  std::vector<std::string> regions_of(const PlanResource& table) const {
    const auto group = m_legacy_regions.find(table.values["name"].text);
    const bool is_joined =
        group != m_legacy_regions.end() && std::ranges::contains(group->second, table.region);
    return is_joined ? group->second : std::vector{table.region};
  }

  void find_separate_parts() {
    const auto add_index = [&](const Node& values) {
      m_separate.emplace(values["table_name"].text, "global_secondary_index", values["index_name"].text);
    };
    const auto add_replica = [&](const Node& values, const std::string& region) {
      const std::string& arn = first_given(values["global_table_arn"], values["arn"]).text;
      m_separate.emplace(arn.substr(arn.rfind('/') + 1), "replica", region);
    };
    for (const PlanResource& resource : m_plan.resources()) {
      if (resource.type == k_index) add_index(resource.values);
      if (resource.type == k_replica) add_replica(resource.values, resource.region);
    }
    for (const Node* values : m_plan.destroyed(k_index)) add_index(*values);
    for (const Node* values : m_plan.destroyed(k_replica))
      add_replica(*values, region_of((*values)["arn"], (*values)["region"].text));
  }

  // A table lists the GSIs and replicas that are resources of their own too, but as they were before the
  // plan.
  Node without_separate_parts(const PlanResource& table) const {
    Node values = table.values;
    for (Node& list : values.children) {
      if (!list.is_list() || m_plan.is_written(table, list.key)) continue;
      std::erase_if(list.children, [&](const Node& part) {
        return m_separate.contains(
            {table.values["name"].text, list.key, first_given(part["region_name"], part["name"]).text});
      });
    }
    return values;
  }

  void read_table(const PlanResource& resource) {
    const Node values = without_separate_parts(resource);
    const std::vector<std::string> regions = regions_of(resource);
    TableDefinition& table = m_catalog.define(values["name"], regions, values.at,
                                              ids_of(resource, m_modules_by_name[resource.name].size() > 1),
                                              {account_of(resource, values["name"].text, resource.region)});
    if (m_plan.is_forgotten(resource.address))
      m_catalog.note("These tables leave Terraform's state but stay in AWS, so they are still priced",
                     table.name);
    m_tables[&resource] = &table;
    m_module_tables[resource.module].push_back(&resource);
    table.declared = true;
    table.has_fixed_home |= regions.size() == 1;
    table.prefer_home(m_catalog.home_region());
    RegionDefinition& region = table.region(resource.region, values.at);
    hold_table(table, Dialect::terraform, holder_in_plan(resource));
    table.origin.is_to_be_created = resource.is_to_be_created;
    table.origin.is_to_be_updated = resource.is_to_be_updated;
    table.origin.names_region = resource.names_region;
    // A module has its own names for the providers that it is given.
    if (resource.module.empty() && resource.provider.starts_with("aws."))
      table.origin.provider = resource.provider;
    keep_terraform_settings(values, table.origin, region.origin);
    if (!is_unknown(values["tags_all"])) keep(region.all_tags, values["tags_all"]);
    constexpr const char* k_encryption = "server_side_encryption";
    if (is_unknown(values[k_encryption]) &&
        (!resource.is_to_be_created || m_plan.is_written(resource, k_encryption)))
      table.origin.unread.insert(k_encryption);
    read_layout(values, table);
    for (const Node& attribute : entries(values["attribute"]))
      give_key_type(table, attribute["name"], attribute["type"]);
    table.mode.give(as_mode(first_given(values["billing_mode"], Node::scalar("PROVISIONED", values.at))));
    read_capacity(values, region.table());
    region.table_class.give(as_table_class(values["table_class"]));
    region.pitr.give(as_flag(dig(block(values, "point_in_time_recovery"), {"enabled"})));
    table.stream.give(as_flag(values["stream_enabled"]));
    const Node& ttl = block(values, "ttl");
    if (is_true(ttl["enabled"])) table.ttl_attribute.give(as_name(ttl["attribute_name"]));
    for (const char* type : {"global", "local"}) {
      const Node& list = values[std::string(type) + "_secondary_index"];
      if (is_unknown(list) && has_unused_attributes(values)) table.unknown_indexes = list;
      for (const Node& index : entries(list)) {
        if (is_unknown(index)) table.unknown_indexes = index;
        if (!is_unknown(index)) read_index(index, type, table, region);
      }
    }
    read_replicas(values["replica"], table);
    table.witness.give(as_name(dig(block(values, "global_table_witness"), {"region_name"})));
  }

  // For an attribute that is not known until apply.
  TableDefinition* table_behind(const PlanResource& resource, const char* attribute) {
    const PlanResource* table = m_plan.referenced(resource, attribute, k_table);
    // A plan does not show what local values refer to.
    const std::vector<const PlanResource*>& neighbours = m_module_tables[resource.module];
    if (!table && neighbours.size() == 1) {
      table = neighbours.front();
      m_catalog.note("These resources are taken to belong to the one table in their module",
                     resource.address);
    }
    if (table) return m_tables.at(table);
    throw unresolved(
        resource.values[attribute], "the table of " + quote(resource.address),
        "refer to the aws_dynamodb_table directly in that attribute, or name the state after apply");
  }

  TableReference table_of(const PlanResource& resource, const char* attribute) {
    const Node& value = resource.values[attribute];
    TableReference reference{.region = resource.region, .at = resource.values.at};
    if (is_unknown(value)) {
      reference.table = table_behind(resource, attribute);
    } else if (value.text.empty()) {
      throw InputError(reference.at, quote(resource.address) + " names no table", "make the JSON again");
    } else {
      reference.name = value.text.substr(value.text.rfind('/') + 1);
      reference.region = region_of(value, resource.region);
      reference.account = account_of(resource, reference.name, reference.region);
    }
    return reference;
  }

  void read_separate_index(const PlanResource& resource) {
    m_catalog.attach(
        table_of(resource, "table_name"), [resource](TableDefinition& table, RegionDefinition& region) {
          read_index(resource.values, "global", table, region);
          table.origin.index_resources[resource.values["index_name"].text] = holder_in_plan(resource);
        });
  }

  void read_separate_replica(const PlanResource& resource) {
    TableReference reference = table_of(resource, "global_table_arn");
    if (reference.table) reference.region.clear();
    m_catalog.attach(reference, [resource](TableDefinition& table, RegionDefinition&) {
      const Node& values = resource.values;
      // A replica is never at home, so that region is only the default.
      if (resource.region.empty() || resource.region == table.regions.front().name) {
        table.unknown_replicas = unknown("the plan does not show this replica's region", values.at);
        return;
      }
      RegionDefinition& replica = table.replica(resource.region, values.at);
      replica.origin.resource = holder_in_plan(resource);
      keep_terraform_settings(values, table.origin, replica.origin);
      replica.table_class.give(as_table_class(values["table_class_override"]));
      replica.pitr.give(
          as_flag(first_given(values["point_in_time_recovery"], Node::scalar("false", values.at))));
    });
  }

  void read_kinesis(const PlanResource& resource) {
    m_catalog.attach(table_of(resource, "table_name"),
                     [values = resource.values](TableDefinition&, RegionDefinition& region) {
                       region.kinesis.give(Node::scalar("true", values.at));
                       keep(region.origin.kinesis_arn, values["stream_arn"]);
                       const Node& precision = values["approximate_creation_date_time_precision"];
                       if (!is_unknown(precision)) keep(region.origin.kinesis_precision, precision);
                     });
  }

  // It moves no cost, so one whose table cannot be told is no error.
  void read_resource_policy(const PlanResource& resource) {
    const PlanResource* owner = m_plan.referenced(resource, "resource_arn", k_table);
    const Node& arn = resource.values["resource_arn"];
    for (const auto& [written, table] : m_tables) {
      const bool is_its = is_known_text(arn) ? arn.text == written->values["arn"].text : written == owner;
      if (is_its) keep(table->regions.front().origin.resource_policy, resource.values["policy"]);
    }
  }

  void read_insights(const PlanResource& resource) {
    const Node mode = as_insights(Node::scalar("true", resource.values.at), resource.values["mode"]);
    m_catalog.attach(table_of(resource, "table_name"), [mode, index = resource.values["index_name"].text](
                                                           TableDefinition&, RegionDefinition& region) {
      region.targets[index].insights.give(mode);
    });
  }

  // The text of an unknown resource id is not in the plan, so the index must show in another way.
  bool place_on_index(const PlanResource& resource, ScaledTarget& target) {
    std::vector<std::string> candidates;
    for (const IndexDefinition& index : target.table.table->indexes) {
      if (index.type.get("the index type").text == "global") candidates.push_back(index.name);
    }
    if (std::ranges::count(candidates, resource.key) == 1) candidates = {resource.key};
    if (candidates.size() == 1) {
      target.index = candidates.front();
      return true;
    }
    const Node open =
        unknown("the plan does not show which index " + quote(resource.address) + " scales", target.table.at);
    m_catalog.attach(target.table,
                     [candidates, open, d = target.dimension](TableDefinition&, RegionDefinition& region) {
                       for (const std::string& index : candidates)
                         region.targets[index].capacity[d].unplaced_scaling = open;
                     });
    return false;
  }

  std::optional<ScaledTarget> target_of(const PlanResource& resource) {
    const Node& id = resource.values["resource_id"];
    const Node& dimension = resource.values["scalable_dimension"];
    if (is_unknown(id) && resource.type != k_scalable_target) {
      if (const PlanResource* owner = m_plan.referenced(resource, "resource_id", k_scalable_target))
        return m_targets[owner];
    }
    std::optional<ScaledTarget> target = scaled_target(id, dimension, resource.region);
    if (!target && resource.values["service_namespace"].text == "dynamodb") {
      m_catalog.note_unread({resource.address, "The plan does not show what this auto scaling belongs to.",
                             "Give the table that setting in the workload, and waive this.",
                             resource.values.at});
    }
    if (target) target->table.account = account_of(resource, target->table.name, target->table.region);
    if (!target || !is_unknown(id)) return target;
    target->table.table = table_behind(resource, "resource_id");
    if (dimension.text.starts_with("dynamodb:index:") && !place_on_index(resource, *target))
      return std::nullopt;
    return target;
  }

  void read_scalable_target(const PlanResource& resource) {
    const std::optional<ScaledTarget>& target = m_targets[&resource] = target_of(resource);
    if (!target) return;
    const Node& suspended = block(resource.values, "suspended_state");
    attach_limits(m_catalog, *target,
                  {resource.values["min_capacity"], resource.values["max_capacity"],
                   suspended["dynamic_scaling_in_suspended"], suspended["dynamic_scaling_out_suspended"],
                   suspended["scheduled_scaling_suspended"]},
                  holder_in_plan(resource));
  }

  void read_policy(const PlanResource& resource) {
    const std::optional<ScaledTarget> target = target_of(resource);
    if (!target) return;
    const Node& tracking = block(resource.values, "target_tracking_scaling_policy_configuration");
    attach_tracking(m_catalog, *target,
                    {dig(tracking, {"target_value"}), tracking["scale_in_cooldown"],
                     tracking["scale_out_cooldown"], tracking["disable_scale_in"]},
                    holder_in_plan(resource));
  }

  void read_scheduled_action(const PlanResource& resource) {
    const std::optional<ScaledTarget> target = target_of(resource);
    if (!target) return;
    const Node& values = resource.values;
    const Node& action = block(values, "scalable_target_action");
    attach_schedule(m_catalog, *target,
                    {values["schedule"], values["timezone"], dig(action, {"min_capacity"}),
                     dig(action, {"max_capacity"}), values["start_time"], values["end_time"]},
                    holder_in_plan(resource));
  }

  Plan m_plan;
  Catalog& m_catalog;
  std::set<std::tuple<std::string, std::string, std::string>> m_separate;  // table, its list, and the entry
  std::unordered_map<std::string, std::set<std::string>> m_modules_by_name;
  std::unordered_map<std::string, std::vector<std::string>> m_legacy_regions;
  // By a table's name and region, and then by account_sign.
  std::map<std::pair<std::string, std::string>, std::map<std::string, std::string>> m_accounts;
  PlanTables m_tables;
  std::unordered_map<std::string, std::vector<const PlanResource*>> m_module_tables;
  std::unordered_map<const PlanResource*, std::optional<ScaledTarget>> m_targets;
};

}  // namespace

void read_terraform(const Node& root, const Source& source, Catalog& catalog) {
  PlanReader(root, source, catalog).read();
}

}  // namespace ddbcap::import
