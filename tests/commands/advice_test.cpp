#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "input/clock.hpp"
#include "model/units.hpp"
#include "support/program.hpp"

// Proposed policies hold on traffic that differs from the workload as real traffic does.
namespace ddbcap::test {
namespace {

constexpr const char* k_one_unit = "size: 1KB, count: 0";
constexpr const char* k_known_table = "key: {partition: id}, spread: {id: {unique: true}}, new: false";
constexpr const char* k_day_and_night = R"(traffic: {default: {daily: {"04:00": 0.1, "16:00": 1}}})";

std::string updating(const std::string& rate, const std::string& top = k_day_and_night,
                     const std::string& table = k_known_table) {
  return one_table(k_one_unit, "up: {op: UpdateItem, rate: " + rate + "}", table, top);
}

// Writes that were measured once in each period, from a Monday.
std::string measuring(int days, int period, const std::function<double(int)>& rate_at) {
  constexpr std::int64_t k_monday = std::int64_t{20822} * k_minutes_per_day;
  std::string csv = "timestamp,units_per_second\n";
  for (int minute = 0; minute < days * k_minutes_per_day; minute += period)
    csv += fmt::format("{}Z,{:.0f}\n", show_date_time(k_monday + minute), rate_at(minute));
  static int files = 0;
  const std::string path = write_file(fmt::format("advice-{}.csv", ++files), csv);
  return fmt::format(
      "tables: {{main: {{{}, items: {{thing: {{{}}}}}, measured: {{write: {{file: '{}', values: "
      "per-second}}}}}}}}",
      k_known_table, k_one_unit, path);
}

double daily_wave(int minute) {
  return 1000 - 600 * std::cos(minute * 6.283185 / k_minutes_per_day);
}

Json policy_in(const Json& option, const std::string& dimension, const std::string& target = "main") {
  for (const Json& policy : option["policies"]) {
    if (policy["target"] == target && policy["dimension"] == dimension) return policy;
  }
  FAIL("no such policy");
  return nullptr;
}

Json advised_writes(const std::string& yaml) {
  return policy_in(estimate_of(yaml)["options"]["recommended"], "write");
}

// The share of units that throttle when the advice for one workload meets another.
double throttled_under(const Json& settings, const std::string& yaml) {
  return estimate_of(yaml, with_settings({}, settings))["options"]["configured"]["throttled_share"];
}

Json advice_for(const std::string& yaml) {
  return estimate_of(yaml)["stages"].back()["set"];
}

bool has_two_digits(long long units) {
  while (units >= 100 && units % 10 == 0) units /= 10;
  return units < 100;
}

std::string with_job_at(const std::string& start, const std::string& top = "") {
  return one_table(k_one_unit,
                   "up: {op: UpdateItem, rate: 600/s}, job: {op: UpdateItem, run: {start: " + start +
                       ", duration: 10m, every: 1d, requests: 1440000}}",
                   k_known_table, top);
}

}  // namespace

TEST_CASE("advice from a drawn curve serves traffic that stops and comes back, or outgrows its peak") {
  const Json advice = advice_for(updating("1000/s"));
  const auto outage = [](int minute) {
    return minute % k_minutes_per_day / 60 == 11 ? 0 : daily_wave(minute);
  };
  CHECK(throttled_under(advice, measuring(3, 1, outage)) == 0);
  CHECK(throttled_under(advice, updating("3000/s")) == 0);
}

TEST_CASE("a proposal has round numbers, a minimum at the mean, and room above the peak") {
  for (const double mean : {37.0, 413.0, 1863.0}) {
    const Json policy = advised_writes(updating(fmt::format("{}/s", mean)));
    const double peak = mean / 0.55;
    CHECK(policy["min"] >= mean);
    CHECK(policy["max"] >= 5 * peak);
    CHECK(has_two_digits(policy["min"]));
    CHECK(has_two_digits(policy["max"]));
  }
}

TEST_CASE("the maximum covers a year's growth and the high guess, within the quota") {
  CHECK(advised_writes(updating("100/s", "traffic: {default: {growth: 20%/month}}"))["max"] >=
        5 * 100 * std::pow(1.2, 12));
  CHECK(advised_writes(updating("{low: 10/s, likely: 100/s, high: 900/s}", ""))["max"] >= 5 * 900);
  CHECK(advised_writes(updating("20000/s", ""))["max"] == 40000);
}

TEST_CASE("an index that nothing reads can be read") {
  const std::string yaml =
      updating("700/s", "", std::string(k_known_table) + ", indexes: {idle: {key: {partition: id}}}");
  const Json reads = policy_in(estimate_of(yaml)["options"]["recommended"], "read", "main/idle");
  CHECK(reads["min"] == 1);
  CHECK(reads["max"] >= 700);
}

TEST_CASE("a launch holds at the high guess, in every stage, and nothing is reserved before it is measured") {
  const std::string launch =
      "traffic: {default: {events: [{name: launch, start: day 2 12:00, duration: 2h, multiplier: 8}]}}";
  for (const char* is_new : {"true", "false"}) {
    const std::string table =
        fmt::format("key: {{partition: id}}, spread: {{id: {{unique: true}}}}, new: {}", is_new);
    const std::string yaml = updating("{low: 10/s, likely: 200/s, high: 900/s}", launch, table);
    const Json report = json_of({"optimize", workload_file(yaml)});
    for (const Json& stage : report["stages"])
      CHECK(throttled_under(stage["set"], updating("900/s", launch, table)) == 0);
    CHECK(report["plan"]["risk"].is_null());
    CHECK(report["committed_plan"]["reservations"].empty() == (is_new == std::string("true")));
  }
}

TEST_CASE("only a week or so of fine measurements gives a risk, and a target above 70%") {
  const auto plan_for = [](const std::string& yaml) {
    return json_of({"optimize", workload_file(yaml)})["plan"];
  };
  for (const int period : {1, 5}) {
    const Json plan = plan_for(measuring(7, period, daily_wave));
    CHECK(policy_in(plan, "write")["target_utilization"] > 0.7);
    CHECK(plan["risk"].is_number());
  }
  const std::vector<std::pair<std::string, std::string>> weak{
      {measuring(7, 60, daily_wave), "less often than every five minutes"},
      {measuring(2, 1, daily_wave), "less than six days"},
      {updating("1000/s"), "declared, not measured"}};
  for (const auto& [yaml, cause] : weak) {
    const Json plan = plan_for(yaml);
    CHECK(policy_in(plan, "write")["target_utilization"] <= 0.7);
    CHECK(plan["risk"].is_null());
    CHECK(plan["risk_unknown"][0].get<std::string>().contains(cause));
    CHECK(policy_in(plan_for(yaml + "\nplanning: {target_utilization: 85%}"),
                    "write")["target_utilization"] == 0.85);
  }
}

TEST_CASE("a drawn curve is tried with the surges that it hides") {
  // Without burst, twice the level is served only at a target of a half.
  const Json policy =
      advised_writes(updating("1000/s", std::string(k_day_and_night) + "\nplanning: {burst: 0m}"));
  const double peak = 1000 / 0.55;
  CHECK((policy["target_utilization"] <= 0.55 || policy["min"] >= 1.8 * peak));
}

TEST_CASE("the catch of a schedule says what a late job loses") {
  const std::string yaml = with_job_at("day 1 14:00");
  REQUIRE(advised_writes(yaml)["schedule"].size() == 2);
  const Json late = review_of(with_job_at("day 1 16:00"), with_settings({}, advice_for(yaml)));
  const double share = late["events"][0]["configured"]["throttled_share"];
  REQUIRE(share > 0.1);
  const std::string caveat = with_id(json_of({"optimize", workload_file(yaml)})["actions"], "mode")["catch"];
  CHECK(caveat.contains(fmt::format("2h late, {:.0f}", std::floor(share * 100))));
}

TEST_CASE("what may come at any time gets no schedule, and holds at every hour") {
  const std::string yaml = with_job_at("any", k_day_and_night);
  const Json report = estimate_of(yaml, {"--set", "tables.main.capacity=proposed"});
  const Json policy = policy_in(report["options"]["configured"], "write");
  CHECK(policy["schedule"].empty());
  const Json settings{fmt::format(
      "tables.main.capacity={{read: 1, write: {{min: {}, max: {}, target: {:.0f}%}}}}",
      policy["min"].get<int>(), policy["max"].get<int>(), policy["target_utilization"].get<double>() * 100)};
  for (int hour = 0; hour < 24; hour += 3)
    CHECK(throttled_under(settings, with_job_at(fmt::format("day 1 {:02}:17", hour), k_day_and_night)) == 0);
}

TEST_CASE("what may come at any time is checked on top of the usual peak") {
  // The peak is 1,000 / 0.55 = 1,818, and the event doubles it. At noon it would come to 2,545.
  const auto verdict = [](const std::string& start, int capacity) {
    const std::string top = R"(traffic: {default: {daily: {"04:00": 0.1, "16:00": 1}, events: [{start: )" +
                            start + ", duration: 10m, multiplier: 2}]}}\nplanning: {burst: 0m}";
    return review_of(
        updating("1000/s", top,
                 fmt::format("{}, capacity: {{read: 1, write: {}}}", k_known_table, capacity)))["verdict"];
  };
  CHECK(verdict("day 2 12:00", 3600) == "go");
  CHECK(verdict("any", 3600) == "no-go");
  CHECK(verdict("ANY", 3640) == "go");
}

TEST_CASE("what may come at any time meets the day on which a schedule is low") {
  const auto verdict = [](int on_thursday) {
    const std::string capacity = fmt::format(
        R"(capacity: {{read: 1, write: {{min: 3000, max: 9000, schedule: [{{cron: "0 0 ? * THU *", min: {}}}, )"
        R"({{cron: "0 0 ? * FRI *", min: 3000}}]}}}})",
        on_thursday);
    return review_of(updating("100/s",
                              "traffic: {default: {events: [{start: any, duration: 1h, multiplier: 20}]}}",
                              fmt::format("{}, {}", k_known_table, capacity)))["verdict"];
  };
  CHECK(verdict(2900) == "go");
  CHECK(verdict(100) == "no-go");
}

TEST_CASE("capacity that holds only at the likely rate is not kept") {
  const std::string fixed = std::string(k_known_table) + ", capacity: {read: 1, write: 600}";
  const Json advice = advice_for(updating("{low: 100/s, likely: 500/s, high: 3000/s}", "", fixed));
  CHECK(throttled_under(advice, updating("3000/s", "", fixed)) == 0);
  CHECK(advice_for(updating("{low: 100/s, likely: 500/s, high: 590/s}", "", fixed)).empty());
}

TEST_CASE("shards serve the high guess") {
  const Json report = estimate_of(updating("{low: 1/s, likely: 1500/s, high: 8000/s}", "",
                                           "key: {partition: id}, spread: {id: {distinct: 1}}, new: false"));
  CHECK(with_id(report["findings"], "hot-key")["shards"] == 8);
}

TEST_CASE("a maximum just above the peak is pointed out") {
  const auto finding_at = [](int maximum) {
    const std::string table =
        fmt::format("{}, capacity: {{read: 1, write: {{min: 1, max: {}}}}}", k_known_table, maximum);
    return with_id(estimate_of(updating("1000/s", "", table))["findings"], "near-maximum");
  };
  CHECK(!finding_at(1200).is_null());
  CHECK(finding_at(3000).is_null());
}

TEST_CASE("a Scan of very few items is a hot key, and no policy is advised that feeds it partitions") {
  const auto scanning = [](int items) {
    return one_table(fmt::format("size: 30B, count: {}", items), "scan: {op: Scan, rate: 10000/s}",
                     "key: {partition: id}, new: false");
  };
  // Each Scan takes half a unit from the partition that holds the item.
  CHECK(with_id(review_of(scanning(1))["findings"], "hot-key")["load"] == Approx(5000));
  const Json report = estimate_of(scanning(20));
  CHECK(with_id(report["findings"], "hot-key").is_null());
  CHECK(total(report, "recommended") <= total(report));
}

TEST_CASE("a large table that starts far below its load is asked whether it is new") {
  const auto verdict = [](const std::string& rate, int minimum) {
    const std::string table = fmt::format(
        "key: {{partition: id}}, spread: {{id: {{unique: true}}}}, capacity: {{read: 1, write: {{min: {}, "
        "max: 9000}}}}",
        minimum);
    return review_of(updating(rate, "", table))["verdict"];
  };
  CHECK(verdict("3000/s", 5) == "no-go");
  CHECK(verdict("3000/s", 3000) == "go");
  CHECK(verdict("300/s", 5) == "go");
}

TEST_CASE("a new table's warm throughput counts against the quota") {
  const Json review =
      review_of(updating("10/s", "", "new: true, warm_throughput: {read: 12000, write: 100000}"));
  CHECK(!with_id(review["findings"], "quota").is_null());
}

TEST_CASE("auto scaling pays for four alarms in each dimension, past the account's free ten") {
  const std::string scaled = "capacity: {read: {min: 5, max: 100}, write: {min: 5, max: 100}}";
  std::string yaml = "tables:\n";
  for (int table = 0; table < 5; ++table)
    yaml +=
        fmt::format("  table{}: {{{}, region: {}}}\n", table, scaled, table < 2 ? "us-east-1" : "eu-west-1");
  const auto alarms = [](const Json& report) {
    return cost(report["options"]["configured"], "autoscaling_alarms");
  };
  CHECK(alarms(estimate_of(yaml)) == Approx(40 * 0.10));
  CHECK(alarms(estimate_of(yaml + "pricing: {free_tier: true}")) == Approx(30 * 0.10));
  CHECK(alarms(estimate_of(yaml + "pricing: {overrides: {autoscaling_alarms: 0.2}}")) == Approx(40 * 0.20));
  CHECK(alarms(estimate_of("tables: {fixed: {capacity: {read: 5, write: 5}}}")) == 0);
}

TEST_CASE("no change is advised that saves cents") {
  // On-demand costs $1.64 for each write a second. Two units with their alarms and a read unit cost $1.84,
  // and three $2.32.
  CHECK(estimate_of(updating("1.4/s", ""))["tables"][0]["mode"] == "on-demand");
  CHECK(estimate_of(updating("2.1/s", ""))["tables"][0]["mode"] == "provisioned");
  const std::string nearly_right =
      updating("70/s", "", std::string(k_known_table) + ", capacity: {read: 1, write: 103}");
  CHECK(json_of({"optimize", workload_file(nearly_right)})["plan"]["set"].empty());
}

TEST_CASE("a surge that repeats, but has not yet begun, has not been served") {
  const auto verdict = [](const std::string& start) {
    return review_of(one_table(k_one_unit,
                               "up: {op: UpdateItem, rate: 100/s}, job: {op: UpdateItem, run: {start: " +
                                   start + ", duration: 1h, every: 1d, requests: 36M}}",
                               k_known_table))["verdict"];
  };
  CHECK(verdict("day 1 03:00") == "go");
  CHECK(verdict("day 90 03:00") == "no-go");
}

}  // namespace ddbcap::test
