#include "support/joined.hpp"

namespace ddbcap::test {
namespace {

using Names = std::vector<std::string>;

const std::string k_source = "sources: a.json\n";
const std::string k_both_sources = "sources: [a.json, b.json]\n";

// A new table's list of GSIs is unknown even where the code has none.
const std::string k_index_plan = R"({"format_version": "1.2",
"planned_values": {"root_module": {"resources": [
  {"address": "aws_dynamodb_global_secondary_index.depot", "type": "aws_dynamodb_global_secondary_index",
   "name": "depot", "values": {"table_name": "parcels", "index_name": "by-depot", "on_demand_throughput": [],
    "key_schema": [{"attribute_name": "depot", "attribute_type": "S", "key_type": "HASH"},
                   {"attribute_name": "lane", "attribute_type": "N", "key_type": "HASH"},
                   {"attribute_name": "due", "attribute_type": "N", "key_type": "RANGE"}],
    "projection": [{"projection_type": "INCLUDE", "non_key_attributes": ["weight"]}],
    "provisioned_throughput": [{"read_capacity_units": 11, "write_capacity_units": 12}]}},
  {"address": "aws_dynamodb_table.t", "type": "aws_dynamodb_table", "name": "t",
   "values": {"name": "parcels", "hash_key": "id", "attribute": [{"name": "id", "type": "S"}],
    "billing_mode": "PROVISIONED", "read_capacity": 3, "write_capacity": 4}}]}},
"resource_changes": [
  {"address": "aws_dynamodb_global_secondary_index.depot",
   "change": {"after_unknown": {"arn": true, "warm_throughput": true}}},
  {"address": "aws_dynamodb_table.t",
   "change": {"after_unknown": {"arn": true, "global_secondary_index": true}}}]})";

// A state repeats the index in its table. The resource's warm_throughput is an object, not a block.
const std::string k_index_state = R"({"format_version": "1.0", "values": {"root_module": {"resources": [
  {"type": "aws_dynamodb_table", "name": "t", "values": {"name": "parcels", "hash_key": "id",
   "billing_mode": "PAY_PER_REQUEST", "global_secondary_index": [{"name": "by-depot", "hash_key": "depot",
    "range_key": "", "projection_type": "KEYS_ONLY", "non_key_attributes": [], "read_capacity": 0}]}},
  {"type": "aws_dynamodb_global_secondary_index", "name": "depot",
   "values": {"table_name": "parcels", "index_name": "by-depot", "provisioned_throughput": [],
    "key_schema": [{"attribute_name": "depot", "attribute_type": "S", "key_type": "HASH"}],
    "projection": [{"projection_type": "KEYS_ONLY", "non_key_attributes": null}],
    "on_demand_throughput": [{"max_read_request_units": 800, "max_write_request_units": null}],
    "warm_throughput": {"read_units_per_second": 15000, "write_units_per_second": 6000}}}]}}})";

// Before version 6 of the provider, only the provider's own configuration holds a replica's region.
const std::string k_replica_plan = R"({"format_version": "1.2",
"planned_values": {"root_module": {"resources": [
  {"address": "aws_dynamodb_table.t", "type": "aws_dynamodb_table", "name": "t",
   "values": {"name": "parcels", "hash_key": "id", "billing_mode": "PAY_PER_REQUEST", "replica": [],
    "stream_enabled": true, "table_class": "STANDARD_INFREQUENT_ACCESS",
    "point_in_time_recovery": [{"enabled": true}]}},
  {"address": "aws_dynamodb_table_replica.a", "type": "aws_dynamodb_table_replica", "name": "a",
   "values": {"point_in_time_recovery": false, "table_class_override": null}},
  {"address": "aws_dynamodb_table_replica.b", "type": "aws_dynamodb_table_replica", "name": "b",
   "values": {"region": "us-west-2", "point_in_time_recovery": true, "table_class_override": "STANDARD"}}]}},
"resource_changes": [
  {"address": "aws_dynamodb_table_replica.a", "change": {"after_unknown": {"global_table_arn": true}}},
  {"address": "aws_dynamodb_table_replica.b", "change": {"after_unknown": {"global_table_arn": true}}}],
"configuration": {
  "provider_config": {"aws": {"expressions": {"region": {"constant_value": "eu-west-1"}}},
                      "aws.north": {"expressions": {"region": {"constant_value": "eu-north-1"}}}},
  "root_module": {"resources": [
    {"address": "aws_dynamodb_table.t", "provider_config_key": "aws"},
    {"address": "aws_dynamodb_table_replica.a", "provider_config_key": "aws.north",
     "expressions": {"global_table_arn": {"references": ["aws_dynamodb_table.t.arn"]}}},
    {"address": "aws_dynamodb_table_replica.b", "provider_config_key": "aws",
     "expressions": {"global_table_arn": {"references": ["aws_dynamodb_table.t.arn"]}}}]}}})";

const std::string k_replica_state = R"({"format_version": "1.0", "values": {"root_module": {"resources": [
  {"type": "aws_dynamodb_table", "name": "t", "values": {"name": "parcels", "billing_mode": "PAY_PER_REQUEST",
   "arn": "arn:aws:dynamodb:eu-west-1:123456789012:table/parcels",
   "replica": [{"region_name": "eu-north-1", "point_in_time_recovery": true}]}},
  {"type": "aws_dynamodb_table_replica", "name": "r",
   "values": {"point_in_time_recovery": true, "table_class_override": "",
    "arn": "arn:aws:dynamodb:eu-north-1:123456789012:table/parcels",
    "global_table_arn": "arn:aws:dynamodb:eu-west-1:123456789012:table/parcels"}}]}}})";

const std::string k_switches_state = R"({"format_version": "1.0", "values": {"root_module": {"resources": [
  {"type": "aws_dynamodb_table", "name": "a", "values": {"name": "parcels", "billing_mode": "PAY_PER_REQUEST",
   "global_secondary_index": [{"name": "by-depot", "hash_key": "depot", "projection_type": "ALL"}]}},
  {"type": "aws_dynamodb_table", "name": "b", "values": {"name": "routes", "billing_mode": "PAY_PER_REQUEST",
   "global_secondary_index": [{"name": "by-van", "hash_key": "van", "projection_type": "ALL"}]}},
  {"type": "aws_dynamodb_table", "name": "c", "values": {"name": "vans", "billing_mode": "PAY_PER_REQUEST"}},
  {"type": "aws_dynamodb_kinesis_streaming_destination", "name": "k",
   "values": {"table_name": "routes", "stream_arn": "arn:aws:kinesis:us-east-1:123456789012:stream/vans"}},
  {"type": "aws_dynamodb_contributor_insights", "name": "a",
   "values": {"table_name": "parcels", "index_name": ""}},
  {"type": "aws_dynamodb_contributor_insights", "name": "b",
   "values": {"table_name": "routes", "index_name": "by-van", "mode": "ACCESSED_AND_THROTTLED_KEYS"}},
  {"type": "aws_dynamodb_contributor_insights", "name": "c",
   "values": {"table_name": "vans", "index_name": null, "mode": "THROTTLED_KEYS"}}]}}})";

// The provider keeps an action's bounds as text, which is empty where one is left out.
const std::string k_action_state = R"json({"format_version": "1.0", "values": {"root_module": {"resources": [
  {"type": "aws_dynamodb_table", "name": "t",
   "values": {"name": "parcels", "read_capacity": 3, "write_capacity": 4}},
  {"type": "aws_appautoscaling_target", "name": "w", "values": {"min_capacity": 2, "max_capacity": 90,
   "resource_id": "table/parcels", "scalable_dimension": "dynamodb:table:WriteCapacityUnits"}},
  {"type": "aws_appautoscaling_scheduled_action", "name": "open",
   "values": {"resource_id": "table/parcels", "scalable_dimension": "dynamodb:table:WriteCapacityUnits",
    "schedule": "cron(30 6 ? * MON-FRI *)", "timezone": "Europe/Oslo", "start_time": null, "end_time": null,
    "scalable_target_action": [{"min_capacity": "40", "max_capacity": ""}]}},
  {"type": "aws_appautoscaling_scheduled_action", "name": "shut",
   "values": {"resource_id": "table/parcels", "scalable_dimension": "dynamodb:table:WriteCapacityUnits",
    "schedule": "cron(0 20 * * ? *)", "timezone": "UTC",
    "scalable_target_action": [{"min_capacity": "2", "max_capacity": "60"}]}}]}}})json";

// In a stack for any region, CDK guards each replica against the region that the stack lands in.
const std::string k_cdk_stack = R"({"Resources": {
  "Parcels": {"Type": "AWS::DynamoDB::Table", "Properties": {"BillingMode": "PAY_PER_REQUEST",
    "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
    "StreamSpecification": {"StreamViewType": "NEW_AND_OLD_IMAGES"},
    "PointInTimeRecoverySpecification": {"PointInTimeRecoveryEnabled": true}}},
  "North": {"Type": "Custom::DynamoDBReplica", "Condition": "NotNorth",
    "Properties": {"ServiceToken": {"Fn::GetAtt": ["Provider", "Outputs.Handler"]},
      "TableName": {"Ref": "Parcels"}, "Region": "eu-north-1"}},
  "West": {"Type": "Custom::DynamoDBReplica", "Condition": "NotWest",
    "Properties": {"ServiceToken": {"Fn::GetAtt": ["Provider", "Outputs.Handler"]},
      "TableName": {"Ref": "Parcels"}, "Region": "us-west-2"}},
  "Provider": {"Type": "AWS::CloudFormation::Stack"}},
"Conditions": {
  "NotNorth": {"Fn::Not": [{"Fn::Equals": ["eu-north-1", {"Ref": "AWS::Region"}]}]},
  "NotWest": {"Fn::Not": [{"Fn::Equals": ["us-west-2", {"Ref": "AWS::Region"}]}]}}})";

const std::string k_cdk_scaled_stack = R"({"Resources": {
  "Parcels": {"Type": "AWS::DynamoDB::Table", "Properties": {"TableName": "parcels",
    "ProvisionedThroughput": {"ReadCapacityUnits": 7, "WriteCapacityUnits": 8}}},
  "North": {"Type": "Custom::DynamoDBReplica",
    "Properties": {"TableName": {"Ref": "Parcels"}, "Region": "eu-north-1"}},
  "Writes": {"Type": "AWS::ApplicationAutoScaling::ScalableTarget",
    "Properties": {"ResourceId": {"Fn::Join": ["", ["table/", {"Ref": "Parcels"}]]}, "MinCapacity": 8,
      "MaxCapacity": 64, "ScalableDimension": "dynamodb:table:WriteCapacityUnits"}},
  "Tracking": {"Type": "AWS::ApplicationAutoScaling::ScalingPolicy",
    "Properties": {"ScalingTargetId": {"Ref": "Writes"},
      "TargetTrackingScalingPolicyConfiguration": {"TargetValue": 55}}}}})";

const std::string k_workbench_model = R"({"ModelName": "Post", "ModelMetadata": {"Version": "3.0"},
"DataModel": [
  {"TableName": "parcels", "KeyAttributes": {"PartitionKey": {"AttributeName": "id", "AttributeType": "S"}},
   "GlobalSecondaryIndexes": [{"IndexName": "by-depot", "Projection": {"ProjectionType": "ALL"},
     "KeyAttributes": {"PartitionKey": {"AttributeName": "depot", "AttributeType": "S"}}}],
   "BillingMode": "PROVISIONED",
   "ProvisionedCapacitySettings": {
     "ProvisionedThroughput": {"ReadCapacityUnits": 6, "WriteCapacityUnits": 9},
     "AutoScalingRead": {"ScalableTargetRequest": {"MinCapacity": 2, "MaxCapacity": 20},
                         "ScalingPolicyConfiguration": {"TargetValue": 65}},
     "AutoScalingWrite": {"ScalableTargetRequest": {"MinCapacity": 3, "MaxCapacity": 30},
                          "ScalingPolicyConfiguration": {"TargetValue": 45}}}},
  {"TableName": "routes", "KeyAttributes": {"PartitionKey": {"AttributeName": "id", "AttributeType": "N"}},
   "BillingMode": "PROVISIONED",
   "ProvisionedCapacitySettings": {
     "ProvisionedThroughput": {"ReadCapacityUnits": 13, "WriteCapacityUnits": 14}}},
  {"TableName": "vans", "KeyAttributes": {"PartitionKey": {"AttributeName": "id", "AttributeType": "S"}},
   "BillingMode": "PAY_PER_REQUEST"}]})";

const std::string k_scaled_description = R"({"Table": {"TableName": "parcels",
  "TableArn": "arn:aws:dynamodb:eu-west-1:123456789012:table/parcels",
  "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
  "ProvisionedThroughput": {"ReadCapacityUnits": 3, "WriteCapacityUnits": 4},
  "GlobalSecondaryIndexes": [{"IndexName": "by-depot", "Projection": {"ProjectionType": "ALL"},
    "KeySchema": [{"AttributeName": "depot", "KeyType": "HASH"}],
    "ProvisionedThroughput": {"ReadCapacityUnits": 5, "WriteCapacityUnits": 6}}]}}
{"ScalableTargets": [
  {"ResourceId": "table/parcels", "ScalableDimension": "dynamodb:table:WriteCapacityUnits",
   "MinCapacity": 2, "MaxCapacity": 90},
  {"ResourceId": "table/parcels/index/by-depot", "ScalableDimension": "dynamodb:index:ReadCapacityUnits",
   "MinCapacity": 1, "MaxCapacity": 50}]})";

// The last action is for a table of the same name in another region.
const std::string k_actions = R"json({"ScheduledActions": [
  {"ScheduledActionARN": "arn:aws:autoscaling:eu-west-1:123456789012:scheduledAction:1",
   "ResourceId": "table/parcels", "ScalableDimension": "dynamodb:table:WriteCapacityUnits",
   "Schedule": "cron(30 6 ? * MON-FRI *)", "Timezone": "Europe/Oslo", "CreationTime": 1790000000.5,
   "ScalableTargetAction": {"MinCapacity": 40}},
  {"ScheduledActionARN": "arn:aws:autoscaling:eu-west-1:123456789012:scheduledAction:2",
   "ResourceId": "table/parcels/index/by-depot", "ScalableDimension": "dynamodb:index:ReadCapacityUnits",
   "Schedule": "at(2027-01-20T08:15:00)", "CreationTime": "2026-12-01T10:00:00.250000+00:00",
   "ScalableTargetAction": {"MinCapacity": 25, "MaxCapacity": 70}},
  {"ScheduledActionARN": "arn:aws:autoscaling:us-west-2:123456789012:scheduledAction:3",
   "ResourceId": "table/parcels", "ScalableDimension": "dynamodb:table:WriteCapacityUnits",
   "Schedule": "cron(0 1 * * ? *)", "ScalableTargetAction": {"MinCapacity": 80}}]})json";

}  // namespace

TEST_CASE("An index that is a Terraform resource of its own joins its table") {
  const Workload workload = joined(k_source, k_index_plan);
  REQUIRE(outline(workload) == "us-east-1 parcels=3/4 by-depot=11/12");
  const Index& index = workload.tables[0].indexes[0];
  CHECK(index.key.partition == Names{"depot", "lane"});
  CHECK(index.key.sort == Names{"due"});
  CHECK(index.projection == Projection::include);
  CHECK(index.projected == Names{"weight"});
  CHECK(workload.tables[0].key_types.at("lane") == "N");
}

TEST_CASE("An index that a state lists twice is one, with its maximum and warm throughput") {
  const Workload workload = joined(k_source, k_index_state);
  REQUIRE(outline(workload) == "us-east-1 parcels=od/od by-depot=od<=800/od");
  const Index& index = workload.tables[0].indexes[0];
  CHECK(index.projection == Projection::keys_only);
  CHECK(index.warm.read == 15000);
  CHECK(index.warm.write == 6000);
}

TEST_CASE("A Terraform replica takes its table's class unless it overrides it, and never its PITR") {
  const Workload workload = joined(k_source, k_replica_plan);
  REQUIRE(outline(workload) == "eu-west-1 parcels=od/od; eu-north-1 parcels=od/od; us-west-2 parcels=od/od");
  const std::vector<Replica>& replicas = workload.tables.at(0).replicas;
  CHECK(replicas.at(1).table_class == TableClass::standard_ia);
  CHECK_FALSE(replicas.at(1).pitr);
  CHECK(replicas.at(2).table_class == TableClass::standard);
  CHECK(replicas.at(2).pitr);
}

TEST_CASE("A replica that a state lists twice is one, in the region of its own ARN") {
  const Workload workload = joined(k_source, k_replica_state);
  REQUIRE(outline(workload) == "eu-west-1 parcels=od/od; eu-north-1 parcels=od/od");
  CHECK_FALSE(workload.tables[0].home().pitr);
  CHECK(workload.tables[0].replicas.at(1).pitr);
}

TEST_CASE("Terraform's Kinesis and Contributor Insights resources switch on only what they name") {
  const Workload workload = joined(k_source, k_switches_state);
  REQUIRE(names_of(workload.tables) == Names{"parcels", "routes", "vans"});
  const Table& parcels = workload.tables[0];
  const Table& routes = workload.tables[1];
  const Table& vans = workload.tables[2];
  CHECK(routes.home().kinesis);
  CHECK_FALSE(vans.home().kinesis);
  CHECK(parcels.home().insights == Insights::all_keys);
  CHECK(parcels.indexes.at(0).insights == Insights::off);
  CHECK(routes.home().insights == Insights::off);
  CHECK(routes.indexes.at(0).insights == Insights::all_keys);
  CHECK(vans.home().insights == Insights::throttled_keys);
}

TEST_CASE("Terraform's scheduled actions keep their zone, and only the bounds that they set") {
  const Workload workload = joined(k_source, k_action_state);
  REQUIRE(outline(workload) == "us-east-1 parcels=3/2-90");
  const auto& schedule = workload.tables[0].home().capacity[0].policy.write->schedule;
  REQUIRE(schedule.size() == 2);
  CHECK(schedule[0].cron == "30 6 ? * MON-FRI *");
  CHECK(schedule[0].timezone == "Europe/Oslo");
  CHECK(schedule[0].min.value() == 40);
  CHECK_FALSE(schedule[0].max.has_value());
  CHECK(schedule[1].min.value() == 2);
  CHECK(schedule[1].max.value() == 60);
}

TEST_CASE("CDK's replicas leave out the stack's own region, and start without PITR") {
  const Workload workload = joined(k_source, k_cdk_stack);
  REQUIRE(outline(workload) == "us-east-1 Parcels=od/od; eu-north-1 Parcels=od/od; us-west-2 Parcels=od/od");
  CHECK(workload.tables[0].home().pitr);
  CHECK_FALSE(workload.tables[0].replicas.at(1).pitr);
  CHECK(outline(joined("sources: {file: a.json, region: us-west-2}", k_cdk_stack)) ==
        "us-west-2 Parcels=od/od; eu-north-1 Parcels=od/od");
}

TEST_CASE("A CDK replica of a named table takes its capacity and auto scaling") {
  CHECK(outline(joined(k_source, k_cdk_scaled_stack)) ==
        "us-east-1 parcels=7/8-64@55; eu-north-1 parcels=7/8-64@55");
}

// A model has no capacity for an index.
TEST_CASE("A Workbench model gives each table's mode and capacity, and an index takes its table's") {
  CHECK(outline(joined(k_source, k_workbench_model)) ==
        "us-east-1 parcels=2-20@65/3-30@45 by-depot=2-20@65/3-30@45; us-east-1 routes=13/14; "
        "us-east-1 vans=od/od");
}

TEST_CASE("Described scheduled actions reach their own region, index and dimension") {
  const Workload workload = joined(k_both_sources, k_actions, k_scaled_description);
  REQUIRE(outline(workload) == "eu-west-1 parcels=3/2-90 by-depot=1-50/6");
  const std::vector<Capacity>& capacity = workload.tables[0].home().capacity;
  const auto& writes = capacity[0].policy.write->schedule;
  REQUIRE(writes.size() == 1);
  CHECK(writes[0].cron == "30 6 ? * MON-FRI *");
  CHECK(writes[0].timezone == "Europe/Oslo");
  CHECK(writes[0].min.value() == 40);
  CHECK_FALSE(writes[0].max.has_value());
  const auto& reads = capacity[1].policy.read->schedule;
  REQUIRE(reads.size() == 1);
  CHECK(reads[0].at == "2027-01-20T08:15:00");
  CHECK(reads[0].timezone == "UTC");
  CHECK(reads[0].min.value() == 25);
  CHECK(reads[0].max.value() == 70);
}

TEST_CASE("A plan's own GSI and replica resources outrank the table's older list of them") {
  const auto plan = [](const std::string& resources, const std::string& changes) {
    return R"({"format_version": "1.2", "planned_values": {"root_module": {"resources": [
      {"type": "aws_dynamodb_table", "name": "t", "values": {"name": "parcels", "region": "us-east-1",
       "read_capacity": 3, "write_capacity": 4, "replica": [{"region_name": "us-west-2"}],
       "global_secondary_index": [{"name": "gsi", "read_capacity": 5, "write_capacity": 5}]}})" +
           resources + R"(]}}, "resource_changes": [)" + changes + "]}";
  };
  const std::string replica_goes = R"({"address": "r", "type": "aws_dynamodb_table_replica", "change": {
    "actions": ["delete"], "before": {"region": "us-west-2", "global_table_arn": "arn:table/parcels"}}})";
  const std::string index_goes =
      R"(, {"address": "i", "type": "aws_dynamodb_global_secondary_index", "change": {
    "actions": ["delete"], "before": {"table_name": "parcels", "index_name": "gsi"}}})";
  const std::string index_grows =
      R"(, {"type": "aws_dynamodb_global_secondary_index", "name": "i", "values": {
    "table_name": "parcels", "index_name": "gsi",
    "provisioned_throughput": [{"read_capacity_units": 50, "write_capacity_units": 5}]}})";
  CHECK(outline(joined(k_source, plan("", replica_goes + index_goes))) == "us-east-1 parcels=3/4");
  CHECK(outline(joined(k_source, plan(index_grows, replica_goes))) == "us-east-1 parcels=3/4 gsi=50/5");
}

TEST_CASE("A replica whose region the plan hides is not taken to be at home") {
  CHECK_HAS(join_error("sources: {file: a.json, region: eu-west-1}", R"({"format_version": "1.2",
    "planned_values": {"root_module": {"resources": [
      {"type": "aws_dynamodb_table", "name": "t", "values": {"name": "parcels", "billing_mode": "PAY_PER_REQUEST"}},
      {"type": "aws_dynamodb_table_replica", "name": "r", "values": {"global_table_arn": "arn:table/parcels"}}]}}})"),
            "does not show this replica's region");
}

TEST_CASE("A template's vector index is read, and a replica in another account is refused") {
  const Index index = joined(k_source, R"(Resources: {T: {Type: "AWS::DynamoDB::Table", Properties: {
    TableName: songs, BillingMode: PAY_PER_REQUEST, VectorIndexes: [{IndexName: alike, Dimensions: 256,
    VectorAttribute: {AttributeName: sound}, Projection: {ProjectionType: KEYS_ONLY}}]}}})")
                          .tables[0]
                          .indexes.at(0);
  CHECK(index.type == IndexType::vector);
  CHECK(index.dimensions == 256);
  CHECK(index.key.partition == Names{"sound"});
  CHECK_HAS(join_error(k_source, R"(Resources: {T: {Type: "AWS::DynamoDB::GlobalTable", Properties: {
    TableName: songs, GlobalTableSourceArn: other, Replicas: [{Region: us-west-2}]}}})"),
            "another account");
}

TEST_CASE("Workbench's maps are sized alike with types, without them, and wrapped twice") {
  for (const std::string map :
       {R"({"hue": {"S": "red"}})", R"({"hue": "red"})", R"({"M": {"hue": {"S": "red"}}})"}) {
    const Workload workload = joined(k_source, R"({"DataModel": [{"TableName": "paint", "TableData": [
      {"id": {"S": "1"}, "spec": {"M": )" + map + "}}]}]}");
    // id and 1; spec, 3 for the map, 1 for its element, hue and red.
    CHECK(workload.tables[0].items[0].profile.size.mean() == 3 + 4 + 3 + 1 + 6);
  }
}

}  // namespace ddbcap::test
