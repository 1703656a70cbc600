#include <fmt/format.h>

#include "support/checkout.hpp"

// Descriptions and metrics from an account.
namespace ddbcap::test {
namespace {

constexpr double k_write_price = 0.625e-6;

std::string description(const std::string& name, int units,
                        const std::string& place = "us-east-1:111111111111",
                        const std::string& team = "shop") {
  return fmt::format(
      R"({{"Table": {{"TableName": "{0}", "TableStatus": "ACTIVE", "TableArn": "arn:aws:dynamodb:{1}:table/{0}",
    "ProvisionedThroughput": {{"ReadCapacityUnits": {2}, "WriteCapacityUnits": {2}}}}}}}
    {{"Tags": [{{"Key": "team", "Value": "{3}"}}]}})",
      name, place, units, team);
}

// Of one day, with so many writes in each of its first minutes.
std::string metrics(const std::string& table, int minutes, bool says_window = true,
                    const char* status = "Complete") {
  Json results;
  for (const char* dimension : {"Read", "Write"}) {
    Json result{
        {"Id", dimension},
        {"Label", fmt::format("Consumed{}CapacityUnits TableName={} Stat=Sum Period=60", dimension, table)},
        {"StatusCode", status},
        {"Timestamps", Json::array()},
        {"Values", Json::array()}};
    for (int minute = 0; minute < minutes && *dimension == 'W'; ++minute) {
      result["Timestamps"].push_back(fmt::format("2027-01-03T{:02}:{:02}:00Z", minute / 60, minute % 60));
      result["Values"].push_back(60000);
    }
    results.push_back(result);
  }
  const char* window =
      R"({"Collected": {"StartTime": "2027-01-03T00:00:00Z", "EndTime": "2027-01-04T00:00:00Z"}})";
  return (says_window ? window : "") + Json{{"MetricDataResults", results}}.dump();
}

double total_of_folder(const std::string& folder) {
  return total(json_of({"estimate", scratch_path(folder)}));
}

}  // namespace

TEST_CASE("the shared cases from an account") {
  const auto cases = shared_path("cases/");
  if (!cases) return;
  const auto estimate = [&](const std::string& path) { return json_of({"estimate", *cases + path}); };
  const auto total_of_init = [&](const std::string& name, const std::vector<std::string>& files) {
    Arguments arguments{"init"};
    for (const std::string& file : files) arguments.push_back(fmt::format("{}{}/{}", *cases, name, file));
    arguments.insert(arguments.end(), {"--output", scratch_path("from-case.yaml")});
    std::filesystem::remove(arguments.back());
    REQUIRE(run_command(arguments).status == 0);
    return total(json_of({"estimate", arguments.back()}));
  };
  constexpr double k_alarms = 0.40;
  CHECK(total(estimate("idle-gaps/w.yaml")) == Approx(22.81).margin(0.01));
  CHECK(total(estimate("console-idle-gaps/w.yaml")) == Approx(11).margin(0.5));
  CHECK_HAS(run_command({"estimate", *cases + "one-burst/w.yaml"}).err, "`from` and `until`");
  for (const char* name : {"idle-table/w-zeros.yaml", "idle-table/w-gaps.yaml"})
    CHECK(with_id(json_of({"optimize", *cases + name})["actions"], "idle-table")["saving"].get<double>() ==
          Approx(569.40));
  CHECK(with_id(estimate("observed-capacity/w.yaml")["findings"], "capacity-differs").is_object());
  CHECK_HAS(run_command({"estimate", *cases + "reserve-from-provisioned-hours/w.yaml"}).err, "ddbcap bill");
  CHECK(total(estimate("csv-table-column/w.yaml")) == Approx(65.70));
  CHECK(total_of_init("csv-table-column", {"both.csv"}) == Approx(65.70 * 1.25));
  CHECK_HAS(run_command({"estimate", *cases + "csv-table-column/wrong-table.yaml"}).err,
            "no series of the table 'orders'");
  CHECK(with_id(estimate("insights/w.yaml")["findings"], "hot-key").is_object());
  CHECK(total(estimate("stale-at/w.yaml")) == Approx(68.33 + k_alarms).margin(0.01));
  CHECK(total_of_init("cdk-double-count", {"Billing.template.json", "metrics.json"}) == Approx(569.40));
  CHECK(total_of_init("cdk-double-count", {"table.json", "metrics.json", "Billing.template.json"}) ==
        Approx(569.40));
  CHECK(total(estimate("name-after-apply/w-after.yaml")) ==
        Approx(total(estimate("name-after-apply/w.yaml"))));
  CHECK(total(estimate("two-accounts/w.yaml")) == Approx(1138.80));
  CHECK(total_of_init("two-regions", {"east", "west"}) == Approx(7227));
  CHECK(total_of_init("two-regions", {"west", "east"}) == Approx(7227));
  CHECK(run_command({"review", *cases + "multi-account/w.yaml"}).status == 1);
  CHECK(total(estimate("plan-vs-live/w.yaml")) == Approx(332.15));
}

TEST_CASE("a series covers the window that was collected") {
  const double ten_minutes_a_day = 600000 * k_write_price * 730 / 24;
  write_file("window/orders.table.json", description("orders", 0));
  write_file("window/orders.metrics.json", metrics("orders", 10));
  CHECK(total_of_folder("window") == Approx(ten_minutes_a_day));
  REQUIRE(run_shell("gzip -f *.json", scratch_path("window")).status == 0);
  CHECK(total_of_folder("window") == Approx(ten_minutes_a_day));
  write_file("burst.json", metrics("orders", 10, false));
  CHECK(total(estimate_of("tables: {orders: {measured: {write: {file: burst.json, from: 2027-01-03, until: "
                          "2027-01-05}}}}")) == Approx(ten_minutes_a_day / 2));
}

TEST_CASE("a burst in one series is not taken for the whole window") {
  const auto workload = [](const std::string& file, const std::string& more = "") {
    return fmt::format("tables: {{orders: {{measured: {{write: {{file: {}{}}}}}}}}}", file, more);
  };
  const auto write_alone = [](const std::string& file, int minutes, int first_sum = 60000) {
    Json output = Json::parse(metrics("orders", minutes, false));
    output["MetricDataResults"].erase(0);
    output["MetricDataResults"][0]["Values"][0] = first_sum;
    return write_file(file, output.dump());
  };
  const std::string burst = write_alone("alone.json", 10);
  CHECK_HAS(refusal_of(workload("alone.json")), "`from` and `until`");
  CHECK(total(estimate_of(workload("alone.json", ", from: 2027-01-03, until: 2027-01-04"))) ==
        Approx(600000 * k_write_price * 730 / 24));
  write_file("console.csv",
             "time,ConsumedWriteCapacityUnits Sum\n2027-01-03T00:00Z,60000\n2027-01-03T00:01Z,60000\n");
  CHECK_HAS(refusal_of(workload("console.csv")), "`from` and `until`");

  SECTION("a zero shows that idle minutes are not left out") {
    write_alone("zero.json", 10, 0);
    CHECK(total(estimate_of(workload("zero.json"))) == Approx(900 * k_month_seconds * k_write_price));
  }
  SECTION("whole hours are the window that was asked for") {
    write_alone("hours.json", 3 * 60);
    CHECK(total(estimate_of(workload("hours.json"))) == Approx(1000 * k_month_seconds * k_write_price));
    write_alone("job.json", 3 * 60 + 7);
    CHECK_HAS(refusal_of(workload("job.json")), "`from` and `until`");
  }
  SECTION("a longer run stands for the month, and the report says so") {
    write_alone("long.json", 13 * 60);
    const Json report = estimate_of(workload("long.json"));
    CHECK(total(report) == Approx(1000 * k_month_seconds * k_write_price));
    CHECK_HAS(report["assumptions"].dump(), "does not say its window");
  }
  SECTION("calibrate takes a folder of metrics") {
    write_alone("fetched/orders.json", 10);
    const Json rows =
        json_of({"calibrate", workload_file("tables: {orders: {}}"), scratch_path("fetched")})["targets"];
    CHECK(rows.at(0)["observed"].get<double>() == Approx(1000));
  }
  SECTION("calibrate compares only those minutes") {
    const Json rows = json_of({"calibrate", workload_file("tables: {orders: {}}"), burst})["targets"];
    CHECK(rows.at(0)["observed"].get<double>() == Approx(1000));
  }
}

TEST_CASE("a table is not idle before it was created") {
  std::string text = metrics("orders", 60);
  text.replace(text.find("2027-01-03T00:00:00Z"), 10, "2026-12-21");
  write_file("young/orders.metrics.json", text);
  write_file(
      "young/orders.table.json",
      R"({"Table": {"TableName": "orders", "TableStatus": "ACTIVE", "CreationDateTime": "2027-01-03T00:00:20+00:00", "BillingMode": "PAY_PER_REQUEST"}})");
  CHECK(total_of_folder("young") == Approx(3.6e6 * k_write_price * 730 / 24));
}

TEST_CASE("capacity whose reads are not measured is not cut") {
  write_file("home.json", metrics("orders", 1440));
  const std::string table =
      "tables: {orders: {capacity: {read: 3000, write: 3000}, measured: {read: home.json, write: "
      "home.json}, ";
  for (const char* unmeasured : {"replicas: [eu-west-1]}}", "indexes: {by-day: {}}}}"}) {
    INFO(unmeasured);
    const Json result = json_of({"optimize", workload_file(table + unmeasured)});
    CHECK(result["plan"]["set"].empty());
    CHECK(result["unmeasured"] == Json{"orders"});
  }
}

TEST_CASE("nor is it cut where only writes are measured") {
  write_file("writes.json", metrics("orders", 1440));
  write_file("live.json", description("orders", 3000));
  const std::string table = "tables: {orders: {measured: {write: writes.json}, ";
  const std::string capacity = "capacity: {read: 3000, write: 3000}, ";
  for (const std::string& yaml :
       {table + capacity + "replicas: [eu-west-1]}}", table + capacity + "indexes: {by-day: {}}}}",
        table + "}}\nsources: live.json"}) {
    INFO(yaml);
    const Json result = json_of({"optimize", workload_file(yaml)});
    CHECK(result["plan"]["set"].empty());
    CHECK(result["unmeasured"] == Json{"orders"});
  }
  // Whoever writes a table by hand gives all of its load.
  CHECK(json_of({"optimize", workload_file(table + capacity + "}}")})["unmeasured"].empty());
}

TEST_CASE("a curve's table must be in its file") {
  write_file("shapes.csv", "time,table,load\n2027-01-03T00:00Z,orders,1\n2027-01-03T00:01Z,orders,3\n");
  write_file("shape.csv", "time,load\n2027-01-03T00:00Z,1\n2027-01-03T00:01Z,3\n");
  const auto workload = [](const char* file, const char* table) {
    return fmt::format("tables: {{orders: {{}}}}\ntraffic: {{default: {{file: {{file: {}, table: {}}}}}}}",
                       file, table);
  };
  CHECK(total(estimate_of(workload("shapes.csv", "orders"))) == 0);
  const std::string refusal = refusal_of(workload("shapes.csv", "odrers"));
  CHECK_HAS(refusal, ".yaml:2");
  CHECK_HAS(refusal, "no series of the table 'odrers'");
  CHECK_HAS(refusal, "'orders'");
  CHECK_HAS(refusal_of(workload("shape.csv", "orders")), "remove `table`");
}

TEST_CASE("a table's account picks its source and its series, or is refused") {
  write_file("first.json", description("orders", 100));
  write_file("second.json", description("orders", 200, "eu-west-1:222222222222"));
  const std::string table = "\ntables: {orders: {account: '222222222222'}}";
  const std::string refusal = refusal_of("sources: first.json" + table);
  CHECK_HAS(refusal, ".yaml:2");
  CHECK_HAS(refusal, "no source has the table 'orders' in the account '222222222222'");
  CHECK_HAS(refusal, "111111111111");
  CHECK_HAS(refusal_of("sources: first.json", {"--set", "tables.orders.account=3"}), "in the account '3'");
  CHECK(estimate_of("sources: [first.json, second.json]" + table)["workload"]["tables"]["orders"]["region"] ==
        "eu-west-1");

  write_file("of-first.csv",
             "time,account,table,writes per second\n2027-01-03T00:00Z,111111111111,orders,5\n");
  CHECK_HAS(refusal_of("tables: {orders: {account: '222222222222', measured: {write: of-first.csv}}}"),
            "no series of 'orders' in the account '222222222222'");
}

TEST_CASE("a name that is spelt in two ways is not two tables") {
  const auto rows = [](const std::string& first, const std::string& second) {
    return fmt::format(
        "time,table,consumed writes per second\n2027-01-03T00:00Z,{},10\n2027-01-03T00:01Z,{},30\n", first,
        second);
  };
  CHECK(total(json_of({"estimate", write_file("padded.csv", rows(" orders", "\"orders \""))})) ==
        Approx(20 * k_month_seconds * k_write_price));
  for (const char* slip : {"Orders", "orders.", "ord ers", "orders\u200b"}) {
    INFO(slip);
    const Outcome outcome = run_command({"estimate", write_file("slip.csv", rows("orders", slip))});
    CHECK(outcome.status == 2);
    CHECK_HAS(outcome.err, "slip.csv:3");
  }

  const std::string untitled = write_file("untitled.csv", "time,table,load\n2027-01-03T00:00Z,orders,1\n");
  CHECK_HAS(run_command({"estimate", untitled}).err, "says that it is of consumed units");

  write_file("cased/orders.table.json", description("orders", 100));
  const Arguments init{"init", scratch_path("cased"), write_file("cased.csv", rows("ORDERS", "ORDERS")),
                       "--output", "-"};
  CHECK_HAS(run_command(init).err, "whether 'ORDERS' here is the table 'orders'");
  write_file("cased/other.table.json", description("ORDERS", 50));
  CHECK(run_command(init).status == 0);
}

TEST_CASE("a GSI keeps its own mode of Contributor Insights") {
  const auto rules = [](const char* of_table, const char* of_index) {
    const auto setting = [](const std::string& mode) {
      return mode.empty() ? "{Enabled: false}" : "{Enabled: true, Mode: " + mode + "}";
    };
    write_file("insights.yaml", fmt::format(R"(Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      TableName: orders
      BillingMode: PAY_PER_REQUEST
      KeySchema: [{{AttributeName: id, KeyType: HASH}}]
      ContributorInsightsSpecification: {}
      GlobalSecondaryIndexes:
        - IndexName: by-day
          KeySchema: [{{AttributeName: day, KeyType: HASH}}]
          Projection: {{ProjectionType: ALL}}
          ContributorInsightsSpecification: {}
)",
                                            setting(of_table), setting(of_index)));
    return quantity(estimate_of("sources: insights.yaml")["options"]["configured"],
                    "contributor_insights_rule");
  };
  // A key has one rule for what is throttled, and another for what is accessed.
  CHECK(rules("THROTTLED_KEYS", "ACCESSED_AND_THROTTLED_KEYS") == 1 + 2);
  CHECK(rules("ACCESSED_AND_THROTTLED_KEYS", "THROTTLED_KEYS") == 2 + 1);
  CHECK(rules("", "THROTTLED_KEYS") == 0 + 1);
  const std::string code = run_command({"emit", "terraform", workload_file("sources: insights.yaml")}).out;
  CHECK_HAS(code, "\"THROTTLED_KEYS\"");
}

TEST_CASE("a series that is partial or mostly filled in is a finding") {
  write_file("partial.json", metrics("orders", 10, true, "PartialData"));
  write_file("filled.csv",
             "time,writes per "
             "second\n2027-01-03T00:00Z,5\n2027-01-03T00:01Z,5\n2027-01-03T00:02Z,5\n2027-01-03T00:09Z,5\n");
  for (const char* file : {"partial.json", "filled.csv"}) {
    INFO(file);
    CHECK(
        with_id(estimate_of(fmt::format("tables: {{orders: {{measured: {{write: {}}}}}}}", file))["findings"],
                "series-incomplete")
            .is_object());
  }
}

TEST_CASE("tables of one name meet their own metrics, or it asks") {
  write_file("accounts/a/orders.table.json", description("orders", 0, "us-east-1:222222222222"));
  write_file("accounts/a/orders.metrics.json", metrics("orders", 1440));
  write_file("accounts/b/orders.table.json", description("orders", 100));
  write_file("accounts/b/orders.metrics.json", metrics("orders", 0));
  CHECK(total_of_folder("accounts") == Approx(1000 * k_month_seconds * k_write_price + 100 * k_unit_pair));
  const std::string sources = "sources: [accounts/a/orders.table.json, accounts/b/orders.table.json]\n";
  CHECK_HAS(refusal_of(sources + "tables: {orders: {pitr: true}}"), "several accounts");
  CHECK(estimate_of(sources + "tables: {orders: {account: '222222222222'}}")["workload"]["tables"]["orders"]
                                                                            ["capacity"]["mode"] ==
        "on-demand");
  write_file("accounts/more.json", metrics("orders", 5));
  CHECK_HAS(run_command({"estimate", scratch_path("accounts")}).err, "cannot be told");
}

TEST_CASE("one name may be in two accounts and in another region") {
  int hours = 0;
  for (const char* place : {"us-east-1:111111111111", "us-east-1:222222222222", "us-west-2:222222222222"}) {
    const std::string folder = fmt::format("spread/{}/orders", ++hours);
    write_file(folder + ".table.json", description("orders", 0, place));
    write_file(folder + ".metrics.json", metrics("orders", hours * 60));
  }
  CHECK(total_of_folder("spread") == Approx((1 + 2 + 3) * 3.6e6 * k_write_price * 730 / 24));
}

TEST_CASE("calibrate does not let one series replace another") {
  const Json result = json_of({"calibrate", workload_file("tables: {orders: {}}"),
                               write_file("hour.json", metrics("orders", 60)),
                               write_file("day.json", metrics("orders", 1440))});
  CHECK(result["targets"].back()["observed"].get<double>() == Approx(1000.0 / 24));
  CHECK_HAS(result["notes"].dump(), "an earlier series measures the same");
}

TEST_CASE("a second series of one table is not dropped in silence") {
  write_file("twice/first.json", metrics("orders", 10));
  write_file("twice/second.json", metrics("orders", 20));
  CHECK(not_read(json_of({"estimate", scratch_path("twice")})) == "second.json");
}

TEST_CASE("an account's waste is ranked, adds up, and fits a screen") {
  constexpr int k_tables = 40;
  for (int table = 1; table <= k_tables; ++table) {
    const std::string name = fmt::format("table-{}", table);
    write_file("estate/" + name + ".table.json",
               description(name, 10 * table, "us-east-1:111111111111", table > 1 ? "shop" : "search"));
    write_file("estate/" + name + ".metrics.json", metrics(name, 0));
  }
  const Json waste = json_of({"optimize", scratch_path("estate")})["waste"];
  CHECK(waste["total"].get<double>() == Approx(10 * k_unit_pair * k_tables * (k_tables + 1) / 2));
  CHECK(waste["entries"].at(0)["target"] == "table-40");
  CHECK(waste["entries"].at(0)["id"] == "idle-table");
  CHECK(waste["by"]["tag:team"].at(1)["saving"].get<double>() == Approx(10 * k_unit_pair));
  CHECK(std::ranges::count(run_command({"optimize", scratch_path("estate")}).out, '\n') <= 40);
}

}  // namespace ddbcap::test
