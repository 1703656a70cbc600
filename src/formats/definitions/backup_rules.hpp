#pragma once

#include <vector>

#include "formats/definitions/catalog.hpp"

namespace ddbcap::import {

// The rules of one AWS Backup plan, as entries of a table's `backups`. Where start windows overlap, AWS takes
// only the backup that is kept longest, so the other rules come out less frequent, or not at all.
std::vector<Node> to_backups(const Node& rules, const std::string& selection_id, Catalog& catalog);

}  // namespace ddbcap::import
