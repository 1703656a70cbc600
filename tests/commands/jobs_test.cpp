#include <fmt/format.h>

#include "support/program.hpp"

namespace ddbcap::test {
namespace {

std::string with_job(const std::string& run, const std::string& table = "", const std::string& top = "",
                     const std::string& spread = "unique: true") {
  return one_table("size: 1KB, count: 1M",
                   "base: {op: PutItem, rate: 700/s}, job: {op: PutItem, run: {" + run + "}}",
                   "key: {partition: k}, spread: {k: {" + spread + "}}, " + table, top);
}

Json write_policy(const Json& option) {
  return option["policies"][1];
}

constexpr const char* k_new_york = "traffic: {default: {timezone: America/New_York}}";
constexpr const char* k_nightly = "start: day 1 04:00, duration: 30m, every: 1d, requests: 9M";

}  // namespace

TEST_CASE("a job shorter than a minute is held to the limits at its real rate") {
  // 60,000 writes are 1,000 a second over a minute, and 12,000 over five seconds.
  const std::string burst = "start: day 2 10:00, duration: 5s, requests: 60k";
  const Json review = review_of(with_job(burst, "new: true"));
  CHECK(review["verdict"] == "no-go");
  CHECK_HAS(with_id(review["findings"], "short-job")["message"].get<std::string>(),
            "12,700 write units a second, and can serve 4,000");
  CHECK(review["after_checklist"]["verdict"] == "go");
  CHECK(review["after_checklist"]["set"][0] == "patterns.job.run.duration=1m");

  const std::string warm = "new: true, warm_throughput: {write: 13000}";
  CHECK(review_of(with_job(burst, warm))["verdict"] == "go");
  // A tenth of 12,700 is past one partition.
  CHECK(review_of(with_job(burst, warm, "", "distinct: 10"))["verdict"] == "no-go");
  // Burst would cover the minute, but 2,000 units are two partitions.
  CHECK(review_of(with_job(burst, "capacity: {read: 1, write: 2000}"))["verdict"] == "no-go");
}

TEST_CASE("a one-time job sets neither the month's minimum nor its reservations") {
  // 2,100 a second more, for three hours.
  const Json report =
      estimate_of(with_job("start: day 10 10:00, duration: 3h, requests: 22.68M", "capacity: proposed"));
  const Json& provisioned = report["options"]["provisioned"];
  CHECK(write_policy(provisioned)["min"] == 1000);
  CHECK(write_policy(provisioned)["schedule"].size() == 2);
  CHECK(provisioned["throttled_share"] == 0);
  CHECK(quantity(provisioned, "provisioned_write") == Approx(1000 * 730));
  CHECK(report["options"]["reserved_3y"]["reservations"][0]["units"] == 1000);
  CHECK(report["one_time"][0]["cost"].get<double>() > 2100 / 0.7 * 3 * 0.00065);
}

TEST_CASE("a daily job and its schedule keep their local time when the clocks change") {
  const std::string file = workload_file(with_job(k_nightly, "", k_new_york));
  const Json plan = json_of({"optimize", file})["plan"];
  CHECK(write_policy(plan)["schedule"][0]["cron"] == "50 3 * * ? *");
  CHECK(write_policy(plan)["schedule"][0]["timezone"] == "America/New_York");
  for (const char* start : {"planning.start=2027-03-01", "planning.start=2027-07-05"}) {
    const Json report = json_of(with_settings({"estimate", file, "--set", start}, plan["set"]));
    CHECK(report["options"]["configured"]["throttled_share"] == 0);
  }
}

TEST_CASE("the checklist replaces a schedule that falls short, and says so") {
  const Json review = review_of(
      with_job(k_nightly, R"(new: false, capacity: {read: 1, write: {min: 1000, max: 20000, schedule: [
      {cron: "50 3 * * ? *", min: 1500}, {cron: "0 9 * * ? *", min: 1000}]}})"));
  const std::string file = workload_file(review["workload"].dump());
  const Json after = json_of(with_settings({"review", file}, review["after_checklist"]["set"]));
  CHECK(after["verdict"] == "go");
  CHECK(with_id(after["findings"], "schedule-conflict").is_null());
  const Json schedule = write_policy(after["options"]["configured"])["schedule"];
  REQUIRE(schedule.size() == 2);
  CHECK(schedule[0]["min"] == 8200);  // (700 + 5,000) / 70%, rounded up
  CHECK_HAS(with_id(review["checklist"], "throttling")["catch"].get<std::string>(),
            "It replaces your schedule.");
}

TEST_CASE("scheduled actions that cross the bounds or one another are flagged") {
  const auto severity = [](const std::string& schedule) {
    const Json report = estimate_of(
        one_table("size: 1KB, count: 1M", "p: {op: PutItem, rate: 1/s}",
                  "capacity: {read: 1, write: {min: 600, max: 1000, schedule: [" + schedule + "]}}"));
    const Json finding = with_id(report["findings"], "schedule-conflict");
    return finding.is_null() ? "none" : finding["severity"].get<std::string>();
  };
  CHECK(severity(R"({cron: "0 8 * * ? *", min: 2000})") == "error");
  CHECK(severity(R"({cron: "0 8 * * ? *", min: 2000, max: 2000})") == "none");
  CHECK(severity(R"({cron: "0 8 * * ? *", min: 2000, until: 2020-01-01})") == "none");
  CHECK(severity(R"({cron: "0 8 * * ? *", min: 700}, {cron: "0 8 ? * MON *", min: 900})") == "warning");
}

TEST_CASE("a scheduled action fires only from its first time until its last") {
  const Json report =
      estimate_of(one_table("size: 1KB, count: 1M", "p: {op: PutItem, rate: 1/s}",
                            R"(capacity: {read: 1, write: {min: 10, max: 10, target: none, schedule: [
        {cron: "0 8 * * ? *", min: 110, max: 110, from: day 3, until: day 6}, {cron: "0 9 * * ? *", min: 10, max: 10}]}})"));
  CHECK(quantity(report["options"]["configured"], "provisioned_write") == Approx(10 * 730 + 3 * 100));
}

TEST_CASE("a one-time job on top of a nightly one leaves the nightly minimum as it is") {
  const auto checklist = [](const std::string& start) {
    const Json review = review_of(one_table(
        "size: 1KB, count: 1M",
        "base: {op: PutItem, rate: 70/s}, "
        "nightly: {op: PutItem, run: {start: day 1 03:00, duration: 1h, every: 1d, requests: 2.52M}}, "
        "once: {op: PutItem, run: {start: day 20 " +
            start + ", duration: 4h, requests: 40.32M}}",
        "capacity: {read: 1, write: {min: 100, max: 200}}"));
    return json_of(with_settings({"estimate", workload_file(review["workload"].dump())},
                                 review["after_checklist"]["set"]));
  };
  for (const char* start : {"02:00", "03:00", "23:30"}) {
    const Json after = checklist(start);
    const Json& configured = after["options"]["configured"];
    CHECK(write_policy(configured)["schedule"][0]["min"] == 1100);  // (70 + 700) / 70%
    CHECK(configured["throttled_share"] == 0);
    CHECK(with_id(after["findings"], "schedule-conflict").is_null());
    CHECK(total(after) == Approx(total(checklist("12:00"))));
  }
}

TEST_CASE("a proposed schedule does not run out") {
  for (const auto& [every, cron] :
       {std::pair("14d", "50 8 ? * TUE *"), {"3d", "50 8 * * ? *"}, {"1mo", "50 8 5 * ? *"}}) {
    const std::string file = workload_file(
        with_job(std::string("start: day 2 09:00, duration: 1h, requests: 9M, every: ") + every));
    CHECK(write_policy(json_of({"optimize", file})["plan"])["schedule"][0]["cron"] == cron);
  }
  const std::string file =
      workload_file(with_job("start: day 2 09:00, duration: 1h, requests: 9M, every: 250h",
                             "capacity: {read: 1, write: {min: 1000, max: 2000}}"));
  const Json after =
      json_of(with_settings({"estimate", file}, json_of({"review", file})["after_checklist"]["set"]));
  CHECK(write_policy(after["options"]["configured"]).value("schedule", Json::array()).empty());
  CHECK(after["options"]["configured"]["throttled_share"] == 0);
}

TEST_CASE("the plan names the scheduled actions that it drops unseen") {
  const std::string file = workload_file(with_job(
      k_nightly,
      "capacity: {read: 1, write: {min: 9000, max: 20000, schedule: [{at: 2027-11-26, min: 15000}]}}"));
  CHECK_HAS(unwrapped(run_command({"optimize", file}).out), "Carry over '2027-11-26T00:00:00'");
}

TEST_CASE("a measured day keeps its local time when the clocks change") {
  // Two weeks of 70 a second, and 700 from 06:00 to 10:00. Berlin's clocks go forward on 28 March 2027.
  const auto plan_from = [](int month) {
    std::string csv = "time,writes_per_second\n";
    for (int day = 18; day <= 31; ++day) {
      for (int minute = 0; minute < 24 * 60; minute += 5) {
        if (month == 3 && day == 28 && minute / 60 == 2) continue;
        csv += fmt::format("2027-{:02}-{} {:02}:{:02},{}\n", month, day, minute / 60, minute % 60,
                           minute >= 6 * 60 && minute < 10 * 60 ? 700 : 70);
      }
    }
    const std::string series = write_file(fmt::format("month-{}.csv", month), csv);
    return json_of({"optimize", workload_file(one_table("size: 1KB, count: 1M", "",
                                                        "measured: {write: {file: " + series +
                                                            ", timezone: Europe/Berlin}}"))})["plan"];
  };
  const Json plan = plan_from(3);
  CHECK(write_policy(plan)["schedule"][0]["timezone"] == "Europe/Berlin");
  CHECK(plan["total"].get<double>() == Approx(plan_from(5)["total"].get<double>()).epsilon(0.02));
}

TEST_CASE("a schedule holds on the night that the clocks skip its time") {
  // New York goes from 02:00 to 03:00 on Sunday 14 March 2027.
  const std::string file =
      workload_file(with_job("start: day 1 03:00, duration: 30m, every: 1d, requests: 9M", "", k_new_york));
  const Json plan = json_of({"optimize", file})["plan"];
  CHECK(write_policy(plan)["schedule"][2]["cron"] == "50 1 ? 3 SUN *");
  const Json march =
      json_of(with_settings({"estimate", file, "--set", "planning.start=2027-03-01"}, plan["set"]));
  CHECK(march["options"]["configured"]["throttled_share"] == 0);
}

}  // namespace ddbcap::test
