#include "commands/safe_go.hpp"

namespace ddbcap::test::go {
namespace {

std::string event_of(const std::string& more) {
  return "traffic: {default: {events: [{name: drop, start: day 3 09:00, " + more + "}]}}";
}

std::string transactions_on(const std::string& count, int rate, const std::string& more = "") {
  return keyed(
      fmt::format("t: {{op: TransactWriteItems, actions: [{{op: UpdateItem}}], rate: {}/s}}{}", rate, more),
      "new: false", count);
}

}  // namespace

TEST_CASE("a value is checked by its peak, among thousands with a higher mean") {
  std::string shares;
  for (int value = 0; value < 2500; ++value) shares += fmt::format("v{}: 0.04%, ", value);
  const auto with_job = [&](int rate) {
    return keyed(
        fmt::format(
            "usual: {{op: PutItem, rate: 3000/s}}, drop: {{op: PutItem, spread: {{pk: {{shares: {{promo: "
            "1}}}}}}, run: {{start: day 3 09:00, duration: 1m, requests: {}}}}}",
            rate * 60),
        "new: false, spread: {pk: {shares: {" + shares + "}}}");
  };
  CHECK_HAS(message_in(cured_review(with_job(1500)), "hot-key"), "pk = promo takes 1,500");
  CHECK(verdict_of(with_job(1000)) == "go");
}

TEST_CASE("a value is as warm as what it has served itself") {
  const auto importing = [](const std::string& usual, const std::string& value) {
    return keyed("usual: {op: PutItem, traffic: day, peak_rate: 3000/s, spread: {pk: {" + usual +
                     "}}}, import: {op: PutItem, run: {start: day 3 01:00, duration: 1h, requests: 9M}, "
                     "spread: {pk: {shares: {" +
                     value + ": 1}}}}",
                 "new: false, spread: {sk: {unique: true}}", "1M",
                 "traffic: {day: {daily: {'00:00': 0, '06:00': 0, '12:00': 1, '18:00': 0}}}");
  };
  CHECK(verdict_of(importing("shares: {big: 1}", "big")) == "go");
  CHECK_HAS(message_in(cured_review(importing("shares: {big: 1}", "fresh")), "hot-key"),
            "pk = fresh takes 2,500");
  cured_review(importing("distinct: 1", "fresh"));
}

TEST_CASE("so many items have at most so many keys") {
  CHECK(with_id(cured_review(keyed(at_rate("UpdateItem", 3000), "new: false", "1"))["findings"],
                "hot-key")["load"] == Approx(3000));
  for (const char* spread : {"unique: true", "distinct: 1M", "hottest: 1%", "shares: {a: 1%}"}) {
    const std::string table = fmt::format("new: false, spread: {{pk: {{{}}}}}", spread);
    CHECK(with_id(cured_review(keyed(at_rate("UpdateItem", 3000), table, "2"))["findings"],
                  "hot-key")["load"] == Approx(1500));
    CHECK(verdict_of(keyed(at_rate("UpdateItem", 3000), table, "3")) == "go");
    // Inserts bring keys of their own.
    CHECK(verdict_of(keyed(at_rate("PutItem", 3000), table, "2")) == "go");
  }
  CHECK(verdict_of(keyed("p: {op: GetItem, misses: 90%, rate: 20000/s}", k_even_and_served, "1")) == "go");
  CHECK(verdict_of(R"(
    tables: {main: {key: {partition: pk}, items: {a: {size: 1KB, count: 1}, b: {size: 1KB, count: 1}}}}
    patterns: {a: {op: UpdateItem, item: a, rate: 600/s}, b: {op: UpdateItem, item: b, rate: 600/s}})") ==
        "go");
}

TEST_CASE("an event of seconds is held to a key's limit at its real rate") {
  const auto yaml = [](const std::string& event) {
    return keyed(at_rate("PutItem", 150), "new: true, spread: {pk: {distinct: 1}}", "1M", event_of(event));
  };
  for (const char* shape :
       {"duration: 10s", "ramp: 20s", "ramp: 90s, duration: 5s", "duration: 2s, every: 30s"}) {
    const Json review = cured_review(yaml(std::string("multiplier: 20, ") + shape));
    CHECK(with_id(review["findings"], "hot-key")["load"] == Approx(3000));
    CHECK(review["headroom"].get<double>() == Approx(1.0 / 3).epsilon(0.005));
  }
  CHECK(verdict_of(yaml("multiplier: 6, duration: 10s")) == "go");
}

TEST_CASE("an event of seconds is held to the table's limits, each with its cure") {
  const auto yaml = [](int times, const std::string& table) {
    return keyed(at_rate("PutItem", 500), "spread: {pk: {unique: true}}, " + table, "1M",
                 event_of(fmt::format("duration: 2s, multiplier: {}", times)));
  };
  CHECK(verdict_of(yaml(8, "new: true")) == "go");
  CHECK_HAS(message_in(cured_review(yaml(10, "new: true")), "short-event"),
            "5,000 write units a second, and 4,000 can be served");
  CHECK_HAS(message_in(cured_review(yaml(4, "capacity: {max_write: 1500}")), "short-event"),
            "1,500 can be served");
  CHECK_HAS(message_in(cured_review(yaml(4, "capacity: {read: 1, write: 1000}")), "short-event"),
            "1,000 can be served");
  CHECK(with_id(cured_review(yaml(100, "new: false"))["checklist"], "quota")["required"] == true);
}

TEST_CASE("a job may repeat more often than a minute") {
  const auto yaml = [](const std::string& run) {
    return keyed("p: {op: PutItem, run: {start: day 1 00:00, " + run + "}}",
                 "new: true, spread: {pk: {unique: true}}");
  };
  const Json report = estimate_of(yaml("duration: 1s, every: 10s, requests: 500"));
  CHECK(quantity(report["options"]["configured"], "ondemand_write") == Approx(50 * k_month_seconds));
  CHECK_HAS(message_in(report, "short-job"), "takes 500 write units a second");
  CHECK(cured_review(yaml("duration: 1s, every: 10s, requests: 5000"))["after_checklist"]["set"][0] ==
        "patterns.p.run.duration=10s");
  CHECK_HAS(refusal_of(yaml("duration: 11s, every: 10s")), "would start again before it has ended");
}

TEST_CASE("transactions on one item conflict by how long each holds it") {
  // 300 a second for 10 ms are 3 at a time, so 3 in 4 find it held. 27 shards take that to 1 in 10.
  const Json review = cured_review(transactions_on("1", 300));
  CHECK(severity_in(review, "transaction-conflict") == "error");
  CHECK(with_id(review["findings"], "transaction-conflict")["conflict_share"] == Approx(0.75));
  CHECK_HAS(message_in(review, "transaction-conflict"), "10 ms (an assumption: planning.transaction_time)");
  CHECK_HAS(review["assumptions"].dump(), "holds its items for 10 ms");
  CHECK(review["after_checklist"]["set"][0] == "tables.main.spread.pk.shards=27");

  const Json quick = review_of(transactions_on("1", 300), {"--set", "planning.transaction_time=1ms"});
  CHECK(severity_in(quick, "transaction-conflict") == "warning");
  CHECK(quick["verdict"] == "go");
  CHECK(quick["headroom"].get<double>() == Approx(500.0 / 300).epsilon(0.002));
  CHECK(severity_in(review_of(transactions_on("1M", 300)), "transaction-conflict") == "none");
}

TEST_CASE("transactions under one partition key conflict only if they are for one item") {
  const auto yaml = [](const std::string& op, const std::string& sort) {
    return one_table("size: 1KB, count: 1M",
                     "t: {op: TransactWriteItems, actions: [{op: " + op + "}], rate: 300/s}",
                     "key: {partition: pk, sort: sk}, spread: {pk: {distinct: 1}" + sort + "}");
  };
  CHECK(verdict_of(yaml("PutItem", "")) == "go");
  CHECK(review_of(yaml("UpdateItem", ""))["checklist"][0]["id"] == "question");
  CHECK(verdict_of(yaml("UpdateItem", ", sk: {distinct: 1000}")) == "go");
  CHECK(severity_in(review_of(yaml("ConditionCheck", ", sk: {distinct: 1}")), "transaction-conflict") ==
        "error");
}

TEST_CASE("a key of the table and of an index gets one count of shards") {
  const Json review = cured_review(R"(
    tables:
      main:
        key: {partition: PK, sort: SK}
        items: {like: {size: 200B, count: 1M, keys: {PK: photo, G: photo}}}
        indexes: {gsi: {key: {partition: G, sort: at}}}
        spread: {photo: {distinct: 1}}
    patterns:
      like: {op: TransactWriteItems, item: like, rate: 800/s}
      list: {op: Query, index: gsi, items: {like: 10}, rate: 1000/s})");
  // The table's 1,600 units need three, where the index's 800 would need two.
  REQUIRE(required_steps(review).size() == 1);
  CHECK(required_steps(review)[0]["set"][0] == "tables.main.spread.photo.shards=3");
  CHECK(review["after_checklist"]["total"].get<double>() ==
        Approx(total(review) + 2 * 1000 * 0.5 * k_month_seconds * 0.125e-6));
}

TEST_CASE("shards scatter the gets of the hot item's type, and no others") {
  const Json review = cured_review(R"(
    tables:
      main:
        key: {partition: pk}
        items: {counter: {size: 1KB, count: 1}, order: {size: 1KB, count: 1M}}
        spread: {pk: {unique: true}}
    patterns:
      add: {op: UpdateItem, item: counter, rate: 2000/s}
      total: {op: GetItem, item: counter, rate: 100/s}
      show: {op: GetItem, item: order, rate: 5000/s})");
  CHECK(required_steps(review)[0]["set"] ==
        Json{"tables.main.spread.pk.shards=3", "patterns.total.fan_out=3"});
}

TEST_CASE("plain writes are refused while a transaction holds their item") {
  // 25 a second for 10 ms hold it for a fifth of the time.
  CHECK(verdict_of(transactions_on("1", 25)) == "go");
  const Json review = cured_review(transactions_on("1", 25, ", w: {op: UpdateItem, rate: 400/s}"));
  CHECK_HAS(message_in(review, "transaction-conflict"), "20% of them");
  CHECK_HAS(message_in(review, "transaction-conflict"), "The same share of the 400 other writes");
}

TEST_CASE("shards multiply only their own part of a batch") {
  for (const char* batch :
       {"actions: [{op: GetItem, item: few}, {op: GetItem, items: {many: 5}}]", "items: {many: 5, few: 1}",
        "actions: [{op: GetItem, items: {many: 98, few: 1}}]"}) {
    const Json review = cured_review(fmt::format(R"(
      tables:
        hot: {{key: {{partition: pk}}, items: {{few: {{size: 1KB, count: 10}}}}, spread: {{pk: {{distinct: 1}}}}}}
        cool: {{key: {{partition: pk}}, items: {{many: {{size: 4KB, count: 10M}}}}, spread: {{pk: {{unique: true}}}}}}
      patterns:
        r: {{op: BatchGetItem, rate: 200/s, {}}}
        w: {{op: UpdateItem, item: few, rate: 3000/s}})",
                                                 batch));
    // Five shards: four more gets of half a unit.
    CHECK(review["after_checklist"]["total"].get<double>() ==
          Approx(total(review) + 4 * 200 * 0.5 * k_month_seconds * 0.125e-6));
  }
}

}  // namespace ddbcap::test::go
