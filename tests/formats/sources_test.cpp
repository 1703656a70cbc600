#include "formats/definitions/schedules.hpp"
#include "support/joined.hpp"

namespace ddbcap::test {
namespace {

const std::string k_one = "sources: a.json\n";
const std::string k_two = "sources: [a.json, b.json]\n";

const std::string k_description = R"({"Table": {"TableName": "orders", "ItemCount": 7, "TableSizeBytes": 700,
  "TableArn": "arn:aws:dynamodb:eu-west-1:123456789012:table/orders",
  "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
  "ProvisionedThroughput": {"ReadCapacityUnits": 37, "WriteCapacityUnits": 4}}})";

const std::string k_template = R"(
Parameters:
  Stage: {Type: String, Default: dev}
  Writes: {Type: Number}
  Token: {Type: String, NoEcho: true, Default: hunter2}
Mappings:
  Sizes: {dev: {most: 10}, prod: {most: 900}}
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      TableName: !Sub ${AWS::StackName}-${Token}
      KeySchema: [{AttributeName: !Ref Token, KeyType: HASH}]
      TableClass: !If [IsProd, STANDARD_INFREQUENT_ACCESS, STANDARD]
      ProvisionedThroughput: {ReadCapacityUnits: 5, WriteCapacityUnits: !Ref Writes}
  Reads:
    Type: AWS::ApplicationAutoScaling::ScalableTarget
    Properties:
      ResourceId: !Sub table/${AWS::StackName}-${Token}
      ScalableDimension: dynamodb:table:ReadCapacityUnits
      MinCapacity: 5
      MaxCapacity: !FindInMap [Sizes, !Ref Stage, most]
  Tracking:
    Type: AWS::ApplicationAutoScaling::ScalingPolicy
    Properties:
      ScalingTargetId: !Ref Reads
      TargetTrackingScalingPolicyConfiguration: {TargetValue: 70}
)";

const std::string k_open_plan = R"json({"format_version": "1.2",
"planned_values": {"root_module": {"resources": [
  {"address": "aws_dynamodb_table.events", "type": "aws_dynamodb_table", "name": "events",
   "values": {"hash_key": "id", "read_capacity": 3, "write_capacity": 4}},
  {"address": "aws_dynamodb_table.users", "type": "aws_dynamodb_table", "name": "users",
   "values": {"name": "hunter2", "billing_mode": "PAY_PER_REQUEST"}, "sensitive_values": {"name": true}},
  {"address": "aws_appautoscaling_target.r", "type": "aws_appautoscaling_target", "name": "r",
   "values": {"min_capacity": 3, "max_capacity": 30, "scalable_dimension": "dynamodb:table:ReadCapacityUnits"}},
  {"address": "aws_appautoscaling_scheduled_action.r", "type": "aws_appautoscaling_scheduled_action", "name": "r",
   "values": {"schedule": "at(2027-01-15T09:30:00)", "scalable_target_action": [{"min_capacity": "20", "max_capacity": ""}]}}]}},
"resource_changes": [
  {"address": "aws_dynamodb_table.events", "change": {"after_unknown": {"name": true, "global_secondary_index": true, "point_in_time_recovery": true}}},
  {"address": "aws_appautoscaling_target.r", "change": {"after_unknown": {"resource_id": true}}},
  {"address": "aws_appautoscaling_scheduled_action.r", "change": {"after_unknown": {"resource_id": true}}}],
"configuration": {"provider_config": {"aws": {"expressions": {"region": {"constant_value": "eu-west-2"}}}},
  "root_module": {"resources": [
  {"address": "aws_appautoscaling_target.r", "expressions": {"resource_id": {"references": ["aws_dynamodb_table.events.name"]}}},
  {"address": "aws_appautoscaling_scheduled_action.r", "expressions": {"resource_id": {"references": ["aws_appautoscaling_target.r"]}}}]}}})json";

}  // namespace

TEST_CASE("A plan's auto scaling finds a table whose name is not known, and a sensitive name is not used") {
  const Workload workload = joined(k_one, k_open_plan);
  CHECK(outline(workload) == "eu-west-2 events=3-30/4; eu-west-2 users=od/od");
  const Policy& reads = *workload.tables[0].home().capacity[0].policy.read;
  CHECK(reads.initial == 3);
  CHECK(reads.schedule.at(0).at == "2027-01-15T09:30:00");
  CHECK(workload.tables[1].deployed_name == "users");
  CHECK(joined(k_one + "tables: {log: {source_name: aws_dynamodb_table.events}}", k_open_plan)
            .tables[0]
            .key.partition.at(0) == "id");
}

TEST_CASE("A reference to a resource that only has a table's address is not followed") {
  std::string plan = k_open_plan;
  plan.replace(plan.find(R"("aws_dynamodb_table",)"), 0, R"("aws_dynamodb_tag", "was": )");
  CHECK_NOTHROW(join_error(k_one, plan));
}

TEST_CASE("Two indexes of one name are refused, not priced as one") {
  CHECK_HAS(join_error(k_one, R"(
Resources:
  Orders:
    Type: AWS::DynamoDB::GlobalTable
    Properties:
      Replicas: [{Region: us-east-1}]
      GlobalSecondaryIndexes: [{IndexName: by-day}, {IndexName: by-day}, {IndexName: !Ref AWS::StackName}]
)"),
            "the index 'by-day' is listed twice");
}

TEST_CASE("A state gives its managed tables, in the region of their ARN") {
  CHECK(outline(joined(k_one, R"({"format_version": "1.0", "values": {"root_module": {"resources": [
    {"mode": "data", "type": "aws_dynamodb_table", "values": {"name": "theirs"}},
    {"mode": "managed", "type": "aws_dynamodb_table", "name": "t", "values": {"name": "ours", "read_capacity": 0,
     "billing_mode": "PAY_PER_REQUEST", "arn": "arn:aws:dynamodb:ap-south-1:123456789012:table/ours",
     "on_demand_throughput": [{"max_read_request_units": -1, "max_write_request_units": 50}]}}]}}})")) ==
        "ap-south-1 ours=od/od<=50");
}

TEST_CASE("Both remedies for a parameter without a value work, and no secret shows") {
  const std::string message = join_error(k_one, k_template);
  CHECK(has(message, "a.json:17:"));
  CHECK(has(message, "parameters: {Writes: VALUE}"));
  CHECK(has(message, "give tables.Orders.capacity.write in the workload"));
  CHECK_FALSE(has(message, "hunter2"));
  const Workload workload =
      joined("sources: {file: a.json, parameters: {Writes: 8, Stage: prod}}", k_template);
  CHECK(outline(workload) == "us-east-1 Orders=5-900@70/8");
  CHECK(workload.tables[0].home().table_class == TableClass::standard_ia);
  CHECK(workload.tables[0].key.partition.empty());
  CHECK(outline(joined(k_one + "tables: {Orders: {capacity: {write: 9}}}", k_template)) ==
        "us-east-1 Orders=5-10@70/9");
  CHECK_HAS(join_error("sources: {file: a.json, parameters: {Write: 8}}", k_template),
            "did you mean 'Writes'?");
}

TEST_CASE("Settings given twice are compared by meaning") {
  const auto with_target = [](const std::string& target) {
    return join_error(
        k_one + "tables: {Orders: {class: Standard, capacity: {write: 1, read: {target: " + target + "}}}}",
        k_template);
  };
  CHECK(with_target("0.7").empty());
  CHECK_HAS(with_target("60%"), "w.yaml:2:");
  CHECK_HAS(with_target("60%"), "but '70%' at a.json:29");
  CHECK(join_error(k_one + "tables: {users: {capacity: on-demand}}", k_open_plan).empty());
  CHECK_HAS(join_error(k_one + "tables: {events: {capacity: on-demand}}", k_open_plan),
            "tables.events.capacity.mode");
}

TEST_CASE("Several outputs describe one table, in any order") {
  const std::string scaling =
      R"({"ScalableTargets": [{"ResourceId": "table/orders", "MinCapacity": 5, "MaxCapacity": 80,
      "ScalableDimension": "dynamodb:table:ReadCapacityUnits"}]}
    {"ScalingPolicies": [{"ResourceId": "table/orders", "ScalableDimension": "dynamodb:table:ReadCapacityUnits",
      "TargetTrackingScalingPolicyConfiguration": {"TargetValue": 60.0}}]}
    {"TimeToLiveDescription": {"TimeToLiveStatus": "ENABLED", "AttributeName": "expires"}}
    {"ContinuousBackupsDescription": {"PointInTimeRecoveryDescription": {"PointInTimeRecoveryStatus": "ENABLED"}}})";
  const Workload workload = joined(k_two, scaling, k_description);
  CHECK(outline(workload) == "eu-west-1 orders=5-80@60/4");
  CHECK(workload.tables[0].home().pitr);
  CHECK(workload.tables[0].ttl_attribute == "expires");
  CHECK(outline(joined(k_one + "tables: {orders: {capacity: {read: {min: 1, max: 9}}}}", k_description)) ==
        "eu-west-1 orders=1-9@70/4");
}

TEST_CASE("One name is two tables in two regions, and must agree in one") {
  std::string other = k_description;
  other.replace(other.find("37"), 2, "38");
  CHECK_HAS(join_error(k_two, k_description, other), "is '38' here, but '37' at a.json:4");
  other.replace(other.find("eu-west-1"), 9, "us-east-1");
  CHECK(outline(joined(k_two, k_description, other)) ==
        "us-east-1 orders=38/4; eu-west-1 orders.eu-west-1=37/4");
}

TEST_CASE("A backup plan covers the tables that it selects by tag") {
  const Workload workload = joined(k_one, R"yaml(
Resources:
  Kept: {Type: AWS::Serverless::SimpleTable, Properties: {Tags: {backup: weekly}}}
  Other: {Type: AWS::Serverless::SimpleTable}
  Plan:
    Type: AWS::Backup::BackupPlan
    Properties:
      BackupPlan: {BackupPlanRule: [{ScheduleExpression: "cron(0 5 ? * SUN *)"}]}
  Selection:
    Type: AWS::Backup::BackupSelection
    Properties:
      BackupPlanId: !GetAtt Plan.BackupPlanId
      BackupSelection: {ListOfTags: [{ConditionKey: backup, ConditionValue: weekly}]}
)yaml");
  CHECK(workload.tables[0].home().backups.at(0).every == k_day * 7);
  CHECK_FALSE(workload.tables[0].home().backups.at(0).keep);
  CHECK(workload.tables[1].home().backups.empty());
}

TEST_CASE("Nested loops stop at the limit") {
  std::string loops = "{T: {Type: AWS::SNS::Topic}}";
  for (int level = 0; level < 12; ++level)
    loops.insert(0, "{Fn::ForEach::L: [X, [a, b, c, d, e, f, g, h], ").append("]}");
  CHECK_HAS(join_error(k_one, "Resources: " + loops), "expand past the limit");
}

TEST_CASE("Schedules become cron fields and intervals") {
  const auto entry = [](const char* text) { return import::to_schedule_entry(Node::string(text)); };
  const auto interval = [](const char* text) { return import::to_interval(Node::string(text)).text; };
  CHECK(entry("rate(6 hours)")["cron"].text == "0 0/6 * * ? *");
  CHECK(import::is_unknown(entry("rate(7 minutes)")));
  CHECK(interval("cron(0 0/12 ? * * *)") == "720m");
  CHECK(interval("cron(0 5 ? * MON-FRI *)") == "2016m");  // 10,080 minutes a week, over five
  CHECK(interval("cron(0 5 1 * ? *)") == "43800m");       // 730 hours
}

TEST_CASE("Files that cannot be read are refused with the way out") {
  const MemoryFiles code{{"w.yaml", "sources: main.tf"}, {"main.tf", "provider \"aws\" {}"}};
  CHECK_HAS(refusal([&] { load_workload("w.yaml", code); }), "terraform show -json plan.out");
  CHECK_HAS(join_error(k_one, R"({"version": 4, "lineage": "x"})"), "terraform show -json");
  const std::string broken = join_error(k_one, R"({"format_version": "1.2", "password": "hunter2" "x"})");
  CHECK(has(broken, "a.json:1:"));
  CHECK_FALSE(has(broken, "hunter2"));
  CHECK_HAS(
      join_error(
          k_one,
          "Conditions: {A: !Not [!Condition A]}\nResources: {T: {Type: AWS::DynamoDB::Table, Condition: A}}"),
      "depends on itself");
}

}  // namespace ddbcap::test
