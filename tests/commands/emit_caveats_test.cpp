#include "support/evaluated.hpp"

// What `emit changes` says beside the settings, so that following it gives the plan.
namespace ddbcap::test {
namespace {

Json table_after(const std::string& yaml, const std::string& set) {
  return changes_to(yaml, set).at("tables").at(0);
}

// The first change of that attribute, or null.
Json change_of(const Json& table, const std::string& attribute) {
  for (const Json& change : table.at("changes")) {
    if (change["attribute"] == attribute) return change;
  }
  return {};
}

// The table `orders`, with 10 reads and 50 writes, and whatever `values` adds or replaces.
Json orders_resource(const std::string& values = "{}", const std::string& module = "") {
  Json all = {{"name", "orders"}, {"hash_key", "id"}, {"read_capacity", 10}, {"write_capacity", 50}};
  all.update(Json::parse(values));
  return {{"address", module + "aws_dynamodb_table.t"},
          {"type", "aws_dynamodb_table"},
          {"name", "t"},
          {"values", all}};
}

// A target of 20 to 900 for its writes, or the policy on it.
Json scaling_resource(const std::string& type, int min = 20) {
  Json values = Json::parse(
      R"({"resource_id": "table/orders", "scalable_dimension": "dynamodb:table:WriteCapacityUnits",
    "max_capacity": 900, "target_tracking_scaling_policy_configuration": [{"target_value": 70}]})");
  values["min_capacity"] = min;
  return {{"address", type + ".w"}, {"type", type}, {"name", "w"}, {"values", values}};
}

std::string planned_with(const std::vector<Json>& resources, const std::string& configuration = "{}") {
  Json plan = {{"format_version", "1.2"}, {"configuration", Json::parse(configuration)}};
  plan["planned_values"]["root_module"]["resources"] = resources;
  write_file("caveats-plan.json", plan.dump());
  return "sources: caveats-plan.json";
}

std::string with_scaled_writes() {
  return planned_with({orders_resource(), scaling_resource("aws_appautoscaling_target"),
                       scaling_resource("aws_appautoscaling_policy")});
}

constexpr const char* k_scaled_reads = "tables.orders.capacity.read: {min: 10, max: 90}";

}  // namespace

TEST_CASE("every option asks for the quota that it needs") {
  const std::string file = workload_file(writing("p: {op: PutItem, rate: 50000/s}", "new: true"));
  for (const char* option : {"configured", "on-demand", "provisioned", "reserved-1y"}) {
    CAPTURE(option);
    CHECK_HAS(json_of({"emit", "changes", file, "--option", option})["quotas"].dump(), "L-AB614373");
    CHECK_HAS(run_command({"emit", "terraform", file, "--option", option}).err, "count on a higher quota");
    CHECK_HAS(run_command({"emit", "workload", file, "--option", option}).out, "planning.quotas.table_write");
  }
  // The need and a fifth.
  CHECK_HAS(json_of({"emit", "changes", file, "--option", "on-demand"})["quotas"].dump(),
            "--desired-value 60000");
  CHECK_HAS(changes_to(writing("", "new: false"),
                       "tables.main.warm_throughput: {read: 100000, write: 4000}")["quotas"]
                .dump(),
            "L-CF0CBE56 --desired-value 120000");
  const std::string accepted = writing("", "new: false, capacity: {read: 5, write: {min: 5, max: 50000}}");
  CHECK(changes_to(accepted, "tables.main.capacity.read: 6")["quotas"].empty());
}

TEST_CASE("the settings name the open questions that they count on") {
  const std::string file = workload_file(one_table("size: 1KB, count: 1M", "p: {op: PutItem, rate: 3000/s}",
                                                   "new: false, key: {partition: pk}"));
  for (const char* option : {"recommended", "on-demand"})
    CHECK_HAS(json_of({"emit", "changes", file, "--option", option})["notes"].dump(), "answer to a question");
}

TEST_CASE("what is both changed and ignored needs a second apply") {
  const auto notes = [](const std::string& set) {
    return table_after(with_scaled_writes(), set)["notes"].dump();
  };
  CHECK_HAS(notes("tables.orders.capacity.read: {min: 30, max: 90}"),
            "Add read_capacity to ignore_changes in a second apply");
  const std::string scheduled = ", max: 900, schedule: [{cron: '0 8 * * ? *', min: 99}]}";
  CHECK_HAS(notes("tables.orders.capacity.write: {min: 30" + scheduled),
            "Add min_capacity to ignore_changes");
  CHECK_FALSE(has(notes("tables.orders.capacity.write: {min: 20" + scheduled), "second apply"));
  CHECK_FALSE(has(notes(k_scaled_reads), "second apply"));
}

TEST_CASE("added resources go to their table's region") {
  const auto added = [](const std::string& values, const std::string& provider, const char* attribute) {
    const std::string configuration = R"({"provider_config": {
      "aws": {"expressions": {"region": {"constant_value": "us-east-1"}}},
      "aws.west": {"expressions": {"region": {"constant_value": "us-west-2"}}}},
      "root_module": {"resources": [{"address": "aws_dynamodb_table.t", "provider_config_key": ")" +
                                      provider + "\"}]}}";
    return change_of(table_after(planned_with({orders_resource(values)}, configuration), k_scaled_reads),
                     attribute)["to"];
  };
  CHECK(added(R"({"region": "us-west-2"})", "aws", "region") == "us-west-2");
  CHECK(added(R"({"region": "us-east-1"})", "aws", "region").is_null());
  CHECK(added("{}", "aws.west", "provider") == "aws.west");
  CHECK(added("{}", "aws.west", "region").is_null());
}

TEST_CASE("a GlobalTable's schedule is listed, and is all that is left after deploying") {
  write_file("caveats-global.yaml", R"(Resources:
  Orders:
    Type: AWS::DynamoDB::GlobalTable
    Properties:
      TableName: orders
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      WriteProvisionedThroughputSettings:
        WriteCapacityAutoScalingSettings: {MinCapacity: 5, MaxCapacity: 50, TargetTrackingScalingPolicyConfiguration: {TargetValue: 70}}
      Replicas:
        - {Region: us-east-1, ReadProvisionedThroughputSettings: {ReadCapacityUnits: 5}}
        - {Region: eu-west-1, ReadProvisionedThroughputSettings: {ReadCapacityUnits: 5}}
)");
  const std::string yaml = "sources: caveats-global.yaml";
  const Json table = table_after(
      yaml, "tables.orders.capacity.write: {min: 5, max: 80, schedule: [{cron: '0 8 * * ? *', min: 40}]}");
  for (const std::string start : {"", "replicas.eu-west-1."})
    CHECK(change_of(table, start + "capacity.write.schedule[]")["action"] == "command");
  const Json& commands = table["after_deploy"].at(0)["commands"];
  REQUIRE(commands.size() == 2);  // one action in each region
  for (const Json& command : commands) CHECK_HAS(command.get<std::string>(), "put-scheduled-action");
  CHECK_FALSE(has(table["notes"].dump(), "not both"));

  const Json bounds = table_after(yaml, "tables.orders.capacity.write.max: 80");
  CHECK(bounds["after_deploy"].empty());
  CHECK_HAS(bounds["notes"].dump(), "not both");
}

TEST_CASE("a change starts from the value in the code") {
  const std::string yaml =
      planned_with({orders_resource(), scaling_resource("aws_appautoscaling_target", 100)});
  CHECK(change_of(table_after(yaml, "tables.orders.capacity: on-demand"), "write_capacity")["from"] == 50);
  write_file("caveats-live.json", R"({"Table": {"TableName": "orders",
    "ProvisionedThroughput": {"ReadCapacityUnits": 10, "WriteCapacityUnits": 300}}})");
  with_scaled_writes();
  const Json live =
      table_after("sources: [caveats-plan.json, caveats-live.json]", "tables.orders.capacity.write: 200");
  CHECK(change_of(live, "write_capacity")["from"] == 50);
  CHECK_HAS(live["steps"].dump(), "Lower the capacity");
}

TEST_CASE("the CDK path comes from the files beside a template that lacks it") {
  std::filesystem::create_directories(scratch_path("caveats.out"));
  write_file("caveats.out/Shop.template.json",
             R"({"Resources": {"Things": {"Type": "AWS::DynamoDB::Table", "Properties": {
    "ProvisionedThroughput": {"ReadCapacityUnits": 5, "WriteCapacityUnits": 5}}}}})");
  const auto path = [] {
    return table_after("sources: caveats.out/Shop.template.json",
                       "tables.Things.capacity.read: 6")["changes"][0]["cdk_path"];
  };
  write_file("caveats.out/manifest.json", "{broken");
  CHECK_HAS(refusal_of("sources: caveats.out/Shop.template.json"), "manifest.json:1");
  write_file("caveats.out/manifest.json",
             R"({"artifacts": {"Shop": {"properties": {"templateFile": "Shop.template.json"},
    "metadata": {"/Shop/Old/Resource": [{"type": "aws:cdk:logicalId", "data": "Things"}]}}}})");
  CHECK(path() == "Shop/Old/Resource");
  write_file("caveats.out/Shop.metadata.json",
             R"({"/Shop/New/Resource": [{"type": "aws:cdk:logicalId", "data": "Things"}]})");
  CHECK(path() == "Shop/New/Resource");
}

TEST_CASE("what Terraform cannot hold is named, and is left to the commands") {
  const Json warm = table_after(planned_with({orders_resource()}),
                                "tables.orders.warm_throughput: {read: 20000, write: 2000}");
  CHECK(change_of(warm, "warm_throughput.read_units_per_second")["action"] == "change");
  CHECK(change_of(warm, "warm_throughput.write")["action"] == "command");
  CHECK_HAS(warm["after_deploy"].dump(), "WriteUnitsPerSecond=2000");

  const Json global =
      orders_resource(R"({"billing_mode": "PAY_PER_REQUEST", "read_capacity": 0, "write_capacity": 0,
    "replica": [{"region_name": "eu-west-1"}]})");
  const Json reclassed = table_after(planned_with({global}), "tables.orders.class: standard-ia");
  CHECK(change_of(reclassed, "replicas.eu-west-1.class")["to"] == "standard-ia");
  CHECK_HAS(reclassed["after_deploy"].dump(), "TableClassOverride");
  CHECK_FALSE(has(reclassed["after_deploy"].dump(), "--table-class"));
  CHECK_FALSE(has(reclassed.dump(), "GlobalTable"));
}

TEST_CASE("a step says whether it raises or lowers what the table has") {
  const auto steps = [](const std::string& set) {
    return table_after(with_scaled_writes(), set)["steps"].dump();
  };
  CHECK_HAS(steps("tables.orders.capacity.write: 500"),
            "Raise the capacity. If auto scaling has gone higher");
  CHECK_HAS(steps("tables.orders.capacity.write: 900"), "Raise the capacity.\"");
  CHECK_HAS(steps("tables.orders.capacity.write: 40"), "Lower the capacity.");
  CHECK_HAS(steps("tables.orders.capacity.write.max: 800"), "allows less than today");
  CHECK_FALSE(has(steps("tables.orders.capacity.read: {min: 2, max: 8}"), "allows less than today"));
}

TEST_CASE("changes give the throttled share before and after, and the cost of pre-warming") {
  const std::string yaml =
      writing("p: {op: PutItem, rate: 400/s}", "new: false, capacity: {read: 1, write: 100}");
  const Json report = changes_to(yaml, "tables.main.capacity.write: 500");
  CHECK(report["throttled_before"].get<double>() == Approx(300.0 / 400).epsilon(0.001));
  CHECK(report["throttled_after"] == 0);
  CHECK(report["one_time"] == 0);
  CHECK_HAS(unwrapped(run_command({"emit", "changes", workload_file(yaml)}).out), "against 75% today");

  const Json warmed =
      changes_to(writing("", "new: false"), "tables.main.warm_throughput: {read: 12000, write: 9000}");
  CHECK(warmed["one_time"].get<double>() == Approx((9000 - 4000) * k_write_hour_price));
}

TEST_CASE("addresses and attributes stay whole, and a module's shared code is named") {
  const std::string module = "module." + std::string(60, 'm') + "[\"a b\"].";
  const std::string file =
      workload_file(planned_with({orders_resource("{}", module)}) + "\nset: {" + k_scaled_reads + "}");
  const std::string text = run_command({"emit", "changes", file, "--option", "configured"}).out;
  CHECK_HAS(text, "  - add: " + module + "aws_appautoscaling_target.orders_read_target\n");
  CHECK_HAS(text,
            "configuration.predefined_metric_specification.predefined_metric_type: "
            "DynamoDBReadCapacityUtilization\n");
  CHECK_HAS(unwrapped(text), "pass the values in for each instance. New resources may go at the root");
  CHECK(table_after(planned_with({orders_resource()}), k_scaled_reads)["notes"].empty());
}

TEST_CASE("a workload that holds the command line's settings does not say that it changes nothing") {
  const std::string file = workload_file(writing("p: {op: PutItem, rate: 1/day}", "new: false"));
  CHECK_HAS(run_command({"emit", "workload", file}).out, "It has nothing to change");
  CHECK_HAS(run_command({"emit", "workload", file, "--scale", "2"}).out,
            "It holds what the command line set");
}

}  // namespace ddbcap::test
