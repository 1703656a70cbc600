#include "formats/definitions/terraform_services.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/definitions/stack.hpp"
#include "formats/definitions/unread_resources.hpp"

namespace ddbcap::import {
namespace {

using Spellings = std::initializer_list<std::pair<const char*, const char*>>;

// A block's values under CloudFormation's names. A state holds 0 and "" for what is not set.
Node respelt(const Node& values, Spellings names) {
  if (is_unknown(values)) return values;
  Node shape = Node::map(values.at);
  for (const auto& [theirs, ours] : names) {
    const Node& value = values[theirs];
    if (!value.children.empty() || (!value.text.empty() && value.text != "0")) shape.append(ours, value);
  }
  return shape;
}

Node rules_of_plan(const PlanResource& plan) {
  const Node& given = plan.values["rule"];
  if (is_unknown(given)) return given;
  Node rules = Node::list(plan.values.at);
  for (const Node& rule : entries(given)) {
    Node& shape = rules.children.emplace_back(
        respelt(rule, {{"schedule", "ScheduleExpression"},
                       {"schedule_expression_timezone", "ScheduleExpressionTimezone"},
                       {"start_window", "StartWindowMinutes"},
                       {"copy_action", "CopyActions"}}));
    if (shape.is_map())
      shape.append("Lifecycle",
                   respelt(block(rule, "lifecycle"), {{"delete_after", "DeleteAfterDays"},
                                                      {"cold_storage_after", "MoveToColdStorageAfterDays"}}));
  }
  return rules;
}

Node tag_conditions(const Node& blocks) {
  if (is_unknown(blocks)) return blocks;
  Node list = Node::list(blocks.at);
  for (const Node& one : entries(blocks)) {
    Node& condition = list.children.emplace_back(is_unknown(one) ? one : Node::map(one.at));
    if (is_unknown(one)) continue;
    condition.append("ConditionKey", one["key"]);
    condition.append("ConditionValue", one["value"]);
  }
  return list;
}

class BackupReader {
public:
  BackupReader(const Plan& plan, const PlanTables& tables, Catalog& catalog)
      : m_plan(plan), m_tables(tables), m_catalog(catalog) {}

  void read(const PlanResource& resource) {
    BackupSelection selection{.id = resource.address,
                              .at = resource.values.at,
                              .region = resource.region,
                              .selection = Node::map()};
    Node& shape = selection.selection;
    shape.append("Resources", arns(resource, "resources", selection.tables));
    shape.append("NotResources", arns(resource, "not_resources", selection.excluded));
    shape.append("ListOfTags", tag_conditions(resource.values["selection_tag"]));
    Node& conditions = shape.append("Conditions", Node::map());
    // The provider computes this block where the code has none.
    for (const Node& group : resource.values["condition"].children) {
      for (const auto& [theirs, ours] : Spellings{{"string_equals", "StringEquals"},
                                                  {"string_like", "StringLike"},
                                                  {"string_not_equals", "StringNotEquals"},
                                                  {"string_not_like", "StringNotLike"}}) {
        if (!group[theirs].children.empty()) conditions.append(ours, tag_conditions(group[theirs]));
      }
    }
    if (const PlanResource* plan = plan_of(resource)) {
      selection.plan = resource.values.at.path() + " " + plan->address;
      selection.rules = rules_of_plan(*plan);
    } else {
      selection.lacks_plan = true;
    }
    m_catalog.add_selection(std::move(selection));
  }

private:
  // Those that are known only after apply go to `tables`, by what the code refers to.
  Node arns(const PlanResource& resource, const char* attribute,
            std::vector<TableDefinition*>& tables) const {
    Node list = resource.values[attribute];
    if (!find_unknown(list)) return list;
    const auto referenced = m_plan.all_referenced(resource, attribute, "aws_dynamodb_table");
    if (!referenced) return m_plan.omits(resource, attribute) ? Node() : *find_unknown(list);
    for (const PlanResource* table : *referenced) tables.push_back(m_tables.at(table));
    std::erase_if(list.children, [](const Node& arn) { return is_unknown(arn); });
    if (!list.is_list()) list = Node::list(list.at);
    list.children.push_back(Node::string(k_other_arn));
    return list;
  }

  const PlanResource* plan_of(const PlanResource& selection) const {
    const Node& id = selection.values["plan_id"];
    if (is_unknown(id)) return m_plan.referenced(selection, "plan_id", "aws_backup_plan");
    for (const PlanResource& resource : m_plan.resources()) {
      if (resource.type == "aws_backup_plan" && resource.values["id"].text == id.text) return &resource;
    }
    return nullptr;
  }

  const Plan& m_plan;
  const PlanTables& m_tables;
  Catalog& m_catalog;
};

// Empty where the resource is read, or costs nothing in DynamoDB.
std::string why_left(const PlanResource& resource, const Plan& plan) {
  constexpr auto k_read_or_free = std::to_array<std::string_view>(
      {"table", "global_secondary_index", "table_replica", "global_table", "kinesis_streaming_destination",
       "contributor_insights", "resource_policy", "table_item", "tag"});
  constexpr std::string_view k_start = "aws_dynamodb_";
  const std::string& type = resource.type;
  const bool is_of_dynamodb = type.starts_with(k_start)
                                  ? !std::ranges::contains(k_read_or_free, type.substr(k_start.size()))
                                  : type.starts_with("awscc_dynamodb_");
  if (is_of_dynamodb || names_a_billed_resource(resource.values["type_name"].text))
    return fmt::format("ddbcap does not read resources of the type {}.", quote(type));
  const Node& calls =
      type == "aws_sfn_state_machine" ? resource.values["definition"] : resource.values["target"];
  if (calls_to_change_tables(to_flow_yaml(calls) + to_flow_yaml(plan.provisioners_of(resource))))
    return "It changes tables through the API.";
  if (!type.ends_with("cloudformation_stack") && !type.ends_with("cloudformation_stack_set")) return "";
  const Node& body = resource.values["template_body"];
  const bool is_harmless =
      is_known_text(body) && !names_a_billed_resource(body.text) && !body.text.contains("::Stack");
  return is_harmless ? "" : "It deploys a CloudFormation template, which may hold tables.";
}

}  // namespace

void read_terraform_services(const Plan& plan, const PlanTables& tables, Catalog& catalog) {
  BackupReader backups(plan, tables, catalog);
  for (const PlanResource& resource : plan.resources()) {
    const Node& values = resource.values;
    if (resource.type == "aws_backup_selection") backups.read(resource);
    if (resource.type == "aws_dax_cluster")
      catalog.add_cluster({resource.address, resource.region, as_name(values["node_type"]),
                           as_number(values["replication_factor"]), values.at});
    if (std::string cause = why_left(resource, plan); !cause.empty())
      catalog.note_unread({resource.address, std::move(cause),
                           "Describe what it makes in the workload, and waive this.", values.at});
  }
  for (const auto& [address, at] : plan.left_out()) {
    catalog.note_unread(
        {.target = address,
         .cause =
             "The plan is partial, as one made with -target is, and its prior state does not complete it.",
         .remedy = "Plan again without -target or -exclude.",
         .at = at,
         .hides_tables = true});
  }
}

}  // namespace ddbcap::import
