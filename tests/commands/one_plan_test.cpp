#include "support/program.hpp"

// `estimate`, `review`, `optimize` and `emit` give one answer.
namespace ddbcap::test {
namespace {

std::string keyed(const std::string& item, const std::string& patterns, const std::string& table,
                  const std::string& top = "") {
  return one_table(item, patterns,
                   "key: {partition: id}, key_types: {id: S}, spread: {id: {unique: true}}, " + table, top);
}

Json emitted_table(const std::string& yaml, const std::string& option = "recommended") {
  const Outcome outcome = run_command({"emit", "cloudformation", workload_file(yaml), "--option", option});
  const Json stack = Json::parse(outcome.out);
  for (const Json& resource : stack["Resources"]) {
    if (resource["Type"] == "AWS::DynamoDB::Table") return resource["Properties"];
  }
  return nullptr;
}

Json optimized(const std::string& yaml) {
  return json_of({"optimize", workload_file(yaml)});
}

constexpr const char* k_empty = "size: 1KB, count: 0";
constexpr const char* k_launch =
    "traffic: {default: {events: [{name: launch, start: day 10 09:00, duration: 30m, multiplier: 30}]}}";

}  // namespace

TEST_CASE("a launch does not make the recommendation dearer than pre-warmed on-demand") {
  const std::string yaml =
      keyed(k_empty, "put: {op: PutItem, overwrites: 100%, rate: 200/s}", "new: true", k_launch);
  const Json report = estimate_of(yaml);
  CHECK(total(report, "recommended") <= total(report, "on_demand"));
  CHECK(report["options"]["recommended"]["throttled_share"] == 0);
  CHECK(report["options"]["reserved_3y"]["reservations"][0]["units"] == 300);  // 200 / 70%
  CHECK(optimized(yaml)["plan"]["total"] == Approx(total(report, "recommended")));
  CHECK(review_of(yaml)["stages"][0] == report["stages"][0]);
  CHECK(emitted_table(yaml)["BillingMode"] == "PROVISIONED");
}

TEST_CASE("a nightly job gets a scheduled minimum in every command") {
  const std::string yaml =
      keyed("size: 2KB, count: 0",
            "base: {op: PutItem, overwrites: 100%, rate: 100/s}, batch: {op: PutItem, overwrites: 100%, run: "
            "{start: day 1 00:00, duration: 50m, every: 1d, requests: 3M}}",
            "capacity: {read: 5, write: {min: 250, max: 5000}}");
  const Json report = estimate_of(yaml);
  const Json& recommended = report["options"]["recommended"];
  CHECK(recommended["policies"][1]["schedule"].size() == 2);
  // 286 units all day and 2,857 more for an hour come to $192.
  CHECK(recommended["total"] == Approx(192).epsilon(0.1));
  CHECK(review_of(yaml)["after_checklist"]["total"] == Approx(total(report, "recommended")));
  CHECK(optimized(yaml)["plan"]["policies"] == recommended["policies"]);
}

TEST_CASE("the tolerance is held by each lane, in review and in optimize") {
  const std::string yaml =
      keyed(k_empty, "r: {op: GetItem, consistency: strong, rate: 10000/s}, w: {op: PutItem, rate: 100/s}",
            "capacity: {read: 10000, write: 10}", "planning: {throttle_tolerance: 1%}");
  CHECK(review_of(yaml)["verdict"] == "no-go");
  const Json result = optimized(yaml);
  CHECK(with_id(result["actions"], "throttling")["target"] == "main");
  CHECK(result["plan"]["throttled_share"] == 0);
}

TEST_CASE("review and emit pre-warm by one rule") {
  const std::string yaml = keyed(
      k_empty,
      "r: {op: GetItem, consistency: strong, rate: 15000/s}, w: {op: PutItem, rate: 1500/s, traffic: sale}",
      "new: false", "traffic: {sale: {events: [{start: day 10 10:00, duration: 2h, multiplier: 10}]}}");
  // Reads have grown to twice 15,000, and writes need 15,000 and a fifth.
  const Json warmed = review_of(yaml)["prewarm"][0];
  CHECK(warmed["read"] == 30000);
  CHECK(warmed["write"] == 18000);
  CHECK(emitted_table(yaml, "on-demand")["WarmThroughput"] ==
        Json{{"ReadUnitsPerSecond", 30000}, {"WriteUnitsPerSecond", 18000}});
}

TEST_CASE("a backfill takes the same units in its finding and in its cost") {
  const Json report = estimate_of(keyed("size: 1100B, count: 1B", "w: {op: PutItem, rate: 1/s}",
                                        "indexes: {fresh: {key: {partition: g}, new: true}}"));
  CHECK(report["one_time"][0]["cost"] == Approx(2e9 * 0.625e-6));
  // 2 billion units at the 3,998 a second that are spare.
  CHECK_HAS(with_id(report["findings"], "backfill")["message"].get<std::string>(), "139 hours");
}

TEST_CASE("the cost of copies is that of every region, in the text and in the figure") {
  const std::string yaml =
      one_table("size: 1KB, count: 10",
                "r: {op: GetItem, consistency: strong, rate: 9000/s}, w: {op: PutItem, rate: 50/s}",
                "key: {partition: pk}, spread: {pk: {distinct: 1}}, replicas: [us-east-2, us-west-2]");
  const Json action = with_id(optimized(yaml)["actions"], "hot-key");
  // Five copies, so four more of 50 writes a second, in three regions.
  CHECK(action["saving"] == Approx(-4 * 50 * 3 * k_month_seconds * 0.625e-6));
  CHECK_HAS(action["text"].get<std::string>(), "$985.50");
  CHECK(with_id(estimate_of(yaml)["findings"], "hot-key")["fix"] == action["text"]);
}

TEST_CASE("both halves of a split table keep its other charges") {
  const std::string yaml = one_table(
      k_empty, "w: {op: PutItem, rate: 500/s}, s: {op: PutItem, traffic: spikes, rate: 30/s}",
      "key: {partition: pk}, kinesis: true, contributor_insights: true",
      "traffic: {spikes: {events: [{start: day 1 02:00, duration: 10m, multiplier: 100, every: 7h}]}}");
  const Json split = with_id(optimized(yaml)["actions"], "split-table");
  const Json before = estimate_of(yaml)["options"]["configured"];
  const Json after = estimate_of(yaml, with_settings({}, split["set"]))["options"]["configured"];
  for (const char* charge : {"kinesis_cdc", "contributor_insights_event"})
    CHECK(quantity(after, charge) == Approx(quantity(before, charge)));
}

TEST_CASE("headroom agrees with --scale where a Scan grows with what is stored") {
  const std::string yaml = keyed(
      "size: 3KB, ttl: 7d",
      "put: {op: PutItem, rate: 10/s}, scan: {op: Scan, run: {start: day 1 22:00, duration: 4h, every: 1d}}",
      "new: false");
  const double headroom = review_of(yaml)["headroom"];
  CHECK(review_of(yaml, {"--scale", std::to_string(headroom * 0.99)})["verdict"] == "go");
  CHECK(review_of(yaml, {"--scale", std::to_string(headroom * 1.01)})["verdict"] == "no-go");
}

TEST_CASE("the checklist goes on until one cure uncovers no other") {
  const std::string yaml = one_table("size: 12KB, count: 90M",
                                     "q: {op: Query, items: {thing: 6}, index: local, run: {start: day 1 "
                                     "03:00, duration: 30s, requests: 22000}}",
                                     "key: {partition: pk, sort: sk}, spread: {pk: {shares: {big: 12%}}}, "
                                     "capacity: proposed, indexes: {local: {type: local, key: {sort: at}}}");
  const Json review = review_of(yaml);
  CHECK(review["verdict"] == "no-go");
  CHECK(review["after_checklist"]["verdict"] == "go");
  CHECK(review_of(yaml, with_settings({}, review["after_checklist"]["set"]))["verdict"] == "go");
}

TEST_CASE("a guard on the bill does not throttle a job that takes seconds") {
  const std::string yaml =
      keyed(k_empty, "job: {op: PutItem, run: {start: day 1 03:00, duration: 5s, requests: 100k, every: 1d}}",
            "warm_throughput: {write: 30000}");
  CHECK(review_of(yaml, with_settings({}, review_of(yaml)["after_checklist"]["set"]))["verdict"] == "go");
}

TEST_CASE("the review says what no setting can cure") {
  // No quota that can be written serves so much.
  const std::string yaml =
      keyed("size: 400KB, count: 0", "w: {op: PutItem, overwrites: 100%, rate: 1B/s}", "new: false");
  const Json after = review_of(yaml)["after_checklist"];
  CHECK(after["verdict"] == "no-go");
  CHECK(!with_id(after["incurable"], "quota").is_null());
  CHECK_HAS(run_command({"review", workload_file(yaml)}).out, "No setting can cure this");
}

TEST_CASE("a new table with guessed rates launches on-demand, is measured, switches, and then commits") {
  const auto at = [](const std::string& rate) {
    return keyed(k_empty, "put: {op: PutItem, overwrites: 100%, rate: " + rate + "}", "new: true", k_launch);
  };
  const std::string yaml = at("{low: 10/s, likely: 200/s, high: 600/s}");
  const Json result = optimized(yaml);
  const Json& stages = result["stages"];
  REQUIRE(stages.size() == 3);
  CHECK(stages[0]["when"] == "now");
  CHECK(stages[1]["when"] == "once measured");
  CHECK(stages[2]["steps"][0]["id"] == "reserve");
  CHECK(result["plan"]["modes"]["main"] == "on-demand");
  CHECK(result["committed_plan"]["reservations"].empty());
  CHECK(emitted_table(yaml)["WarmThroughput"]["WriteUnitsPerSecond"] == 22000);  // 600 x 30 and a fifth
  CHECK(review_of(at("600/s"), with_settings({}, stages[0]["set"]))["verdict"] == "go");
  for (const Json& stage : stages)
    CHECK(total(estimate_of(yaml, with_settings({}, stage["set"]))) == Approx(stage["total"].get<double>()));
}

TEST_CASE("where optimize goes further, each report names the other's figure") {
  // 10,000 GB cost $2,500 in the Standard class, and $1,000 in Standard-IA.
  const std::string path = workload_file(
      one_table("size: 1KB", "r: {op: GetItem, rate: 1/h}", "stored: {count: 1, size: 10000GB}"));
  const Json result = json_of({"optimize", path});
  CHECK(result["estimate_total"] == Approx(2500).margin(0.01));
  CHECK(json_of({"estimate", path})["optimize_total"] == Approx(1000).margin(0.01));
  CHECK_HAS(unwrapped(run_command({"estimate", path}).out), "`ddbcap optimize` goes on to $1,000.00");
  CHECK_HAS(unwrapped(run_command({"optimize", path}).out),
            "`ddbcap estimate` recommends $2,500.00 a month. This adds the standard-ia class for main.");
}

TEST_CASE("emit says which steps of the plan its code does not take") {
  const std::string yaml = one_table(k_empty, "w: {op: PutItem, rate: 2000/s}",
                                     "key: {partition: pk}, spread: {pk: {distinct: 1}}");
  CHECK_HAS(run_command({"emit", "terraform", workload_file(yaml)}).err, "Spread pk over 3 shards");
}

}  // namespace ddbcap::test
