#include "support/program.hpp"

// Zones whose clocks change on different days, and days that some months lack.
namespace ddbcap::test {
namespace {

constexpr double k_unit_hour = 0.00065;

// Puts of 1 KB on a table with no hot key, from a Monday in winter.
std::string puts_from_january(const std::string& patterns, const std::string& capacity,
                              const std::string& traffic = "") {
  return one_table("size: 1KB, count: 0", patterns,
                   "key: {partition: id}, spread: {id: {unique: true}}, new: false" +
                       (capacity.empty() ? "" : ", capacity: {read: 1, write: " + capacity + "}"),
                   "planning: {start: 2027-01-04}\n" + (traffic.empty() ? "" : "traffic: {" + traffic + "}"));
}

// Two jobs of 1,000 writes a second for an hour, on 1,500 units. The second is daily, at 08:00 UTC unless
// told.
std::string jobs_in_two_zones(const std::string& zone, const std::string& run,
                              const std::string& other = "UTC") {
  const std::string job = "{op: PutItem, overwrites: 100%, run: {duration: 1h, requests: 3.6M, ";
  return puts_from_january(
      "a: " + job + run + "}, traffic: a}, b: " + job + "start: day 1 08:00, every: 1d}, traffic: b}", "1500",
      "a: {timezone: " + zone + "}, b: {timezone: " + other + "}");
}

// Eight times 200 writes a second for two hours from 08:00 in Berlin, with a minimum from 07:50 in winter.
std::string berlin_opening(const std::string& every, const std::string& raise, const std::string& lower) {
  return puts_from_january(
      "w: {op: PutItem, overwrites: 100%, rate: 200/s}",
      "{min: 286, max: 4000, schedule: [{" + raise + ", min: 2400}, {" + lower + ", min: 286}]}",
      "default: {timezone: Europe/Berlin, events: [{start: day 1 08:00, duration: 2h, multiplier: 8, "
      "every: " +
          every + "}]}");
}

void check_holds_all_year(const std::string& yaml, const Json& settings) {
  const Json forecast = json_of(with_settings({"forecast", workload_file(yaml), "--months", "14"}, settings));
  for (const Json& month : forecast["months"]) CHECK(month["throttled_share"] == 0);
}

void check_cured_for_the_year(const std::string& yaml) {
  const Json review = review_of(yaml);
  CHECK(review["verdict"] == "no-go");
  check_holds_all_year(yaml, review["after_checklist"]["set"]);
  check_holds_all_year(yaml, json_of({"optimize", workload_file(yaml)})["plan"]["set"]);
}

constexpr const char* k_steady_puts = "w: {op: PutItem, overwrites: 100%, rate: 100/s}";

// 2,778 writes a second for six hours, on top of 100.
std::string monthly_job(const std::string& start, const std::string& capacity = "") {
  return puts_from_january(std::string(k_steady_puts) +
                               ", job: {op: PutItem, overwrites: 100%, run: {start: " + start +
                               ", duration: 6h, every: 1mo, requests: 60M}}",
                           capacity);
}

// Holds exactly 4,143 units from 02:00 to 08:00 on these days of these months, and else 143.
std::string six_hours_on(const std::string& days) {
  return "{cron: \"0 2 " + days + " ? *\", min: 4143, max: 4143}, {cron: \"0 8 " + days +
         " ? *\", min: 143, max: 143}";
}

}  // namespace

TEST_CASE("jobs in two zones that meet only in summer are a no-go in winter") {
  // 04:00 in New York is 09:00 UTC in winter, and 08:00 in summer.
  for (const std::string every : {"1d", "7d", "3d", "1mo", "3mo"}) {
    CAPTURE(every);
    const std::string yaml = jobs_in_two_zones("America/New_York", "start: day 1 04:00, every: " + every);
    CHECK(review_of(yaml)["headroom"] == Approx(1500.0 / 2000).epsilon(0.1));
    check_cured_for_the_year(yaml);
  }
}

TEST_CASE("a tolerance is held against a whole month of summer") {
  // 500 of 2,000 writes a second throttle, or 18.75% after a burst of five minutes at 1,500.
  const std::string yaml = jobs_in_two_zones("America/New_York", "start: day 1 04:00, every: 1d");
  CHECK(review_of(yaml, {"--set", "planning.throttle_tolerance=15%"})["verdict"] == "no-go");
  CHECK(review_of(yaml, {"--set", "planning.throttle_tolerance=25%"})["verdict"] == "go");
}

TEST_CASE("jobs that meet only between America's change of the clocks and Europe's are a no-go") {
  // 03:00 in New York is 09:00 in Berlin, but 08:00 from March 14 to 28.
  CHECK(review_of(jobs_in_two_zones("America/New_York", "start: day 1 03:00, every: 1d",
                                    "Europe/Berlin"))["verdict"] == "no-go");
}

TEST_CASE("jobs in two zones that never meet are a go, at the price of their capacity") {
  // 06:00 in New York is 10:00 or 11:00 UTC. London is always an hour behind Berlin.
  for (const std::string& yaml :
       {jobs_in_two_zones("America/New_York", "start: day 1 06:00, every: 1d"),
        jobs_in_two_zones("Europe/London", "start: day 1 08:00, every: 1d", "Europe/Berlin")}) {
    const Json review = review_of(yaml);
    CHECK(review["verdict"] == "go");
    CHECK(total(review) == Approx((1500 * k_unit_hour + 0.00013) * 730));
  }
}

TEST_CASE("a cron in UTC comes too late in summer for an event in Berlin") {
  check_cured_for_the_year(berlin_opening("1d", R"(cron: "50 6 * * ? *")", R"(cron: "10 9 * * ? *")"));
  check_cured_for_the_year(berlin_opening("1mo", R"(cron: "50 6 4 * ? *")", R"(cron: "10 9 4 * ? *")"));
  CHECK(review_of(berlin_opening("1d", R"(cron: "50 7 * * ? *", timezone: Europe/Berlin)",
                                 R"(cron: "10 10 * * ? *", timezone: Europe/Berlin)"))["verdict"] == "go");
}

TEST_CASE("a job on the 30th is covered by crons for the 30th, with others for February") {
  const std::string most =
      R"({min: 143, max: 4905, schedule: [{cron: "50 1 30 * ? *", min: 4112}, {cron: "0 8 30 * ? *", min: 143})";
  const std::string february = R"(, {cron: "50 1 L 2 ? *", min: 4112}, {cron: "0 8 L 2 ? *", min: 143})";
  CHECK(review_of(monthly_job("2027-01-30T02:00:00", most + february + "]}"))["verdict"] == "go");
  CHECK(review_of(monthly_job("2027-01-30T02:00:00", most + "]}"))["verdict"] == "no-go");
}

TEST_CASE("crons late in the month cost a twelfth of their firings in a year") {
  const auto check_firings = [](const std::string& schedule, double in_a_year) {
    CAPTURE(schedule);
    const Json option = estimate_of(puts_from_january(
        k_steady_puts, "{min: 143, max: 143, schedule: [" + schedule + "]}"))["options"]["configured"];
    const double level = (143 * k_unit_hour + 0.00013) * 730 + 4 * 0.10;  // with the alarms of the writes
    CHECK(option["usual_total"].get<double>() - level ==
          Approx(4000 * 6 * k_unit_hour * in_a_year / 12).epsilon(0.01));
  };
  check_firings(six_hours_on("28 *"), 12);
  check_firings(six_hours_on("L *"), 12);
  check_firings(six_hours_on("30 *"), 11);
  check_firings(six_hours_on("31 *"), 7);
  check_firings(six_hours_on("28,30 *"), 12 + 11);
  check_firings(six_hours_on("28-31 *"), 12 + 11 + 11 + 7);
  check_firings(six_hours_on("30 *") + ", " + six_hours_on("L 2"), 12);
}

TEST_CASE("a monthly job is proposed at the same cost on whichever day it first runs") {
  // One that starts at midnight is prepared for on the day before, and one at 22:00 ends on the next.
  for (const std::string time : {"T02:00:00", "T00:00:00", "T22:00:00"}) {
    const double mid_month = total(estimate_of(monthly_job("2027-01-15" + time)), "provisioned");
    for (const std::string day : {"2027-01-28", "2027-01-29", "2027-01-30", "2027-01-31"}) {
      CAPTURE(day, time);
      const Json report = estimate_of(monthly_job(day + time));
      CHECK(total(report, "provisioned") == Approx(mid_month).epsilon(0.01));
      CHECK(report["options"]["provisioned"]["throttled_share"] == 0);
    }
  }
}

TEST_CASE("the crons for a job on the 29th or 30th hold through a leap year's February") {
  for (const std::string start : {"2027-01-29T02:00:00", "2027-01-30T02:00:00"}) {
    const std::string yaml = monthly_job(start);
    check_holds_all_year(yaml, json_of({"optimize", workload_file(yaml)})["plan"]["set"]);
  }
}

}  // namespace ddbcap::test
