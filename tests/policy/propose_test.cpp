#include "policy/propose.hpp"

#include <algorithm>

#include "support/evaluated.hpp"

namespace ddbcap::test {
namespace {

constexpr const char* k_steady = "p: {op: PutItem, rate: 70/s}";

// The steady writes, and a job that takes 1,400 units a second for two hours.
std::string with_job(const std::string& when, const std::string& table = "new: false, capacity: proposed") {
  return writing(
      std::string(k_steady) + ", job: {op: PutItem, run: {duration: 2h, requests: 10080000, " + when + "}}",
      table);
}

// The minimum that a policy's schedule gives at an instant.
double minimum_at(const Evaluated& one, std::int64_t instant) {
  const Policy& policy = *one.writes().policy;
  return bounds_at(bounds_of(policy, Schedule(policy, one.workload().timeline).real_firings({instant, 1})), 0)
      .min;
}

}  // namespace

TEST_CASE("level traffic gets the capacity that runs it at the target") {
  const Evaluated level(writing(k_steady, "new: false, capacity: proposed"));
  CHECK(level.writes().policy->min == 100);
  CHECK(level.writes().cost.value == Approx(100 * 730 * k_write_hour_price));
  const Evaluated half(
      writing(k_steady, "new: false, capacity: proposed", "planning: {target_utilization: 50%}"));
  CHECK(half.writes().policy->min == 140);
}

TEST_CASE("a nightly job gets a minimum from shortly before it until its end") {
  const Evaluated nightly(with_job("start: day 1 03:00, every: 1d"));
  CHECK(nightly.writes().throttling.units == 0);
  CHECK(minimum_at(nightly, on_day(9, 3) - 5) >= 1470);
  CHECK(minimum_at(nightly, on_day(9, 12)) <= 100);
  // Running at the target takes 2,100 units for two hours a day, and 100 otherwise. Lead and lag add under an
  // hour.
  CHECK(nightly.writes().capacity_hours.usual >= 730 * (100 + 2000 * 2 / 24.0));
  CHECK(nightly.writes().capacity_hours.usual <= 730 * (100 + 2000 * 3 / 24.0));
}

TEST_CASE("a job that runs once gets dated actions, and leaves the usual month alone") {
  const Evaluated once(with_job("start: day 45 03:00"));
  CHECK(once.writes().throttling.units == 0);
  CHECK(std::ranges::all_of(once.writes().policy->schedule, &ScheduledAction::fires_once));
  CHECK(minimum_at(once, on_day(45, 3)) >= 1470);
  CHECK(once.writes().capacity_hours.total() == Approx(100 * 730));
}

TEST_CASE("a year pays once for the capacity of a yearly job") {
  const Evaluated yearly(with_job("start: day 10 03:00, every: 1y"));
  CHECK(yearly.writes().throttling.units == 0);
  CHECK(yearly.writes().capacity_hours.usual == Approx(100 * 730));
  CHECK(yearly.writes().capacity_hours.rare * 12 >= 2000 * 2);
  CHECK(yearly.writes().capacity_hours.rare * 12 <= 2000 * 3);
}

TEST_CASE("a proposal holds when an event is larger by the margin") {
  const auto sale = [](const std::string& multiplier) {
    return writing(k_steady, "new: false, capacity: proposed",
                   "planning: {surge_margin: 50%}\ntraffic: {default: {events: [{start: day 3 10:00, "
                   "duration: 5m, multiplier: " +
                       multiplier + "}]}}");
  };
  const Evaluated planned(sale("21"));
  // The rise is 20 times the level. With the margin it is 30, less what it adds to the last hour's mean.
  const Evaluated larger(sale("30"));
  const std::vector<LaneRun> runs =
      simulate_table(larger.workload(), larger.workload().tables[0], larger.evaluation.tables[0].demand.load,
                     planned.evaluation.tables[0].configured->setup());
  CHECK(runs.back().throttling.units == 0);
}

TEST_CASE("a new table's proposal serves its first minute") {
  const Evaluated fresh(writing("p: {op: PutItem, rate: 700/s}", "new: true, capacity: proposed",
                                R"(traffic: {default: {daily: {"00:00": 3, "12:00": 1}}})"));
  CHECK(fresh.writes().policy->first() >= 1050);
  CHECK(fresh.writes().throttling.units == 0);
}

TEST_CASE("a global table has one write policy, and reads by region") {
  const Evaluated global(
      writing(std::string(k_steady) +
                  ", q: {op: PutItem, rate: 70/s, region: eu-west-1, traffic: flat}, "
                  "g: {op: GetItem, consistency: strong, rate: 700/s, region: eu-west-1, traffic: flat}",
              "new: false, capacity: proposed, replicas: [eu-west-1]",
              R"(traffic: {flat: {}, default: {daily: {"03:00": 1, "15:00": 5}}})"));
  const ModeResult& result = *global.evaluation.tables[0].configured;
  const std::vector<Policies>& replicas = result.setup().replicas;
  REQUIRE(replicas.size() == 2);
  CHECK(replicas[0][0].write == replicas[1][0].write);
  CHECK(replicas[0][0].read.min == 1);
  CHECK(replicas[1][0].read.min == 1000);
  CHECK(result.throttled == 0);
}

TEST_CASE("a policy that is given is kept, unless all are asked for") {
  const Evaluated given(writing(std::string(k_steady) + ", g: {op: GetItem, consistency: strong, rate: 7/s}",
                                "new: false, capacity: {write: 5000}"));
  const auto proposed = [&](Proposing proposing) {
    return propose_policies(given.workload(), given.workload().tables[0],
                            given.evaluation.tables[0].demand.load, proposing)
        .setup.replicas[0][0];
  };
  CHECK(proposed(Proposing::missing).write == Policy{5000, 5000});
  CHECK(proposed(Proposing::missing).read.min == 10);
  CHECK(proposed(Proposing::all).write.min == 100);
}

}  // namespace ddbcap::test
