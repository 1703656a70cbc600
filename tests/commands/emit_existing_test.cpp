#include "support/evaluated.hpp"

// Emitted code holds nothing that nobody gave or that AWS refuses, and drops nothing in silence.
namespace ddbcap::test {
namespace {

Outcome emitted_as(const char* what, const std::string& yaml, const Arguments& more = {}) {
  Arguments arguments{"emit", what, workload_file(yaml)};
  arguments.insert(arguments.end(), more.begin(), more.end());
  Outcome outcome = run_command(arguments);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome;
}

std::string flat_terraform(const std::string& yaml, const char* option = "configured") {
  return unwrapped(emitted_as("terraform", yaml, {"--option", option}).out);
}

Json emitted_stack(const std::string& yaml, const char* option = "configured") {
  return Json::parse(emitted_as("cloudformation", yaml, {"--option", option}).out);
}

std::string with_one_job(const std::string& run, const std::string& top = "") {
  return writing(
      "p: {op: PutItem, rate: 100/s}, job: {op: PutItem, run: {duration: 1h, requests: 36M, " + run + "}}",
      "new: false", top);
}

std::string with_actions(const std::string& actions) {
  return writing("", "capacity: {read: 5, write: {min: 5, max: 900, schedule: [" + actions + "]}}");
}

// A workload whose table `orders` is described with these members.
std::string described_with(const std::string& members, const std::string& rate) {
  write_file("emit-described.json", R"({"Table": {"TableName": "orders", "TableStatus": "ACTIVE",
    "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}], )" +
                                        members + "}}");
  return "sources: emit-described.json\ntables: {orders: {items: {o: {size: 1KB, count: 1k}}}}\n"
         "patterns: {p: {op: PutItem, rate: " +
         rate + "}}";
}

std::string in_stack(const std::string& properties, const std::string& type = "Table") {
  write_file("emit-stack.yaml",
             "Parameters: {Stage: {Type: String}, Secret: {Type: String, NoEcho: true, Default: hunter2}}\n"
             "Resources:\n  Things4F2:\n    Type: AWS::DynamoDB::" +
                 type +
                 "\n    Properties: {BillingMode: PAY_PER_REQUEST, KeySchema: [{AttributeName: id, KeyType: "
                 "HASH}], " +
                 properties + "}");
  return "sources: emit-stack.yaml\n";
}

}  // namespace

TEST_CASE("a date that follows from a day N is a variable, and one that is given is written") {
  const std::string open = with_one_job("start: day 3 10:00");
  const std::string code = flat_terraform(open, "provisioned");
  CHECK_HAS(code, "\"at(${var.date_of_day_3}T");
  CHECK_FALSE(has(code, "2027-"));
  const Json stack = emitted_stack(open, "provisioned");
  CHECK(stack["Parameters"].contains("DateOfDay3"));
  CHECK_FALSE(has(stack.dump(), "2027-"));
  CHECK_HAS(
      flat_terraform(with_one_job("start: day 3 10:00", "planning: {start: 2099-06-01}"), "provisioned"),
      "\"at(2099-06-03T");

  const std::string own =
      flat_terraform(with_actions("{at: day 2 08:00, min: 50}, {at: 2099-02-03T09:00:00, min: 60}"));
  CHECK_HAS(own, "at(${var.date_of_day_2}T08:00:00)");
  CHECK_HAS(own, "at(2099-02-03T09:00:00)");
  // Day 3 is laid on the 6th, which is no more given in a cron.
  CHECK_HAS(flat_terraform(with_one_job("start: day 3 10:00, every: 1mo"), "provisioned"),
            "${var.cron_days_from_day_3} ? *)");
}

TEST_CASE("an action on a measured day has no date, and one in the past is left out aloud") {
  write_file("emit-past.csv",
             "time,writes_per_second\n2020-10-19 00:00,70\n2020-10-19 01:00,70\n2020-10-19 02:00,70\n");
  const std::string code =
      flat_terraform(writing("job: {op: PutItem, run: {start: day 1 01:00, duration: 30m, requests: 9M}}",
                             "measured: {write: emit-past.csv}"),
                     "provisioned");
  CHECK_HAS(code, "at(${var.date_of_day_1}T");
  CHECK_FALSE(has(code, "2020-"));

  const Outcome past =
      emitted_as("terraform", with_actions("{at: 2020-02-03T09:00:00, min: 60}"), {"--option", "configured"});
  CHECK_FALSE(has(past.out, "aws_appautoscaling_scheduled_action"));
  CHECK_HAS(past.err, "are in the past, and are left out: 2020-02-03T09:00:00");
}

TEST_CASE("a target gets at most 200 scheduled actions") {
  std::string events;
  std::string actions;
  for (int i = 0; i < 201; ++i) {
    const std::string time = "day " + std::to_string(1 + i / 4) + " " + std::to_string(1 + i % 4 * 6) + ":00";
    if (i < 110) events += "{start: " + time + ", duration: 30m, multiplier: 20}, ";
    actions += "{at: " + time + ", min: 9}, ";
  }
  const Json stack = emitted_stack(writing("p: {op: PutItem, rate: 100/s}", "new: false",
                                           "traffic: {default: {events: [" + events + "]}}"),
                                   "provisioned");
  const Json& written = stack["Resources"]["MainWriteTarget"]["Properties"];
  CHECK(written.value("ScheduledActions", Json::array()).size() <= 200);

  const Outcome refused =
      run_command({"emit", "terraform", workload_file(with_actions(actions)), "--option", "configured"});
  CHECK(refused.status == 2);
  CHECK_HAS(refused.err, "200");
}

TEST_CASE("warm throughput is left out where the table has it, and is never below its floor") {
  const std::string provisioned =
      R"("ProvisionedThroughput": {"ReadCapacityUnits": 100, "WriteCapacityUnits": 100},
    "WarmThroughput": {"ReadUnitsPerSecond": 100, "WriteUnitsPerSecond": 100})";
  const std::string on_demand = R"("BillingModeSummary": {"BillingMode": "PAY_PER_REQUEST"},
    "WarmThroughput": {"ReadUnitsPerSecond": 12000, "WriteUnitsPerSecond": 4000})";
  for (const std::string& members : {provisioned, on_demand}) {
    for (const char* option : {"recommended", "on-demand", "provisioned"}) {
      const std::string yaml = described_with(members, "3500/s");
      CHECK_FALSE(
          emitted_stack(yaml, option)["Resources"]["Orders"]["Properties"].contains("WarmThroughput"));
      CHECK_FALSE(has(flat_terraform(yaml, option), "warm_throughput"));
    }
  }
  const auto warm = [](const std::string& table, const std::string& rate) {
    return emitted_stack(
        writing("p: {op: PutItem, rate: " + rate + "}",
                "new: false, " + table))["Resources"]["Main"]["Properties"]["WarmThroughput"];
  };
  const auto units = [](int read, int write) {
    return Json{{"ReadUnitsPerSecond", read}, {"WriteUnitsPerSecond", write}};
  };
  CHECK(warm("warm_throughput: {read: 20000, write: 100}", "1/s") == units(20000, 4000));
  CHECK(warm("warm_throughput: {read: 20000, write: 5000}", "3500/s") ==
        units(20000, 7000));  // twice what it has served
  CHECK(warm("warm_throughput: {read: 900, write: 100}, capacity: {read: 5, write: 300}", "1/s") ==
        units(900, 300));
  // The provider reads this much back as absent.
  CHECK_FALSE(has(flat_terraform(writing(
                      "", "warm_throughput: {read: 12000, write: 4000}, capacity: {read: 5, write: 5}")),
                  "warm_throughput {"));
}

TEST_CASE("a Terraform table keeps its tags, key and protection, and its secrets stay hidden") {
  write_file("emit-plan.json", R"({"format_version": "1.2", "variables": {"password": {"value": "hunter2"}},
    "planned_values": {"root_module": {"resources": [
      {"address": "aws_dynamodb_table.pay", "type": "aws_dynamodb_table", "name": "pay",
       "sensitive_values": {"tags": {"token": true}}, "values": {
        "name": "payments", "arn": "arn:aws:dynamodb:us-east-1:111122223333:table/payments", "hash_key": "id",
        "read_capacity": 900, "write_capacity": 900, "deletion_protection_enabled": false,
        "tags": {"team": "pay ${x}", "token": "hunter2"}, "tags_all": {"team": "pay ${x}", "token": "hunter2", "owner": "us"},
        "stream_enabled": true, "stream_view_type": "OLD_IMAGE",
        "point_in_time_recovery": [{"enabled": true, "recovery_period_in_days": 7}],
        "server_side_encryption": [{"enabled": true, "kms_key_arn": "arn:aws:kms:us-east-1:111122223333:key/k"}]}},
      {"address": "aws_dynamodb_resource_policy.p", "type": "aws_dynamodb_resource_policy", "name": "p", "values": {
        "resource_arn": "arn:aws:dynamodb:us-east-1:111122223333:table/payments", "policy": "{\"Version\": \"2012-10-17\"}"}}]}}})");
  const std::string yaml = "sources: emit-plan.json\n";
  const std::string code = flat_terraform(yaml);
  for (const char* kept :
       {R"(tags = { "team" = "pay $\u007bx}", "token" = var.payments_tag_token })",
        "deletion_protection_enabled = false", "stream_view_type = \"OLD_IMAGE\"",
        "recovery_period_in_days = 7", "111122223333:key/k", R"(policy = "{\"Version\":\"2012-10-17\"}")",
        "does not carry over the provider's default_tags", "ddbcap emit changes"})
    CHECK_HAS(code, kept);
  const Json table = emitted_stack(yaml)["Resources"]["Payments"]["Properties"];
  CHECK(table["Tags"][1] == Json{{"Key", "token"}, {"Value", {{"Ref", "PaymentsTagToken"}}}});
  CHECK(table["SSESpecification"]["KMSMasterKeyId"] == "arn:aws:kms:us-east-1:111122223333:key/k");
  CHECK(table["ResourcePolicy"]["PolicyDocument"]["Version"] == "2012-10-17");
  for (const char* what : {"terraform", "cloudformation", "changes", "workload"})
    CHECK_FALSE(has(emitted_as(what, yaml, {"--option", "on-demand"}).out, "hunter2"));
  CHECK_FALSE(has(estimate_of(yaml).dump(), "hunter2"));
}

TEST_CASE("what a description does not show is not turned off") {
  const Outcome code = emitted_as(
      "terraform", described_with(R"("BillingModeSummary": {"BillingMode": "PAY_PER_REQUEST"})", "1/s"),
      {"--option", "configured"});
  CHECK_HAS(code.out, "ignore_changes = [tags]");
  CHECK_FALSE(has(code.out, "point_in_time_recovery"));
  CHECK_HAS(code.err, "tags, point-in-time recovery, TTL and a resource policy");
}

TEST_CASE("a table in a stack keeps its logical id and type, and gets no name that it did not have") {
  const std::string unnamed =
      in_stack("Tags: [{Key: k, Value: !Ref Secret}], ImportSourceSpecification: {InputFormat: CSV}") +
      "tables: {Things4F2: {new: true, items: {r: {size: 500B, count: 0}}, spread: {id: {unique: true}}}}\n"
      "patterns: {p: {op: PutItem, rate: 5000/s}}";
  const Json stack = emitted_stack(unnamed);
  CHECK_FALSE(stack["Resources"]["Things4F2"]["Properties"].contains("TableName"));
  CHECK_HAS(stack["Metadata"].dump(), "does not carry over ImportSourceSpecification");
  CHECK_FALSE(has(stack.dump(), "hunter2"));
  CHECK_HAS(flat_terraform(unnamed), "name = var.things4f2_table_name");
  CHECK_HAS(review_of(unnamed)["checklist"].dump(), R"(--table-name \"${TABLE_THINGS4F2:?}\")");
  // A saved report knows it too, and a name that is told is still not written.
  CHECK_FALSE(has(emitted_stack(estimate_of(unnamed).dump()).dump(), "\"TableName\":"));
  const std::string told = in_stack("") + "tables: {Things4F2: {source_name: prod-Things-1X}}";
  CHECK_FALSE(has(emitted_stack(told).dump(), "\"TableName\":"));
  CHECK_HAS(flat_terraform(told), "name = \"prod-Things-1X\"");

  CHECK(emitted_stack(in_stack(
            "TableName: !Sub '${Stage}-things'"))["Resources"]["Things4F2"]["Properties"]["TableName"] ==
        Json{{"Ref", "Things4F2TableName"}});
}

TEST_CASE("a table that spans accounts holds its read maximum at table level") {
  const std::string yaml =
      in_stack(
          "TableName: orders, ReadOnDemandThroughputSettings: {MaxReadRequestUnits: 10}, "
          "Replicas: [{Region: us-east-1, GlobalTableSettingsReplicationMode: ENABLED}]",
          "GlobalTable") +
      "tables: {orders: {items: {o: {size: 1KB, count: 1k}}}}\npatterns: {g: {op: GetItem, rate: 500/s}}";
  CHECK(review_of(yaml)["verdict"] == "no-go");
  const Json table = emitted_stack(yaml)["Resources"]["Things4F2"];
  CHECK(table["Type"] == "AWS::DynamoDB::GlobalTable");
  CHECK(table["Properties"]["ReadOnDemandThroughputSettings"]["MaxReadRequestUnits"] == 10);
  CHECK_FALSE(table["Properties"]["Replicas"][0].contains("ReadOnDemandThroughputSettings"));
}

TEST_CASE("alarms are named after the table in AWS, within CloudWatch's 255 characters") {
  const auto first_alarm = [](const std::string& name) {
    const std::string code = flat_terraform(writing("", "source_name: " + name));
    const std::size_t start = code.find("alarm_name = \"") + 14;
    return code.substr(start, code.find('"', start) - start);
  };
  CHECK(first_alarm("orders-prod") == "dynamodb/orders-prod/read-throttles");
  CHECK(first_alarm("orders_prod") != first_alarm("orders-prod"));
  const std::string tail(254, 'x');
  CHECK(first_alarm("a" + tail).size() == 255);
  CHECK(first_alarm("a" + tail) != first_alarm("b" + tail));
}

}  // namespace ddbcap::test
