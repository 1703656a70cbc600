#include "support/evaluated.hpp"

namespace ddbcap::test {
namespace {

// 100 writes a second, with these events or further patterns.
std::string hundred_writes(const std::string& events, const std::string& more = "",
                           const std::string& table = "new: false") {
  return writing("p: {op: PutItem, rate: 100/s}" + (more.empty() ? "" : ", " + more), table,
                 "traffic: {default: {events: [" + events + "]}}");
}

std::string job_of_a_million(const std::string& when) {
  return "job: {op: PutItem, run: {duration: 1h, requests: 1M, " + when + "}}";
}

}  // namespace

TEST_CASE("units are told apart by what brings them") {
  const Evaluated all(
      hundred_writes("{start: day 3 10:00, duration: 1h, multiplier: 2}, {start: day 50 10:00, duration: 1h, "
                     "multiplier: 3}, "
                     "{start: day 5 10:00, duration: 1h, multiplier: 13, every: 1y}",
                     job_of_a_million("start: day 7 03:00")));
  const Monthly& units = all.writes().units;
  CHECK(units.usual == Approx(100 * k_month_seconds));
  CHECK(units.dated == Approx(100 * 3600));
  CHECK(units.later == Approx(200 * 3600));
  CHECK(units.rare == Approx(1200 * 3600 / 12.0));
  CHECK(units.one_time == Approx(1e6));
  CHECK(all.evaluation.total().value - all.evaluation.tables[0].services_cost.value ==
        Approx(100 * (k_month_seconds + 2 * 3600) * k_write_request_price));
  const std::vector<OneTime> outside = all.evaluation.one_time();
  REQUIRE(outside.size() == 2);
  CHECK(outside[0].cost.value == Approx(200 * 3600 * k_write_request_price));
  CHECK(outside[1].name == "job");
  CHECK(outside[1].cost.value == Approx(1e6 * k_write_request_price));
}

TEST_CASE("an event across the month's end is split at it") {
  // The 730 hours end on day 31 at 10:00.
  const Evaluated split(hundred_writes("{start: day 31 09:00, duration: 4h, multiplier: 2}"));
  CHECK(split.writes().units.dated == Approx(100 * 3600));
  CHECK(split.writes().units.later == Approx(300 * 3600));
}

TEST_CASE("a forecast bills a quarterly job in the months that have it") {
  for (int month = 0; month < 6; ++month) {
    const Evaluated one(hundred_writes("", job_of_a_million("start: day 40 03:00, every: 3mo")),
                        Purpose::forecast, month);
    CHECK(one.writes().units.rare == (month % 3 == 1 ? 1e6 : 0));
  }
}

TEST_CASE("fixed capacity costs the same whatever it is asked for") {
  const Evaluated fixed(hundred_writes("{start: day 3 10:00, duration: 1h, multiplier: 5}",
                                       job_of_a_million("start: day 7 03:00"),
                                       "new: false, capacity: {read: 1, write: 400}"));
  CHECK(fixed.writes().capacity_hours.total() == Approx(400 * 730));
  CHECK(fixed.writes().capacity_hours.outside_month() == 0);
  // The event is 100 over for an hour, and the burst of five minutes' capacity serves a third of that.
  CHECK(fixed.writes().throttling.units == Approx(100 * 3600 - 400 * 300));
  CHECK(fixed.writes().throttling.first == on_day(3, 10) + 20);
}

TEST_CASE("a dated minimum costs its hours, in the month that has it") {
  const auto raised_on = [](const std::string& day) {
    return hundred_writes(
        "", "",
        "new: false, capacity: {read: 1, write: {min: 200, max: 200, target: none, schedule: [{at: day " +
            day + " 10:00, min: 900, max: 900}, {at: day " + day + " 15:00, min: 200, max: 200}]}}");
  };
  CHECK(Evaluated(raised_on("3")).writes().capacity_hours.total() == Approx(200 * 730 + 700 * 5));
  CHECK(Evaluated(raised_on("50")).writes().capacity_hours.total() == Approx(200 * 730));
  CHECK(Evaluated(raised_on("50"), Purpose::forecast, 1).writes().capacity_hours.total() ==
        Approx(200 * 730 + 700 * 5));
}

TEST_CASE("auto scaling costs the same on whichever weekday the month starts") {
  const auto starting = [](const std::string& date) {
    return Evaluated(writing("p: {op: PutItem, rate: 300/s}",
                             "new: false, capacity: {read: 1, write: {min: 1, max: 5000}}",
                             "traffic: {default: {weekly: {mon: 3}}}\nplanning: {start: " + date + "}"))
        .writes()
        .cost.value;
  };
  CHECK(starting("2027-01-09") == Approx(starting("2027-01-04")));
}

TEST_CASE("on-demand serves twice the usual peak at once, and a new table 4,000 writes") {
  const auto step_to = [](const std::string& multiplier) {
    return writing("p: {op: PutItem, rate: 5000/s}", "new: false",
                   "traffic: {default: {events: [{start: day 3 10:00, duration: 10m, multiplier: " +
                       multiplier + "}]}}");
  };
  CHECK(Evaluated(step_to("2")).writes().throttling.units == 0);
  CHECK(Evaluated(step_to("3")).writes().by_limit[Limit::growth].units == Approx(5000 * 600));
  CHECK(Evaluated(writing("p: {op: PutItem, rate: 5000/s}", "new: true")).writes().throttling.units ==
        Approx(1000 * 30 * 60));
}

}  // namespace ddbcap::test
