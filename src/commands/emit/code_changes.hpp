#pragma once

#include "commands/emit/changes.hpp"
#include "commands/emit/difference.hpp"

namespace ddbcap::emit {

// Spells the difference as the table's own files do, and notes what to heed when they are applied.
LeftToCommands add_code_changes(const Difference& difference, TableChanges& out);

}  // namespace ddbcap::emit
