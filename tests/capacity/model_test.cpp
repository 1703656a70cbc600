#include <algorithm>
#include <cmath>

#include "capacity/ceilings.hpp"
#include "capacity/keys.hpp"
#include "capacity/schedule.hpp"
#include "model/random.hpp"
#include "support/catch.hpp"

namespace ddbcap::test {
namespace {

Window first_minutes(std::size_t minutes) {
  return {0, static_cast<int>(minutes)};
}

CapacityHistory run_within(const Series& demand, const Policy& policy, const std::vector<Bounds>& bounds) {
  const Trace trace(demand);
  CapacityHistory history;
  simulate(std::array{ScalerInput{&trace, &policy, bounds, &history}}, first_minutes(demand.size()), 0, {});
  return history;
}

CapacityHistory run(const Series& demand, const Policy& policy, const std::vector<Firing>& firings = {}) {
  return run_within(demand, policy, bounds_of(policy, firings));
}

Series steps(std::initializer_list<std::pair<int, float>> parts) {
  Series series;
  for (const auto& [minutes, level] : parts) series.insert(series.end(), minutes, level);
  return series;
}

double capacity_at(const CapacityHistory& history, int minute) {
  return (std::ranges::upper_bound(history.steps, minute, {}, &CapacityHistory::Step::minute) - 1)->capacity;
}

// The model as docs/model.md words it, a minute at a time, with no shortcuts.
struct PlainLane {
  Series demand;
  Policy policy;
  double capacity = std::clamp(capacity_for(demand[0], *policy.target), policy.min, policy.max);
  double bucket = 5 * capacity;
  std::vector<double> served;
  int lands = -1;
  double asked = 0;
  double capacity_sum = 0;
  double throttled = 0;

  // True if it asks for a decrease.
  bool step(int t) {
    if (t == lands) {
      capacity = asked;
      lands = -1;
      served.clear();
    }
    served.push_back(std::min<double>(demand[t], capacity + bucket));
    bucket = std::min(capacity + bucket - served.back(), 5 * capacity);
    capacity_sum += capacity;
    throttled += demand[t] - served.back();
    const auto all = [&](std::size_t count, auto test) {
      return served.size() >= count && std::all_of(served.end() - count, served.end(), test);
    };
    const bool up = all(2, [&](double s) { return s > capacity * *policy.target + 1e-6; });
    if (lands >= 0 ||
        (!up && !all(15, [&](double s) { return s < capacity * (*policy.target - 0.2) - 1e-6; })))
      return false;
    asked = std::clamp(
        capacity_for(*std::max_element(served.end() - (up ? 2 : 15), served.end()), *policy.target),
        policy.min, policy.max);
    if (asked > capacity) lands = t + 3;
    return asked < capacity;
  }
};

Series rough_days(Random& random, int days) {
  Series series;
  double surge = 1;
  for (int t = 0; t < days * 1440; ++t) {
    if (random.below(40) == 0) surge = random.below(6) == 0 ? random.between(0, 4) : 1;
    series.push_back(static_cast<float>(
        std::round((300 - 200 * std::cos(t / 229.2)) * surge * (1 + 0.05 * random.normal()))));
  }
  return series;
}

}  // namespace

TEST_CASE("the simulation equals the model's plain reading, with a shared quota of decreases") {
  Random random("plain model");
  for (int trial = 0; trial < 40; ++trial) {
    const auto lane = [&] {
      return PlainLane{
          rough_days(random, 3),
          {1.0 + random.below(500), 600.0 + random.below(3000), Share((20 + random.below(71)) / 100.0)}};
    };
    std::array<PlainLane, 2> plain{lane(), lane()};
    const int minutes = 3 * 1440;
    std::vector<int> decreases;
    for (int t = 0; t < minutes; ++t) {
      for (PlainLane& one : plain) {
        if (!one.step(t)) continue;
        const auto today =
            std::ranges::count(decreases, (t + 1) / 1440, [](int minute) { return minute / 1440; });
        if (today >= 4 && t + 1 - decreases.back() < 60) continue;
        decreases.push_back(t + 1);
        one.lands = t + 3;
      }
    }
    const std::array traces{Trace(plain[0].demand), Trace(plain[1].demand)};
    std::array<CapacityHistory, 2> historys;
    const std::array bounds{bounds_of(plain[0].policy, {}), bounds_of(plain[1].policy, {})};
    simulate(std::array{ScalerInput{traces.data(), &plain[0].policy, bounds[0], historys.data()},
                        ScalerInput{&traces[1], &plain[1].policy, bounds[1], &historys[1]}},
             first_minutes(minutes), 0, {});
    for (int i = 0; i < 2; ++i) {
      CHECK(historys[i].billed_mean(false) == Approx(plain[i].capacity_sum / minutes));
      CHECK(historys[i].throttled_sum == Approx(plain[i].throttled));
    }
  }
}

TEST_CASE("a change lands two minutes after the second breaching minute") {
  const CapacityHistory history = run(steps({{10, 70}, {20, 140}}), {1, 1000, Share(0.7)});
  CHECK(capacity_at(history, 13) == 100);
  CHECK(capacity_at(history, 14) == 200);
  CHECK(history.throttled.empty());
}

TEST_CASE("burst holds five minutes of unused capacity") {
  CHECK(run(steps({{10, 0}, {1, 600}, {5, 0}}), {100, 100}).throttled_sum == 0);
  CHECK(run(steps({{10, 0}, {1, 700}, {5, 0}}), {100, 100}).throttled_sum == Approx(100));
}

TEST_CASE("schedules, cooldowns and disabled scale-in move capacity as configured") {
  const Series falling = steps({{10, 700}, {30, 350}, {30, 70}, {100, 7}});
  Policy policy{1, 2000, Share(0.7)};
  policy.disable_scale_in = true;
  CHECK(run(falling, policy).steps.size() == 1);

  policy = {1, 2000, Share(0.7)};
  policy.scale_in_cooldown = k_hour;
  const CapacityHistory cooled = run(falling, policy);
  CHECK(cooled.steps[2].minute - cooled.steps[1].minute == 60 + 2);

  policy = {5, 2000, Share(0.7), {{.min = 900}, {.max = 50}}};
  const CapacityHistory scheduled =
      run(steps({{60, 7}}), policy, {{.minute = 20, .min_action = 0}, {.minute = 40, .max_action = 1}});
  CHECK(capacity_at(scheduled, 19) == 10);
  CHECK(capacity_at(scheduled, 20) == 900);
  CHECK(capacity_at(scheduled, 40) == 50);
}

TEST_CASE("a first capacity is kept for fifteen minutes, since no alarm has data from before it") {
  Policy policy{1, 2000, Share(0.7)};
  policy.initial = 1000;
  const CapacityHistory history =
      run_within(steps({{60, 0}, {60, 7}}), policy, opening_bounds(policy, {}, 60, true));
  CHECK(capacity_at(history, 60 + 15 + 1) == 1000);
  CHECK(capacity_at(history, 60 + 15 + 2) == 10);
}

TEST_CASE("a Zipf key's hottest share is one over the harmonic sum") {
  for (const double exponent : {0.3, 0.99, 1.0, 1.5, 3.0}) {
    double sum = 0;
    for (int k = 1; k <= 100000; ++k) sum += std::pow(k, -exponent);
    CHECK(hottest_share({.distinct = 100000, .zipf = exponent}) == Approx(1 / sum).epsilon(1e-6));
  }
  CHECK(hottest_share({.distinct = 1e9, .zipf = 1}) == Approx(1 / (std::log(1e9) + 0.5772156649)));
}

// The published measurements that docs/model.md lists.

TEST_CASE("measured: a 1 WCU table at a 50% target served 5.7, then 1, and scaled to 12 and 22") {
  Policy policy{1, 100, Share(0.5)};
  policy.initial = 1;
  const CapacityHistory history =
      run_within(steps({{1, 0}, {1, 0.6F}, {30, 10.6F}}), policy, opening_bounds(policy, {}, 1, false));
  CHECK(10.6 - history.throttled[0].units == Approx(5.7).margin(0.31));
  CHECK(10.6 - history.throttled[1].units == Approx(1));
  REQUIRE(history.steps.size() == 3);
  CHECK(history.steps[1].capacity == 12);
  CHECK(history.steps[2].capacity == 22);
}

TEST_CASE("measured: a new 5 WCU table took 500 rows at once, and 2,000 more in 75 to 134 seconds") {
  CHECK(run(steps({{1, 500 / 60.0F}, {1, 0}}), {5, 5}).throttled.empty());
  // The bucket and one minute give 1,800 units, so 2,000 rows take between one minute and two.
  CHECK(run(steps({{1, 2000 / 60.0F}, {1, 0}}), {5, 5}).throttled_sum * 60 == Approx(200));
}

TEST_CASE("measured: a new on-demand table caps at 4,000 writes, and a slower ramp throttles less") {
  CHECK(outrunning_growth(steps({{20, 3000}}), 4000, 40000, first_minutes(20)).empty());
  CHECK(outrunning_growth(steps({{20, 5000}}), 4000, 40000, first_minutes(20))[10] == 1000);
  const auto ramp = [](int minutes) {
    Series demand;
    for (int t = 1; t <= minutes; ++t)
      demand.push_back(40000.0F * static_cast<float>(t) / static_cast<float>(minutes));
    return sum_of(outrunning_growth(demand, 4000, 40000, first_minutes(minutes)), minutes) /
           sum_of(demand, minutes);
  };
  CHECK(ramp(90) > 0.3);
  CHECK(ramp(60) > ramp(90));
}

TEST_CASE(
    "measured: one key is held at a partition's limit, and rises a partition at a time if it can be split") {
  CHECK(4000 - above({4000}, 1000)[0] == 1000);
  const Series writes = waiting_for_splits({4000}, {1000, 0, 10}, first_minutes(80));
  CHECK(Series{writes[5], writes[15], writes[25], writes[35]} == Series{3000, 2000, 1000, 0});
  // Reads held for about ten minutes and then doubled. The real level was 4,500; the model plans on 3,000.
  const Series reads = waiting_for_splits({20000}, {3000, 0, 10}, first_minutes(20));
  CHECK(20000 - reads[15] == 2 * (20000 - reads[5]));
}

}  // namespace ddbcap::test
