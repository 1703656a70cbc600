#include "formats/definitions/template.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "input/quantity.hpp"
#include "model/text.hpp"

namespace ddbcap::import {
namespace {

constexpr std::size_t k_evaluated_bytes = std::size_t{512} << 20;
constexpr int k_evaluation_depth = 400;

std::size_t weight(const Node& node) {
  std::size_t bytes = sizeof(Node) + node.text.size();
  for (const Node& child : node.children) bytes += weight(child);
  return bytes;
}

const std::vector<Node>& arguments(const Node& argument, std::size_t least) {
  if (argument.is_list() && argument.children.size() >= least) return argument.children;
  throw InputError(
      argument.at,
      fmt::format("this function takes a list of {}", show_plural(static_cast<double>(least), "value")),
      "check its arguments");
}

Node split(const std::string& text, const std::string& delimiter, const Location& at) {
  Node list = Node::list(at);
  for (const absl::string_view part : absl::StrSplit(text, delimiter)) {
    list.children.push_back(Node::string(std::string(part), at));
  }
  return list;
}

Node truth(bool value, const Location& at) {
  return Node::scalar(value ? "true" : "false", at);
}

Node join(const std::vector<Node>& parts, const Location& at) {
  if (is_unknown(parts[1])) return parts[1];
  std::string text;
  for (const Node& part : entries(parts[1])) {
    if (&part != &parts[1].children.front()) text += parts[0].text;
    text += part.text;
  }
  return Node::string(std::move(text), at);
}

Node select(const std::vector<Node>& parts, const Location& at) {
  for (const Node& part : parts) {
    if (is_unknown(part)) return part;
  }
  const double position = to_number(parts[0].text).value_or(-1);
  if (position >= 0 && position < static_cast<double>(entries(parts[1]).size())) {
    return parts[1].children[static_cast<std::size_t>(position)];
  }
  return unknown("Fn::Select picks an entry that its list does not have", at);
}

bool equal_values(const Node& a, const Node& b) {
  // YAML's True is the text "true" to CloudFormation.
  const bool booleans = (!a.quoted || !b.quoted) && (is_true(a) || fold(a.text) == "false");
  return same_content(a, b) || (booleans && fold(a.text) == fold(b.text));
}

bool matters(const Node& resource) {
  return std::ranges::any_of(resource.children, [&](const Node& entry) {
    return entry.key == "Type" &&
           (bears_on_dynamodb(entry.text) || resource["Properties"]["ServiceNamespace"].text == "dynamodb");
  });
}

void refuse_repeated_sections(const Node& root) {
  Node sections = Node::map();
  for (const Node& section : root.children) {
    if (section.key == "Resources" || section.key == "Parameters" || section.key == "Conditions" ||
        section.key == "Mappings")
      sections.children.push_back({.key = section.key, .key_at = section.key_at});
  }
  refuse_repeated_keys(sections);
}

}  // namespace

std::string_view function_called(const Node& node) {
  if (!node.is_map() || node.children.size() != 1) return {};
  const std::string_view key = node.children.front().key;
  if (key.starts_with('!')) return key.substr(1);
  if (key.starts_with("Fn::") && !key.starts_with("Fn::ForEach")) return key.substr(4);
  return key == "Ref" || (key == "Condition" && node.children.front().is_scalar()) ? key : std::string_view();
}

bool bears_on_dynamodb(std::string_view type) {
  constexpr auto k_starts = std::to_array<std::string_view>(
      {"AWS::DynamoDB::", "AWS::DAX::Cluster", "AWS::Serverless::SimpleTable", "AWS::Serverless::Application",
       "AWS::CloudFormation::Stack", "AWS::Backup::BackupPlan", "AWS::Backup::BackupSelection",
       "Custom::DynamoDBReplica"});
  return std::ranges::any_of(k_starts, [&](std::string_view start) { return type.starts_with(start); });
}

Template::Template(const Node& root, const Stack& stack, std::string region, Catalog::Shared& shared,
                   NestedOutputs nested)
    : m_root(root),
      m_stack(stack),
      m_region(std::move(region)),
      m_shared(shared),
      m_nested(std::move(nested)),
      m_number(++shared.stacks),
      m_parameters(index_of(root["Parameters"])),
      m_supplied(index_of(stack.source.parameters)),
      m_mappings(index_of(root["Mappings"])) {
  refuse_repeated_sections(root);
  for (const Node& known : stack.pseudo_parameters.children) m_supplied.emplace(known.key, &known);
  for (const Node& supplied : stack.source.parameters.children) {
    const bool is_taken = m_parameters.contains(supplied.key) || supplied.key.starts_with("AWS::");
    if (is_taken) shared.parameters.insert(supplied.key);
    if (is_taken || stack.source.is_one_of_many) continue;
    std::vector<std::string> declared;
    for (const Node& parameter : root["Parameters"].children) declared.push_back(parameter.key);
    // The value beside the name may be a secret, so the line is not shown.
    throw InputError(root.at,
                     fmt::format("this template has no parameter {}, which {} gives", quote(supplied.key),
                                 show_place(supplied.key_at)),
                     suggest(supplied.key, declared));
  }
  if (!root["Resources"].is_map()) {
    throw InputError(root["Resources"].at, "Resources is not a map",
                     "list each resource under its logical id");
  }
  Bindings bindings;
  m_conditions = expand_loops(root["Conditions"], bindings);
  m_condition_index = index_of(m_conditions);
  m_resources = expand_loops(root["Resources"], bindings);
  m_resource_index = index_of(m_resources);
  for (const Node& resource : m_resources.children) {
    const Node& first = *m_resource_index.at(resource.key);
    if (&first == &resource || !(matters(first) || matters(resource))) continue;
    if (first.key_at.offset != resource.key_at.offset) given_once(first);
    throw InputError(resource.key_at, "Fn::ForEach makes one logical id twice",
                     "put the loop's identifier in the id");
  }
  for (const Node& resource : m_resources.children) {
    if (matters(resource)) refuse_repeated_keys(resource);
  }
}

Template::Lookup Template::index_of(const Node& map) {
  Lookup index;
  for (const Node& entry : map.children) {
    const auto [first, is_new] = index.emplace(entry.key, &entry);
    if (!is_new && map.is_map()) m_repeats.emplace(first->second, &entry);
  }
  return index;
}

const Node& Template::given_once(const Node& entry) const {
  const auto repeat = m_repeats.find(&entry);
  if (repeat == m_repeats.end()) return entry;
  throw InputError(repeat->second->key_at,
                   fmt::format("repeated key, first given on line {}", entry.key_at.line()),
                   "keep one of the two");
}

const Node* Template::find_resource(const std::string& id) const {
  const auto found = m_resource_index.find(id);
  return found == m_resource_index.end() ? nullptr : found->second;
}

bool Template::is_created(const Node& resource) {
  if (resource["Condition"].is_null()) return true;
  const Node holds = condition(resource["Condition"]);
  if (is_unknown(holds)) throw unresolved(holds, fmt::format("whether {} is created", quote(resource.key)));
  return is_true(holds);
}

Node Template::created(const Node& resource) {
  if (resource["Condition"].is_null()) return truth(true, resource.at);
  Node call = Node::map(resource.at);
  call.append("!Condition", resource["Condition"]);
  return evaluate_if_sound(call);
}

std::string Template::reference_to(const std::string& id) const {
  return unknown("it comes from the resource " + id, {}).text + std::to_string(m_number);
}

std::string Template::export_key(const std::string& name) const {
  return fmt::format("{} {} {}", m_region, m_stack.id.account, name);
}

Node Template::publish_outputs() {
  Node outputs = Node::map();
  for (const Node& output : m_root["Outputs"].children) {
    const Node& value = outputs.append(output.key, evaluate_if_sound(output["Value"]));
    const Node name = evaluate_if_sound(output["Export"]["Name"]);
    if (is_known_text(name)) m_shared.exports.emplace(export_key(name.text), value);
  }
  return outputs;
}

Node Template::evaluate_if_sound(const Node& node) {
  const std::pair before(m_depth, m_open_conditions);
  try {
    return evaluate(node);
  } catch (const InputError&) {
    if (m_spent > k_evaluated_bytes) throw;
    std::tie(m_depth, m_open_conditions) = before;
    std::erase_if(m_decided, [](const auto& condition) { return condition.second.is_null(); });
    return unknown("the template has a fault there", node.at);
  }
}

void Template::spend(std::size_t bytes, const Location& at) {
  m_spent += bytes;
  if (m_spent <= k_evaluated_bytes) return;
  throw InputError(
      at, "the template's loops and functions expand past the limit of " + show(Bytes{k_evaluated_bytes}),
      "use fewer nested loops and substitutions, or split the template");
}

Node Template::evaluate(const Node& node) {
  if (++m_depth > k_evaluation_depth) {
    throw InputError(
        node.at,
        fmt::format("functions and conditions nest deeper than the limit of {} levels", k_evaluation_depth),
        "use shorter chains of conditions");
  }
  Node result{.kind = node.kind, .quoted = node.quoted, .text = node.text, .at = node.at};
  if (const std::string_view function = function_called(node); !function.empty()) {
    result = call(function, node.children.front());
    spend(weight(result), node.at);
  } else {
    refuse_repeated_keys(node);
    for (const Node& child : node.children) {
      Node value = evaluate(child);
      // A macro may add any property.
      if (child.key == "Fn::Transform") value = unknown("it comes from Fn::Transform", child.at);
      if (!value.is_null()) result.append(child.key, std::move(value));
    }
  }
  if (result.text.contains("{{resolve:")) result = unknown("it is a dynamic reference", node.at);
  --m_depth;
  return result;
}

Node Template::call(std::string_view function, const Node& argument) {
  const Location& at = argument.at;
  if (function == "Ref") {
    const Node name = evaluate(argument);
    return is_unknown(name) ? name : reference(name.text, at);
  }
  if (function == "Condition") return condition(argument);
  if (function == "And" || function == "Or" || function == "Not" || function == "Equals") {
    return logic(function, argument);
  }
  if (function == "If") {
    const std::vector<Node>& parts = arguments(argument, 3);
    Node holds = condition(parts[0]);
    if (!is_unknown(holds)) return evaluate(parts[is_true(holds) ? 1 : 2]);
    const Node either = evaluate(parts[1]);
    holds.at = at;
    return same_content(either, evaluate(parts[2])) ? either : holds;
  }
  if (function == "Sub") return substitute(argument);
  if (function == "FindInMap") return find_in_map(argument);
  Node value = evaluate(argument);
  if (function == "GetAtt") {
    return attribute(
        value.is_list() ? arguments(value, 2)[0].text + "." + value.children[1].text : value.text, at);
  }
  if (function == "Join") {
    spend(arguments(value, 2)[0].text.size() * value.children[1].children.size(), at);
    return join(value.children, at);
  }
  if (function == "Select") return select(arguments(value, 2), at);
  if (function == "Split") {
    if (const Node* open = find_unknown(value)) return *open;
    spend(arguments(value, 2)[1].text.size() * sizeof(Node), at);
    return split(value.children[1].text, value.children[0].text, at);
  }
  if (function == "Length")
    return is_unknown(value) ? value : Node::scalar(std::to_string(entries(value).size()), at);
  if (const auto exported = m_shared.exports.find(export_key(value.text));
      function == "ImportValue" && exported != m_shared.exports.end()) {
    return exported->second;
  }
  // The hash keeps two different imports apart without showing either.
  return Node::string(unknown(fmt::format("it comes from Fn::{}", function), at).text +
                          std::to_string(std::hash<std::string>()(to_flow_yaml(value))),
                      at);
}

Node Template::reference(const std::string& name, const Location& at) {
  if (const auto declared = m_parameters.find(name); declared != m_parameters.end()) {
    return parameter(given_once(*declared->second), at);
  }
  if (name == "AWS::NoValue") return {.at = at};
  if (const auto supplied = m_supplied.find(name); supplied != m_supplied.end()) return *supplied->second;
  if (name == "AWS::Region") {
    m_chose_by_region |= m_open_conditions > 0;
    return Node::string(m_region, at);
  }
  if (name == "AWS::Partition") {
    if (m_region.starts_with("us-gov-")) return Node::string("aws-us-gov", at);
    return Node::string(m_region.starts_with("cn-") ? "aws-cn" : "aws", at);
  }
  return name.starts_with("AWS::") ? unknown_parameter(name, at) : Node::string(reference_to(name), at);
}

Node Template::parameter(const Node& declaration, const Location& at) {
  refuse_repeated_keys(declaration);
  // A secret may decide a condition, but never becomes a setting.
  if (is_true(declaration["NoEcho"]) && m_open_conditions == 0) {
    return unknown(fmt::format("the parameter {} is NoEcho", quote(declaration.key)), at);
  }
  const std::string& type = declaration["Type"].text;
  const auto supplied = m_supplied.find(declaration.key);
  const bool is_supplied = supplied != m_supplied.end();
  const Node& given = is_supplied ? *supplied->second : declaration["Default"];
  // The default of a Systems Manager parameter is where to look, not the value.
  if (given.is_null() || (!is_supplied && type.starts_with("AWS::SSM::Parameter::Value"))) {
    return unknown_parameter(declaration.key, at);
  }
  if (!is_supplied && !is_true(declaration["NoEcho"])) m_defaults_taken.insert(declaration.key);
  Node value = given;
  if (value.is_scalar() && value.text.empty() && type.contains("List")) return split("", ",", at);
  if (is_known_text(value) && type.contains("List")) {
    value = split(given.text, ",", at);
    for (Node& entry : value.children) absl::StripAsciiWhitespace(&entry.text);
  }
  // Messages then point into the template, and never show a workload line that holds other parameters.
  value.at = is_supplied ? at : given.at;
  for (Node& entry : value.children) entry.at = value.at;
  return value;
}

Node Template::attribute(const std::string& path, const Location& at) {
  const std::string id = path.substr(0, path.find('.'));
  const Node* resource = find_resource(id);
  if (resource == nullptr) return Node::string(reference_to(id), at);
  const std::string& type = (*resource)["Type"].text;
  if (type.ends_with("Table") && bears_on_dynamodb(type) && path == id + ".Arn") {
    return Node::string(fmt::format("arn:aws:dynamodb:{}:account:table/{}", m_region, reference_to(id)), at);
  }
  if (const std::string outputs = id + ".Outputs."; path.starts_with(outputs)) {
    const Node value = m_nested(*resource)[path.substr(outputs.size())];
    return value.is_null() ? unknown("it comes from the stack " + id, at) : value;
  }
  // A backup selection must tell another service's ARN from one that may be a table's.
  const bool is_other_arn = path.ends_with("Arn") && type.starts_with("AWS::") && !bears_on_dynamodb(type);
  return Node::string((is_other_arn ? k_other_arn : "") + reference_to(id), at);
}

Node Template::condition(const Node& name_expression) {
  Node name = evaluate(name_expression);
  if (is_unknown(name)) return name;
  const auto definition = m_condition_index.find(name.text);
  if (definition == m_condition_index.end()) {
    throw InputError(name.at, "this condition is not defined", "define it under Conditions");
  }
  const auto [decided, is_new] = m_decided.try_emplace(name.text);
  if (!is_new && decided->second.is_null()) {
    throw InputError(name.at, "this condition depends on itself", "break the cycle under Conditions");
  }
  if (!is_new) return decided->second;
  ++m_open_conditions;
  const Node value = as_flag(evaluate(given_once(*definition->second)));
  --m_open_conditions;
  if (value.is_null())
    throw InputError(definition->second->at, "this condition is empty", "give it a function");
  return m_decided[name.text] = value;
}

Node Template::logic(std::string_view function, const Node& argument) {
  std::vector<Node> values;
  for (const Node& part : arguments(argument, function == "Equals" ? 2 : 1)) values.push_back(evaluate(part));
  if (function == "And" || function == "Or") {
    const bool decisive = function == "Or";
    const auto decides = [&](const Node& value) { return !is_unknown(value) && is_true(value) == decisive; };
    if (std::ranges::any_of(values, decides)) return truth(decisive, argument.at);
  }
  for (const Node& value : values) {
    if (const Node* open = find_unknown(value)) return *open;
  }
  if (function == "Equals") return truth(equal_values(values[0], values[1]), argument.at);
  return truth(function == "Not" ? !is_true(values[0]) : function == "And", argument.at);
}

Node Template::substitute(const Node& argument) {
  const std::string pattern = evaluate(argument.is_list() ? arguments(argument, 1)[0] : argument).text;
  Node variables = Node::map();
  if (argument.is_list() && argument.children.size() > 1) {
    for (const Node& entry : argument.children[1].children) variables.append(entry.key, evaluate(entry));
  }
  refuse_repeated_keys(variables);
  const Lookup own = index_of(variables);
  std::string text;
  std::size_t done = 0;
  for (std::size_t open = pattern.find("${"); open != std::string::npos; open = pattern.find("${", done)) {
    const std::size_t close = pattern.find('}', open);
    if (close == std::string::npos) break;
    const std::string name(absl::StripAsciiWhitespace(pattern.substr(open + 2, close - open - 2)));
    std::string value;
    if (name.starts_with('!')) {
      value = "${" + name.substr(1) + "}";
    } else if (own.contains(name)) {
      value = own.at(name)->text;
    } else {
      value = (!name.contains('.') ? reference(name, argument.at) : attribute(name, argument.at)).text;
    }
    spend(value.size(), argument.at);
    text.append(pattern, done, open - done).append(value);
    done = close + 1;
  }
  return Node::string(text + pattern.substr(done), argument.at);
}

Node Template::find_in_map(const Node& argument) {
  const std::vector<Node>& parts = arguments(argument, 3);
  const Lookup* rows = &m_mappings;
  const Node* found = nullptr;
  for (int level = 0; level < 3; ++level) {
    Node key = evaluate(parts[level]);
    if (is_unknown(key)) return key;
    const auto row = rows->find(key.text);
    if (row == rows->end()) {
      if (parts.size() > 3 && parts[3].find("DefaultValue")) return evaluate(parts[3]["DefaultValue"]);
      return unknown("its mapping has no entry for this region or these parameters", argument.at);
    }
    found = &given_once(*row->second);
    if (!m_mapping_rows.contains(found)) m_mapping_rows.emplace(found, index_of(*found));
    rows = &m_mapping_rows.at(found);
  }
  return *found;
}

}  // namespace ddbcap::import
