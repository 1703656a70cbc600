#include "traffic/surge.hpp"

#include <cmath>

#include "input/clock.hpp"
#include "support/evaluated.hpp"

namespace ddbcap::test {
namespace {

Surge hour_long(std::int64_t start, std::optional<double> every, const std::string& zone = "UTC") {
  return {.start = static_cast<double>(start), .duration = 60, .every = every, .timezone = zone};
}

std::string local_start(const Surge& surge, int time) {
  return show_date_time(to_local(std::llround(surge.start_of(time)), surge.timezone));
}

}  // namespace

TEST_CASE("a surge is usual if it repeats at least monthly") {
  CHECK(hour_long(0, 31 * k_minutes_per_day).is_usual());
  CHECK(hour_long(0, 32 * k_minutes_per_day).is_rare());
  CHECK_FALSE(hour_long(0, std::nullopt).is_usual());
  CHECK_FALSE(hour_long(0, std::nullopt).is_rare());
}

TEST_CASE("what is usual also ran before its first start, and what is rare did not") {
  const Window first_week{on_day(1), k_minutes_per_week};
  CHECK(hour_long(on_day(30, 3), k_minutes_per_day).starts_in(first_week).size() == 7);
  CHECK(hour_long(on_day(42), 40 * k_minutes_per_day).starts_in(first_week).empty());
}

TEST_CASE("a time that began before a window and reaches into it counts") {
  const Surge once = hour_long(on_day(2), std::nullopt);
  CHECK(once.starts_in({on_day(2) + 59, 10}).size() == 1);
  CHECK(once.starts_in({on_day(2) + 60, 10}).empty());
}

TEST_CASE("a daily surge keeps its local time when the clocks change") {
  // New York's go forward on 14 March 2027, which is day 70.
  const Surge daily = hour_long(on_day(69, 14), k_minutes_per_day, "America/New_York");
  CHECK(local_start(daily, 0) == "2027-03-13T09:00:00");
  CHECK(local_start(daily, 1) == "2027-03-14T09:00:00");
  CHECK(daily.start_of(1) - daily.start_of(0) == 23 * 60);
}

TEST_CASE("a monthly surge keeps its date, or takes the last of a short month") {
  const Surge monthly = hour_long(on_day(28), k_minutes_per_month);
  CHECK(local_start(monthly, 1) == "2027-02-28T00:00:00");
  CHECK(local_start(monthly, 2) == "2027-03-31T00:00:00");
}

TEST_CASE("a surge's course is its ramp, its top and its fall") {
  const Surge surge{.start = 10, .ramp = 20, .duration = 30, .half_life = 15};
  Series course;
  surge.add_course(course, {0, 600}, {surge.start}, 4);
  CHECK(course[9] == 0);
  CHECK(course[19] == Approx(4 * 9.5 / 20));
  CHECK(course[59] == 4);
  CHECK(course[75] == Approx(course[60] / 2));
  CHECK(sum_of(course, 600) == Approx(4 * (20 / 2.0 + 30 + 15 / std::log(2.0))));
}

TEST_CASE("the months share one time of a rare job, and bill it once") {
  const Timeline timeline{on_day(1), 0, k_minutes_per_month};
  const Surge job{.kind = Surge::Kind::job,
                  .start = static_cast<double>(timeline.month_at(1).start - 15),
                  .duration = 60,
                  .every = 12 * k_minutes_per_month};
  CHECK(job.share_billed(0, timeline.month_at(0)) == 0.25);
  CHECK(job.share_billed(0, timeline.month_at(1)) == 0.75);
  CHECK(job.times_billed(timeline.month_at(2)).empty());
  CHECK(job.times_billed(timeline.month_at(12)) == std::vector<std::int64_t>{1});
}

}  // namespace ddbcap::test
