#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "formats/definitions/readers.hpp"

namespace ddbcap::import {

// A CloudFormation template, evaluated as far as it can be without deploying it.
class Template {
public:
  Template(const Node& root, const Source& source, std::string region);

  const std::vector<Node>& resources() const { return m_resources.children; }  // with loops expanded
  const Node* find_resource(const std::string& id) const;

  // Whether the resource's condition holds. Throws InputError where that is not known.
  bool is_created(const Node& resource);

  // With every intrinsic function applied. AWS::NoValue is null, and is left out of lists and maps.
  Node evaluate(const Node& node);

  // The unknown text that a Ref to the resource gives.
  static std::string reference_to(const std::string& id);

private:
  using Lookup = std::unordered_map<std::string_view, const Node*>;
  using Bindings = std::vector<std::pair<std::string, std::string>>;

  Node expand_loops(const Node& node, Bindings& bindings);
  void expand_loop(const Node& loop, Bindings& bindings, Node& into);

  Node call(std::string_view function, const Node& argument);
  Node reference(const std::string& name, const Location& at);
  Node parameter(const Node& declaration, const Location& at);
  Node attribute(const std::string& path, const Location& at) const;
  Node condition(const Node& name);
  Node logic(std::string_view function, const Node& argument);
  Node substitute(const Node& argument);
  Node find_in_map(const Node& argument);
  void spend(std::size_t bytes, const Location& at);

  std::string m_region;
  Node m_resources;
  Node m_conditions;
  Lookup m_parameters;
  Lookup m_supplied;
  Lookup m_mappings;
  Lookup m_condition_index;
  Lookup m_resource_index;
  std::unordered_map<const Node*, Lookup> m_mapping_rows;
  std::unordered_map<std::string, Node> m_decided;  // null while it is being decided
  int m_open_conditions = 0;
  int m_depth = 0;
  std::size_t m_spent = 0;
};

// The name of the intrinsic function that a node calls, without "Fn::" or "!". Empty for any other node.
std::string_view function_called(const Node& node);

// Gives each table the rules of the AWS Backup plans that select it.
struct TemplateTable {
  TableDefinition* table;
  std::vector<std::string> names;  // the texts, known or not, by which the template refers to it
  Node tags;
};
void read_backup_plans(Template& stack, const std::vector<TemplateTable>& tables, Catalog& catalog);

}  // namespace ddbcap::import
