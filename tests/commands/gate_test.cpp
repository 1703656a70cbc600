#include <absl/strings/str_replace.h>

#include "support/checkout.hpp"

// What the gate sees in a change, and that no other edit hides it.
namespace ddbcap::test {
namespace {

constexpr const char* k_store = R"(
tables:
  orders:
    new: false
    key: {partition: id}
    items: {order: {size: 900B, count: 0}}
    spread: {id: {unique: true}}
patterns:
  put: {op: PutItem, item: order, rate: 200/s}
  history: {op: Query, items: {order: 4}, rate: 1/s}
)";
constexpr double k_put_month = 200 * k_month_seconds * 0.625e-6;

using Replacements = std::initializer_list<std::pair<absl::string_view, absl::string_view>>;

std::string store(Replacements replacements = {}, const std::string& more = "") {
  return absl::StrReplaceAll(k_store, replacements) + more;
}

Json gate(const std::string& before, const std::string& after, const Arguments& more = {}) {
  Arguments arguments{"check", workload_file(after), "--baseline", workload_file(before)};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return json_of(arguments);
}

std::string first_violation(const Json& check) {
  return check.at("violations").at(0).at("message");
}

}  // namespace

TEST_CASE("a dearer request on fixed capacity is a change, with its utilization and headroom") {
  const std::string fixed = "capacity: {read: 1000, write: 1000}\n    new";
  const std::string before = store({{"new", fixed}});
  const std::string after = store({{"new", fixed}, {"PutItem", "TransactWriteItems, size_after: 1.5KB"}});
  const Json check = gate(before, after);
  CHECK(check["changed"] == true);
  CHECK(check["passed"] == true);
  REQUIRE(check["diff"]["requests"].size() == 1);
  const Json& put = check["diff"]["requests"][0];
  CHECK(put["before"] == Json{{"read", 0}, {"write", 1}});
  CHECK(put["after"] == Json{{"read", 0}, {"write", 4}});
  CHECK(put["utilization"]["before"].get<double>() == Approx(0.2));
  CHECK(put["utilization"]["after"].get<double>() == Approx(0.8));
  CHECK(put["headroom"]["before"].get<double>() == Approx(5).epsilon(0.01));
  CHECK(put["headroom"]["after"].get<double>() == Approx(1.25).epsilon(0.01));
  CHECK(rules_broken(gate(before, after, {"--max-unit-increase", "299%"})) == "unit_increase");
  CHECK(rules_broken(gate(before, after, {"--max-unit-increase", "300%"})).empty());
}

TEST_CASE("the limit on units takes no notice of rates") {
  const std::string budget = "budget: {unit_increase: 10%, increase: 10%}";
  CHECK(rules_broken(gate(store({}, budget), store({{"order: 4", "order: 40"}}, budget))) == "unit_increase");
  CHECK(rules_broken(gate(store({}, budget), store({{"200/s", "400/s"}}, budget))) == "increase");
  CHECK(rules_broken(gate(store({}, budget), store({{"200/s", "0/s"}, {"PutItem", "PutItem, retries: 1"}},
                                                   budget))) == "unit_increase");
  // More traffic fills the table further, and the Scan then reads more.
  const std::string scan = "  all: {op: Scan, rate: 1/day}\nbudget: {unit_increase: 0%}";
  CHECK(rules_broken(gate(store({{"count: 0", "ttl: 1d"}}, scan),
                          store({{"count: 0", "ttl: 1d"}, {"200/s", "400/s"}}, scan)))
            .empty());
}

TEST_CASE("units are summed over indexes, and a table's limit holds for its requests") {
  const std::string limited = "budget: {unit_increase: 50%}\n    new";
  const Json check =
      gate(store({{"new", limited}}), store({{"new", "indexes: {by-day: {}}\n    " + limited}}));
  CHECK(rules_broken(check) == "unit_increase");
  CHECK(check["diff"]["requests"][0]["after"]["write"] == 2);
}

TEST_CASE("a pattern's own budget holds with or without a base") {
  const std::string budgeted = "PutItem, budget: {write_units: 1}";
  const std::string over = store({{"PutItem", budgeted}, {"900B", "1100B"}});
  CHECK(rules_broken(json_of({"check", workload_file(store({{"PutItem", budgeted}}))})).empty());
  CHECK(rules_broken(json_of({"check", workload_file(over)})) == "units");
  CHECK(rules_broken(gate(store({{"PutItem", budgeted}}), over)) == "units");
  CHECK(rules_broken(gate(over, over)).empty());
}

TEST_CASE("a request that comes or goes is a change, though it costs nothing") {
  const Replacements fixed{{"new", "capacity: {read: 1000, write: 1000}\n    new"}};
  const Json check = gate(store(fixed), store(fixed, "  one: {op: GetItem, item: order, rate: 2/s}"));
  CHECK(check["changed"] == true);
  CHECK(check["diff"]["requests"].empty());
  CHECK(check["diff"]["requests_added"][0]["after"]["read"] == 0.5);
}

TEST_CASE("an index that no item fills fails when it is new, with what it would cost") {
  const std::string sample = "sample: {id: abc}";
  const std::string before = store({{"size: 900B", sample}});
  const auto with_index = [&](const std::string& more) {
    return store(
        {{"size: 900B", sample}, {"new", "indexes: {by-day: {key: {partition: day}" + more + "}}\n    new"}});
  };
  const Json check = gate(before, with_index(""));
  CHECK(rules_broken(check) == "finding");
  CHECK(with_id(check["diff"]["findings"], "index-empty")["cost"].get<double>() == Approx(k_put_month));
  CHECK(rules_broken(gate(with_index(""), with_index(""))).empty());
  CHECK(with_id(gate(before, with_index(", items: []"))["diff"]["findings"], "index-empty").is_null());
  CHECK(with_id(estimate_of(with_index(""))["findings"], "index-empty")["severity"] == "warning");
}

TEST_CASE("a setting that cannot be priced does not pass a limit on increases") {
  const std::string bare = "tables: {orders: {key: {partition: id}}}\n";
  const auto with = [](const std::string& setting) {
    return "tables: {orders: {key: {partition: id}, " + setting + "}}\n";
  };
  for (const char* setting :
       {"replicas: [eu-west-1]", "pitr: true", "kinesis: true", "backups: {every: 1d, keep: 7d}"}) {
    INFO(setting);
    CHECK(rules_broken(gate(bare, with(setting), {"--max-increase", "10%"})) == "increase");
    CHECK(rules_broken(gate(with(setting), bare, {"--max-increase", "10%"})).empty());
    CHECK(gate(bare, with(setting))["changed"] == true);
  }
  CHECK(rules_broken(gate(with("capacity: {read: 5, write: 5}"), bare, {"--max-increase", "10%"})) ==
        "increase");
  CHECK(rules_broken(gate(bare, with("indexes: {by-day: {}}"))) == "finding");
  const std::string waived = "budget: {increase: 10%, waivers: [{finding: storage-unknown, reason: tiny}]}";
  CHECK(rules_broken(gate(bare, with("pitr: true") + waived)).empty());
}

TEST_CASE("an edit to pricing hides no rise, and a rise that it brings counts") {
  write_file("cheap.csv",
             absl::StrReplaceAll(run_command({"prices", "show", "-f", "csv"}).out,
                                 {{"ondemand_write,0.000000625", "ondemand_write,0.000000125"}}));
  for (const std::string edit : {"{overrides: {ondemand_write: 0}}", "{discount: 60%}",
                                 "{hours_per_month: 24}", "{book: cheap.csv}"}) {
    INFO(edit);
    const std::string pricing = "pricing: " + edit;
    CHECK(rules_broken(gate(store(), store({{"200/s", "400/s"}}, pricing), {"--max-increase", "10%"})) ==
          "increase");
    CHECK(rules_broken(gate(store(), store({{"200/s", "400/s"}}, pricing), {"--max-monthly", "400"})) ==
          "monthly");
    CHECK(rules_broken(gate(store(), store({}, pricing), {"--max-increase", "10%"})).empty());
    CHECK(rules_broken(gate(store({}, pricing), store(), {"--max-monthly", "300"})) == "monthly");
  }
}

TEST_CASE("a newer built-in price book is shown apart, and fails nothing") {
  Json baseline = estimate_of(store());
  for (Json& price : baseline["prices"]["used"]) price["price"] = price["price"].get<double>() / 2;
  const double today = total(baseline);
  baseline["options"]["configured"]["total"] = today / 2;
  const Json check = gate(baseline.dump(), store(), {"--max-increase", "1%", "--max-monthly", "200"});
  CHECK(check["passed"] == true);
  CHECK(check["diff"]["by_kind"]["price"].get<double>() == Approx(today / 2));
  CHECK(rules_broken(gate(baseline.dump(), store({{"900B", "1100B"}}), {"--max-increase", "1%"})) ==
        "increase");
}

TEST_CASE("an edit to planning hides no finding") {
  const auto with_capacity = [](const std::string& units, const std::string& planning) {
    return store({{"new", "capacity: {read: 10, write: " + units + "}\n    new"}}, planning);
  };
  const std::string tolerant = "planning: {throttle_tolerance: 60%}";
  const Json check = gate(with_capacity("400", ""), with_capacity("100", tolerant));
  CHECK_HAS(first_violation(check), "throttling on orders: Under the base's settings");
  CHECK(rules_broken(gate(with_capacity("400", ""), with_capacity("400", tolerant))).empty());
  CHECK(rules_broken(gate(with_capacity("400", tolerant), with_capacity("100", tolerant))).empty());
  const std::string warm = "warm_throughput: {write: 60000}\n    new";
  CHECK_HAS(first_violation(gate(store({{"new", warm}}), store({{"new", warm}, {"200/s", "50k/s"}},
                                                               "planning: {quotas: {table_write: 90000}}"))),
            "quota on orders");
}

TEST_CASE("an edit to any budget or waiver leads the report") {
  const std::vector<std::string> edited{store({}, "budget: {monthly: 900}"),
                                        store({{"new", "budget: {increase: 5%}\n    new"}}),
                                        store({{"PutItem", "PutItem, budget: {write_units: 3}"}}),
                                        store({}, "budget: {waivers: [{finding: scan, reason: rare}]}")};
  for (const std::string& one : edited) {
    for (const auto& [before, after] : {std::pair(store(), one), std::pair(one, store())}) {
      CHECK(gate(before, after)["changed"] == true);
      const std::string text =
          run_command({"check", workload_file(after), "--baseline", workload_file(before)}).out;
      CHECK(text.find("edits a budget or a waiver") < text.find("Passed"));
    }
  }
  CHECK(gate(store({}, "budget: {increase: 10%}"), store({}, "budget: {increase: 0.1}"))["changed"] == false);
  CHECK_HAS(run_command(
                {"check", workload_file(store({{"200/s", "900/s"}})), "--baseline", workload_file(edited[1])})
                .out,
            "Without those edits it would fail");
}

TEST_CASE("a waiver that has expired or is deleted fails, though the base has its finding") {
  const auto hot = [](const std::string& until) {
    return store(
        {{"unique: true", "distinct: 1"}, {"200/s", "1500/s"}},
        until.empty() ? "" : "budget: {waivers: [{finding: hot-key, reason: soon, until: " + until + "}]}");
  };
  CHECK(rules_broken(gate(hot(""), hot(""))).empty());
  CHECK(rules_broken(gate(hot("2199-01-01"), hot("2199-01-01"))).empty());
  CHECK_HAS(first_violation(gate(hot("2020-01-01"), hot("2020-01-01"))), "Its waiver has expired");
  CHECK_HAS(first_violation(gate(hot("2199-01-01"), hot(""))), "Its waiver is gone");
}

TEST_CASE("what is new since the base has not been served before") {
  const std::string job =
      "  job: {op: PutItem, item: order, run: {start: day 2 03:00, duration: 10m, requests: 20M, every: "
      "1d}}\n";
  const std::string event =
      "traffic: {default: {events: {start: day 2 03:00, duration: 1h, multiplier: 100, every: 7d}}}";
  for (const std::string& after :
       {store({}, job), store({}, event), store({{"200/s", "9000/s"}}),
        store({{"patterns:", "  events: {items: {event: {size: 1KB}}}\npatterns:"}},
              "  log: {op: PutItem, item: event, rate: 9000/s}")}) {
    INFO(after);
    CHECK_HAS(first_violation(gate(store(), after)), "needs-prewarm");
    CHECK(rules_broken(gate(after, after)).empty());
  }
  CHECK(
      rules_broken(gate(store(), store({{"new", "warm_throughput: {write: 40000}\n    new"}}, job))).empty());
  // On-demand serves twice its earlier peak at once.
  CHECK(rules_broken(gate(store({{"200/s", "5000/s"}}), store({{"200/s", "9000/s"}}))).empty());
  CHECK_HAS(first_violation(gate(store({{"200/s", "9000/s"}}),
                                 store({{"200/s", "9000/s"}, {"new", "indexes: {by-day: {}}\n    new"}}))),
            "needs-prewarm on orders/by-day");
}

TEST_CASE("a rename alone changes nothing, and hides nothing") {
  const std::string before = store({{"unique: true", "distinct: 1"},
                                    {"200/s", "1500/s"},
                                    {"new", "budget: {increase: 10%, unit_increase: 10%}\n    new"}});
  const std::string renamed = absl::StrReplaceAll(
      before, {{"orders", "sales"}, {"order", "sale"}, {"put:", "sell:"}, {"history", "list"}});
  const Json check = gate(before, renamed);
  CHECK(check["passed"] == true);
  CHECK(check["changed"] == false);
  CHECK(rules_broken(
            gate(before, absl::StrReplaceAll(renamed, {{"900B", "1000B"}, {"sale: 4", "sale: 40"}}))) ==
        "unit_increase");
  CHECK_HAS(rules_broken(gate(before, absl::StrReplaceAll(renamed, {{"1500/s", "1700/s"}}))), "increase");
}

TEST_CASE("a renamed index keeps its findings, and is built again") {
  const auto indexed = [](const std::string& name) {
    return store({{"count: 0", "count: 1M"},
                  {"200/s", "1500/s"},
                  {"true}}", "true}, day: {distinct: 1}}"},
                  {"new", "indexes: {" + name + ": {key: {partition: day}}}\n    new"}});
  };
  const Json check = gate(indexed("by-day"), indexed("daily"));
  CHECK(check["passed"] == true);
  CHECK(check["diff"]["one_time"][0]["cost"].get<double>() == Approx(0.625));
}

TEST_CASE("JUnit cases have names of their own") {
  const std::string failing = store({{"unique: true", "distinct: 1"},
                                     {"200/s", "2000/s"},
                                     {"rate: 1/s", "rate: 99/s"},
                                     {"new", "capacity: {read: 5, write: 5}\n    new"}});
  const std::string text = run_command({"check", workload_file(failing), "--format", "junit"}).out;
  for (const char* name : {"hot-key id write", "throttling read", "throttling write"})
    CHECK_HAS(text, std::string("name=\"finding orders: ") + name + "\"><failure");
  CHECK_HAS(text, "name=\"increase\"><skipped");
}

}  // namespace ddbcap::test
