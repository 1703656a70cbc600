#include "commands/safe_go.hpp"

namespace ddbcap::test::go {
namespace {

// The review must be a no-go that begins with a question, each of whose answers settles it.
Json first_question(const std::string& yaml) {
  INFO(yaml);
  const Json review = review_of(yaml);
  CHECK(review["verdict"] == "no-go");
  Json step = review["checklist"][0];
  REQUIRE(step["id"] == "question");
  CHECK(step["required"] == true);
  CHECK(step["set"].empty());
  CHECK(step["answers"].size() >= 2);
  for (const Json& answer : step["answers"]) {
    const Json answered = review_of(yaml, with_settings({}, answer["set"]));
    for (const Json& later : answered["checklist"]) CHECK(later["text"] != step["text"]);
  }
  return step;
}

std::string measured_writes(int rate) {
  std::string csv = "time,writes_per_second\n";
  for (int hour = 0; hour < 24; ++hour) csv += fmt::format("2027-01-04 {:02}:00,{}\n", hour, rate);
  return "measured: {write: " + write_file(fmt::format("served-{}.csv", rate), csv) + "}";
}

}  // namespace

TEST_CASE("traffic past one partition needs its spread, and a small table needs no answers") {
  CHECK(verdict_of(keyed(at_rate("PutItem", 1000), "")) == "go");
  CHECK(verdict_of(keyed(at_rate("GetItem", 6000), "")) == "go");
  const std::string large = keyed(at_rate("PutItem", 1001), "");
  CHECK_HAS(first_question(large)["text"].get<std::string>(), "How does traffic fall on pk?");
  CHECK(run_command({"check", workload_file(large)}).status == 0);
  first_question(one_table("size: 1KB, count: 1M", at_rate("PutItem", 2000)));
  first_question(keyed(at_rate("PutItem", 2000), "spread: {pk: {unique: true}}, indexes: {gsi: {}}"));
  // Four shards take a quarter each, whatever the values are.
  CHECK(verdict_of(keyed(at_rate("PutItem", 3000), "spread: {pk: {shards: 4}}")) == "go");
}

TEST_CASE("traffic with no spread may land on a key that is warm already") {
  const auto beside_600 = [](int rate) {
    return keyed("a: {op: PutItem, rate: 600/s, spread: {pk: {distinct: 1}}}, " + at_rate("PutItem", rate),
                 "");
  };
  CHECK(verdict_of(beside_600(400)) == "go");
  first_question(beside_600(401));
}

TEST_CASE("a table that is past a new one's throughput must say whether it is new") {
  const auto writes = [](int rate, const std::string& more = "") {
    return keyed(at_rate("PutItem", rate), "spread: {pk: {unique: true}}, " + more, "0");
  };
  CHECK(verdict_of(writes(4000)) == "go");
  CHECK(first_question(writes(30000))["answers"][0]["set"][0] == "tables.main.new=true");
  const Json after = review_of(writes(30000))["after_checklist"];
  CHECK(after["verdict"] == "no-go");
  CHECK(after["unanswered"].size() == 1);
  CHECK(after["incurable"].empty());
  CHECK(verdict_of(writes(30000), with_settings({}, after["set"])) == "no-go");

  for (const char* answer :
       {"new: false", "stored: {count: 5M, size: 5GB}", "warm_throughput: {write: 30000}",
        "capacity: {read: 1, write: 30000}", "budget: {waivers: {finding: needs-prewarm, reason: live}}"})
    CHECK(verdict_of(writes(30000, answer)) == "go");
  first_question(writes(30000, "stored: {count: 0, size: 0B}"));
  // It would start from 5 units.
  first_question(writes(10000, "capacity: {read: 1, write: {min: 5, max: 20000}}"));
  cured_review(writes(30000, "new: true"));
}

TEST_CASE("measured load answers for itself, and not for more") {
  const std::string yaml =
      one_table("size: 1KB, count: 1M", "", "key: {partition: pk}, " + measured_writes(9000));
  CHECK(verdict_of(yaml) == "go");
  CHECK(review_of(yaml, {"--scale", "1.5"})["checklist"][0]["id"] == "question");
  first_question(keyed(at_rate("PutItem", 500), measured_writes(9000)));
}

TEST_CASE("a key that holds only because it was split asks whether the table is new, and has no headroom") {
  const std::string table = "spread: {pk: {distinct: 1}, sk: {unique: true}}";
  first_question(keyed(at_rate("PutItem", 3000), table));
  // 2,500 a second have brought it three partitions.
  const std::string served = keyed(at_rate("PutItem", 2500), table + ", new: false");
  const Json review = review_of(served);
  CHECK(review["verdict"] == "go");
  CHECK(required_steps(review).empty());
  CHECK(review["headroom"].get<double>() == Approx(3000.0 / 2500).epsilon(0.002));
  CHECK(verdict_of(served, {"--scale", "1.19"}) == "go");
  CHECK(verdict_of(served, {"--scale", "1.21"}) == "no-go");
}

TEST_CASE("a hot key that may be one item is asked about, and priced as one") {
  const std::string patterns = "like: {op: UpdateItem, rate: 3000/s}, view: {op: GetItem, rate: 2000/s}";
  const auto yaml = [&](const std::string& sort) {
    return one_table("size: 1KB, count: 1M", patterns,
                     "key: {partition: pk, sort: sk}, new: true, spread: {pk: {hottest: 60%}" + sort + "}");
  };
  CHECK_HAS(first_question(yaml(""))["text"].get<std::string>(), "one item?");
  // 1,800 writes need three shards, and so two more gets of half a unit.
  const Json unsaid = cured_review(yaml(""));
  CHECK(unsaid["after_checklist"]["total"].get<double>() ==
        Approx(total(unsaid) + 2 * 2000 * 0.5 * k_month_seconds * 0.125e-6));
  const Json many = cured_review(yaml(", sk: {distinct: 1000}"));
  CHECK(many["after_checklist"]["total"].get<double>() == Approx(total(many)));
}

TEST_CASE("a large table with an LSI must say how its items fall") {
  first_question(keyed(at_rate("PutItem", 1), "indexes: {lsi: {type: local, key: {sort: sk2}}}", "50M"));
}

TEST_CASE("a go says how little room unchecked keys, and a guard, may leave") {
  const std::string file = workload_file(keyed(at_rate("PutItem", 250), ""));
  const Json review = json_of({"review", file});
  CHECK(review["unchecked_limit"]["multiple"].get<double>() == Approx(4));
  CHECK_HAS(unwrapped(run_command({"review", file}).out), "throttles at 4 times the planned traffic");
  const Json guard = with_id(review["checklist"], "guard");
  CHECK_HAS(guard["catch"].get<std::string>(), "caps the headroom");
  CHECK(json_of(with_settings({"review", file}, guard["set"]))["headroom"].get<double>() ==
        Approx(guard["headroom"].get<double>()).epsilon(0.002));
  CHECK(review_of(keyed(at_rate("PutItem", 250), k_even_and_served))["unchecked_limit"].is_null());
}

TEST_CASE("a no-go says how far the traffic is past what is served") {
  const std::string file = workload_file(keyed(at_rate("PutItem", 2500), "spread: {pk: {distinct: 1}}"));
  CHECK_HAS(unwrapped(run_command({"review", file}).out),
            "NO-GO. The planned traffic is 2.5 times what it can serve");
}

}  // namespace ddbcap::test::go
