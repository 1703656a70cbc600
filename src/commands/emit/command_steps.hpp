#pragma once

#include "commands/emit/changes.hpp"
#include "commands/emit/difference.hpp"
#include "plan/aws_cli.hpp"

namespace ddbcap::emit {

// The commands that make the difference, in an order that never leaves the table with less than it needs.
void add_command_steps(const Difference& difference, const LeftToCommands& left,
                       const TableCommands& commands, TableChanges& out);

}  // namespace ddbcap::emit
