#include "formats/definitions/kept_settings.hpp"

#include <algorithm>
#include <array>

namespace ddbcap::import {
namespace {

// clang-format off
constexpr auto k_read_properties = std::to_array<std::string_view>({
    "AttributeDefinitions", "BillingMode", "ContributorInsightsSpecification", "DeletionProtectionEnabled",
    "GlobalSecondaryIndexes", "GlobalTableSettingsReplicationMode", "GlobalTableWitnesses", "KeySchema",
    "KinesisStreamSpecification", "LocalSecondaryIndexes", "MultiRegionConsistency", "OnDemandThroughput",
    "PointInTimeRecoverySpecification", "PrimaryKey", "ProvisionedThroughput", "ReadOnDemandThroughputSettings",
    "ReadProvisionedThroughputSettings", "Region", "Replicas", "ResourcePolicy", "SSESpecification",
    "StreamSpecification", "TableClass", "TableName", "Tags", "TimeToLiveSpecification", "VectorIndexes",
    "WarmThroughput", "WriteOnDemandThroughputSettings", "WriteProvisionedThroughputSettings"});
// clang-format on

// An entry of a map, or of the one map in a Terraform block. It is unknown where the whole is.
const Node& member_of(const Node& owner, std::string_view name) {
  if (is_unknown(owner)) return owner;
  return owner.is_list() && !owner.children.empty() ? member_of(owner.children.front(), name) : owner[name];
}

// From a map, or from a list of Key and Value.
Node tag_map(const Node& tags) {
  if (!tags.is_list()) return tags;
  Node map = Node::map(tags.at);
  for (const Node& tag : tags.children) {
    const Node& key = member_of(tag, "Key");
    if (!is_known_text(key)) return unknown("a tag's key is not known", tag.at);
    map.append(key.text, tag["Value"]);
  }
  return map;
}

bool may_be_true(const Node& flag) {
  return is_true(flag) || is_unknown(flag);
}

}  // namespace

void keep(Node& setting, const Node& value) {
  if (value.is_null() || (value.is_scalar() && value.text.empty())) return;
  if (setting.is_null() || (find_unknown(setting) != nullptr && find_unknown(value) == nullptr))
    setting = value;
}

void hold(std::optional<Holder>& slot, const Holder& holder) {
  const std::string name = slot && !slot->name.empty() ? slot->name : holder.name;
  if (!slot || slot->id.empty()) slot = holder;
  slot->name = name;
}

void hold_table(TableDefinition& table, Dialect dialect, Holder holder) {
  if (table.origin.is_code() || dialect <= table.origin.dialect) return;
  table.origin.dialect = dialect;
  table.origin.resource = std::move(holder);
}

void keep_shared_settings(const Node& shape, TableOrigin& table) {
  const Node& encryption = shape["SSESpecification"];
  table.uses_kms |= may_be_true(member_of(encryption, "SSEEnabled")) || is_true(encryption["Enabled"]) ||
                    shape["SSEDescription"]["SSEType"].text == "KMS";
  keep(table.stream_view, member_of(shape["StreamSpecification"], "StreamViewType"));
}

void keep_regional_settings(const Node& shape, TableOrigin& table, RegionOrigin& region) {
  keep(region.tags, tag_map(shape["Tags"]));
  keep(region.kms_key, member_of(shape["SSESpecification"], "KMSMasterKeyId"));
  keep(region.kms_key, first_given(shape["SSEDescription"]["KMSMasterKeyArn"], shape["KMSMasterKeyId"]));
  keep(region.deletion_protection, shape["DeletionProtectionEnabled"]);
  keep(region.recovery_days, member_of(shape["PointInTimeRecoverySpecification"], "RecoveryPeriodInDays"));
  const Node& policy = shape["ResourcePolicy"];
  keep(region.resource_policy, policy.is_map() ? policy["PolicyDocument"] : policy);
  const Node& kinesis = shape["KinesisStreamSpecification"];
  keep(region.kinesis_arn, member_of(kinesis, "StreamArn"));
  keep(region.kinesis_precision, kinesis["ApproximateCreationDateTimePrecision"]);
  table.is_multi_account |= shape["GlobalTableSettingsReplicationMode"].text == "ENABLED";
}

bool is_read_property(std::string_view name) {
  return std::ranges::contains(k_read_properties, name);
}

void note_unread_properties(const Node& properties, TableOrigin& table) {
  for (const Node& property : properties.children) {
    if (properties.is_map() && !is_read_property(property.key)) table.unread.insert(property.key);
  }
  if (properties["StreamSpecification"].find("ResourcePolicy"))
    table.unread.insert("StreamSpecification.ResourcePolicy");
}

void keep_terraform_settings(const Node& values, TableOrigin& table, RegionOrigin& region) {
  const Node& encryption = values["server_side_encryption"];
  // The provider computes the block where the code has none.
  if (!is_unknown(encryption) && may_be_true(member_of(encryption, "enabled"))) {
    table.uses_kms = true;
    keep(region.kms_key, member_of(encryption, "kms_key_arn"));
  }
  keep(region.kms_key, values["kms_key_arn"]);
  keep(region.tags, values["tags"]);
  keep(region.deletion_protection, values["deletion_protection_enabled"]);
  // The same goes for a period that is not known.
  const Node& days = member_of(values["point_in_time_recovery"], "recovery_period_in_days");
  if (!is_unknown(days) && days.text != "0") keep(region.recovery_days, days);
  keep(table.stream_view, values["stream_view_type"]);
  if (is_true(values["propagate_tags"])) table.unread.insert("propagate_tags");
  for (const Node& tag : values["tags_all"].children) {
    if (!is_unknown(values["tags"]) && !values["tags"].find(tag.key))
      table.unread.insert("the provider's default_tags");
  }
  for (const Node& value : values.children) {
    const bool fills_it = value.key.starts_with("restore_") || value.key == "import_table";
    if (fills_it && (is_known_text(value) || !value.children.empty())) table.unread.insert(value.key);
  }
}

}  // namespace ddbcap::import
