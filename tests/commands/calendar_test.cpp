#include "support/program.hpp"

// What the usual month and the episodes come to, in each command.
namespace ddbcap::test {
namespace {

constexpr double k_write_price = 0.625e-6;
constexpr double k_capacity_month = 0.00065 * 730;

// Puts of 1 KB on a table with no hot key.
std::string unique_puts(const std::string& patterns, const std::string& table,
                        const std::string& curve = "") {
  return one_table("size: 1KB, count: 0", patterns,
                   "key: {partition: id}, spread: {id: {unique: true}}, " + table,
                   curve.empty() ? "" : "traffic: {default: {" + curve + "}}");
}

std::string put_job(const std::string& run) {
  return "job: {op: PutItem, overwrites: 100%, run: {" + run + "}}";
}

constexpr const char* k_hundred = "base: {op: PutItem, overwrites: 100%, rate: 100/s}, ";
constexpr const char* k_thousand = "base: {op: PutItem, overwrites: 100%, rate: 1000/s}";
constexpr const char* k_scaling = "capacity: {read: 1, write: {min: 100, max: 40000}}";

void check_no_go_until_cured(const std::string& yaml, const std::string& finding) {
  const Json review = review_of(yaml);
  CHECK(review["verdict"] == "no-go");
  CHECK(with_id(review["findings"], finding)["severity"] == "error");
  CHECK(review["headroom"] < 1);
  CHECK(review_of(yaml, with_settings({}, review["after_checklist"]["set"]))["verdict"] == "go");
}

}  // namespace

TEST_CASE("a reservation is sized on the usual month, and not on a campaign") {
  const std::string path =
      workload_file(unique_puts("base: {op: PutItem, overwrites: 100%, rate: 500/s}", "new: false",
                                "events: [{start: day 2 00:00, ramp: 6h, duration: 21d, multiplier: 10}]"));
  const Json result = json_of({"optimize", path});
  // 500 / 70% is 715 units, and the 15 past a block do not pay for another.
  CHECK(result["committed_plan"]["reservations"][0]["units"] == 700);
  const auto three_years = [&](const char* plan) {
    return json_of(with_settings({"forecast", path, "--months", "36"}, result[plan]["set"]))["total"]
        .get<double>();
  };
  CHECK(three_years("committed_plan") < three_years("plan"));
}

TEST_CASE("a commitment follows a decline, and does not buy for growth") {
  const auto units = [](const std::string& curve) {
    return estimate_of(unique_puts(k_thousand, "new: false",
                                   curve))["options"]["reserved_3y"]["reservations"][0]["units"]
        .get<double>();
  };
  // 1,000 / 70% is 1,429 units, and 29% of a block is enough to pay for three years.
  CHECK(units("growth: 0%/month") == 1500);
  CHECK(units("growth: 10%/month") == 1500);
  // A tenth is left after three months: 143 units.
  CHECK(units(R"(points: {"day 1 00:00": 1, "day 80 00:00": 1, "day 90 00:00": 0.1})") == 200);
}

TEST_CASE("a yearly job is a twelfth of a month's bill, and a forecast pays for it once") {
  const std::string yaml = unique_puts(
      k_hundred + put_job("start: day 2 00:00, duration: 10d, requests: 5B, every: 1y"), k_scaling);
  const double base = 100 * k_month_seconds * k_write_price;
  const double job = 5e9 * k_write_price;
  const Json report = estimate_of(yaml);
  CHECK(total(report, "on_demand") == Approx(base + job / 12));
  // Ten days of 5,787 writes a second, at 70%.
  CHECK(total(report) == Approx(143 * k_capacity_month + 5787 / 0.7 * 0.00065 * 240 / 12).epsilon(0.02));
  const Json months = json_of({"forecast", workload_file(yaml), "--months", "13"})["months"];
  for (int month = 0; month < 13; ++month)
    CHECK(months[month]["on_demand"] == Approx(base + (month % 12 == 0 ? job : 0)));
}

TEST_CASE("the usual month costs the same whichever weekday it starts on") {
  const std::string yaml = unique_puts(k_thousand, k_scaling, "weekly: {sat: 10, sun: 10}");
  const Json monday = estimate_of(yaml, {"--set", "planning.start=2027-01-04"});
  const Json saturday = estimate_of(yaml, {"--set", "planning.start=2027-01-09"});
  for (const char* option : {"configured", "on_demand", "provisioned"})
    CHECK(total(saturday, option) == Approx(total(monday, option)).epsilon(0.01));
}

TEST_CASE("an option gives its first month and its usual month") {
  const Json option = estimate_of(
      unique_puts(k_thousand, "new: false",
                  "events: [{start: day 3 00:00, duration: 10h, multiplier: 2}]"))["options"]["on_demand"];
  CHECK(option["usual_total"] == Approx(1000 * k_month_seconds * k_write_price));
  CHECK(option["total"] == Approx(1000 * (k_month_seconds + 10 * 3600) * k_write_price));
}

TEST_CASE("what first runs after the month is not billed by a forecast before then, nor reserved for") {
  const std::string yaml =
      unique_puts(put_job("start: day 70 02:00, duration: 20h, requests: 200M, every: 1d"), "new: false");
  const double month = 200e6 * 730 / 24 * k_write_price;
  const Json report = estimate_of(yaml);
  CHECK(total(report) == Approx(month));
  CHECK(report["options"]["reserved_3y"]["reservations"].empty());
  const Json months = json_of({"forecast", workload_file(yaml), "--months", "4"})["months"];
  CHECK(months[1]["total"] == 0);
  CHECK(months[3]["throughput"] == Approx(month));
}

TEST_CASE("a proposed minimum leaves room for a decline after the month") {
  const Json report = estimate_of(
      unique_puts(k_thousand, "new: false", R"(points: {"day 35 00:00": 1, "day 40 00:00": 0.07})"));
  // Scaling in stops once 70 units a second are above 50% of capacity.
  CHECK(report["options"]["recommended"]["policies"][1]["min"] <= 140);
}

TEST_CASE("a class is not chosen on a month that a later rise or a one-time job outweighs") {
  const auto adds = [](const std::string& patterns, const std::string& top) {
    return json_of({"optimize", workload_file(one_table("size: 1KB, count: 10M", patterns, "", top))})["adds"]
        .size();
  };
  const char* const rise = R"(traffic: {default: {points: {"day 45 09:00": 0, "day 45 09:10": 1}}})";
  CHECK(adds(put_job("start: day 2 02:00, duration: 1d, requests: 1k"), "") == 1);
  CHECK(adds(put_job("start: day 2 02:00, duration: 10d, requests: 2B"), "") == 0);
  CHECK(adds("put: {op: PutItem, overwrites: 100%, peak_rate: 3000/s}", rise) == 0);
}

TEST_CASE("a review runs every episode, wherever it falls") {
  SECTION("a rise after the month") {
    check_no_go_until_cured(
        unique_puts(k_thousand, "new: false",
                    R"(points: {"day 1 00:00": 1, "day 40 09:00": 1, "day 40 09:05": 30})"),
        "needs-prewarm");
  }
  SECTION("an event that peaks past the month's end") {
    check_no_go_until_cured(
        unique_puts(k_thousand, "capacity: {read: 1, write: 3000}",
                    "events: [{start: day 31 09:00, ramp: 12h, duration: 2h, multiplier: 20}]"),
        "throttling");
  }
  SECTION("a job in the first minute") {
    check_no_go_until_cured(
        unique_puts(k_hundred + put_job("start: day 1 00:00, duration: 1h, requests: 36M"), k_scaling),
        "throttling");
  }
  SECTION("a yearly job, which the table has not served") {
    check_no_go_until_cured(
        unique_puts(k_hundred + put_job("start: day 2 03:00, duration: 10m, requests: 18M, every: 1y"),
                    "new: false"),
        "needs-prewarm");
  }
  SECTION("an event on measured load") {
    write_file("level.csv",
               "time,value\n2026-12-07T00:00Z,1000\n2026-12-07T12:00Z,1000\n2026-12-08T00:00Z,1000\n");
    check_no_go_until_cured(
        unique_puts(
            "get: {op: GetItem, rate: 1/s}",
            "capacity: {read: 100, write: 2000}, measured: {write: {file: level.csv, values: per-second}}",
            "events: [{start: day 1 09:00, duration: 2h, multiplier: 10}]"),
        "throttling");
  }
  SECTION("repeating jobs that meet only after the month") {
    // Days 2, 13, 24, 35, 46, 57 and days 5, 18, 31, 44, 57. Each fits by itself.
    const std::string run = " 03:00, duration: 1h, requests: 7.2M, every: ";
    const std::string jobs =
        put_job("start: day 2" + run + "11d") + ", other: {op: PutItem, run: {start: day 5" + run + "13d}}";
    check_no_go_until_cured(unique_puts(jobs, "capacity: {read: 1, write: 3000}"), "throttling");
  }
}

TEST_CASE("what is new starts from what it is created with") {
  const char* const launch = "base: {op: PutItem, rate: 20000/s}";
  check_no_go_until_cured(unique_puts(launch, std::string("new: true, ") + k_scaling), "throttling");
  check_no_go_until_cured(
      unique_puts(launch, "new: false, indexes: {fresh: {key: {partition: id, sort: at}, new: true}}"),
      "needs-prewarm");
}

}  // namespace ddbcap::test
