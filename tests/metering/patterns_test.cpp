#include <cmath>

#include "support/program.hpp"

namespace ddbcap::test {
namespace {

double units(const std::string& item, const std::string& pattern, const std::string& dimension,
             const std::string& table = "", const std::string& target = "main") {
  return estimate_of(
      one_table(item, "p: {rate: 1/s, " + pattern + "}", table))["patterns"][0]["units"][target][dimension];
}

constexpr const char* k_sparse =
    "key: {partition: pk}, indexes: {open: {key: {partition: flag, sort: at}, items: {thing: 10%}}}";

}  // namespace

TEST_CASE("a mix of sizes costs its expected units, not those of its mean") {
  CHECK(units("size: {900B: 70%, 2.5KB: 30%}", "op: PutItem", "write") == Approx(0.7 * 1 + 0.3 * 3));
  CHECK(units("size: {100B: 50%, 5KB: 50%}", "op: GetItem", "read") == Approx((0.5 * 1 + 0.5 * 2) / 2));
}

TEST_CASE("a Query of mixed sizes rounds each possible total") {
  double expected = 0;
  double ways = 1;
  for (int large = 0; large <= 20; ++large) {
    expected += ways * std::pow(0.3, large) * std::pow(0.7, 20 - large) *
                std::ceil((large * 2560.0 + (20 - large) * 900) / 4096);
    ways = ways * (20 - large) / (large + 1);
  }
  CHECK(units("size: {900B: 70%, 2.5KB: 30%}", "op: Query, items: {thing: 20}, consistency: strong",
              "read") == Approx(expected));
  CHECK(units("size: 1KB", "op: Query, items: {thing: {2: 50%, 9: 50%}}, consistency: strong", "read") ==
        Approx((1 + 3) / 2.0));
}

TEST_CASE("percentiles give a log-normal size") {
  // Half are within 1 KB, and 1% above 2 KB; of those a tenth of a percent of all pass 3 KB.
  CHECK(units("size: {p50: 1KB, p99: 2KB, max: 3KB}", "op: PutItem", "write") == Approx(1 + 0.5 + 0.01));
}

TEST_CASE("a Scan is paged at 1 MB") {
  // 1,007 items pass 1 MB and take 257 units; four such pages leave 972 items, which take 248.
  CHECK(units("size: 1042B, count: 5000", "op: Scan", "read") == Approx((4 * 257 + 248) / 2.0));
  CHECK(units("size: 100B, count: 10", "op: Scan, segments: 16", "read") == Approx(16 / 2.0));
}

TEST_CASE("batches round each item, and packing does not") {
  CHECK(units("size: 155B", "op: BatchWriteItem, items: {thing: 25}", "write") == 25);
  CHECK(units("size: 1.2KB", "op: PutItem", "write") == 2);
}

TEST_CASE("retries and fan-out multiply the units") {
  CHECK(units("size: 1KB", "op: PutItem, retries: 0.25", "write") == Approx(1.25));
  CHECK(units("size: 100B", "op: Query, items: {thing: 2}, fan_out: 10", "read") == Approx(10 * 0.5));
}

TEST_CASE("a sparse index is written for its share, or when its key is given or taken") {
  CHECK(units("size: 1KB", "op: PutItem", "write", k_sparse, "main/open") == Approx(0.1));
  CHECK(units("size: 1KB", "op: UpdateItem, adds: flag", "write", k_sparse, "main/open") == 1);
  CHECK(units("size: 1KB", "op: UpdateItem, removes: flag", "write", k_sparse, "main/open") == 1);
  CHECK(units("size: 1KB", "op: UpdateItem, changes: at", "write", k_sparse, "main/open") == Approx(0.2));
  CHECK(units("size: 1KB", "op: PutItem, condition_failures: 40%", "write", k_sparse, "main/open") ==
        Approx(0.06));
}

TEST_CASE("attributes decide an index's members and entry size") {
  const std::string table =
      "key: {partition: pk}, indexes: {with: {key: {partition: g}, projection: [big]}, without: {key: "
      "{partition: absent}}}";
  const std::string item = "attributes: {pk: 10B, g: 9B, big: 1500B, rest: 3KB}, count: 1M";
  CHECK(units(item, "op: PutItem", "write", table, "main/with") == 2);
  CHECK(units(item, "op: PutItem", "write", table, "main/without") == 0);
  CHECK(units(item, "op: UpdateItem, changes: rest", "write", table, "main/with") == 0);
  const double bytes = (12 + 10 + 1503 + 3076 + 100) + (12 + 10 + 1503 + 100);
  CHECK(quantity(estimate_of(one_table(item, "", table))["options"]["configured"], "storage") ==
        Approx(bytes * 1e6 / (1 << 30)));
}

TEST_CASE("a transaction reaches several tables, and fails whole") {
  const Json report = estimate_of(R"(
tables:
  left: {items: {a: {size: 2KB}}, indexes: {all: {key: {partition: x}}}}
  right: {items: {b: {size: 1KB}}}
patterns:
  move: {op: TransactWriteItems, rate: 1/s, actions: [{op: PutItem, item: a}, {op: ConditionCheck, item: b, condition_failures: 25%}]}
)");
  const Json& taken = report["patterns"][0]["units"];
  CHECK(taken["left"]["write"] == 4);
  CHECK(taken["right"]["write"] == 2);
  CHECK(taken["left/all"]["write"] == 2 * 0.75);
}

TEST_CASE("a vector index meters bytes, at least 1 KB, and keeps its table on-demand") {
  const Json report = estimate_of(one_table(
      "attributes: {pk: 6B, v: 9KB}",
      "put: {op: PutItem, rate: 1/s}, find: {op: SearchVectors, index: near, searched: 10B, rate: 2/s}",
      "key: {partition: pk}, indexes: {near: {type: vector, attribute: v, dimensions: 512}}"));
  const Json& bill = report["options"]["configured"];
  CHECK(quantity(bill, "vector_write") == Approx((8 + 1 + 4 * 512) * k_month_seconds / (1 << 30)));
  CHECK(quantity(bill, "vector_search") == Approx(2 * 1024 * k_month_seconds / (1 << 30)));
  CHECK(report["patterns"][0]["units"]["main"]["write"] == 3);
  CHECK(report["options"]["provisioned"]["modes"]["main"] == "on-demand");
}

}  // namespace ddbcap::test
