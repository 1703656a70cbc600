#pragma once

#include <unordered_map>

#include "formats/definitions/catalog.hpp"

namespace ddbcap {

// Pairs the workload's tables with the sources', and adds an entry for each that the workload does not name.
// Gives each source table's position among the workload's tables. Throws InputError.
std::unordered_map<const import::TableDefinition*, std::size_t> match_tables(Node& tables,
                                                                             import::Catalog& catalog);

}  // namespace ddbcap
