#include "commands/emit/parts.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/definitions/values.hpp"
#include "input/diagnostics.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap::emit {
namespace {

constexpr Share k_required_target{0.7};
constexpr double k_alarm_utilization = 0.8;
constexpr int k_alarm_minutes = 5;

void refuse_bad_name(const std::string& name, const Location& at) {
  if (is_valid_name(name)) return;
  throw InputError(at, "DynamoDB does not accept the name " + quote(name),
                   "use 3 to 255 letters, digits, _, . and -");
}

void note_omissions(const Table& table, Sheet& sheet) {
  const auto note = [&](const std::string& text) { sheet.notes.push_back(table.name + ": " + text); };
  for (const Index& index : table.indexes) {
    if (index.type == IndexType::vector)
      note(fmt::format("the vector index {} is not written. Create it with the AWS CLI.", index.name));
  }
  for (const Replica& replica : table.replicas) {
    std::vector<std::string> left;
    if (!replica.backups.empty()) left.emplace_back("the backup plan");
    if (!replica.transfers.empty()) left.emplace_back("exports, imports and restores");
    if (replica.dax) left.emplace_back("the DAX cluster");
    if (replica.stream && replica.stream->lambda_triggers + replica.stream->pollers > 0)
      left.emplace_back("the stream's readers");
    if (!left.empty()) note(fmt::format("not written for {}: {}.", replica.region, show_list(left)));
  }
  if (!table.is_global() || table.home().mode == Mode::on_demand) return;
  for (int target = 0; target < table.targets(); ++target) {
    if (!table.has_capacity(target) || table.home().capacity[target].policy.write->target) continue;
    note(fmt::format(
        "a global table's writes must auto scale, so those of {} get a target of {} within the same bounds.",
        table.target_name(target), show_percent(k_required_target)));
  }
}

Key key_of(const Table& table, int target, Schema& schema, Sheet& sheet) {
  const std::string owner = table.target_name(target);
  const auto attribute = [&](const Value& name, const std::string& words, const std::string& what) {
    if (std::ranges::contains(schema.attributes, name, &Attribute::name)) return name;
    const auto type = name.is_variable ? table.key_types.end() : table.key_types.find(name.text);
    schema.attributes.push_back(
        {name, type != table.key_types.end()
                   ? Value{type->second}
                   : sheet.ask(words + " type", "The type of " + what + ".", {"S", "N", "B"})});
    return name;
  };
  const auto part = [&](const std::vector<std::string>& names, const char* role, bool required) {
    const std::string what = fmt::format("the {} key of {}", role, owner);
    std::vector<Value> values;
    values.reserve(names.size());
    for (const std::string& name : names) values.push_back(attribute({name}, table.name + " " + name, what));
    if (!values.empty() || !required) return values;
    const std::string words = fmt::format("{} {} key", owner, role);
    values.push_back(
        attribute(sheet.ask(words, "The name of " + what + ". It must differ from the other keys' names."),
                  words, what));
    return values;
  };
  const KeySchema& given = table.target_key(target);
  const bool is_local = !table.has_capacity(target);
  const bool needs_sort = is_local || (target == 0 && table.has_index(IndexType::local));
  if (given.partition.empty() && !needs_sort) {
    sheet.notes.push_back(owner +
                          ": the workload gives no key, so no sort key is written. Add one if it has one.");
  }
  return {is_local ? schema.keys.front().partition : part(given.partition, "partition", true),
          part(given.sort, "sort", needs_sort)};
}

// The most units a second that the settings allow.
double ceiling_of(const Table& table, const Replica& replica, int target, Dimension dimension) {
  if (replica.mode == Mode::on_demand) {
    const double warm = table.target_warm(target)[dimension];
    return replica.capacity[target].max_units[dimension].value_or(std::max(service::k_table_quota, warm));
  }
  const Policy policy = policy_of(table, replica, target, dimension);
  double most = policy.max;
  for (const ScheduledAction& action : policy.schedule)
    most = std::max({most, action.max.value_or(0), action.min.value_or(0)});
  return most;
}

}  // namespace

std::string Identifiers::make(const std::string& words) {
  constexpr std::size_t k_longest = 200;
  std::string id;
  bool starts_word = true;
  for (const char c : words) {
    if (absl::ascii_isalnum(c) && m_style == Style::pascal) id += starts_word ? absl::ascii_toupper(c) : c;
    if (absl::ascii_isalnum(c) && m_style == Style::snake) {
      id += std::string(starts_word && !id.empty() ? "_" : "") + absl::ascii_tolower(c);
    }
    starts_word = !absl::ascii_isalnum(c);
  }
  if (id.empty() || absl::ascii_isdigit(id.front()))
    id.insert(0, m_style == Style::snake ? "table_" : "Table");
  id.resize(std::min(id.size(), k_longest));
  std::string unique = id;
  while (!m_used.insert(unique).second)
    unique = fmt::format("{}{}{}", id, m_style == Style::snake ? "_" : "", ++m_repeats[id] + 1);
  return unique;
}

std::string shown(const Text& text) {
  std::string out;
  for (const Value& piece : text) out += piece.is_variable ? "<" + piece.text + ">" : piece.text;
  return out;
}

void Sheet::warn(const std::string& text) {
  if (warned.insert(text).second) notes.push_back(warnings.emplace_back(text));
}

Value Sheet::ask_once(const std::string& words, std::string description, std::string pattern) {
  const auto [place, is_new] = asked.try_emplace(words);
  if (is_new) {
    place->second = ask(words, std::move(description));
    variables.back().pattern = std::move(pattern);
  }
  return place->second;
}

Value Sheet::ask(const std::string& words, std::string description, std::vector<std::string> allowed) {
  variables.push_back({ids.make(words), std::move(description), std::move(allowed)});
  return {variables.back().id, true};
}

Schema schema_of(const DeployedTable& deployed, Sheet& sheet) {
  const Table& table = deployed.table;
  check_names(table);
  note_omissions(table, sheet);
  for (const int target : deployed.warm_already) {
    sheet.notes.push_back(table.target_name(target) +
                          ": its warm throughput is not written, since it has as much without it.");
  }
  Schema schema;
  for (int target = 0; target < table.targets(); ++target) {
    Value& name = schema.index_names.emplace_back(Value{target == 0 ? "" : table.index(target)->name});
    if (target > 0 && !table.index(target)->name_is_known) {
      name = sheet.ask(table.target_name(target) + " name",
                       fmt::format("The name in AWS of index {} of {}.", target, table.name));
    }
    const bool is_vector = target > 0 && table.index(target)->type == IndexType::vector;
    schema.keys.push_back(is_vector ? Key() : key_of(table, target, schema, sheet));
  }
  if (table.ttl_attribute) {
    schema.ttl = Value{*table.ttl_attribute};
  } else if (table.has_ttl()) {
    schema.ttl = sheet.ask(table.name + " ttl attribute",
                           "The attribute that holds the expiry time in " + table.name + ".");
  }
  const bool replicates = table.is_global() && !table.strong_replication;
  const bool has_stream =
      std::ranges::any_of(table.replicas, [](const Replica& replica) { return replica.stream.has_value(); });
  if ((replicates || has_stream) && import::is_known_text(deployed.origin.stream_view)) {
    schema.stream_view = Value{deployed.origin.stream_view.text};
  } else if (replicates) {
    schema.stream_view = Value{"NEW_AND_OLD_IMAGES"};  // replication needs it
  } else if (has_stream) {
    schema.stream_view =
        sheet.ask(table.name + " stream view", "What the stream of " + table.name + " holds.",
                  {"KEYS_ONLY", "NEW_IMAGE", "OLD_IMAGE", "NEW_AND_OLD_IMAGES"});
  }
  return schema;
}

Value name_in_aws(const Table& table, Sheet& sheet) {
  if (table.name_is_known) return {table.deployed_name};
  return sheet.ask(table.name + " table name", "The name in AWS of the table " + table.name + ".");
}

void check_names(const Table& table) {
  refuse_bad_name(table.deployed_name, table.at);
  for (const Index& index : table.indexes) refuse_bad_name(index.name, index.at);
}

std::vector<Alarm> alarms_of(const Table& table, const Replica& replica) {
  std::vector<Alarm> alarms;
  for (int target = 0; target < table.targets(); ++target) {
    if (!table.has_capacity(target)) continue;
    for (const Dimension d : k_dimensions) {
      const std::string name = table.target_name(target);
      alarms.push_back({target, fmt::format("{} throttles", name_of(d)),
                        fmt::format("{}s of {} are throttled.", aws_name(d), name),
                        fmt::format("{}ThrottleEvents", aws_name(d)), 0, 1});
      const std::optional<Policy>& policy = replica.capacity[target].policy[d];
      const double share =
          std::max(k_alarm_utilization, policy && policy->target ? policy->target->value : 0);
      const double ceiling = ceiling_of(table, replica, target, d);
      alarms.push_back({target, fmt::format("{} utilization", name_of(d)),
                        fmt::format("{}s of {} are above {} of the {} units a second that it may reach.",
                                    aws_name(d), name, show_percent(share), show_number(ceiling)),
                        fmt::format("Consumed{}CapacityUnits", aws_name(d)),
                        std::round(ceiling * share * k_minute.count()), k_alarm_minutes});
    }
  }
  return alarms;
}

Policy with_target(Policy policy) {
  if (!policy.target) policy.target = k_required_target;
  return policy;
}

Policy policy_of(const Table& table, const Replica& replica, int target, Dimension dimension) {
  const Policy& policy = replica.capacity[target].policy[dimension].value();
  return table.is_global() && dimension == Dimension::write ? with_target(policy) : policy;
}

std::string insights_mode(const DeployedTable& deployed, const Replica& replica, int target) {
  const Insights insights = deployed.table.target_insights(replica, target);
  if (insights == Insights::all_keys) return "ACCESSED_AND_THROTTLED_KEYS";
  // An LSI's keys show in its table's report. Throttled keys alone cost next to nothing until they throttle.
  const auto is_here = [&](int at_risk) { return deployed.table.capacity_owner(at_risk) == target; };
  return insights == Insights::throttled_keys || std::ranges::any_of(deployed.keys_at_risk, is_here)
             ? "THROTTLED_KEYS"
             : "";
}

std::string scalable_dimension(int target, Dimension dimension) {
  return fmt::format("dynamodb:{}:{}CapacityUnits", target == 0 ? "table" : "index", aws_name(dimension));
}

std::string utilization_metric(Dimension dimension) {
  return fmt::format("DynamoDB{}CapacityUtilization", aws_name(dimension));
}

std::string policy_name_start(Dimension dimension) {
  return utilization_metric(dimension) + ":";
}

double target_percent(const Policy& policy) {
  return round_half_up(*policy.target * 100, 6);
}

const char* aws_name(Dimension dimension) {
  return dimension == Dimension::read ? "Read" : "Write";
}

const char* aws_name(Mode mode) {
  return mode == Mode::on_demand ? "PAY_PER_REQUEST" : "PROVISIONED";
}

const char* aws_name(TableClass table_class) {
  return table_class == TableClass::standard ? "STANDARD" : "STANDARD_INFREQUENT_ACCESS";
}

const char* aws_name(Projection projection) {
  if (projection == Projection::all) return "ALL";
  return projection == Projection::keys_only ? "KEYS_ONLY" : "INCLUDE";
}

}  // namespace ddbcap::emit
