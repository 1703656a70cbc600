#pragma once

#include <map>
#include <string>

#include "formats/definitions/template.hpp"

namespace ddbcap::import {

// The stacks and SAM applications inside one stack. Each is read once, when it is first needed.
class NestedStacks {
public:
  NestedStacks(const Stack& parent, std::string region, Catalog& catalog);

  // As a map. Null for any other resource, and for a stack that is not at hand.
  Node outputs_of(const Node& resource, Template& parent);
  // Throws InputError with the faults of all of them.
  void read_all(Template& parent);

private:
  Node read(const Node& resource, Template& parent);
  std::string template_of(const Node& resource, const Node& location) const;
  Stack stack_of(const Node& resource, const std::string& path, Template& parent) const;

  const Stack& m_parent;
  std::string m_region;
  Catalog& m_catalog;
  std::map<const Node*, Node> m_outputs;
  Diagnostics m_faults;
};

}  // namespace ddbcap::import
