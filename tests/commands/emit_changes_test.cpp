#include "support/evaluated.hpp"

// `emit changes` and `emit workload`. `set` gives the settings to reach, so that no proposal decides a
// figure.
namespace ddbcap::test {
namespace {

// A line for each: "change ADDRESS ATTRIBUTE FROM TO".
std::string change_lines(const Json& report) {
  std::string lines;
  for (const Json& change : report.at("tables").at(0).at("changes")) {
    for (const char* field : {"action", "address", "attribute", "from", "to"})
      lines += (change[field].is_string() ? change[field].get<std::string>() : change[field].dump()) + " ";
    lines.back() = '\n';
  }
  return lines;
}

std::string command_lines(const Json& report) {
  std::string lines;
  for (const Json& step : report.at("tables").at(0).at("steps")) {
    for (const Json& command : step.at("commands")) lines += command.get<std::string>() + "\n";
  }
  return lines;
}

void check_in_order(const std::string& text, const std::vector<std::string>& parts) {
  std::size_t at = 0;
  for (const std::string& part : parts) {
    at = text.find(part, at);
    INFO(part << " must follow, in\n" << text);
    REQUIRE(at != std::string::npos);
    at += part.size();
  }
}

std::string scaled_in_terraform() {
  const std::string lane =
      R"("resource_id": "table/orders", "scalable_dimension": "dynamodb:table:WriteCapacityUnits")";
  write_file("changes-state.json",
             R"json({"format_version": "1.0", "values": {"root_module": {"child_modules": [
    {"address": "module.db", "resources": [
      {"address": "module.db.aws_dynamodb_table.this", "type": "aws_dynamodb_table", "name": "this", "values": {
        "name": "orders", "hash_key": "id", "read_capacity": 100, "write_capacity": 40}},
      {"address": "module.db.aws_appautoscaling_target.w", "type": "aws_appautoscaling_target", "name": "w", "values": {
        "min_capacity": 5, "max_capacity": 500, )json" +
                 lane + R"json(}},
      {"address": "module.db.aws_appautoscaling_policy.w", "type": "aws_appautoscaling_policy", "name": "w", "values": {
        "name": "our policy", "target_tracking_scaling_policy_configuration": [{"target_value": 70}], )json" +
                 lane + R"json(}},
      {"address": "module.db.aws_appautoscaling_scheduled_action.day", "type": "aws_appautoscaling_scheduled_action", "name": "day", "values": {
        "name": "it's day", "schedule": "cron(0 8 * * ? *)", "scalable_target_action": [{"min_capacity": "90"}], )json" +
                 lane + "}}]}]}}}");
  return "sources: changes-state.json";
}

}  // namespace

TEST_CASE("changes name the Terraform resource that holds each setting, and nothing else") {
  const Json report =
      changes_to(scaled_in_terraform(), "tables.orders.capacity.write: {min: 5, max: 800, target: 50%}");
  CHECK(change_lines(report) ==
        "change module.db.aws_appautoscaling_target.w max_capacity 500 800\n"
        "change module.db.aws_appautoscaling_policy.w "
        "target_tracking_scaling_policy_configuration.target_value 70 50\n"
        "remove module.db.aws_appautoscaling_scheduled_action.day null null null\n");
  check_in_order(command_lines(report),
                 {"delete-scheduled-action", R"('it'\''s day')", "--min-capacity 5 --max-capacity 800",
                  "--policy-name 'our policy'", "\"TargetValue\":50"});

  const Json lowered = changes_to(scaled_in_terraform(), "tables.orders.capacity.read: 60");
  CHECK(change_lines(lowered) == "change module.db.aws_dynamodb_table.this read_capacity 100 60\n");
  CHECK(lowered["saving"].get<double>() == Approx(40 * 730 * 0.00013));
  CHECK(lowered["tables"][0]["saving"].get<double>() == Approx(40 * 730 * 0.00013));
  // Auto scaling owns the writes, so the call asks what they are.
  CHECK_HAS(command_lines(lowered),
            "ReadCapacityUnits=60,WriteCapacityUnits=\"$(aws dynamodb describe-table");

  const std::string added =
      change_lines(changes_to(scaled_in_terraform(), "tables.orders.capacity.read: {min: 100, max: 300}"));
  CHECK_HAS(added,
            "add module.db.aws_appautoscaling_target.orders_read_target resource_id null "
            "table/${aws_dynamodb_table.this.name}\n");
  CHECK_HAS(added, "lifecycle.ignore_changes [...] [..., read_capacity]\n");
}

TEST_CASE("a table is pre-warmed before it goes on-demand, and loses its auto scaling afterwards") {
  const Json report = changes_to(
      scaled_in_terraform(),
      "tables.orders.capacity: {max_write: 9000}, tables.orders.warm_throughput: {read: 100, write: 8000}");
  check_in_order(command_lines(report),
                 {"ReadUnitsPerSecond=12000,WriteUnitsPerSecond=8000", "wait table-exists", "PAY_PER_REQUEST",
                  "wait table-exists", "deregister-scalable-target", "\"MaxWriteRequestUnits\":9000"});
  for (const char* line :
       {"billing_mode PROVISIONED PAY_PER_REQUEST", "write_capacity 40 null",
        "remove module.db.aws_appautoscaling_target.w", "remove module.db.aws_appautoscaling_policy.w",
        "remove module.db.aws_appautoscaling_scheduled_action.day"})
    CHECK_HAS(change_lines(report), line);
  CHECK_HAS(report.dump(), "4 times in 24 hours");
}

TEST_CASE("a switch to provisioned gives every GSI its capacity at once, and covers the peak") {
  write_file("changes-stack.yaml", R"(Resources:
  Things4F2:
    Type: AWS::DynamoDB::Table
    Metadata: {aws:cdk:path: Shop/Things/Resource}
    Properties:
      BillingMode: PAY_PER_REQUEST
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      GlobalSecondaryIndexes:
        - {IndexName: by-a, KeySchema: [{AttributeName: a, KeyType: HASH}], Projection: {ProjectionType: ALL}}
)");
  const Json report = changes_to(
      "sources: changes-stack.yaml\ntables: {Things4F2: {items: {t: {size: 1KB, count: 1k}}}}\npatterns: {p: "
      "{op: PutItem, rate: 100/s}}",
      "tables.Things4F2.capacity: {read: 7, write: {min: 5, max: 900, target: 50%}}");
  CHECK(report["tables"][0]["changes"][0]["cdk_path"] == "Shop/Things/Resource");
  CHECK(report["tables"][0]["deployed_name"].is_null());
  CHECK(report["variables"][0]["name"] == "TABLE_THINGS4F2");
  CHECK_HAS(
      change_lines(report),
      "change Things4F2 GlobalSecondaryIndexes[by-a].ProvisionedThroughput.WriteCapacityUnits null 200\n");
  CHECK(
      report["tables"][0]["steps"][0]["commands"][0] ==
      R"(aws dynamodb update-table --region us-east-1 --table-name "${TABLE_THINGS4F2:?}" --billing-mode PROVISIONED )"
      R"(--provisioned-throughput ReadCapacityUnits=7,WriteCapacityUnits=200 --global-secondary-index-updates )"
      R"('[{"Update":{"IndexName":"by-a","ProvisionedThroughput":{"ReadCapacityUnits":7,"WriteCapacityUnits":200}}}]')");
  CHECK_FALSE(has(command_lines(report), "Things4F2"));
}

TEST_CASE("capacity is raised before it is lowered, and falls in one call") {
  write_file("changes-table.json", R"({"Table": {"TableName": "orders", "TableStatus": "ACTIVE",
    "ProvisionedThroughput": {"NumberOfDecreasesToday": 4, "ReadCapacityUnits": 500, "WriteCapacityUnits": 500},
    "GlobalSecondaryIndexes": [{"IndexName": "by-a", "ProvisionedThroughput": {"ReadCapacityUnits": 5, "WriteCapacityUnits": 5}}]}})");
  const Json report = changes_to("sources: changes-table.json",
                                 "tables.orders.capacity: {read: 20, write: {min: 30, max: 90}}, "
                                 "tables.orders.indexes.by-a.capacity.write: 60");
  check_in_order(command_lines(report), {R"("ReadCapacityUnits":5,"WriteCapacityUnits":60)",
                                         "grep -q UPDATING", "ReadCapacityUnits=20,WriteCapacityUnits=30",
                                         "wait table-exists", "register-scalable-target"});
  CHECK_HAS(report.dump(), "orders had made 4 on the day it was described, so wait");
  CHECK_HAS(report.dump(), "No file shows auto scaling");
}

TEST_CASE("a global table's writes are set once, and its reads in each region") {
  const std::string yaml =
      writing("", "replicas: {eu-west-1: {}}, capacity: {read: {min: 5, max: 50}, write: {min: 5, max: 50}}");
  const std::string commands = command_lines(
      changes_to(yaml, "tables.main.capacity.write.max: 70, tables.main.capacity.read.max: 60"));
  check_in_order(commands, {R"("RegionName":"us-east-1")", R"("MaximumUnits":60)", R"("MaximumUnits":70)",
                            R"("RegionName":"eu-west-1")", R"("MaximumUnits":60)"});
  CHECK(commands.find(R"("MaximumUnits":70)") == commands.rfind(R"("MaximumUnits":70)"));
  CHECK_FALSE(has(command_lines(changes_to(yaml, "tables.main.capacity: on-demand")), "deregister"));
}

TEST_CASE("a quota comes first, and what is new or unchanged is named") {
  const Json quota =
      json_of({"emit", "changes", workload_file(writing("p: {op: PutItem, rate: 50000/s}", "new: false"))});
  CHECK_HAS(quota["quotas"].dump(), "--quota-code L-AB614373 --desired-value");

  const std::string yaml = writing("", "new: false, indexes: {by-a: {key: {partition: a}, new: true}}");
  const Json index = changes_to(yaml, "tables.main.capacity: {read: 5, write: {min: 5, max: 9000}}");
  CHECK(index["tables"][0]["new_indexes"] == Json{"by-a"});
  CHECK_FALSE(has(index["tables"][0]["steps"][0].dump(), "by-a"));
  CHECK(index["tables"][0]["changes"][0]["line"].get<int>() > 0);
  CHECK(changes_to(writing("", "new: true"), "")["tables"][0]["new"] == true);

  const std::string same = workload_file(writing("p: {op: PutItem, rate: 1/day}", "new: false"));
  CHECK_HAS(run_command({"emit", "changes", same}).out, "Nothing to change");
  CHECK(json_of({"emit", "changes", same})["unchanged"] == Json{"main"});
  CHECK(run_command({"emit", "terraform", same, "--format", "json"}).status == 2);
}

TEST_CASE("an emitted workload overrules sources, from any folder and with what the command line set") {
  std::filesystem::create_directories(scratch_path("changes plans"));
  write_file(
      "changes-odd.json",
      R"({"Table": {"TableName": "a.b-c", "ProvisionedThroughput": {"ReadCapacityUnits": 900, "WriteCapacityUnits": 900},
    "GlobalSecondaryIndexes": [{"IndexName": "null", "ProvisionedThroughput": {"ReadCapacityUnits": 5, "WriteCapacityUnits": 900}}]}})");
  write_file("changes-item.json", R"({"pk": "12345678"})");
  const std::string file = write_file(
      "changes: #1.yaml",
      "sources: changes-odd.json\ntables: {a.b-c: {pitr: true, items: {i: {size: 2KB, count: 1B}}}}\n"
      "patterns: {p: {op: PutItem, rate: 100/s}}");
  const std::string plan = scratch_path("changes plans/plan.yaml");
  for (const Arguments& more : std::vector<Arguments>{
           {},
           {"--scale", "3", "--region", "eu-west-1", "--set", "tables.a.b-c.pitr=null"},
           {"--set", "tables.a.b-c.items.i={sample_file: changes-item.json, count: 1B}"},
           {"--set", "tables.a.b-c.capacity=on-demand", "--set", "patterns.p.rate=1/day"}}) {
    const auto with_more = [&](Arguments arguments) {
      arguments.insert(arguments.end(), more.begin(), more.end());
      return arguments;
    };
    REQUIRE(run_command(with_more({"emit", "workload", file, "--output", plan})).status == 0);
    INFO(read_file(plan));
    CHECK(total(json_of({"estimate", plan})) ==
          Approx(total(json_of(with_more({"estimate", file})), "recommended")));
  }
  CHECK(run_command({"emit", "workload", file, "--output", file}).status == 2);
  CHECK_HAS(run_command({"emit", "workload", workload_file(json_of({"estimate", file}).dump())}).err,
            "cannot extend a saved report");
}

TEST_CASE("the settings of workloads that extend one another apply in turn, before --set") {
  write_file("changes-base.yaml", writing("", "") + "\nset: {tables.main.capacity: {read: 100, write: 100}}");
  const std::string yaml = "extends: changes-base.yaml\nset: [{tables.main.capacity.read: 200}]";
  CHECK(total(estimate_of(yaml)) == Approx(730 * (200 * 0.00013 + 100 * 0.00065)));
  CHECK(total(estimate_of(yaml, {"--set", "tables.main.capacity.read=1"})) ==
        Approx(730 * (0.00013 + 100 * 0.00065)));
  CHECK_HAS(refusal_of("extends: changes-base.yaml\nset:\n  tables.mian.pitr: true"), ":3:3");
  CHECK_HAS(refusal_of("extends: changes-base.yaml\nset: {a..b: 1}"), "is not the path of a key");
  CHECK_HAS(refusal_of("extends: changes-base.yaml\nset: fast"), "expected paths and values");
}

}  // namespace ddbcap::test
