#pragma once

#include <string>
#include <vector>

#include "formats/definitions/definition.hpp"

namespace ddbcap::import {

class Catalog;

// The resources that an AWS Backup plan is given, which may be those of any file.
struct BackupSelection {
  std::string id;
  Location at;
  std::string region;
  std::string account;
  std::string plan;  // the same for each selection of one plan
  Node rules;        // as CloudFormation writes them; null where another stack may hold them
  Node selection;    // likewise: Resources, NotResources, ListOfTags and Conditions
  // Those of the two lists whose ARNs are not known yet.
  std::vector<TableDefinition*> tables;
  std::vector<TableDefinition*> excluded;
  bool lacks_plan = false;  // no file can hold it
};

// Gives each table the rules of the plans that select it, in the plan's region.
void apply_selections(const std::vector<BackupSelection>& selections, Catalog& catalog);

// An ARN of another service's resource, for one that is not known but is certain to be no table's.
constexpr const char* k_other_arn = "arn:aws:other:::resource";

}  // namespace ddbcap::import
