#include <cmath>

#include "support/program.hpp"

namespace ddbcap::test {
namespace {

Json forecast_of(const std::string& yaml, int months) {
  return json_of({"forecast", workload_file(yaml), "--months", std::to_string(months)});
}

// 924 B and its overhead make 1 KB, so 1,024 inserts a second add 1 GB every 1,024 seconds.
constexpr double k_gb_a_month = k_month_seconds / 1024;
constexpr const char* k_inserts = "w: {op: PutItem, rate: 1024/s}";

}  // namespace

TEST_CASE("month 1 is the estimate, and traffic compounds from it") {
  const std::string yaml = one_table("size: 1KB, count: 1M", "r: {op: GetItem, rate: 100/s}", "",
                                     "traffic: {default: {growth: 10%/month}}");
  const Json months = forecast_of(yaml, 13)["months"];
  CHECK(months[0]["total"].get<double>() == total(estimate_of(yaml)));
  CHECK(months[12]["throughput"].get<double>() ==
        Approx(months[0]["throughput"].get<double>() * std::pow(1.1, 12)));
}

TEST_CASE("storage and backups accumulate, and level off under a TTL") {
  const Json grows =
      forecast_of(one_table("size: 924B", k_inserts, "backups: {every: 730h, keep: 1460h}"), 6)["months"];
  CHECK(grows[5]["storage_gb"].get<double>() == Approx(5.5 * k_gb_a_month));
  // The two backups that are held were taken a month ago, on average.
  const double backups =
      grows[5]["total"].get<double>() - grows[5]["throughput"].get<double>() - 5.5 * k_gb_a_month * 0.25;
  CHECK(backups == Approx(2 * 4.5 * k_gb_a_month * 924 / 1024 * 0.10));
  const Json expires = forecast_of(one_table("size: 924B, count: 0, ttl: 2142h", k_inserts), 6)["months"];
  CHECK(expires[1]["storage_gb"].get<double>() == Approx(k_gb_a_month));
  CHECK(expires[5]["storage_gb"].get<double>() == Approx(3 * k_gb_a_month));
}

TEST_CASE("the month in which something changes is named") {
  const Json changes = forecast_of(one_table("size: 1KB, count: 0", "u: {op: UpdateItem, rate: 100/s}",
                                             "key: {partition: pk}, spread: {pk: {distinct: 1}}",
                                             "traffic: {default: {growth: 100%/month}}"),
                                   11)["changes"];
  CHECK(with_id(changes, "hot-key")["month"] == 4);  // 800 a second
  CHECK(with_id(changes, "quota")["month"] == 10);   // 51,200
  // Standard-IA costs $0.00016 more for each of 1,463 write units, and $0.15 less for each GB: it wins from
  // 1,139 GB.
  CHECK(with_id(forecast_of(one_table("size: 924B, count: 0", k_inserts), 3)["changes"],
                "table-class")["month"] == 2);
}

TEST_CASE("calibrate sets metrics beside the model, and gives the rate that closes the gap") {
  std::string csv = "timestamp,ConsumedWriteCapacityUnits Sum,ProvisionedWriteCapacityUnits Average\n";
  for (int minute = 0; minute < 120; ++minute)
    csv += std::to_string(1798761600LL + minute * 60LL) + ",8400,200\n";
  const std::string path =
      workload_file(one_table("size: 1KB", "w: {op: PutItem, rate: 100/s}",
                              "capacity: {read: 1, write: {min: 1, max: 900, target: 70%}}"));
  const Json result = json_of({"calibrate", path, write_file("metrics.csv", csv)});
  CHECK(result["targets"][0]["observed"] == 140);
  CHECK(result["targets"][0]["error"].get<double>() == Approx(100 / 140.0 - 1));
  CHECK_HAS(result["targets"][0]["fix"].get<std::string>(), "patterns.w.rate=140/s");
  CHECK(result["provisioned"][0]["predicted"] == 140 / 0.7);
  CHECK(result["provisioned"][0]["matches"] == true);
}

TEST_CASE("calibrate sets consumed capacity beside each pattern, and names the likely cause") {
  const std::string path = workload_file(one_table(
      "size: 900B", "w: {op: UpdateItem, changes: a, rate: 1/s}, r: {op: GetItem, retries: 1, rate: 1/s}",
      "indexes: {gsi: {key: {partition: g}}}"));
  const Json rows = json_of(
      {"calibrate", path,
       write_file("calls.jsonl",
                  R"({"pattern": "r", "consumed_capacity": {"table_name": "main", "capacity_units": 1}}
{"pattern": "w", "ConsumedCapacity": {"TableName": "main", "Table": {"CapacityUnits": 3}, "GlobalSecondaryIndexes": {"gsi": {"CapacityUnits": 2}}}})")})
      ["patterns"];
  REQUIRE(rows.size() == 3);
  CHECK_HAS(rows[0]["fix"].get<std::string>(), "consistency=strong");
  CHECK_HAS(rows[1]["fix"].get<std::string>(), "above 2,048 B and at most 3,072 B");
  CHECK_HAS(rows[2]["cause"].get<std::string>(), "changes the index's key");
  const Json other =
      json_of({"calibrate", path,
               write_file("other.jsonl", R"({"pattern": "x", "ConsumedCapacity": {"CapacityUnits": 1}})")});
  CHECK(other["unknown"] == Json::array({"x"}));
}

TEST_CASE("calibrate refuses results that it cannot place") {
  const auto refusal_for = [](const std::string& lines) {
    const Outcome outcome = run_command({"calibrate", example("shop"), write_file("odd.jsonl", lines)});
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  const std::string start = R"({"pattern": "place-order", "ConsumedCapacity": )";
  CHECK_HAS(refusal_for(start + R"({"TableName": "prod-orders", "CapacityUnits": 1}})"), "source_name");
  CHECK_HAS(refusal_for(start + "[]}"), "no CapacityUnits");
  CHECK_HAS(refusal_for("# Monday\n" + start + R"({"CapacityUnits": 1}})"), "not valid JSON");
}

TEST_CASE("a one-time job's inserts stay in storage, until they expire") {
  // 1,048,576 items of 1 KB, with their overhead.
  const std::string job = "w: {op: PutItem, run: {start: day 2 12:00, duration: 1d, requests: 1048576}}";
  for (const char* item : {"size: 924B, count: 0", "size: 924B"})
    CHECK(forecast_of(one_table(item, job), 3)["months"][2]["storage_gb"].get<double>() == Approx(1));
  const Json expiring = forecast_of(one_table("size: 924B, count: 0, ttl: 60d", job), 4)["months"];
  CHECK(expiring[1]["storage_gb"].get<double>() == Approx(1));
  CHECK(expiring[3]["storage_gb"].get<double>() == 0);
}

TEST_CASE("scheduled actions keep their dates in later months") {
  // Months have 730 hours, so the third runs from 20:00 on 5 March to 06:00 on 5 April.
  const auto minimums = [](const std::string& schedule) {
    const Json report = forecast_of(
        one_table("size: 1KB, count: 0", "u: {op: UpdateItem, rate: 7/s}",
                  "capacity: {read: 1, write: {min: 100, max: 900, schedule: [" + schedule + "]}}"),
        5);
    std::vector<long> units;
    for (const Json& month : report["months"])
      units.push_back(std::lround((month["throughput"].get<double>() / 730 - 0.00013) / 0.00065));
    return units;
  };
  using Units = std::vector<long>;
  CHECK(minimums("{at: 2027-03-06, min: 500}") == Units{100, 100, 498, 500, 500});
  // The third month's last six hours are on 5 April: 400 more for 6 of 730 hours.
  CHECK(minimums(R"({cron: "0 0 * * ? *", from: 2027-04-05, min: 500})") == Units{100, 100, 103, 500, 500});
  CHECK(minimums(R"({cron: "0 0 * * ? *", until: 2027-01-20, min: 500})") == Units{500, 500, 500, 500, 500});
  CHECK(minimums(R"({cron: "0 0 6 3 ? *", min: 500}, {cron: "0 12 5 4 ? *", min: 100})").at(2) == 498);
  CHECK(minimums(R"({cron: "0 0 6 3 ? *", min: 500}, {cron: "0 12 5 4 ? *", min: 100})").at(4) == 100);
  CHECK_HAS(refusal_of(one_table("size: 1KB", "", R"(capacity: {read: 1, write: {max: 900, schedule: [
      {cron: "0 0 * * ? *", from: 2027-02-01, until: 2027-01-20, min: 500}]}})")),
            "from is after until");
}

TEST_CASE("a weekly schedule for some months meets its job in just those months") {
  const Json months = forecast_of(
      one_table("size: 1KB, count: 0",
                "u: {op: UpdateItem, run: {start: day 1 09:00, duration: 1h, every: 7d, requests: 3.6M}}",
                R"(capacity: {read: 1, write: {min: 1, max: 2000, schedule: [
         {cron: "50 8 ? 1-6 MON *", min: 1500}, {cron: "0 10 ? * MON *", min: 1}]}})"),
      7)["months"];
  for (int month = 0; month < 5; ++month) CHECK(months[month]["throttled_share"] == 0);
  CHECK(months[6]["throttled_share"] > 0);
}

TEST_CASE("a table's own budget is held each month") {
  // Writes cost $1,682 a month, and each month's 2,566 GB adds $642: $2,324 in month 2, and $2,965 in
  // month 3.
  const Json changes =
      forecast_of(one_table("size: 924B, count: 0", k_inserts, "budget: {monthly: 2500}"), 4)["changes"];
  CHECK(with_id(changes, "budget")["target"] == "main");
  CHECK(with_id(changes, "budget")["month"] == 3);
}

}  // namespace ddbcap::test
