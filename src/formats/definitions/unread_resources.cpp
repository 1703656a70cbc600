#include "formats/definitions/unread_resources.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/definitions/kept_settings.hpp"

namespace ddbcap::import {
namespace {

constexpr const char* k_describe_it = "Describe what it makes in the workload, and waive this.";

bool has_any(std::string_view text, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(parts,
                             [&](const char* part) { return text.find(part) != std::string_view::npos; });
}

// CDK's AwsCustomResource makes any call of the SDK.
bool changes_tables_by_call(const Node& resource) {
  const std::string calls = absl::AsciiStrToLower(to_flow_yaml(resource["Properties"]));
  return has_any(calls, {"dynamodb"}) &&
         has_any(calls, {"createtable", "updatetable", "importtable", "restoretable", "globaltable",
                         "exporttable", "updatecontinuousbackups", "createbackup", "enablekinesisstreaming",
                         "updatecontributorinsights", "registerscalabletarget"});
}

// Empty where the resource is read, or costs nothing in DynamoDB.
std::string why_unread(const Node& resource) {
  constexpr auto k_read = std::to_array<std::string_view>(
      {"AWS::DynamoDB::Table", "AWS::DynamoDB::GlobalTable", "Custom::DynamoDBReplica"});
  const Node& type = resource["Type"];
  if (resource.key == "Fn::Transform" || resource.key == "!Transform" || resource.find("Fn::Transform") ||
      resource.find("!Transform"))
    return "A macro writes resources here, at deployment.";
  if (is_unknown(resource) || is_unknown(type))
    return "What this resource is comes from a value that is not known.";
  if (std::ranges::contains(k_read, type.text)) return "";
  if (type.text.ends_with("::MODULE") || type.text == "AWS::CloudFormation::StackSet")
    return "It makes resources from a template that is not read.";
  const bool is_aws = type.text.starts_with("AWS::") && type.text != "AWS::CloudFormation::CustomResource";
  const std::string folded = absl::AsciiStrToLower(type.text);
  if (folded.starts_with("aws::dynamodb") ||
      (!is_aws && has_any(folded, {"dynamo"}) && has_any(folded, {"table", "replica", "index"})))
    return fmt::format("ddbcap does not read resources of the type {}.", quote(type.text));
  if (!is_aws && changes_tables_by_call(resource))
    return "This custom resource changes tables through the API.";
  return "";
}

void note_macros(const Node& transform, Catalog& catalog) {
  for (const Node& macro : transform.is_list() ? std::span(transform.children) : std::span(&transform, 1)) {
    const std::string& name = macro.is_map() ? macro["Name"].text : macro.text;
    if (name.empty() || (name.starts_with("AWS::") && name != "AWS::Include")) continue;
    catalog.note_unread({is_unknown(Node::string(name)) ? "Transform" : name,
                         "This macro may add or change resources at deployment.",
                         "Name the processed template under `sources`, or waive this.", macro.at});
  }
}

}  // namespace

bool names_a_billed_resource(std::string_view text) {
  return has_any(text, {"AWS::DynamoDB::", "AWS::Serverless::SimpleTable", "AWS::DAX::Cluster",
                        "AWS::Backup::BackupSelection", "dynamodb:table:", "dynamodb:index:",
                        "\"aws_dynamodb_", "\"aws_dax_cluster", "/dynamodb-table/aws"});
}

void note_unread_resources(const Node& root, Template& stack, Catalog& catalog) {
  note_macros(root["Transform"], catalog);
  for (const Node& resource : stack.resources()) {
    std::string cause = why_unread(resource);
    if (!cause.empty() && stack.may_be_created(resource))
      catalog.note_unread({resource.key, std::move(cause), k_describe_it, resource.key_at});
  }
}

void note_unknown_properties(const Node& resource, const Node& properties, Catalog& catalog) {
  for (const Node& property : properties.children) {
    if (property.key == "ImportSourceSpecification") {
      catalog.note("The import that first fills a table is priced only if the workload gives `imports`",
                   resource.key);
    } else if (properties.is_map() && !is_read_property(property.key)) {
      catalog.note_unread({resource.key,
                           fmt::format("ddbcap does not know its property {}.", quote(property.key)),
                           "Check the spelling. If it is right and costs nothing, waive this.", property.at});
    }
  }
}

}  // namespace ddbcap::import
