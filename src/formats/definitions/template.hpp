#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/definitions/stack.hpp"

namespace ddbcap::import {

// A CloudFormation template, evaluated as far as it can be without deploying it.
class Template {
public:
  // Gives the outputs of a nested stack's resource.
  using NestedOutputs = std::function<Node(const Node& resource)>;

  Template(const Node& root, const Stack& stack, std::string region, Catalog::Shared& shared,
           NestedOutputs nested);

  const std::vector<Node>& resources() const { return m_resources.children; }  // with loops expanded
  const Node* find_resource(const std::string& id) const;

  // Whether the resource's condition holds. Throws InputError where that is not known.
  bool is_created(const Node& resource);
  // The same as a flag, which is unknown in that case.
  Node created(const Node& resource);
  bool may_be_created(const Node& resource) { return created(resource).text != "false"; }

  // With every intrinsic function applied. AWS::NoValue is null, and is left out of lists and maps.
  Node evaluate(const Node& node);

  // The same, but a fault makes the value unknown. For what may have nothing to do with DynamoDB.
  Node evaluate_if_sound(const Node& node);

  // The unknown text that a Ref to the resource gives. No other stack gives the same.
  std::string reference_to(const std::string& id) const;

  // Of what has been evaluated so far. A secret parameter is not among them.
  const std::set<std::string>& defaults_taken() const { return m_defaults_taken; }
  bool chose_by_region() const { return m_chose_by_region; }

  // As a map. Those that it exports are shared with the stacks that are read later.
  Node publish_outputs();

private:
  using Lookup = std::unordered_map<std::string_view, const Node*>;
  using Bindings = std::vector<std::pair<std::string, std::string>>;

  Node expand_loops(const Node& node, Bindings& bindings);
  void expand_loop(const Node& loop, Bindings& bindings, Node& into);

  Node call(std::string_view function, const Node& argument);
  Node reference(const std::string& name, const Location& at);
  Node parameter(const Node& declaration, const Location& at);
  Node attribute(const std::string& path, const Location& at);
  std::string export_key(const std::string& name) const;
  Lookup index_of(const Node& map);
  const Node& given_once(const Node& entry) const;
  Node condition(const Node& name);
  Node logic(std::string_view function, const Node& argument);
  Node substitute(const Node& argument);
  Node find_in_map(const Node& argument);
  void spend(std::size_t bytes, const Location& at);

  const Node& m_root;
  const Stack& m_stack;
  std::string m_region;
  Catalog::Shared& m_shared;
  NestedOutputs m_nested;
  int m_number;
  std::unordered_map<const Node*, const Node*> m_repeats;  // an entry, and the next of the same key
  Node m_resources;
  Node m_conditions;
  Lookup m_parameters;
  Lookup m_supplied;
  Lookup m_mappings;
  Lookup m_condition_index;
  Lookup m_resource_index;
  std::unordered_map<const Node*, Lookup> m_mapping_rows;
  std::unordered_map<std::string, Node> m_decided;  // null while it is being decided
  std::set<std::string> m_defaults_taken;
  bool m_chose_by_region = false;
  int m_open_conditions = 0;
  int m_depth = 0;
  std::size_t m_spent = 0;
};

// The name of the intrinsic function that a node calls, without "Fn::" or "!". Empty for any other node.
std::string_view function_called(const Node& node);

// Whether ddbcap reads resources of this type, or would have to.
bool bears_on_dynamodb(std::string_view type);

}  // namespace ddbcap::import
