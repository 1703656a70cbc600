#include "support/program.hpp"

namespace ddbcap::test {
namespace {

std::string curved_writes(int rate, const std::string& table, const std::string& curve = "") {
  return one_table("size: 1KB, count: 1M", "p: {op: PutItem, rate: " + std::to_string(rate) + "/s}", table,
                   curve.empty() ? "" : "traffic: {default: {" + curve + "}}");
}

constexpr const char* k_sale = "events: [{name: sale, start: day 5 10:00, duration: 2h, multiplier: 4}]";

}  // namespace

TEST_CASE("headroom is the multiple at which the first limit binds") {
  const std::vector<std::tuple<std::string, double, std::string>> cases{
      {curved_writes(500, "capacity: {read: 1, write: 1000}"), 2, "TableWriteProvisionedThroughputExceeded"},
      {curved_writes(500, "new: true"), 8, "TableWriteKeyRangeThroughputExceeded"},
      {curved_writes(500, "new: true, warm_throughput: {write: 6000}"), 12,
       "TableWriteKeyRangeThroughputExceeded"},
      {curved_writes(500, "new: false"), 80, "TableWriteAccountLimitExceeded"},
      {curved_writes(500, "capacity: {max_write: 1500}"), 3, "TableWriteMaxOnDemandThroughputExceeded"},
      {curved_writes(500, "indexes: {gsi: {key: {partition: g}}}, spread: {g: {distinct: 2}}"), 4,
       "IndexWriteKeyRangeThroughputExceeded"},
      {curved_writes(500, "capacity: {read: 1, write: 250}"), 0.5,
       "TableWriteProvisionedThroughputExceeded"}};
  for (const auto& [yaml, multiple, reason] : cases) {
    const Json review = review_of(yaml);
    CHECK(review["headroom"].get<double>() == Approx(multiple).epsilon(0.002));
    CHECK(review["first_limit"]["reason"] == reason);
    CHECK(review["verdict"] == (multiple > 1 ? "go" : "no-go"));
  }
  CHECK(review_of(curved_writes(5000, "new: false"))["sudden_limit"]["multiple"].get<double>() ==
        Approx(2).epsilon(0.002));
}

TEST_CASE("on-demand serves twice what it has seen, and doubles after 30 minutes") {
  const Json review = review_of(curved_writes(5000, "new: false", k_sale));
  CHECK(review["events"][0]["on_demand"]["throttled_minutes"] == 30);
  CHECK(review["events"][0]["on_demand"]["throttled_share"].get<double>() ==
        Approx(30 * 10000.0 / (120 * 20000)));
  CHECK(review["prewarm"][0]["write"] == 20000 * 1.2);
  CHECK(review["prewarm"][0]["cost"].get<double>() == Approx((24000 - 10000) * 0.00065));
  CHECK_HAS(with_id(review["checklist"], "needs-prewarm")["commands"][0].get<std::string>(),
            "WriteUnitsPerSecond=24000");
  CHECK(with_id(review_of(curved_writes(5000, ""))["findings"], "needs-prewarm")["severity"] == "warning");
  CHECK(run_command({"review", workload_file(curved_writes(5000, "new: true"))}).status == 1);
}

TEST_CASE("applying the checklist turns a no-go into a go") {
  const std::string sale = k_sale;
  const std::string hot = "key: {partition: pk, sort: sk}, spread: {pk: {distinct: 2}";
  const std::string even = "key: {partition: pk}, spread: {pk: {unique: true}}, ";
  const std::string served = "new: false, " + even;
  const std::vector<std::string> paths{
      example("launch"),
      example("hot-key"),
      workload_file(one_table("size: 1KB", "p: {op: PutItem, peak_rate: 40000/s}", even + "new: true",
                              R"(traffic: {default: {points: {"day 2 10:00": 0, "day 2 11:00": 1}}})")),
      workload_file(curved_writes(30000, served + "indexes: {gsi: {key: {partition: pk}}}", sale)),
      workload_file(curved_writes(500, even + "capacity: {max_write: 600}, replicas: [eu-west-1]", sale)),
      workload_file(curved_writes(500,
                                  even + "capacity: {read: 5, write: {min: 5, max: 900}}, indexes: {gsi: "
                                         "{key: {partition: pk}, new: true}}",
                                  sale)),
      workload_file(
          curved_writes(500, even + "capacity: {read: 5, write: 100}, replicas: [eu-west-1]", "noise: 40%")),
      workload_file(curved_writes(
          20000,
          served +
              "capacity: proposed, indexes: {one: {key: {partition: pk}}, two: {key: {partition: pk}}}")),
      workload_file(curved_writes(5000, "new: true, " + hot + ", sk: {unique: true}}")),
      workload_file(one_table("size: 4KB",
                              "p: {op: Query, items: {thing: 1}, rate: 20000/s}, w: {op: PutItem, rate: 1/s}",
                              hot + "}")),
      workload_file(one_table("size: 1KB, count: 50M", "p: {op: PutItem, rate: 1/s}",
                              hot + "}, indexes: {lsi: {type: local, key: {sort: x}}}"))};
  for (const std::string& path : paths) {
    INFO(read_file(path));
    const Json review = json_of({"review", path});
    CHECK(review["verdict"] == "no-go");
    const Json after = json_of(with_settings({"review", path}, review["after_checklist"]["set"]));
    CHECK(after["verdict"] == "go");
    CHECK(total(after) == Approx(review["after_checklist"]["total"].get<double>()));
  }
}

TEST_CASE("quotas say what to ask for") {
  CHECK_HAS(with_id(review_of(curved_writes(50000, ""))["findings"], "quota")["fix"].get<std::string>(),
            "60,000");
  const Json account =
      review_of(curved_writes(1, "capacity: {read: 1, write: 30000}, indexes: {one: {}, two: {}}"));
  CHECK_HAS(with_id(account["findings"], "quota")["message"].get<std::string>(), "90,000");
}

TEST_CASE("the bad days are warnings where they pass what is ready") {
  const Json cached = review_of(
      one_table("size: 4KB", "p: {op: GetItem, cache_hits: 90%, rate: 40000/s}", "dax: {node: r5.large}"));
  CHECK(with_id(cached["findings"], "cold-cache")["severity"] == "warning");
  CHECK_HAS(with_id(cached["findings"], "cold-cache")["message"].get<std::string>(),
            "20,000 units a second in place of 2,000");
  // Three nodes at $0.255 an hour, against 20,000 read units a second at $0.125 a million.
  CHECK_HAS(with_id(cached["findings"], "dax-payoff")["message"].get<std::string>(),
            "above a hit rate of 8.5%");
  const Json global = review_of(one_table(
      "size: 4KB", "us: {op: GetItem, rate: 1400/s}, eu: {op: GetItem, region: eu-west-1, rate: 1400/s}",
      "capacity: proposed, replicas: [eu-west-1]"));
  CHECK(with_id(global["findings"], "failover")["severity"] == "warning");
  CHECK(global["verdict"] == "go");
}

TEST_CASE("guesses give the percentiles of a triangle, each seeded by its name") {
  const std::string guess = "p: {op: PutItem, rate: {low: 0/s, likely: 100/s, high: 200/s}}";
  const auto weigh = [](const std::string& patterns) {
    return review_of(
        one_table("size: 1KB, count: 0", patterns, "", "budget: {monthly: 164.25}"))["uncertainty"];
  };
  const Json alone = weigh(guess);
  CHECK(alone["p10"].get<double>() == Approx(164.25 * std::sqrt(0.2)).epsilon(0.06));
  CHECK(alone["p90"].get<double>() == Approx(164.25 * (2 - std::sqrt(0.2))).epsilon(0.03));
  CHECK(alone["over_budget"].get<double>() == Approx(0.5).margin(0.04));
  CHECK(weigh("a: {op: GetItem, rate: {low: 0/s, likely: 0/s, high: 0/s}}, " + guess)["p50"] == alone["p50"]);
}

TEST_CASE("what emit cloudformation writes reads back as the same tables") {
  const std::string start = "planning.start=2099-01-05";
  for (const char* name : {"steady", "launch"}) {
    write_file("stack.json", run_command({"emit", "cloudformation", example(name), "--option", "provisioned",
                                          "--set", start})
                                 .out);
    const Json proposed = json_of({"estimate", example(name), "--set", start})["options"]["provisioned"];
    const Json read_back =
        estimate_of("sources: stack.json\nregion: " +
                    proposed["lines"][0]["region"].get<std::string>())["options"]["configured"];
    CHECK(read_back["policies"] == proposed["policies"]);
  }
}

TEST_CASE("a global table's checklist counts every region") {
  const Json review = review_of(
      one_table("size: 1KB, ttl: 1d", "p: {op: PutItem, rate: 1000/s}", "new: false, replicas: [us-west-2]"));
  // The replica also takes each TTL delete: 2,000 / 70%, rounded down.
  CHECK_HAS(with_id(review["checklist"], "mode")["text"].get<std::string>(), "2,800 write units");
  // 4,000 x 3,600 x $0.625 a million, twice.
  CHECK_HAS(with_id(review["checklist"], "guard")["text"].get<std::string>(),
            "4,000: a runaway then costs at most $18.00");
}

TEST_CASE("a guard allows the high guess, and a high guess that throttles is named") {
  const auto review = [](const std::string& high) {
    return review_of(one_table("size: 1KB, count: 1M",
                               "p: {op: PutItem, rate: {low: 1/s, likely: 100/s, high: " + high + "}}",
                               "new: true"));
  };
  CHECK(review("1500/s")["after_checklist"]["set"][0] == "tables.main.capacity.max_write=3000");
  CHECK(with_id(review("1500/s")["findings"], "high-guess").is_null());
  CHECK(with_id(review("9000/s")["findings"], "high-guess")["severity"] == "warning");
  CHECK(review("90k/s")["after_checklist"]["set"][0] == "tables.main.capacity.max_write=40000");
}

TEST_CASE("a sharded counter is read from every shard") {
  const Json review = review_of(one_table(
      "size: 100B, count: 10", "add: {op: UpdateItem, rate: 2000/s}, get: {op: GetItem, rate: 100/s}",
      "new: false, key: {partition: name}, spread: {name: {distinct: 1}}"));
  // Three shards: two more gets, of half a unit each.
  const double more = 2 * 100 * 0.5 * k_month_seconds * 0.125e-6;
  CHECK(review["after_checklist"]["total"].get<double>() == Approx(total(review) + more));
}

TEST_CASE("one cure for a key's error and its warning is required, and offered once") {
  const std::string file = workload_file(one_table(
      "size: 1KB, count: 1M",
      "w: {op: PutItem, rate: 5000/s}, q: {op: Query, items: {thing: 2}, rate: 2500/s, consistency: strong}",
      "key: {partition: pk, sort: sk}, spread: {pk: {distinct: 1}}"));
  CHECK(with_id(json_of({"review", file})["checklist"], "hot-key")["required"] == true);
  const Json actions = json_of({"optimize", file})["actions"];
  CHECK(std::ranges::count_if(actions, [](const Json& action) { return action["id"] == "hot-key"; }) == 1);
}

TEST_CASE("an item collection that fills within the month is a no-go") {
  const std::string table =
      "key: {partition: pk, sort: sk}, spread: {pk: {distinct: 10}}, "
      "indexes: {lsi: {type: local, key: {partition: pk, sort: d}}}";
  // An item and its entry are 2 KB, so a key's 10 GB are 5.2M items: 7.1 hours at 200 a second, less the 100k
  // held.
  const Json review = review_of(curved_writes(2000, table));
  CHECK(review["verdict"] == "no-go");
  CHECK_HAS(with_id(review["findings"], "item-collection")["message"].get<std::string>(), "full in 8 hours");
  CHECK(with_id(review_of(curved_writes(5, table))["findings"], "item-collection")["severity"] == "warning");
}

}  // namespace ddbcap::test
