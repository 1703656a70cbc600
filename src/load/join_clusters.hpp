#pragma once

#include "formats/definitions/catalog.hpp"

namespace ddbcap {

// Gives each of the sources' DAX clusters to a table of the document, in its region. Throws InputError.
void join_clusters(Node& document, import::Catalog& catalog);

}  // namespace ddbcap
