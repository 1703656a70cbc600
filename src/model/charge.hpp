#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "model/enum_table.hpp"
#include "model/policy.hpp"

namespace ddbcap {

// What a line of the bill is for.
enum class Charge {
  ondemand_read,
  ondemand_write,
  ondemand_replicated_write,
  provisioned_read,
  provisioned_write,
  provisioned_replicated_write,
  reserved_1y_read_hourly,
  reserved_1y_read_upfront,
  reserved_1y_write_hourly,
  reserved_1y_write_upfront,
  reserved_3y_read_hourly,
  reserved_3y_read_upfront,
  reserved_3y_write_hourly,
  reserved_3y_write_upfront,
  savings_plan_unused,
  warm_read,
  warm_write,
  storage,
  pitr,
  backup,
  aws_backup_warm,
  aws_backup_cold,
  aws_backup_cold_early_delete,
  restore,
  aws_backup_restore_warm,
  aws_backup_restore_cold,
  export_full,
  export_incremental,
  import,
  bulk_put_standard,
  bulk_put_accelerated,
  bulk_put_vector_standard,
  vector_write,
  vector_search,
  streams_read,
  kinesis_cdc,
  glue_cdc,
  contributor_insights_rule,
  contributor_insights_event,
  autoscaling_alarms,
  dax,
  count
};

enum class ChargeGroup {
  throughput,
  reserved_hours,
  reserved_upfront,
  savings_plan,
  warming,
  storage,
  backup,
  restore,
  exports,
  imports,
  bulk_put,
  feature,
  dax
};

struct ChargeInfo {
  Charge id;
  std::string_view name;  // in price books and reports
  std::string_view unit;
  ChargeGroup group;
  std::string_view usage_type;  // in DynamoDB's price list; empty for what AWS lists elsewhere
  bool by_class = false;
  double free_tier = 0;  // units a month
};

// clang-format off
inline constexpr auto k_charges = std::to_array<ChargeInfo>({
  {Charge::ondemand_read, "ondemand_read", "RRU", ChargeGroup::throughput, "ReadRequestUnits", true},
  {Charge::ondemand_write, "ondemand_write", "WRU", ChargeGroup::throughput, "WriteRequestUnits", true},
  {Charge::ondemand_replicated_write, "ondemand_replicated_write", "rWRU", ChargeGroup::throughput, "ReplWriteRequestUnits", true},
  {Charge::provisioned_read, "provisioned_read", "RCU-hour", ChargeGroup::throughput, "ReadCapacityUnit-Hrs", true, 18600},
  {Charge::provisioned_write, "provisioned_write", "WCU-hour", ChargeGroup::throughput, "WriteCapacityUnit-Hrs", true, 18600},
  {Charge::provisioned_replicated_write, "provisioned_replicated_write", "rWCU-hour", ChargeGroup::throughput, "ReplWriteCapacityUnit-Hrs", true, 18600},
  {Charge::reserved_1y_read_hourly, "reserved_1y_read_hourly", "RCU-hour", ChargeGroup::reserved_hours},
  {Charge::reserved_1y_read_upfront, "reserved_1y_read_upfront", "RCU", ChargeGroup::reserved_upfront},
  {Charge::reserved_1y_write_hourly, "reserved_1y_write_hourly", "WCU-hour", ChargeGroup::reserved_hours},
  {Charge::reserved_1y_write_upfront, "reserved_1y_write_upfront", "WCU", ChargeGroup::reserved_upfront},
  {Charge::reserved_3y_read_hourly, "reserved_3y_read_hourly", "RCU-hour", ChargeGroup::reserved_hours},
  {Charge::reserved_3y_read_upfront, "reserved_3y_read_upfront", "RCU", ChargeGroup::reserved_upfront},
  {Charge::reserved_3y_write_hourly, "reserved_3y_write_hourly", "WCU-hour", ChargeGroup::reserved_hours},
  {Charge::reserved_3y_write_upfront, "reserved_3y_write_upfront", "WCU", ChargeGroup::reserved_upfront},
  {Charge::savings_plan_unused, "savings_plan_unused", "USD", ChargeGroup::savings_plan},
  {Charge::warm_read, "warm_read", "RCU", ChargeGroup::warming},
  {Charge::warm_write, "warm_write", "WCU", ChargeGroup::warming},
  {Charge::storage, "storage", "GB-month", ChargeGroup::storage, "TimedStorage-ByteHrs", true, 25},
  {Charge::pitr, "pitr", "GB-month", ChargeGroup::feature, "TimedPITRStorage-ByteHrs"},
  {Charge::backup, "backup", "GB-month", ChargeGroup::backup, "TimedBackupStorage-ByteHrs"},
  {Charge::aws_backup_warm, "aws_backup_warm", "GB-month", ChargeGroup::backup},
  {Charge::aws_backup_cold, "aws_backup_cold", "GB-month", ChargeGroup::backup},
  {Charge::aws_backup_cold_early_delete, "aws_backup_cold_early_delete", "GB-month", ChargeGroup::backup},
  {Charge::restore, "restore", "GB", ChargeGroup::restore, "RestoreDataSize-Bytes"},
  {Charge::aws_backup_restore_warm, "aws_backup_restore_warm", "GB", ChargeGroup::restore},
  {Charge::aws_backup_restore_cold, "aws_backup_restore_cold", "GB", ChargeGroup::restore},
  {Charge::export_full, "export_full", "GB", ChargeGroup::exports, "ExportDataSize-Bytes"},
  {Charge::export_incremental, "export_incremental", "GB", ChargeGroup::exports, "IncrementalExportDataSize-Bytes"},
  {Charge::import, "import", "GB", ChargeGroup::imports, "ImportDataSize-Bytes"},
  {Charge::bulk_put_standard, "bulk_put_standard", "GB", ChargeGroup::bulk_put, "StandardBulkPut-Bytes", true},
  {Charge::bulk_put_accelerated, "bulk_put_accelerated", "GB", ChargeGroup::bulk_put, "AcceleratedBulkPut-Bytes", true},
  {Charge::bulk_put_vector_standard, "bulk_put_vector_standard", "GB", ChargeGroup::bulk_put, "VectorStandardBulkPut-Bytes", true},
  {Charge::vector_write, "vector_write", "GB", ChargeGroup::feature, "VectorWriteRequest", true},
  {Charge::vector_search, "vector_search", "GB", ChargeGroup::feature, "VectorSearch", true},
  {Charge::streams_read, "streams_read", "request", ChargeGroup::feature, "Streams-Requests", false, 2'500'000},
  {Charge::kinesis_cdc, "kinesis_cdc", "CDC-unit", ChargeGroup::feature, "ChangeDataCaptureUnits-Kinesis"},
  {Charge::glue_cdc, "glue_cdc", "CDC-unit", ChargeGroup::feature, "ChangeDataCaptureUnits-ElasticViews"},
  {Charge::contributor_insights_rule, "contributor_insights_rule", "rule-month", ChargeGroup::feature},
  {Charge::contributor_insights_event, "contributor_insights_event", "event", ChargeGroup::feature},
  {Charge::autoscaling_alarms, "autoscaling_alarms", "alarm-month", ChargeGroup::feature, "", false, 10},
  {Charge::dax, "dax", "node-hour", ChargeGroup::dax},
});
// clang-format on
static_assert(has_every_id_in_order<Charge>(k_charges));

constexpr const ChargeInfo& info_of(Charge charge) {
  return k_charges[static_cast<std::size_t>(charge)];
}

// Whether it pays for reads and writes, by the unit or through a commitment.
bool is_throughput(Charge charge);

Charge throughput_charge(Mode mode, Dimension dimension, bool replicated = false);
Charge reserved_charge(int years, Dimension dimension, bool upfront);

// The rate at which a charge is paid.
enum class Payment { list, free_tier, savings_plan };

// What one row of a price book prices.
struct PriceItem {
  Charge charge = Charge::storage;
  Payment payment = Payment::list;
  std::string node;  // the node type, for DAX
};

// Such as `storage`, `free_tier_storage` or `dax_r5.large`.
std::string name_of(const PriceItem& item);
// Nothing for a name that this release does not know, which a price book may still hold.
std::optional<PriceItem> price_item_named(std::string_view name);

}  // namespace ddbcap
