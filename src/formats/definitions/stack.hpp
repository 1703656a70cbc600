#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/definitions/readers.hpp"

namespace ddbcap::import {

// One deployment of a template.
struct Stack {
  Source source;
  StackId id;
  Node pseudo_parameters = Node::map();          // those that are known, such as AWS::StackName
  std::map<std::string, std::string> cdk_paths;  // by logical id
  std::vector<std::string> parents;              // the paths of the templates that it is nested in
};

// Gives the stack's outputs, as a map.
Node read_stack(const Node& root, const Stack& stack, Catalog& catalog);

// Whether a file's text names a type of resource that DynamoDB bills for.
bool names_a_billed_resource(std::string_view text);

}  // namespace ddbcap::import
