#include "model/random.hpp"
#include "model/text.hpp"
#include "support/program.hpp"

namespace ddbcap::test {
namespace {

std::string writes(int rate, const std::string& table = "", const std::string& top = "") {
  return one_table("size: 1KB, count: 0", "p: {op: PutItem, rate: " + std::to_string(rate) + "/s}", table,
                   top);
}

Json finding(const std::string& yaml, const std::string& id) {
  return with_id(estimate_of(yaml)["findings"], id);
}

std::string random_workload(Random& random) {
  const auto number = [&](int below) { return std::to_string(1 + random.below(below)); };
  const std::vector<std::string> ops{"GetItem",
                                     "PutItem",
                                     "UpdateItem",
                                     "DeleteItem",
                                     "Query, items: {thing: 30}",
                                     "TransactWriteItems, items: {thing: 3}"};
  std::string patterns;
  for (int p = random.below(4); p >= 0; --p)
    patterns +=
        "p" + std::to_string(p) + ": {op: " + ops[random.below(6)] + ", rate: " + number(900) + "/s}, ";
  const std::vector<std::string> tables{"pitr: true", "capacity: proposed", "indexes: {gsi: {}}",
                                        "replicas: [eu-west-1]", "capacity: {read: 300, write: {max: 900}}"};
  const std::vector<std::string> tops{"", "pricing: {free_tier: true}",
                                      "commitments: {reserved: {write: 300}, savings_plan: {per_hour: 0.2}}"};
  return one_table(
      "size: {" + number(1000) + "B: 60%, " + number(9) + "KB: 40%}, ttl: " + number(30) + "d", patterns,
      tables[random.below(5)],
      tops[random.below(3)] + "\ntraffic: {default: {daily: {\"03:00\": 1, \"15:00\": " + number(6) + "}}}");
}

}  // namespace

TEST_CASE("a steady 700 units a second gets exactly 1,000, and ten blocks") {
  const Json report = estimate_of(writes(700));
  const Json& options = report["options"];
  CHECK(total(report, "on_demand") == Approx(700 * k_month_seconds * 0.625e-6));
  CHECK(quantity(options["provisioned"], "provisioned_write") == 1000 * 730);
  CHECK(options["recommended"]["modes"]["main"] == "provisioned");
  constexpr double k_the_rest = 730 * 0.00013 + 8 * 0.10;  // one read unit, and the alarms
  CHECK(total(report, "reserved_1y") == Approx(10 * 21.844 + k_the_rest));
  CHECK(total(report, "reserved_3y") == Approx(10 * 10.913 + k_the_rest));
  const Json& bought = options["reserved_1y"]["reservations"][0];
  CHECK(bought["upfront"] == 1500);
  CHECK(bought["payback_months"].get<double>() == Approx(150 / (100 * 730 * (0.00065 - 0.000128))));
  CHECK(bought["traffic_may_fall"].get<double>() == Approx(1 - 21.844 / 47.45).margin(2e-4));
  CHECK(total(report, "savings_plan") == Approx(0.88 * total(report, "provisioned")).epsilon(1e-3));
  CHECK(report["break_even"]["write"].get<double>() == Approx(0.00065 / 3600 / 0.625e-6));
}

TEST_CASE("reservations are pooled over tables, and bought only where they are sold and apply") {
  const Json pooled = estimate_of(
      "tables: {one: {items: {a: {size: 1KB}}}, two: {items: {b: {size: 1KB}}}}\n"
      "patterns: {a: {op: PutItem, item: a, rate: 28/s}, b: {op: PutItem, item: b, rate: 28/s}}");
  CHECK(pooled["options"]["reserved_1y"]["reservations"][0]["units"] == 100);
  CHECK(estimate_of(writes(700), {"--region", "us-east-2"})["options"]["reserved_3y"].is_null());
  CHECK(estimate_of(writes(700, "class: standard-ia"))["options"]["reserved_1y"]["reservations"].empty());
  CHECK(estimate_of(writes(700, "replicas: [us-west-2]"))["options"]["reserved_1y"]["reservations"].empty());
}

TEST_CASE("reservations are matched hour by hour") {
  // 1,000 units for 6 hours a day would be used a quarter of the time, and a one-year block needs 46%.
  const Json report = estimate_of(
      writes(1,
             "capacity: {read: 1, write: {min: 100, max: 100, target: none, schedule: "
             "[{cron: '0 0 * * ? *', min: 1000, max: 1000}, {cron: '0 6 * * ? *', min: 100, max: 100}]}}",
             "commitments: {reserved: {write: 300}}"));
  const double high_hours = 730.0 / 4;
  CHECK(quantity(report["options"]["configured"], "provisioned_write") == Approx(700 * high_hours));
  CHECK(report["options"]["configured"]["owned_reservations"][0]["unused_share"].get<double>() ==
        Approx(200 * (730 - high_hours) / (300 * 730)));
}

TEST_CASE("an owned Savings Plan covers usage at its rates, and the rest of it is lost") {
  const Json bill =
      estimate_of(writes(100, "", "commitments: {savings_plan: {per_hour: 1}}"))["options"]["configured"];
  CHECK(bill["total"].get<double>() == Approx(730));
  CHECK(bill["savings_plan"]["unused"].get<double>() ==
        Approx(730 - 100 * k_month_seconds * 0.625e-6 * 0.82));
}

TEST_CASE("throttled demand is reported, and makes nothing cheaper") {
  const Json fixed = estimate_of(writes(200, "capacity: {read: 1, write: 100}"));
  CHECK(fixed["options"]["configured"]["throttled_share"].get<double>() == Approx(0.5).margin(1e-3));
  CHECK(with_id(fixed["findings"], "throttling")["reason"] == "TableWriteProvisionedThroughputExceeded");
  CHECK(fixed["options"]["recommended"]["throttled_share"] == 0);
  CHECK(total(estimate_of(writes(200, "capacity: {max_write: 100}"))) == total(estimate_of(writes(200))));
  CHECK(finding(one_table("size: 8KB", "p: {op: PutItem, rate: 3/min}", "capacity: {read: 1, write: 5}"),
                "throttling")
            .is_null());
}

TEST_CASE("auto scaling from a low minimum throttles at each step") {
  const std::string steps =
      "traffic: {default: {events: [{start: day 1 02:00, duration: 30m, multiplier: 5, every: 4h}]}}";
  const Json report =
      estimate_of(writes(500, "capacity: {read: 1, write: {min: 5, max: 9000, target: 70%}}", steps));
  CHECK(report["options"]["configured"]["throttled_share"] > 0.01);
  CHECK(report["options"]["provisioned"]["throttled_share"] == 0);
}

TEST_CASE("a GSI that falls behind throttles its table") {
  const Json report = estimate_of(
      writes(100, "capacity: {read: 1, write: 1000}, indexes: {gsi: {capacity: {read: 1, write: 1}}}"));
  CHECK(report["options"]["configured"]["throttled_share"].get<double>() == Approx(0.99).margin(1e-3));
}

TEST_CASE(
    "a key is an error above a partition's limit, and a warning above the target or where it can be split") {
  const auto reads = [](int rate) {
    return one_table("size: 20KB",
                     "p: {op: GetItem, consistency: strong, rate: " + std::to_string(rate) + "/s}",
                     "key: {partition: pk}, spread: {pk: {distinct: 1}}");
  };
  CHECK(finding(reads(420), "hot-key").is_null());
  CHECK(finding(reads(600), "hot-key")["severity"] == "warning");
  CHECK(finding(reads(601), "hot-key")["severity"] == "error");
  const auto sorted = [](const std::string& sort, const std::string& more = "") {
    return finding(writes(1500, "key: {partition: pk, sort: sk}, spread: {pk: {distinct: 1}, sk: {" + sort +
                                    "}}" + more),
                   "hot-key")["severity"];
  };
  CHECK(sorted("unique: true") == "warning");
  CHECK(sorted("order: increasing") == "error");
  CHECK(sorted("hottest: 90%") == "error");
  CHECK(sorted("unique: true", ", indexes: {lsi: {type: local, key: {sort: x}, items: {}}}") == "error");
  CHECK_HAS(finding(writes(4000, "key: {partition: pk}"), "key-spread-unknown")["message"].get<std::string>(),
            "25%");
}

TEST_CASE("the outbox's index key is hot, and three shards cure it") {
  const Json hot = with_id(json_of({"estimate", example("hot-key")})["findings"], "hot-key");
  CHECK(hot["target"] == "outbox/by-topic");
  CHECK(hot["load"] == 1500);
  CHECK(hot["shards"] == 3);
  CHECK_HAS(hot["message"].get<std::string>(), "throttles the table's writes");
  CHECK(with_id(json_of({"estimate", example("hot-key"), "--set", "tables.outbox.spread.topic.shards=3",
                         "--set", "patterns.poll.fan_out=3"})["findings"],
                "hot-key")
            .is_null());
}

TEST_CASE("loads add up on one entry, by value, and the nearest spread wins") {
  const Json hot = finding(R"(
tables:
  main:
    key: {partition: PK}
    items: {a: {size: 1KB, keys: {PK: state}}, b: {size: 1KB, keys: {PK: state}}, c: {size: 1KB, keys: {PK: other}}}
    spread: {state: {shares: {open: 20%, done: 80%}}, other: {distinct: 2}}
patterns:
  a: {op: PutItem, item: a, rate: 900/s, spread: {state: {shares: {open: 100%}}}}
  b: {op: PutItem, item: b, rate: 1000/s}
  c: {op: PutItem, item: c, rate: 1000/s}
)",
                           "hot-key");
  CHECK(hot["load"].get<double>() == Approx(900 + 200));
  CHECK(hot["patterns"] == Json{"a", "b"});
}

TEST_CASE("the examples come out as their names say") {
  const Json steady = json_of({"estimate", example("steady")});
  CHECK(total(steady, "reserved_1y") < total(steady, "provisioned"));
  CHECK(total(steady, "provisioned") < total(steady, "on_demand"));
  CHECK(json_of({"estimate", example("spiky")})["options"]["recommended"]["modes"]["answers"] == "on-demand");
  // A check of 1 unit and a put of 2, both doubled; the index write is not.
  const Json open = json_of({"estimate", example("single-table")})["patterns"][0]["units"];
  CHECK(open["helpdesk"]["write"] == 6);
  CHECK(open["helpdesk/GSI1"]["write"] == 1);
}

TEST_CASE("a table with no traffic given is not taken to be idle, or safe") {
  const std::string path =
      workload_file(one_table("size: 1KB, count: 0", "", "capacity: {read: 100, write: 100}"));
  const Json review = json_of({"review", path});
  CHECK(total(review, "recommended") == Approx(100 * 730 * (0.00013 + 0.00065)));
  CHECK_FALSE(with_id(review["findings"], "no-traffic").is_null());
  CHECK(review["verdict"] == "no-go");
  CHECK(json_of({"optimize", path})["plan"]["set"].empty());
  CHECK_HAS(unwrapped(run_command({"estimate", path}).out), "the options' costs are floors");
  const std::string idle = workload_file(one_table("size: 1KB, count: 0", "p: {op: PutItem, rate: 0/s}"));
  CHECK(json_of({"review", idle})["verdict"] == "no-go");
}

TEST_CASE("a global table gets one write policy, that of its busiest replica") {
  // Expiries are free at home and replicated elsewhere, so the replica takes 140 units for the 70 at home.
  const Json policies = estimate_of(one_table("size: 1KB, ttl: 7d", "p: {op: PutItem, rate: 70/s}",
                                              "replicas: [eu-west-1]"))["options"]["provisioned"]["policies"];
  CHECK(policies[1]["min"] == 200);
  CHECK(policies[3]["min"] == 200);
}

TEST_CASE("nothing is reserved that an owned Savings Plan already pays for") {
  const std::string path = workload_file(writes(100, "", "commitments: {savings_plan: {per_hour: 1}}"));
  CHECK(json_of({"estimate", path})["options"]["reserved_1y"]["reservations"].empty());
  CHECK(json_of({"optimize", path})["committed_plan"]["set"].empty());
}

TEST_CASE("a short measurement hides neither a weekly peak nor an index's writes") {
  write_file("monday.csv", "timestamp,units_per_second\n2027-01-04T00:00Z,200\n2027-01-04T12:00Z,200\n");
  const Json report = estimate_of(
      writes(80, "measured: {write: monday.csv}, indexes: {gsi: {}}, capacity: {read: 1, write: 400}",
             "traffic: {default: {weekly: {sat: 50}}}"));
  CHECK(report["options"]["configured"]["throttled_share"] > 0);
  CHECK(quantity(report["options"]["on_demand"], "ondemand_write") ==
        Approx(2 * (200 + 80) * k_month_seconds));
  CHECK_FALSE(with_id(report["findings"], "index-writes-unknown").is_null());
}

TEST_CASE("money rounds half up on its decimal value") {
  CHECK(show(Dollars{3e6 * 0.695e-6}) == "$2.09");
  CHECK(show(Dollars{1234.504}) == "$1,234.50");
  CHECK(show(Dollars{2}, {"JPY", 150}) == "300 JPY");
}

TEST_CASE(
    "laws: lines sum to totals, more traffic never costs less, equal workloads have no diff, causes sum to "
    "the change") {
  Random random("laws");
  for (int trial = 0; trial < 12; ++trial) {
    const std::string yaml = random_workload(random);
    INFO(yaml);
    const std::string path = workload_file(yaml);
    const Json report = json_of({"estimate", path});
    for (const Json& option : report["options"]) {
      double sum = 0;
      for (const Json& line : option["lines"])
        sum += line["quantity"].get<double>() * line["unit_price"].get<double>();
      CHECK(sum == Approx(option["total"].get<double>()));
    }
    CHECK(total(report, "reserved_1y") <= total(report, "provisioned") + 1e-9);
    CHECK(total(report, "savings_plan") <= total(report, "recommended") + 1e-9);
    CHECK(total(json_of({"estimate", path, "--scale", "1.3"}), "on_demand") >= total(report, "on_demand"));
    CHECK(json_of({"diff", workload_file(report.dump()), path})["changed"] == false);

    const std::string other = workload_file(random_workload(random));
    const Json diff = json_of({"diff", path, other});
    double sum = 0;
    for (const Json& cause : diff["causes"]) sum += cause["change"].get<double>();
    CHECK(sum == Approx(total(json_of({"estimate", other})) - total(report)));
  }
}

TEST_CASE("a capital M is months where minutes make no sense") {
  const auto backups = [](const std::string& plan) {
    const Json report = estimate_of(
        one_table("size: 1KB, count: 1048576", "p: {op: GetItem, rate: 1/s}", "backups: {" + plan + "}"));
    return quantity(report["options"]["configured"], "backup");
  };
  CHECK(backups("every: 1d, keep: 6M") == Approx(6 * 730.0 / 24));
  CHECK(backups("every: 1M, keep: 1y") == Approx(12));
  CHECK(backups("every: 30M, keep: 1d") == Approx(48));
}

TEST_CASE("a book whose unit prices were rounded to zero is refused") {
  std::string book = run_command({"prices", "show", "--region", "us-east-1", "--format", "csv"}).out;
  const std::string price = ",ondemand_read,0.000000125,";
  book.replace(book.find(price), price.size(), ",ondemand_read,0.00,");
  const std::string yaml = one_table("size: 1KB", "p: {op: GetItem, rate: 1/s}", "",
                                     "pricing: {book: '" + write_file("rounded.csv", book) + "'}");
  CHECK_HAS(refusal_of(yaml), "a price of zero for ondemand_read");
  CHECK(cost(estimate_of(yaml, {"--set", "pricing.overrides.ondemand_read=0"})["options"]["configured"],
             "ondemand_read") == 0);
}

TEST_CASE("a misspelt pattern in --set gets the nearest name") {
  CHECK_HAS(refusal_of(one_table("size: 1KB", "get: {op: GetItem, rate: 1/s}"),
                       {"--set", "patterns.gett.rate=5/s"}),
            "did you mean 'get'?");
}

}  // namespace ddbcap::test
