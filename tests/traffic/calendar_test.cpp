#include "traffic/calendar.hpp"

#include <algorithm>
#include <deque>

#include "input/clock.hpp"
#include "support/evaluated.hpp"
#include "traffic/coincidence.hpp"

namespace ddbcap::test {
namespace {

// One lane's load, built up from curves and jobs.
class LaneTraffic {
public:
  explicit LaneTraffic(Timeline timeline = {k_first_monday, 0, k_minutes_per_month}) : m_timeline(timeline) {}

  void add_curve(const Curve& curve, double mean) {
    m_load.add(m_shapes.emplace_back(Shape::of_curve(curve, m_timeline)), mean);
  }

  // It runs for an hour at so many units a second.
  const Surge& add_job(std::int64_t start, std::optional<double> days_apart, double rate) {
    Run run{.start = static_cast<double>(start), .duration = 60};
    if (days_apart) run.every = *days_apart * k_minutes_per_day;
    m_load.add(m_shapes.emplace_back(Shape::of_job("job", run)), rate * 3600);
    return m_shapes.back().surges().front();
  }

  const Load& load() const { return m_load; }
  Calendar calendar(const SettingTimes& settings = {}) const { return {{&m_load}, settings, m_timeline}; }
  Peak peak() const { return calendar().peak(m_load); }

private:
  Timeline m_timeline;
  std::deque<Shape> m_shapes;
  Load m_load;
};

// The scenes of a kind that a month pays for, in all.
double paid_per_month(const Calendar& calendar, Scene::Kind kind) {
  double sum = 0;
  for (const Scene& scene : calendar.scenes()) sum += scene.kind == kind ? scene.per_month : 0;
  return sum;
}

}  // namespace

TEST_CASE("the cycle is a week from a Monday, on whichever day the month starts") {
  for (int day = 1; day <= 7; ++day) {
    LaneTraffic traffic({on_day(day), 0, k_minutes_per_month});
    traffic.add_curve({.weekly = {3, 1, 1, 1, 1, 1, 1}}, 900);
    const Calendar calendar = traffic.calendar();
    REQUIRE(calendar.scenes().size() == 1);
    const Window week = calendar.cycle().counted();
    CHECK(to_civil(week.start).weekday == 0);
    CHECK(week.minutes == k_minutes_per_week);
    CHECK(calendar.cycle().per_month == Approx(730 / 168.0));
    CHECK(mean_of(traffic.load().on(week, calendar.cycle().whole()), week.minutes) == Approx(900));
    CHECK(traffic.peak().usual == Approx(900 * 3 * 7 / 9.0));
  }
}

TEST_CASE("the cycle keeps clear of a change of the clocks") {
  LaneTraffic traffic({on_day(64), 0, k_minutes_per_month});  // the Monday before 14 March
  traffic.add_curve({.timezone = "America/New_York", .daily = {{0, 1}, {720, 2}}}, 100);
  CHECK(clock_runs(traffic.calendar().cycle().window, "America/New_York").size() == 1);
}

TEST_CASE("a nightly job is in the cycle, however late it first runs") {
  LaneTraffic traffic;
  traffic.add_job(on_day(30, 3), 1, 500);
  const Calendar calendar = traffic.calendar();
  const Window week = calendar.cycle().counted();
  CHECK(sum_of(traffic.load().on(week, calendar.cycle().whole()), week.minutes) == Approx(7 * 60 * 500));
}

TEST_CASE("a job that drifts against the week is paid for as often as it runs") {
  LaneTraffic traffic;
  traffic.add_curve({.weekly = {3, 1, 1, 1, 1, 1, 1}}, 9);
  traffic.add_job(on_day(2, 3), 3, 500);
  const Calendar calendar = traffic.calendar();
  const auto scene = std::ranges::find(calendar.scenes(), Scene::Kind::off_cycle, &Scene::kind);
  REQUIRE(scene != calendar.scenes().end());
  // Seven runs meet each weekday once.
  CHECK(scene->counted().minutes == 7 * 3 * k_minutes_per_day);
  CHECK(scene->per_month * 7 == Approx(730 / 72.0));
  CHECK(traffic.peak().usual == Approx(21 + 500));
}

TEST_CASE("a yearly job is a twelfth of a month's cost, and not what the table has served") {
  LaneTraffic traffic;
  traffic.add_curve({}, 100);
  traffic.add_job(on_day(200), 365, 5000);
  CHECK(paid_per_month(traffic.calendar(), Scene::Kind::rare) == Approx(1 / 12.0));
  CHECK(traffic.peak().usual == Approx(100));
  CHECK(traffic.peak().ever == Approx(5100));
}

TEST_CASE("an episode is simulated whole, wherever it falls") {
  for (const std::int64_t start : {on_day(1), on_day(31, 9), on_day(400)}) {
    LaneTraffic traffic;
    traffic.add_curve(
        {.events = {{.start = static_cast<double>(start), .ramp = 120, .duration = 60, .multiplier = 8}}},
        100);
    const Calendar calendar = traffic.calendar();
    REQUIRE(calendar.scenes().size() == 2);
    const Scene& scene = calendar.scenes().back();
    CHECK(scene.counted().start <= start);
    CHECK(scene.counted().end() >= start + 180);
    // The lead lets capacity settle on the usual traffic first.
    CHECK(traffic.load().on(scene.window, scene.whole()).front() == Approx(100));
    CHECK(traffic.peak().ever == Approx(800));
  }
}

TEST_CASE("a rise in points after the month is seen") {
  LaneTraffic traffic;
  traffic.add_curve(
      {.points = {{static_cast<double>(on_day(40)), 1}, {static_cast<double>(on_day(40, 1)), 30}}}, 100);
  CHECK(traffic.peak().usual == Approx(100));
  CHECK(traffic.peak().ever == Approx(3000));
}

TEST_CASE("a commitment looks at the usual month alone, and a forecast at its own month") {
  const auto peak_for = [](Purpose purpose, int month) {
    LaneTraffic traffic({k_first_monday, 0, k_minutes_per_month, purpose, month});
    traffic.add_curve({}, 100);
    traffic.add_job(on_day(40), std::nullopt, 5000);
    return traffic.peak().ever;
  };
  CHECK(peak_for(Purpose::commitment, 1) == Approx(100));
  CHECK(peak_for(Purpose::forecast, 0) == Approx(100));
  CHECK(peak_for(Purpose::forecast, 1) == Approx(5100));
  CHECK(peak_for(Purpose::forecast, 2) == Approx(100));
}

TEST_CASE("what is new opens when the first month does") {
  LaneTraffic traffic;
  traffic.add_curve({}, 100);
  const Calendar calendar = traffic.calendar({.opens = true});
  REQUIRE(std::ranges::count(calendar.scenes(), true, &Scene::opens) == 1);
  CHECK(std::ranges::find(calendar.scenes(), true, &Scene::opens)->counted().start == k_first_monday);
}

TEST_CASE("jobs that meet only after months are seen together") {
  LaneTraffic traffic;
  // 1 + 11 x 7 = 13 x 6 = 78
  const Surge& first = traffic.add_job(on_day(1, 3), 11, 300);
  const Surge& second = traffic.add_job(on_day(13, 3), 13, 400);
  CHECK(worst_starts(first, {&first, &second}, {&traffic.load()}, {}, k_first_monday) ==
        std::vector{static_cast<double>(on_day(78, 3))});
  CHECK(traffic.peak().ever == Approx(700));
}

TEST_CASE("jobs that never meet are not added") {
  LaneTraffic traffic;
  traffic.add_job(on_day(1, 3), 10, 300);
  traffic.add_job(on_day(2, 3), 15, 400);
  CHECK(traffic.peak().ever == Approx(400));
}

}  // namespace ddbcap::test
