#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "commands/emit/chosen.hpp"

namespace ddbcap {

// Nothing where the setting is not there.
using SettingValue = std::variant<std::monostate, double, std::string>;

// One attribute of one resource, or a whole resource that is to go.
struct SettingChange {
  // Of the resource. `command` is for a setting that has no place in the code.
  enum class Action { change, add, remove, command };

  Action action = Action::change;
  std::string address;  // a Terraform address, a logical id, or a path in the workload
  std::string type;     // of a CloudFormation resource that is to be added
  std::string cdk_path;
  Location at;
  std::string attribute;
  SettingValue from;
  SettingValue to;
};

struct CommandStep {
  std::string text;
  std::vector<std::string> commands;
};

// The share of the units that throttle.
struct ThrottledShares {
  Share before;
  Share after;
};

struct TableChanges {
  std::string name;
  std::optional<std::string> deployed_name;
  std::string held_in;  // terraform, cloudformation, description or workload
  bool is_new = false;
  std::vector<std::string> new_indexes;
  Dollars saving;      // a month, at list prices
  Dollars prewarming;  // once
  ThrottledShares throttled;
  std::vector<SettingChange> changes;  // those of one resource stand together
  std::vector<std::string> notes;
  std::vector<CommandStep> steps;
  std::vector<CommandStep> after_deploy;  // what is left of the steps once the code is deployed

  bool has_changes() const { return !changes.empty() || !steps.empty(); }
};

struct ShellVariable {
  std::string name;
  std::string description;
};

// What differs between today's tables and an option.
struct Changes {
  std::string name;
  std::string option;
  Currency currency;
  Dollars before;
  Dollars after;
  std::vector<std::string> notes;
  ThrottledShares throttled;
  Dollars prewarming;  // once
  Dollars upfront;     // of new reservations
  std::vector<ShellVariable> variables;
  std::vector<CommandStep> quotas;   // before any table's steps
  std::vector<TableChanges> tables;  // those that change, or are new
  std::vector<std::string> unchanged;

  bool is_empty() const;
};

// `now` is an instant, before which nothing is scheduled.
Changes changes_of(const Chosen& chosen, std::int64_t now);

}  // namespace ddbcap
