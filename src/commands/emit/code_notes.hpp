#pragma once

#include <map>
#include <string>
#include <vector>

#include "commands/emit/attributes.hpp"

namespace ddbcap::emit {

// What a Terraform resource is to add to its ignore_changes.
struct Ignored {
  Spot owner;
  std::vector<std::string> attributes;
};

using Ignores = std::map<std::string, Ignored>;  // by address

// What to know before making the changes that `out` lists.
void add_code_notes(Language language, const Ignores& ignores, TableChanges& out);

}  // namespace ddbcap::emit
