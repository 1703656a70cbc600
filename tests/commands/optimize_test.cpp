#include <cmath>

#include "model/random.hpp"
#include "support/program.hpp"

namespace ddbcap::test {
namespace {

// A daily curve with noise, and 20 spikes of 1.5 to 3 times.
std::string spiky_month(int seed) {
  Random random("month", seed);
  std::vector<double> rates(std::size_t{30} * 1440);
  for (std::size_t t = 0; t < rates.size(); ++t)
    rates[t] = (1200 - 800 * std::cos(static_cast<double>(t) / 229.183)) * (1 + 0.05 * random.normal());
  for (int spike = 0; spike < 20; ++spike) {
    const double factor = random.between(1.5, 3);
    const int first = 60 + random.below(43000);
    for (int t = first + 3 + random.below(28); t > first; --t) rates[t] *= factor;
  }
  std::string csv = "timestamp,units_per_second\n";
  for (std::size_t t = 0; t < rates.size(); ++t)
    csv += std::to_string(1798761600 + t * 60) + "," + std::to_string(std::lround(rates[t])) + "\n";
  const std::string name = "month" + std::to_string(seed) + ".csv";
  write_file(name, csv);
  return workload_file(one_table("size: 1KB, count: 0", "", "measured: {write: " + name + "}"));
}

}  // namespace

TEST_CASE("each kind of action is offered, and estimate with its settings gives the promised figure") {
  const std::string put = "w: {op: PutItem, rate: 500/s}";
  const std::string gsi = "key: {partition: pk}, indexes: {gsi: {key: {partition: g}}}";
  const std::string by_index = put + ", r: {op: Query, index: gsi, items: {thing: 50}, rate: 50/s";
  const std::string spikes =
      "traffic: {spikes: {events: [{start: day 1 02:00, duration: 10m, multiplier: 100, every: 7h}]}}";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"mode", one_table("size: 1KB", put)},
      {"mode", one_table("size: 1KB", "w: {op: PutItem, rate: 1/min}",
                         "capacity: {read: 1, write: 1}, replicas: [eu-west-1], indexes: {gsi: {capacity: "
                         "{read: 9, write: 9}}}")},
      {"auto-scaling", one_table("size: 1KB, count: 0", put, "capacity: {read: 1, write: 5000}")},
      {"throttling", one_table("size: 1KB", put, "capacity: {read: 1, write: 50}")},
      {"table-class", one_table("size: 1KB, count: 9B", "w: {op: PutItem, rate: 1/min}")},
      {"reserve", one_table("size: 1KB, count: 0", put)},
      {"savings-plan", one_table("size: 1KB", put, "replicas: [eu-west-1]")},
      {"size-step", one_table("size: 1050B", put)},
      {"short-names",
       one_table("attributes: {pk: 10B, g: 5B, a_rather_long_attribute_name: 1000B}", put, gsi)},
      {"move-to-s3", one_table("attributes: {pk: 10B, photo: 90KB}", put)},
      {"split-item",
       one_table("size: 20KB, count: 1M",
                 "u: {op: UpdateItem, changes: views, rate: 500/s}, r: {op: GetItem, rate: 5/s}")},
      {"pack-items", one_table("size: 155B, ttl: 1d", put)},
      {"narrow-projection", one_table("size: 3KB", by_index + "}", gsi)},
      {"sparse-index", one_table("size: 1KB", by_index + ", returned: 10%}", gsi)},
      {"filter-waste", one_table("size: 1KB", by_index + ", returned: 10%}", gsi)},
      {"unused-index", one_table("size: 1KB", put, gsi + ", spread: {g: {distinct: 9}}")},
      {"eventual-read", one_table("size: 1KB", "r: {op: GetItem, consistency: strong, rate: 500/s}", "",
                                  "commitments: {savings_plan: {per_hour: 0.1}}")},
      {"single-item-transaction",
       one_table("size: 1KB",
                 "t: {op: TransactWriteItems, actions: [{op: UpdateItem, item: thing}], rate: 50/s}")},
      {"scan", one_table("size: 1KB, count: 9M",
                         "s: {op: Scan, returned: 1%, run: {start: day 1 01:00, duration: 30m, every: 1h}}")},
      {"ttl", one_table("size: 1KB, count: 40M", put + ", d: {op: DeleteItem, rate: 500/s}")},
      {"add-dax", one_table("size: 4KB", "r: {op: GetItem, rate: 20000/s}")},
      {"remove-dax",
       one_table("size: 4KB", "r: {op: GetItem, cache_hits: 90%, rate: 20/s}", "dax: {node: r5.large}")},
      {"backups", one_table("size: 1KB, count: 90M", put, "backups: {every: 1d, keep: 30d}")},
      {"pitr", one_table("size: 1KB, count: 90M", put, "class: standard-ia, pitr: true")},
      {"split-table",
       one_table("size: 1KB, count: 0", put + ", s: {op: PutItem, traffic: spikes, rate: 30/s}", "", spikes)},
      {"hot-key", read_file(example("hot-key"))}};
  for (const auto& [id, yaml] : cases) {
    INFO(id << "\n" << yaml);
    const std::string path = workload_file(yaml);
    const Json result = json_of({"optimize", path});
    const Json before = json_of({"estimate", path});
    CHECK_FALSE(with_id(result["actions"], id).is_null());
    for (const Json& action : result["actions"]) {
      INFO(action.dump());
      const Json after = json_of(with_settings({"estimate", path}, action["set"]));
      const double from =
          action["kind"] == "commitment" ? result["plan"]["total"].get<double>() : total(before);
      CHECK(total(after) == Approx(from - action["saving"].get<double>()));
      CHECK(after["options"]["configured"]["throttled_share"] <=
            before["options"]["configured"]["throttled_share"]);
    }
    for (const char* plan : {"plan", "committed_plan"}) {
      CHECK(total(json_of(with_settings({"estimate", path}, result[plan]["set"]))) ==
            Approx(result[plan]["total"].get<double>()));
    }
  }
}

TEST_CASE("a reservation makes provisioned right where it was not, and rules out Standard-IA") {
  // One minute in seven at the peak keeps capacity there: 15% used, against a break-even of 29% or, reserved,
  // of 7%.
  const Json result = json_of(
      {"optimize",
       workload_file(one_table(
           "size: 1KB, count: 0",
           "w: {op: PutItem, run: {start: day 1 00:00, duration: 4m, every: 30m, requests: 400k}}"))});
  CHECK(result["plan"]["modes"]["main"] == "on-demand");
  CHECK(result["committed_plan"]["modes"]["main"] == "provisioned");
  CHECK(cost(result["committed_plan"], "reserved_3y_write_hourly") > 0);
}

TEST_CASE("a known event gets a scheduled minimum") {
  const Json result =
      json_of({"optimize",
               workload_file(one_table(
                   "size: 1KB, count: 0", "w: {op: PutItem, rate: 900/s}", "",
                   "traffic: {default: {events: [{start: day 9 12:00, duration: 1h, multiplier: 4}]}}"))});
  const Json& policy = result["plan"]["policies"][1];
  CHECK(policy["min"] == 1200);  // 900 / 70%, rounded down
  REQUIRE(policy["schedule"].size() == 2);
  CHECK(policy["schedule"][0]["at"] == "2027-01-12T11:50:00");
  CHECK(policy["schedule"][0]["min"] >= 3600);
}

TEST_CASE("a policy fitted to one month holds on others") {
  const std::string fitted = spiky_month(0);
  const Json result = json_of({"optimize", fitted});
  CHECK(result["plan"]["risk"] <= 0.07);
  const Json cautious = json_of({"estimate", fitted, "--set",
                                 "tables.main.capacity={read: 1, write: {min: 1, max: 40000, target: 58%}}"});
  CHECK(result["plan"]["total"].get<double>() < 0.91 * total(cautious));
  int clean = 0;
  for (int seed = 1; seed <= 20; ++seed)
    clean += json_of(with_settings({"check", spiky_month(seed)}, result["plan"]["set"]))["passed"].get<bool>()
                 ? 1
                 : 0;
  CHECK(clean >= 17);
}

TEST_CASE("under commitments, each saving is what the pooled bill falls by") {
  const std::string file = workload_file(R"(
traffic: {default: {daily: {"04:00": 0.3, "16:00": 1}}}
tables:
  first: {items: {a: {size: 1100B, count: 1M}}, capacity: proposed}
  second: {items: {b: {size: 3KB, count: 1M}}}
patterns:
  put: {op: PutItem, item: a, rate: 400/s}
  get: {op: GetItem, item: b, rate: 900/s, consistency: strong}
pricing: {free_tier: true}
commitments: {reserved: {write: 600}, savings_plan: {per_hour: 0.2}}
)");
  const Json result = json_of({"optimize", file});
  CHECK_FALSE(with_id(result["actions"], "size-step").is_null());
  for (const Json& action : result["actions"]) {
    CHECK(total(json_of(with_settings({"estimate", file}, action["set"]))) ==
          Approx(action["total"].get<double>()).margin(0.001));
  }
}

TEST_CASE("no change is offered that the table does not support") {
  const auto ttl = [](const std::string& consistency) {
    const std::string file = workload_file(one_table(
        "size: 1KB, count: 100M", "put: {op: PutItem, rate: 50/s}, drop: {op: DeleteItem, rate: 50/s}",
        "replicas: [us-west-2, us-east-2], replica_consistency: " + consistency));
    return with_id(json_of({"optimize", file})["actions"], "ttl");
  };
  CHECK_FALSE(ttl("eventual").is_null());
  CHECK(ttl("strong").is_null());
}

}  // namespace ddbcap::test
