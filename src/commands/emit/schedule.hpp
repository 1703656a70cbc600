#pragma once

#include <string>
#include <vector>

#include "commands/emit/parts.hpp"

namespace ddbcap::emit {

// A scheduled action as AWS takes it. A date that nobody gave is a variable.
struct WrittenAction {
  ScheduledAction action;
  std::string name;
  Text expression;
  Text start;  // empty for none
  Text end;
};

// The policy's actions that are yet to fire. Throws InputError past AWS's limit on them.
std::vector<WrittenAction> schedule_of(const Table& table, int target, Dimension dimension,
                                       const Policy& policy, Sheet& sheet);

// "cron(0 8 * * ? *) UTC, min 40", with a variable as its name in angle brackets.
std::string describe(const WrittenAction& written);
// An action as it is written, with no variables.
WrittenAction as_it_stands(const ScheduledAction& action);

}  // namespace ddbcap::emit
