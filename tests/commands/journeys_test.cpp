#include "support/program.hpp"

namespace ddbcap::test {
namespace {

// A list takes 1 read unit, and a batch 12.5.
std::string with_journeys(const std::string& journeys, const std::string& table = "") {
  return one_table(
      "size: 1KB, count: 1M",
      "list: {op: Query, items: {thing: 8}}, fetch: {op: BatchGetItem, items: {thing: 25}, rate: 0/s}, "
      "drop: {op: DeleteItem, rate: 0/s}",
      table, "journeys: {" + journeys + "}\n");
}

const std::string k_feed = "feed: {rate: 100/s, calls: {list: 1, fetch: 2}";

}  // namespace

TEST_CASE("a journey's calls share its rate, and every report gives its units and cost") {
  const std::string file = workload_file(with_journeys(k_feed + "}, peek: {rate: 10/s, calls: {list: 0.5}}"));
  for (const char* command : {"estimate", "explain", "review", "optimize", "forecast"}) {
    CAPTURE(command);
    const Json feed = json_of({command, file})["journeys"][0];
    CHECK(feed["calls"] == 3);
    CHECK(feed["units"]["main"]["read"] == 26);
    CHECK(feed["cost_per_million"] == Approx(26 * 0.125));
    CHECK(feed["cost"] == Approx(100 * 26 * k_month_seconds * 0.125e-6));
    for (const char* format : {"text", "markdown", "html"})
      CHECK_HAS(run_command({command, file, "--format", format}).out, "$3.25");
  }
  CHECK(json_of({"estimate", file})["patterns"][0]["requests_per_month"] == Approx(105 * k_month_seconds));
  CHECK_HAS(run_command({"explain", file, "feed"}).out, "2 x fetch at 12.5 = 25 read units");
}

TEST_CASE("a journey's guess moves all of its calls together") {
  const Json report = review_of(
      with_journeys("feed: {rate: {low: 50/s, likely: 100/s, high: 200/s}, calls: {list: 1, fetch: 2}}"));
  REQUIRE(report["uncertainty"]["inputs"].size() == 1);
  CHECK(report["uncertainty"]["inputs"][0]["high"] == Approx(100 * 26 * k_month_seconds * 0.125e-6));
}

TEST_CASE("a journey's budget and its rise are held") {
  const std::string base = workload_file(with_journeys(k_feed + ", budget: {read_units: 30}}"));
  CHECK(run_command({"check", base}).status == 0);
  CHECK_HAS(unwrapped(run_command({"check", base, "--set", "journeys.feed.calls.fetch=3"}).out),
            "feed takes 38.5 read units, over its budget of 30");
  const auto against_base = [&](const std::string& journeys) {
    return run_command(
        {"check", workload_file(with_journeys(journeys)), "--baseline", base, "--max-unit-increase", "10%"});
  };
  const Outcome more = against_base("home: {rate: 100/s, calls: {list: 9, fetch: 2}}");
  CHECK(more.status == 1);
  CHECK_HAS(unwrapped(more.out), "home takes 34 read units, not 26: 8 Query calls on main are new");
  CHECK(against_base("feed: {rate: 101/s, calls: {list: 1, fetch: 2}}").status == 0);
}

TEST_CASE("a change that removes a pattern takes it out of the journeys") {
  const std::string file = workload_file(with_journeys("tidy: {rate: 500/s, calls: {list: 1, drop: 1}}"));
  const Json ttl = with_id(json_of({"optimize", file})["actions"], "ttl");
  CHECK(total(json_of(with_settings({"estimate", file}, ttl["set"]))) == Approx(ttl["total"].get<double>()));
}

TEST_CASE("a journey that leads nowhere is refused") {
  CHECK_HAS(refusal_of(with_journeys("feed: {rate: 1/s, calls: {list: 1, fetcj: 1}}")),
            "did you mean 'fetch'");
  CHECK_HAS(refusal_of(with_journeys("feed: {calls: {list: 1}}")), "'rate' is missing");
  CHECK_HAS(refusal_of(with_journeys("feed: {rate: 1/s, calls: {fetch: 1}}")), "'rate' is missing");
  CHECK_HAS(refusal_of(with_journeys(k_feed + "}, other: {rate: 1/s}")), "'calls' is missing");
  CHECK_HAS(refusal_of(with_journeys(k_feed + ", region: eu-west-1}")), "has no replica");
  CHECK_HAS(refusal_of(with_journeys(k_feed + "}"), {"--set", "journeys.fead.rate=1/s"}),
            "did you mean 'feed'");
  CHECK_HAS(refusal_of(with_journeys(k_feed + "}"), {"--set", "patterns.list.traffic=busy"}),
            "no rate to shape");
}

}  // namespace ddbcap::test
