#include <cmath>

#include "input/cron.hpp"
#include "support/program.hpp"
#include "traffic/series.hpp"

namespace ddbcap::test {
namespace {

// All writes go to one key, so the hot-key finding tells their peak.
Json with_curve(const std::string& curve, const std::string& level = "rate: 10000/s") {
  return estimate_of(one_table("size: 1KB", "p: {op: PutItem, " + level + "}",
                               "key: {partition: pk}, spread: {pk: {distinct: 1}}",
                               "traffic: {default: {" + curve + "}}"));
}

double requests(const Json& report) {
  return report["patterns"][0]["requests_per_month"];
}

double peak(const Json& report) {
  return with_id(report["findings"], "hot-key")["load"];
}

}  // namespace

TEST_CASE("rate is the curve's mean, and peak_rate its top") {
  const std::string triangle = R"(daily: {"00:00": 0, "12:00": 2}, weekly: {Saturday: 0.5, sun: 0.5})";
  CHECK(requests(with_curve(triangle)) == Approx(10000 * k_month_seconds));
  CHECK(peak(with_curve(triangle)) == Approx(10000 * 2 / (6 / 7.0)));
  CHECK(requests(with_curve(triangle, "peak_rate: 10000/s")) ==
        Approx(10000 * k_month_seconds * (6 / 7.0) / 2));
}

TEST_CASE("events come on top, and their extras add") {
  const Json one =
      with_curve("events: [{start: day 2 10:00, ramp: 10m, duration: 1h, multiplier: 5, half_life: 30m}]");
  CHECK(requests(one) - 10000 * k_month_seconds ==
        Approx(10000 * 4 * 60 * (10 / 2.0 + 60 + 30 / std::log(2.0))));
  CHECK(peak(with_curve("events: [{start: day 2 10:00, duration: 1h, multiplier: 3}, {start: day 2 10:30, "
                        "duration: 1h, multiplier: 4}]")) == Approx(10000 * (1 + 2 + 3)));
  CHECK(requests(with_curve("events: [{start: day 1 10:00, duration: 1h, multiplier: 2, every: 1d}]")) ==
        Approx(10000 * k_month_seconds * 25 / 24));
}

TEST_CASE("times are in the curve's zone, and day 1 is whole in any zone") {
  const Json report =
      estimate_of(one_table("size: 1KB", "p: {op: PutItem, rate: 10/s}", "capacity: {read: 1, write: 20}",
                            "traffic: {default: {timezone: America/New_York, events: [{start: day 2 10:00, "
                            "duration: 1h, multiplier: 100}]}}"));
  CHECK_HAS(with_id(report["findings"], "throttling")["message"].get<std::string>(), "day 2 15:00 UTC");
  CHECK(
      peak(with_curve("timezone: Asia/Tokyo, events: [{start: day 1 05:00, duration: 1h, multiplier: 2}]")) ==
      Approx(20000));
}

TEST_CASE("a launch curve is level outside its points") {
  CHECK(requests(with_curve(R"(points: {"day 2 00:00": 0, "day 3 00:00": 1})", "peak_rate: 1000/s")) ==
        Approx(1000.0 * 3600 * (730 - 24 - 12)).epsilon(1e-4));
}

TEST_CASE("noise is seeded, and moves the peak but not the bill") {
  CHECK(peak(with_curve("noise: 5%")) == peak(with_curve("noise: 5%")));
  CHECK(peak(with_curve("noise: 5%")) > 11000);
  CHECK(requests(with_curve("noise: 5%")) == Approx(10000 * k_month_seconds));
}

TEST_CASE("a job repeats into the month, or costs once outside it") {
  CHECK(requests(with_curve("", "run: {start: day 1 03:00, duration: 10m, every: 1d, requests: 600k}")) ==
        Approx(600000 * 730 / 24.0));
  const Json once = with_curve("", "run: {start: day 3 03:00, duration: 10m, requests: 1.2M}");
  CHECK(cost(once["options"]["configured"], "ondemand_write") == 0);
  CHECK(once["one_time"][0]["cost"].get<double>() == Approx(1.2 * 0.625));
  CHECK(peak(once) == Approx(1.2e6 / 600));
}

TEST_CASE(
    "a measured timeline is scaled to the month, and a single event counts once, on measured load too") {
  std::string csv = "timestamp,value\n";
  for (int hour = 0; hour < 48; ++hour) csv += std::to_string(1798761600LL + hour * 3600LL) + ",360000\n";
  write_file("two-days.csv", csv);
  const Json report = estimate_of(one_table(
      "size: 1KB", "p: {op: PutItem, rate: 10/s}", "measured: {write: {file: two-days.csv, values: sum}}",
      "traffic: {default: {events: [{start: day 2 10:00, duration: 1h, multiplier: 2}]}}"));
  CHECK(quantity(report["options"]["configured"], "ondemand_write") ==
        Approx((100 + 10) * (k_month_seconds + 3600)));
}

TEST_CASE("a shorter series is lined up by time of week") {
  const Measurement week{k_minutes_per_week, 1440, {1, 2, 3, 4, 5, 6, 7}};
  const Series laid = lay_on_window(week, {std::int64_t{2} * 1440, 20 * 1440});
  CHECK(laid[0] == 3);
  CHECK(laid[std::size_t{19} * 1440] == 1);
}

TEST_CASE("the stressed month adds the margin to what is above the last hour's mean") {
  Series demand(61, 100);
  demand.back() = 200;
  CHECK(stressed(demand, 0.2)[59] == 100);
  CHECK(stressed(demand, 0.2)[60] == 220);
}

TEST_CASE("cron follows AWS's six fields") {
  constexpr int k_day = 1440;
  constexpr std::int64_t k_first = std::int64_t{20819} * k_day;  // Friday 1 January 2027
  const auto fires = [&](const char* text, const char* zone = "UTC") {
    return Cron(Node::scalar(text)).minutes_in({k_first, 31 * k_day}, zone);
  };
  CHECK(fires("30 7 ? * MON-FRI *").size() == 21);
  CHECK(fires("0 0/6 * * ? *").size() == std::size_t{31} * 4);
  CHECK(fires("0 0 L * ? *") == std::vector{30 * k_day});
  CHECK(fires("0 0 ? * 2#2 *") == std::vector{10 * k_day});
  CHECK(fires("0 0 2W * ? *") == std::vector{0});
  CHECK(fires("0 8 1 * ? *", "Europe/Berlin") == std::vector{7 * 60});
  CHECK_THROWS(fires("0 8 * * *"));
}

TEST_CASE("each real trace serves as a shape") {
  for (const char* name : {"azure-llm-code-1s", "nab-elb-requests-5min", "nab-nyc-taxi-30min",
                           "nab-twitter-aapl-5min", "nasa-http-1min"}) {
    const auto path = shared_path(std::string("data/traffic/") + name + ".csv");
    if (!path) return;
    const Json report = estimate_of(one_table("size: 1KB", "p: {op: PutItem, rate: 100/s}", "",
                                              "traffic: {default: {file: " + *path + "}}"));
    CHECK(requests(report) == Approx(100 * k_month_seconds));
    CHECK(report["options"]["provisioned"]["throttled_share"] == 0);
  }
}

}  // namespace ddbcap::test
