#include <algorithm>

#include "formats/definitions/aws_shapes.hpp"
#include "formats/definitions/kept_settings.hpp"
#include "formats/definitions/readers.hpp"
#include "input/quantity.hpp"
#include "input/timestamp.hpp"

namespace ddbcap::import {
namespace {

Node flag_for(const Node& status, bool on) {
  return status.is_null() ? Node() : Node::scalar(on ? "true" : "false", status.at);
}

bool is_enabled(const Node& status) {
  return status.text == "ENABLED" || status.text == "ENABLING" || status.text == "ACTIVE";
}

void read_replica_scaling(const Node& shape, TargetDefinition& target, const std::string& prefix) {
  for (const Dimension d : k_dimensions) {
    const Node& settings =
        dig(shape, {prefix + (d == Dimension::read ? "ProvisionedRead" : "ProvisionedWrite") +
                    "CapacityAutoScalingSettings"});
    if (is_true(settings["AutoScalingDisabled"])) continue;
    target.capacity[d].min.give(as_number(settings["MinimumUnits"]));
    target.capacity[d].max.give(as_number(settings["MaximumUnits"]));
    for (const Node& policy : entries(settings["ScalingPolicies"])) {
      give_tracking(target.capacity[d], read_tracking(policy));
      hold(target.capacity[d].origin.policy, named({.at = policy.at}, policy["PolicyName"]));
    }
  }
}

ReadWrite<double> warmth_in(const Node& shape) {
  const Node& warm = shape["WarmThroughput"];
  return {to_number(warm["ReadUnitsPerSecond"].text).value_or(0),
          to_number(warm["WriteUnitsPerSecond"].text).value_or(0)};
}

// The table exists, unlike one in the input of create-table.
void note_described(const Node& shape, TableOrigin& origin) {
  origin.is_described = true;
  origin.created = TimestampReader("", DateOrder::month_first).read(shape["CreationDateTime"].text);
  origin.described_warmth[""] = warmth_in(shape);
  for (const Node& index : shape["GlobalSecondaryIndexes"].children) {
    origin.described_indexes.insert(index["IndexName"].text);
    origin.described_warmth[index["IndexName"].text] = warmth_in(index);
  }
}

class CliReader {
public:
  CliReader(const Source& source, Catalog& catalog) : m_source(source), m_catalog(catalog) {}

  // One object may hold the outputs of several calls.
  bool read(const Node& output) {
    if (output.is_list())
      return std::ranges::all_of(output.children, [&](const Node& one) { return read(one); });
    if (output.find("KeySchema")) return read_table(output);
    bool recognised = false;
    for (const char* name : {"Table", "TableDescription"}) {
      if (output[name].is_map()) recognised = read_table(output[name]);
    }
    if (is_known_text(output["TableName"]) &&
        (!m_last.table || m_last.table->name != output["TableName"].text)) {
      m_last = {.name = output["TableName"].text, .region = m_source.region, .at = output.at};
    }
    for (const Node& part : output.children) recognised |= read_part(part, output);
    return recognised;
  }

private:
  bool read_table(const Node& shape) {
    const std::string region = region_of(shape["TableArn"], m_source.region);
    TableDefinition& table =
        m_catalog.define(shape["TableName"], {region}, shape.at, {}, {account_in(shape["TableArn"])});
    m_account = table.stack.account;
    table.described_in.insert(shape.at.path());
    table.has_fixed_home |= table.regions.front().name == region;
    m_last = {.table = &table, .region = region, .at = shape.at};
    RegionDefinition& own = table.region(region, shape.at);
    read_table_shape(shape, table, own);
    hold_table(table, Dialect::description, {.at = shape.at});
    keep_shared_settings(shape, table.origin);
    keep_regional_settings(shape, table.origin, own.origin);
    if (shape.find("TableStatus")) note_described(shape, table.origin);

    // A table that has always been provisioned has no summary.
    const Node& units = dig(shape, {"ProvisionedThroughput", "ReadCapacityUnits"});
    const Node implied =
        Node::scalar(units.text == "0" ? "PAY_PER_REQUEST" : "PROVISIONED", first_given(units, shape).at);
    table.mode.give(as_mode(first_given(dig(shape, {"BillingModeSummary", "BillingMode"}),
                                        first_given(shape["BillingMode"], implied))));
    own.table_class.give(
        as_table_class(first_given(dig(shape, {"TableClassSummary", "TableClass"}), shape["TableClass"])));
    table.stream.give(as_flag(dig(shape, {"StreamSpecification", "StreamEnabled"})));
    for (const Node& replica : entries(shape["Replicas"])) {
      const Node& name = dig(replica, {"RegionName"});
      if (!is_known_text(name) || name.text == region || replica["ReplicaStatus"].text == "DELETING")
        continue;
      RegionDefinition& other = table.replica(name.text, name.at);
      other.table_class.give(as_table_class(dig(replica, {"ReplicaTableClassSummary", "TableClass"})));
      keep_regional_settings(replica, table.origin, other.origin);
      read_throughput(replica, other.table());
      for (const Node& index : entries(replica["GlobalSecondaryIndexes"])) {
        if (is_known_text(index["IndexName"])) read_throughput(index, other.targets[index["IndexName"].text]);
      }
    }
    return true;
  }

  void read_replicas(const Node& description) {
    std::vector<std::string> regions;
    for (const Node& replica : entries(description["Replicas"]))
      regions.push_back(replica["RegionName"].text);
    if (regions.empty()) return;
    TableDefinition& table = m_catalog.define(description["TableName"], regions, description.at);
    table.prefer_home(m_catalog.home_region());
    for (const Node& replica : description["Replicas"].children) {
      RegionDefinition& region = table.region(replica["RegionName"].text, replica.at);
      read_replica_scaling(replica, region.table(), "Replica");
      for (const Node& shape : entries(replica["GlobalSecondaryIndexes"])) {
        read_replica_scaling(
            shape, region.targets[define_index(table, shape["IndexName"], "global", shape.at).name], "");
      }
    }
  }

  void read_scaling(const Node& list, const char* arn_field) {
    for (const Node& entry : entries(list)) {
      auto target = scaled_target(dig(entry, {"ResourceId"}), entry["ScalableDimension"],
                                  region_of(entry[arn_field], m_source.region));
      if (!target) continue;
      // Not every output has an ARN, so the table described before it in the file comes first.
      const bool follows_its_table = m_last.table != nullptr && m_last.table->name == target->table.name;
      if (follows_its_table && target->table.region.empty()) target->table.region = m_last.region;
      target->table.account = follows_its_table ? m_account : account_in(entry[arn_field]);
      const Holder holder =
          named({.at = entry.at}, first_given(entry["PolicyName"], entry["ScheduledActionName"]));
      if (list.key == "ScalableTargets") attach_limits(m_catalog, *target, read_limits(entry), holder);
      if (list.key == "ScalingPolicies") attach_tracking(m_catalog, *target, read_tracking(entry), holder);
      if (list.key == "ScheduledActions") attach_schedule(m_catalog, *target, read_schedule(entry), holder);
    }
  }

  // These outputs belong to the table named beside or before them.
  void attach(const Node& part, bool affects_cost, Catalog::Change change) {
    if (m_last.table || !m_last.name.empty()) {
      m_catalog.attach(m_last, std::move(change));
    } else {
      m_catalog.attach_by_file_name(part.at, m_source.region, affects_cost, std::move(change));
    }
  }

  void read_destinations(const Node& list) {
    Node active;
    for (const Node& destination : entries(list)) {
      if (is_enabled(destination["DestinationStatus"])) active = destination;
    }
    attach(list, true,
           [on = flag_for(list, active.is_map()), active](TableDefinition&, RegionDefinition& region) {
             region.kinesis.give(on);
             keep(region.origin.kinesis_arn, active["StreamArn"]);
             keep(region.origin.kinesis_precision, active["ApproximateCreationDateTimePrecision"]);
           });
  }

  bool read_part(const Node& part, const Node& output) {
    if (part.key == "TableAutoScalingDescription") {
      read_replicas(part);
    } else if (part.key == "ScalableTargets") {
      read_scaling(part, "ScalableTargetARN");
    } else if (part.key == "ScalingPolicies") {
      read_scaling(part, "PolicyARN");
    } else if (part.key == "ScheduledActions") {
      read_scaling(part, "ScheduledActionARN");
    } else if (part.key == "TimeToLiveDescription") {
      const Node name = is_enabled(part["TimeToLiveStatus"]) ? as_name(part["AttributeName"]) : Node();
      attach(part, false,
             [name](TableDefinition& table, RegionDefinition&) { table.ttl_attribute.give(name); });
    } else if (part.key == "ContinuousBackupsDescription") {
      const Node& status = dig(part, {"PointInTimeRecoveryDescription", "PointInTimeRecoveryStatus"});
      attach(part, true,
             [on = flag_for(status, is_enabled(status)), part](TableDefinition&, RegionDefinition& region) {
               region.pitr.give(on);
               keep(region.origin.recovery_days,
                    part["PointInTimeRecoveryDescription"]["RecoveryPeriodInDays"]);
             });
    } else if (part.key == "KinesisDataStreamDestinations") {
      read_destinations(part);
    } else if (part.key == "Tags") {
      attach(part, false, [output](TableDefinition& table, RegionDefinition& region) {
        keep_regional_settings(output, table.origin, region.origin);
      });
    } else if (part.key == "ContributorInsightsStatus") {
      const Node mode = as_insights(flag_for(part, is_enabled(part)), output["ContributorInsightsMode"]);
      attach(part, true,
             [mode, index = output["IndexName"].text](TableDefinition&, RegionDefinition& region) {
               region.targets[index].insights.give(mode);
             });
    } else {
      return false;
    }
    return true;
  }

  const Source& m_source;
  Catalog& m_catalog;
  TableReference m_last;
  std::string m_account;  // of the last table that was described
};

}  // namespace

bool read_cli_output(const std::vector<Node>& outputs, const Source& source, Catalog& catalog) {
  CliReader reader(source, catalog);
  return std::ranges::all_of(outputs, [&](const Node& output) { return reader.read(output); });
}

}  // namespace ddbcap::import
