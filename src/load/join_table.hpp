#pragma once

#include "formats/definitions/definition.hpp"
#include "input/node.hpp"

namespace ddbcap {

// Adds what the sources say of a table to what the workload says. Throws InputError where the two differ,
// or where neither gives a value that affects cost.
void join_table(Node& written, import::TableDefinition& definition);

}  // namespace ddbcap
