#include "policy/search.hpp"

#include <algorithm>
#include <cmath>

#include "model/random.hpp"
#include "policy/room.hpp"
#include "support/evaluated.hpp"

namespace ddbcap::test {
namespace {

// Five days of a rough measured series, and the policy that the search finds for it.
class RoughLane {
public:
  RoughLane(Random& random, const Planning& planning)
      : m_workload{.timeline = {k_first_monday, k_minutes, k_minutes_per_month}, .planning = planning} {
    double surge = 1;
    for (int t = 0; t < k_minutes; ++t) {
      if (random.below(40) == 0) surge = random.below(6) == 0 ? random.between(0, 4) : 1;
      m_demand.push_back(static_cast<float>(
          std::round((300 - 200 * std::cos(t / 229.2)) * surge * (1 + 0.05 * random.normal()))));
    }
  }

  const Series& demand() const { return m_demand; }

  Policy search() const {
    const Shape shape =
        Shape::of_measured(std::make_shared<const Measurement>(Measurement{k_first_monday, 1, m_demand}),
                           nullptr, m_workload.timeline);
    Load load;
    load.add(shape, 1);
    const Calendar calendar({&load}, {}, m_workload.timeline);
    Cases cases = stressed_cases({&load}, calendar, m_workload.planning);
    add_what_is_hidden(load, cases);
    return search_policy(cases, "UTC", Share(), m_workload).policy;
  }

  CapacityHistory run(const Series& demand, const Policy& policy) const {
    const Trace trace(demand);
    const std::vector<Bounds> bounds = bounds_of(policy, {});
    CapacityHistory history;
    simulate(std::array{ScalerInput{&trace, &policy, bounds, &history}}, {k_first_monday, k_minutes}, 0,
             m_workload.planning);
    return history;
  }

private:
  static constexpr int k_minutes = 5 * k_minutes_per_day;
  Workload m_workload;
  Series m_demand;
};

}  // namespace

TEST_CASE("a proposal holds under the margin, and is within 2% of the best that a grid finds") {
  Random random("search");
  for (int trial = 0; trial < 3; ++trial) {
    const RoughLane lane(random, {});
    const Series surged = stressed(lane.demand(), 0.2);
    const Policy found = lane.search();
    CHECK(lane.run(surged, found).throttled.empty());
    CHECK(lane.run(lane.demand(), found).throttled.empty());
    CHECK(found.max * *found.target >= peak_of(surged));
    const double mean = mean_of(lane.demand(), static_cast<int>(lane.demand().size()));
    CHECK(found.min >= mean);
    double best = found.max;
    for (int percent = 20; percent <= 70; percent += 5) {
      for (auto min = static_cast<int>(round_up(mean)); min < 1500; min += min < 1000 ? 40 : 100) {
        const Policy policy{static_cast<double>(min), 1e6, Share(percent / 100.0)};
        const CapacityHistory history = lane.run(lane.demand(), policy);
        if (history.throttled.empty() && lane.run(surged, policy).throttled.empty())
          best = std::min(best, history.billed_mean(false));
      }
    }
    CHECK(lane.run(lane.demand(), found).billed_mean(false) <= best * 1.02);
  }
}

TEST_CASE("a tolerance is used, and not passed") {
  Random random("tolerance");
  Random same("tolerance");
  const RoughLane strict(random, {});
  const RoughLane tolerant(same, {.throttle_tolerance = Share(0.01)});
  const CapacityHistory history = tolerant.run(tolerant.demand(), tolerant.search());
  CHECK(history.throttled_sum <= 0.01 * sum_of(tolerant.demand(), history.minutes));
  CHECK(history.billed_mean(false) < strict.run(strict.demand(), strict.search()).billed_mean(false));
}

TEST_CASE("round numbers have two significant digits") {
  CHECK(round_up(0) == 1);
  CHECK(round_up(98.2) == 99);
  CHECK(round_up(1863) == 1900);
  CHECK(round_up(1900) == 1900);
  CHECK(round_down(1863) == 1800);
  CHECK(round_down(0.4) == 1);
}

TEST_CASE("the risk of a month is that of its cycles, with one standard error added") {
  CHECK(risk_per_month(0, 100, {}).value == 0);
  CHECK(risk_per_month(4, 100, {}).value == Approx(0.06));
  CHECK(risk_per_month(4, 100, {.per_month = 2}).value == Approx(1 - 0.94 * 0.94));
}

}  // namespace ddbcap::test
