#include <absl/strings/str_replace.h>

#include "support/made_bill.hpp"
#include "support/program.hpp"

// What is advised from a bill, written from it, and compared with it.
namespace ddbcap::test {
namespace {

constexpr double k_write_hour = 0.00065;

// 1,000 writes a second on-demand, and 500 write units that are provisioned, of which 200 are reserved.
std::string two_tables() {
  return k_bill_header + every_hour({"WriteRequestUnits", 0, 3.6e6, 2.25, "events"}) +
         every_hour(
             {"TimedStorage-ByteHrs", 0, 100.0 / k_november_hours, 25.0 / k_november_hours, "events"}) +
         every_hour({"WriteCapacityUnit-Hrs", 0, 300, 300 * k_write_hour}) +
         every_hour({"WriteCapacityUnit-Hrs", 0, 200, 0, "orders", "DiscountedUsage", 0.06}) +
         to_row({"HeavyUsage:dynamodb.write", 0, 200.0 * k_november_hours, 18.43, "", "RIFee", 0,
                 k_november_hours});
}

Json bill_row(const Json& calibration, const std::string& target, const std::string& charge) {
  for (const Json& row : calibration.at("bill")) {
    if (row["target"] == target && row["charge"] == charge) return row;
  }
  return {};
}

}  // namespace

TEST_CASE("the best purchase is on top of what is owned") {
  const Json purchases = json_of({"bill", write_file("two.csv", two_tables())})["reservations"];
  REQUIRE(purchases.size() == 2);
  // For a year, 100 write units cost $150 upfront and $0.0128 an hour.
  CHECK(purchases[0]["term"] == "1y");
  CHECK(purchases[0]["units"] == 300);
  CHECK(purchases[0]["upfront"].get<double>() == Approx(450));
  CHECK(purchases[0]["saving"].get<double>() == Approx(730 * (300 * k_write_hour - 3 * 0.0128) - 450.0 / 12));
  CHECK(purchases[1]["term"] == "3y");
}

TEST_CASE("what is gone when the bill ends is neither reserved nor written") {
  const std::string bill = write_file(
      "gone.csv", k_bill_header + every_hour({"WriteCapacityUnit-Hrs", 0, 5000, 3.25, "old"}, 480) +
                      every_hour({"WriteCapacityUnit-Hrs", 0, 10, 0.0065}));
  CHECK(json_of({"bill", bill})["reservations"].empty());
  CHECK(total(json_of({"estimate", bill})) == Approx(730 * (10 * k_write_hour + 0.00013)));
}

TEST_CASE("a table counts from when it was created, in the class that it has last") {
  std::string text = k_bill_header + every_hour({"ReadCapacityUnit-Hrs", 0, 1, 0.00013, "other"});
  for (int hour = 600; hour < k_november_hours; ++hour) {
    const std::string prefix = hour < 650 ? "" : "IA-";
    text += to_row({prefix + "WriteRequestUnits", hour, 3600, 0}) +
            to_row({prefix + "TimedStorage-ByteHrs", hour, 1000.0 / k_november_hours, 0});
  }
  const Json estimate = json_of({"estimate", write_file("young.csv", text)});
  CHECK(quantity(estimate["options"]["configured"], "ondemand_write") == Approx(730 * 3600));
  CHECK(cost(estimate["options"]["configured"], "storage") == Approx(1000 * 0.10));
}

TEST_CASE("nothing is reserved on a bill that hides the hours") {
  const Json daily = json_of(
      {"bill", write_file("monthly.csv", k_bill_header + to_row({"WriteCapacityUnit-Hrs", 0, 720000, 468,
                                                                 "orders", "Usage", 0, k_november_hours}))});
  CHECK(daily["reservations"].empty());
  CHECK_HAS(daily["limits"].dump(), "by the hour");
}

TEST_CASE("mode and class are advised from the billed load and storage") {
  const std::string archive = every_hour({"TimedStorage-ByteHrs", 0, 1000.0 / k_november_hours,
                                          250.0 / k_november_hours, "archive"}) +
                              every_hour({"ReadCapacityUnit-Hrs", 0, 1, 0.00013, "archive"});
  const Json actions = json_of({"bill", write_file("three.csv", two_tables() + archive)})["actions"];
  CHECK(with_id(actions, "mode")["target"] == "events");
  // 1,000 writes a second at 70% take 1,429 units, and a proposal rounds those up.
  CHECK(with_id(actions, "mode")["saving"].get<double>() ==
        Approx(730 * (2.25 - 1429 * k_write_hour)).epsilon(0.05));
  CHECK(with_id(actions, "table-class")["target"] == "archive");
  CHECK(with_id(actions, "table-class")["saving"].get<double>() ==
        Approx(1000 * (0.25 - 0.10)).epsilon(0.01));
}

TEST_CASE("advice calls a table what the costs call it") {
  const auto steady = [](const char* account, int hours) {
    return every_hour({"WriteRequestUnits", 0, 3.6e6, 2.25, "events", "Usage", 0, 1, account}, hours);
  };
  // That the first account's requests have stopped says nothing of the second's.
  const std::string bill = write_file("namesakes.csv", k_bill_header + steady("111111111111", 240) +
                                                           steady("222222222222", k_november_hours));
  const std::string label = "events (222222222222, us-east-1)";
  const Json actions = json_of({"bill", bill})["actions"];
  REQUIRE(actions.size() == 1);
  CHECK(actions[0]["target"] == label);
  const std::string text = unwrapped(run_command({"bill", bill}).out);
  CHECK_HAS(text, label + " $1,620.00");
  CHECK_HAS(text, label + ": Run it provisioned");
}

TEST_CASE("the workload that init writes from a bill agrees with that bill") {
  const std::string bill = write_file("learnt/bill.csv", two_tables());
  const std::string workload = scratch_path("learnt/w.yaml");
  REQUIRE(run_command({"init", bill, "--output", workload}).status == 0);
  CHECK_HAS(read_file(workload), "until: 2027-03-01");
  const Json estimate = json_of({"estimate", workload});
  CHECK(quantity(estimate["options"]["configured"], "ondemand_write") == Approx(730 * 3.6e6));
  CHECK(quantity(estimate["options"]["configured"], "storage") == Approx(100));
  CHECK(total(json_of({"estimate", bill})) == total(estimate));
  const Json calibration = json_of({"calibrate", workload, bill});
  for (const auto& [target, charge] : {std::pair("events", "ondemand_write"), std::pair("events", "storage"),
                                       std::pair("orders", "provisioned_write")}) {
    INFO(charge);
    CHECK(bill_row(calibration, target, charge)["matches"] == true);
  }
}

TEST_CASE("calibrate tells a quantity from a rate") {
  const std::string workload = workload_file(
      "tables: {orders: {items: {order: {size: 1KB, count: 0}}}}\npatterns: {put: {op: PutItem, rate: "
      "100/s}}");
  const auto row_for = [&](double units, double price) {
    const std::string bill =
        write_file("one.csv", k_bill_header + every_hour({"WriteRequestUnits", 0, units, units * price}));
    return bill_row(json_of({"calibrate", workload, bill}), "orders", "ondemand_write");
  };
  const Json more = row_for(720000, 0.625e-6);
  CHECK(more["predicted"].get<double>() == Approx(720 * 360000 * 0.625e-6));
  CHECK(more["error"].get<double>() == Approx(-0.5));
  CHECK(more["cause"].get<std::string>().starts_with("The quantity differs"));
  CHECK(row_for(360000, 1.25e-6)["cause"].get<std::string>().starts_with("The rate differs"));
}

TEST_CASE("calibrate compares a workload with one month of a longer bill") {
  const std::string workload = workload_file("tables: {orders: {capacity: {read: 1, write: 100}}}");
  const auto rows = [](double units, int hours, const char* month, const char* next) {
    return absl::StrReplaceAll(every_hour({"WriteCapacityUnit-Hrs", 0, units, units * k_write_hour}, hours),
                               {{"2026-11", month}, {"2026-12", next}});
  };
  const std::string september = rows(10, k_november_hours, "2026-09", "2026-10");
  const std::string november = rows(100, k_november_hours, "2026-11", "2026-12");
  const std::string start_of_december = rows(500, 48, "2026-12", "");
  const Json result =
      json_of({"calibrate", workload,
               write_file("months.csv", k_bill_header + september + november + start_of_december)});
  const Json row = bill_row(result, "orders", "provisioned_write");
  CHECK(row["observed"].get<double>() == Approx(720 * 100 * k_write_hour));
  CHECK(row["predicted"].get<double>() == Approx(720 * 100 * k_write_hour));
  CHECK_HAS(result["notes"].dump(), "from 2026-11-01 to 2026-11-30 are compared. Its other 768 hours");
}

TEST_CASE("a bill beside the metrics tells whether an hour bills its peak or its mean") {
  const std::string workload = workload_file("tables: {orders: {capacity: {read: 1, write: 100}}}");
  std::string metrics = "time,ProvisionedWriteCapacityUnits Average\n";
  for (int minute = 0; minute < 600; minute += 5)
    metrics += fmt::format("2026-11-01T{:02}:{:02}:00Z,{}\n", minute / 60, minute % 60,
                           minute % 60 < 30 ? 100 : 300);
  for (const auto& [units, verdict] : {std::pair(300.0, "peak"), std::pair(200.0, "mean")}) {
    const std::string bill =
        write_file("held.csv",
                   k_bill_header + every_hour({"WriteCapacityUnit-Hrs", 0, units, units * k_write_hour}, 10));
    CHECK(json_of({"calibrate", workload, bill,
                   write_file("held-metrics.csv", metrics)})["capacity_billing"]["verdict"] == verdict);
  }
}

}  // namespace ddbcap::test
