#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "commands/emit/parts.hpp"

namespace ddbcap::emit {

// The settings of a table in one region that move no cost, as its sources give them.
struct Kept {
  std::vector<std::pair<std::string, Value>> tags;
  bool may_have_other_tags = false;
  std::optional<Value> kms_key;
  bool deletion_protection = true;
  std::optional<bool> pitr;  // nothing for a table that exists, where no file shows it
  std::optional<double> recovery_days;
  std::string resource_policy;  // JSON
  std::optional<Value> kinesis_arn;
  std::string kinesis_precision;
};

enum class KeyNaming { any, arn_only };

// By replica. Asks for the values that are not known, and warns of the settings that cannot be carried over.
std::vector<Kept> kept_of(const DeployedTable& deployed, KeyNaming key_naming, Sheet& sheet);

void warn_not_carried(const Table& table, const std::vector<std::string>& settings, Sheet& sheet);

// Points to `emit changes`, where any table comes from a source.
void note_existing(const Deployment& deployment, Sheet& sheet);

}  // namespace ddbcap::emit
