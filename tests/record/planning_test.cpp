#include <array>
#include <cmath>
#include <utility>

#include "model/random.hpp"
#include "record/recorded.hpp"

namespace ddbcap::test {
namespace {

// `few` queries two items of 2 KB, and `many` twenty. `place` writes one of 2 KB into the index.
std::string shop_recording(const std::string& table = "orders") {
  Tests tests(table);
  for (int i = 0; i < 19; ++i) {
    tests.put("setup", order("o" + std::to_string(i), 2048));
    if (i == 1) tests.query("few");
  }
  tests.put("place", order("new", 2048, "open"));
  tests.query("many");
  return tests.save("shop-recording.json");
}

std::string on_shop(const std::string& yaml) {
  shop_recording();
  return "sources: [shop-recording.json]\n" + yaml;
}

std::string code_with(const std::string& name, const std::string& projection) {
  Json table = MemoryEmulator::description(name);
  table["BillingMode"] = "PAY_PER_REQUEST";
  table["GlobalSecondaryIndexes"][0]["Projection"]["ProjectionType"] = projection;
  const Json code{{"Resources", {{"Table", {{"Type", "AWS::DynamoDB::Table"}, {"Properties", table}}}}}};
  write_file("recorded-code.json", code.dump());
  return "sources: [recorded-code.json, shop-recording.json]\n";
}

// One step of the law below, by the rules M17 and M29.
double units_of_put(const std::pair<double, std::string>& before,
                    const std::pair<double, std::string>& after) {
  const auto units = [](double bytes) { return std::ceil(bytes / 1024); };
  const double table = units(std::max(before.first, after.first));
  if (before.second == after.second) return table + (before == after || after.second.empty() ? 0 : table);
  return table + (before.second.empty() ? 0 : units(before.first)) +
         (after.second.empty() ? 0 : units(after.first));
}

}  // namespace

TEST_CASE("a recording gives units and the cost of a million, and no month") {
  const std::string path = shop_recording();
  const Json report = json_of({"estimate", path});
  CHECK(journey_units(report, "few", "read") == Approx(0.5));
  CHECK(journey_units(report, "many", "read") == Approx(5));
  CHECK(report["journeys"][2]["units"]["orders/by-status"]["write"] == 2);
  CHECK(report["journeys"][2]["cost_per_million"] == Approx(4 * 0.625));
  CHECK(report["journeys"][2]["cost"].is_null());
  CHECK(report["options"]["configured"].is_null());
  for (const char* command : {"estimate", "explain", "check"})
    CHECK_FALSE(has(run_command({command, path}).out, "$0.00"));
  for (const char* command : {"review", "optimize", "forecast"})
    CHECK_HAS(run_command({command, path}).err, "has no rates");
  CHECK(run_command({"check", path, "--max-monthly", "100"}).status == 1);
  CHECK(journey_units(estimate_of(report.dump()), "many", "read") == Approx(5));
}

TEST_CASE("rates price the journeys that have them, and the others are asked about") {
  const std::string yaml = on_shop("journeys: {few: {rate: 100/s}, place: {rate: 10/s}}");
  const Json report = estimate_of(yaml);
  CHECK(cost(report["options"]["configured"], "ondemand_read") ==
        Approx(100 * 0.5 * k_month_seconds * 0.125e-6));
  CHECK(cost(report["options"]["configured"], "ondemand_write") ==
        Approx(10 * 4 * k_month_seconds * 0.625e-6));
  CHECK(with_id(report["findings"], "unpriced-call")["patterns"] == Json::array({"many"}));
  CHECK(json_of({"optimize", workload_file(yaml)})["committed_plan"]["total"] == Approx(total(report)));
  CHECK(run_command({"review", workload_file(yaml)}).status == 1);
  CHECK(run_command({"review", workload_file(yaml), "--set", "journeys.many.rate=0/s"}).status == 0);
  CHECK(total(estimate_of(report.dump())) == Approx(total(report)));
}

TEST_CASE("what the workload says replaces test data, and the report names the rest") {
  const auto rests_on = [](const Json& report, const char* what) {
    return has(report["assumptions"].dump(), std::string(what) + " on test data");
  };
  CHECK(rests_on(estimate_of(on_shop("")), "sizes rest"));
  const Json larger = estimate_of(on_shop("tables: {orders: {items: {item: {size: 8KB}}}}"));
  CHECK(journey_units(larger, "few", "read") == Approx(2 * 8.0 / 4 * 0.5));
  CHECK(journey_units(larger, "many", "read") == Approx(20 * 8.0 / 4 * 0.5));
  CHECK(journey_units(larger, "place", "write") == Approx(8 + 8));
  CHECK_FALSE(rests_on(larger, "sizes rest"));
  CHECK(rests_on(larger, "read rests"));
  for (const Json& longer : {estimate_of(on_shop("patterns: {query-orders: {items: {item: 100}}}")),
                             estimate_of(on_shop(""), {"--set", "patterns.query-orders.items.item=100"})}) {
    CHECK(journey_units(longer, "few", "read") == Approx(100 * 2.0 / 4 * 0.5));
    CHECK_FALSE(rests_on(longer, "read rests"));
    CHECK(with_id(longer["findings"], "unlimited-query").is_null());
  }
  CHECK(journey_units(estimate_of(on_shop("patterns: {query-orders: {consistency: strong}}")), "many",
                      "read") == Approx(10));
  CHECK(journey_units(estimate_of(on_shop("journeys: {few: {calls: {query-orders: 3}}}")), "few", "read") ==
        Approx(1.5));
  CHECK_HAS(refusal_of(on_shop("tables: {orders: {items: {itme: {count: 5}}}}")), "did you mean 'item'");
}

TEST_CASE("a recorded Scan reads all that the workload says is stored") {
  Tests tests;
  tests.put("setup", order("a", 1024));
  tests.call("report", "Scan", Json::object());
  tests.save("scan-recording.json");
  const Json small = estimate_of("sources: scan-recording.json");
  CHECK(journey_units(small, "report", "read") == 0.5);
  CHECK(with_id(small["findings"], "scan")["severity"] == "warning");
  const Json full =
      estimate_of("sources: scan-recording.json\ntables: {orders: {items: {item: {count: 1024000}}}}");
  CHECK(journey_units(full, "report", "read") == Approx(1024000.0 / 4 * 0.5));
  const std::string rated = workload_file("sources: scan-recording.json\njourneys: {report: {rate: 1/h}}");
  CHECK_HAS(unwrapped(run_command({"review", rated}).out), "How many items does orders hold?");
  CHECK(run_command({"review", rated}).status == 1);
  CHECK(run_command({"review", rated, "--set", "tables.orders.items.item.count=1000"}).status == 0);
}

TEST_CASE("an item type keeps its name in the workload when it gains an attribute") {
  Tests tests;
  Json user = order_key("u");
  user["avatar"]["S"] = user["bio"]["S"] = "x";
  tests.put("join", user);
  tests.put("place", order("a", 1024));
  REQUIRE(has(read_file(tests.save("typed-recording.json")), "with-avatar"));
  const Json report =
      estimate_of("sources: typed-recording.json\ntables: {orders: {items: {with-bio: {size: 5KB}}}}");
  CHECK(journey_units(report, "join", "write") == 5);
}

TEST_CASE("a smaller item saves nothing in a sparse index that the tests entered") {
  Tests tests;
  tests.put("setup", order("closed", 1030));
  tests.put("place", order("a", 1030, "open"));
  tests.save("sparse-recording.json");
  const std::string yaml = "sources: sparse-recording.json\njourneys: {place: {rate: 100/s}}";
  const Json change = with_id(json_of({"optimize", workload_file(yaml)})["actions"], "size-step");
  REQUIRE_FALSE(change.is_null());
  CHECK_FALSE(has(change.dump(), "indexes"));
}

TEST_CASE("a key that never varies is hot, until the workload gives its spread") {
  Tests tests;
  for (int i = 0; i < 4; ++i) tests.put("place/" + std::to_string(i), order(std::to_string(i), 500, "open"));
  tests.save("constant-recording.json");
  const std::string yaml = "sources: constant-recording.json\njourneys: {place: {rate: 2000/s}}\n";
  CHECK(with_id(estimate_of(yaml)["findings"], "constant-key")["target"] == "orders/by-status");
  CHECK(with_id(estimate_of(yaml)["findings"], "hot-key")["load"] == Approx(2000));
  const Json told = estimate_of(yaml + "tables: {orders: {spread: {status: {distinct: 100}}}}");
  CHECK(with_id(told["findings"], "constant-key").is_null());
  CHECK(with_id(told["findings"], "hot-key").is_null());
}

TEST_CASE("a test's table joins that of the code, whose indexes count") {
  shop_recording("orders-test");
  for (const char* name : {"orders-test", "prod-orders", "shop"}) {
    const Json report = estimate_of(code_with(name, "KEYS_ONLY"));
    CHECK(report["workload"]["tables"].size() == 1);
    CHECK(report["journeys"][2]["units"][std::string(name) + "/by-status"]["write"] == 1);
  }
  const std::string alike = "sources: shop-recording.json\ntables: {users: {key: {partition: pk, sort: sk}";
  CHECK_HAS(refusal_of(alike + "}}"), "it cannot be told");
  CHECK(estimate_of(alike + ", recorded_name: orders-test}}")["workload"]["tables"].size() == 1);
  CHECK(estimate_of(alike + "}, orders-test: {}}")["workload"]["tables"].size() == 2);
  CHECK_HAS(refusal_of("sources: shop-recording.json\ntables: {orders-test: {key: {partition: id}}}"),
            "has another key");
  CHECK_HAS(refusal_of("tables: {orders: {recorded_name: other}}"), "no recording");
}

TEST_CASE("a cancelled transaction pays for the new items that it tried to put") {
  Json recording = Json::parse(read_file(shop_recording()));
  Json& pattern = recording["patterns"]["put-orders"];
  pattern["op"] = "TransactWriteItems";
  pattern["uses"]["place"]["cases"][0]["failed"] = true;
  CHECK(journey_units(estimate_of(recording.dump()), "place", "write") == 2 * 2);
}

TEST_CASE("several recordings add up") {
  Tests more;
  more.put("place", order("big", 10240));
  more.save("more-recording.json");
  shop_recording();
  CHECK(journey_units(estimate_of("sources: [shop-recording.json, more-recording.json]"), "place", "write") ==
        Approx((4 + 10) / 2));
}

TEST_CASE("init leaves rates and counts to fill in") {
  const std::string output = scratch_path("from-recording.yaml");
  REQUIRE(run_command({"init", shop_recording(), "--output", output}).status == 0);
  CHECK(journey_units(json_of({"estimate", output}), "many", "read") == Approx(5));
  std::string text = read_file(output);
  for (const char* key : {"# rate:", "# count:"}) {
    for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key)) text.erase(at, 2);
  }
  const Json report = estimate_of(text);
  CHECK(cost(report["options"]["configured"], "ondemand_read") ==
        Approx(10 * (0.5 + 5) * k_month_seconds * 0.125e-6));
  CHECK(with_id(report["findings"], "storage-unknown").is_null());
}

TEST_CASE("a recording that is damaged or newer is refused") {
  const std::string whole = read_file(shop_recording());
  const auto with = [&](const char* pointer, const Json& value) {
    Json changed = Json::parse(whole);
    changed[Json::json_pointer(pointer)] = value;
    return changed.dump();
  };
  CHECK_HAS(refusal_of(with("/recording_version", 2)), "a newer ddbcap");
  CHECK_HAS(refusal_of(with("/journeys/few/runs", 0)), "damaged");
  CHECK_HAS(refusal_of(with("/patterns/query-orders/uses/few/cases/0/table", "other")), "damaged");
  CHECK_HAS(refusal_of(with("/patterns/query-orders/uses/few/cases/0/bytes", -1)), "damaged");
  CHECK_HAS(refusal_of(whole.substr(0, whole.size() / 2)), "error:");
}

TEST_CASE("law: a journey's units are the sum of its calls', however they are grouped") {
  for (int seed = 0; seed < 5; ++seed) {
    CAPTURE(seed);
    Random random("calls", seed);
    Tests tests;
    std::map<std::string, std::pair<double, std::string>> stored;
    std::map<std::string, std::pair<double, double>> expected;
    for (int call = 0; call < 200; ++call) {
      const std::string journey = "j" + std::to_string(random.below(3));
      const std::string id = std::to_string(random.below(8));
      if (random.below(2) == 0) {
        tests.get(journey, id);
        expected[journey].first += std::max(1.0, std::ceil(stored[id].first / 4096)) / 2;
        continue;
      }
      const std::pair<double, std::string> item(1000 + 24 * random.below(400),
                                                std::array{"", "open", "sent"}[random.below(3)]);
      tests.put(journey, order(id, static_cast<std::size_t>(item.first), item.second));
      expected[journey].second += units_of_put(std::exchange(stored[id], item), item);
    }
    const Json report = json_of({"estimate", tests.save("law-recording.json")});
    for (const auto& [journey, units] : expected) {
      CHECK(journey_units(report, journey, "read") == Approx(units.first));
      CHECK(journey_units(report, journey, "write") == Approx(units.second));
    }
  }
}

}  // namespace ddbcap::test
