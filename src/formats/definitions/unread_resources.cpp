#include "formats/definitions/unread_resources.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/definitions/kept_settings.hpp"
#include "model/random.hpp"

namespace ddbcap::import {
namespace {

constexpr const char* k_describe_it = "Describe what it makes in the workload, and waive this.";

bool has_any(std::string_view text, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(parts, [&](const char* part) { return text.contains(part); });
}

// CDK's AwsCustomResource makes any call of the SDK. Others are told by the settings that they take.
bool changes_tables(const Node& custom_resource) {
  const std::string properties = to_flow_yaml(custom_resource["Properties"]);
  return calls_to_change_tables(properties) || has_any(properties, {"ReadCapacityUnits", "WriteCapacityUnits",
                                                                    "KeySchema", "GlobalSecondaryIndex"});
}

// The values that follow "Name=" in the text, each up to the next blank.
std::string values_of(const std::string& name, const std::string& text) {
  std::string values;
  for (const absl::string_view word : absl::StrSplit(text, absl::ByAnyChar(" \t\n"), absl::SkipEmpty())) {
    const std::string_view whole(word.data(), word.size());
    for (const std::string& start : {name + "=", "ParameterKey=" + name + ","}) {
      const std::size_t at = whole.find(start);
      if (at != std::string_view::npos && (at == 0 || !absl::ascii_isalnum(whole[at - 1])))
        values += std::string(whole.substr(at)) + " ";
    }
  }
  return values;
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
  if (!is_aws && changes_tables(resource)) return "This custom resource changes tables through the API.";
  const bool makes_calls = type.text == "AWS::Scheduler::Schedule" || type.text.ends_with("::StateMachine");
  if (makes_calls && calls_to_change_tables(to_flow_yaml(resource["Properties"])))
    return "It changes tables through the API.";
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

bool calls_to_change_tables(const std::string& text) {
  const std::string calls = absl::StrReplaceAll(absl::AsciiStrToLower(text), {{"-", ""}});
  return calls.contains("dynamodb") &&
         has_any(calls, {"createtable", "updatetable", "importtable", "restoretable", "globaltable",
                         "exporttable", "updatecontinuousbackups", "createbackup", "enablekinesisstreaming",
                         "updatecontributorinsights", "registerscalabletarget"});
}

void note_values_in_samconfig(const std::set<std::string>& defaults, const Source& source, Catalog& catalog) {
  if (defaults.empty() || source.files == nullptr || source.path == "-") return;
  for (const char* name : {"samconfig.toml", "samconfig.yaml", "samconfig.yml"}) {
    const std::string path = relative_to(source.path, name);
    const std::string text =
        to_utf8(source.files->may_read(path) ? source.files->read(path).value_or("") : "").text;
    for (const std::string& parameter : defaults) {
      const std::string values = values_of(parameter, text);
      if (values.empty()) continue;
      catalog.note_unread({parameter,
                           fmt::format("{} gives this parameter a value, but its default is used.", name),
                           "Give the value that is deployed under the source's `parameters`.",
                           start_of_file(path), fmt::format("{:016x}", stable_hash(values))});
    }
  }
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
