#include "load/key_rows.hpp"

// The figure that each key of `planning` and `pricing` gives, on flat traffic or one event.
namespace ddbcap::test {
namespace {

std::string steady_puts(int rate, const std::string& table, const std::string& top) {
  return one_table("size: 1KB, count: 0", "p: {op: PutItem, rate: " + std::to_string(rate) + "/s}",
                   "new: false, " + table, top);
}

std::string hour_at(int multiplier) {
  return "traffic: {default: {events: {start: day 2 10:00, duration: 1h, multiplier: " +
         std::to_string(multiplier) + "}}}\n";
}

// In the workload's one event, as configured.
double minutes_throttled(const std::string& yaml) {
  return json_of({"review", workload_file(yaml)})
      .at(Json::json_pointer("/events/0/configured/throttled_minutes"));
}

Json proposed_write_policy(const std::string& yaml) {
  return estimate_of(yaml)["options"]["provisioned"]["policies"][1];
}

// 100 GB with its overhead, and 100 writes a second.
Json priced_with(const std::string& pricing) {
  return estimate_of(one_table("size: 924B, count: 104857600", "p: {op: PutItem, rate: 100/s}", "",
                               "pricing: {" + pricing + "}"));
}

constexpr double k_writes_dollars = 100 * k_month_seconds * 0.625e-6;
constexpr double k_storage_dollars = 100 * 0.25;

}  // namespace

TEST_CASE("planning.target_utilization is the most that a proposal runs at") {
  for (const int percent : {35, 50, 70}) {
    const Json report =
        estimate_of(steady_puts(700, "", "planning: {target_utilization: " + std::to_string(percent) + "%}"));
    CHECK(quantity(report["options"]["provisioned"], "provisioned_write") ==
          Approx(700 * 100.0 / percent * 730));
  }
}

TEST_CASE("planning.surge_margin enlarges the rise that a scheduled minimum covers") {
  for (const int percent : {100, 200}) {
    const Json policy = proposed_write_policy(
        steady_puts(100, "", hour_at(21) + "planning: {surge_margin: " + std::to_string(percent) + "%}"));
    CHECK(policy["schedule"][0]["min"] == 100 + 2000 * (1 + percent / 100));
  }
}

TEST_CASE("planning.throttle_tolerance is the share that may throttle") {
  const auto severity = [](const std::string& tolerance) {
    const Json report = estimate_of(steady_puts(100, "capacity: {read: 1, write: 90}",
                                                "planning: {throttle_tolerance: " + tolerance + "}"));
    return with_id(report["findings"], "throttling")["severity"];
  };
  CHECK(severity("9.9%") == "error");
  CHECK(severity("10.1%") == "note");
}

TEST_CASE("planning.throttle_risk bounds the risk of a policy for measured traffic") {
  const std::string file = workload_file(noisy_measured_workload());
  const auto risk = [&](const std::string& allowed) -> double {
    return json_of({"optimize", file, "--set", "planning.throttle_risk=" + allowed})["plan"]["risk"];
  };
  CHECK(risk("1%") <= 0.01);
  const double bold = risk("90%");
  CHECK(bold > 0.01);
  CHECK(bold <= 0.9);
}

TEST_CASE("planning.ttl_lag keeps expired items stored") {
  const Json report = estimate_of(
      one_table("size: 924B, ttl: 1d", "p: {op: PutItem, rate: 100/s}", "", "planning: {ttl_lag: 5d}"));
  CHECK(quantity(report["options"]["configured"], "storage") == Approx(100 * 86400 * (1 + 5) / 1048576.0));
}

TEST_CASE("planning.start is day 1") {
  const std::string yaml =
      steady_puts(1, "capacity: {read: 1, write: {schedule: {at: day 31 10:00, min: 5}}}",
                  "planning: {start: 2028-02-01}");
  // February has 29 days in that year.
  CHECK_HAS(estimate_of(yaml + "pricing: {hours_per_month: 744}")["options"]["configured"]["policies"].dump(),
            "2028-03-02T10:00");
}

TEST_CASE("planning.quotas cap a table's units and a region's capacity") {
  for (const std::string dimension : {"read", "write"}) {
    INFO(dimension);
    const std::string pattern = dimension == "read" ? "op: GetItem, consistency: strong" : "op: PutItem";
    const auto report = [&](const std::string& table, const std::string& quota) {
      return estimate_of(one_table("size: 1KB", "p: {rate: 100/s, " + pattern + "}", "new: false, " + table,
                                   "planning: {quotas: {" + quota + "}}"));
    };
    CHECK(report("", "table_" + dimension + ": 75")["options"]["configured"]["throttled_share"] ==
          Approx(0.25));
    const std::string twice_200 = "capacity: {read: 200, write: 200}, indexes: {gsi: {}}";
    CHECK(with_id(report(twice_200, "account_" + dimension + ": 400")["findings"], "quota").is_null());
    CHECK(with_id(report(twice_200, "account_" + dimension + ": 399")["findings"], "quota")["severity"] ==
          "error");
  }
}

TEST_CASE("planning.scaling_delay follows the two minutes of an alarm") {
  // 500 units meet 600, and one increase is enough.
  const std::string policy = "capacity: {read: 1, write: {min: 1, max: 9000, target: 20%}}";
  for (const int delay : {1, 10}) {
    CHECK(minutes_throttled(steady_puts(100, policy,
                                        hour_at(6) + "planning: {burst: 0m, scaling_delay: " +
                                            std::to_string(delay) + "m}")) == 2 + delay);
  }
}

TEST_CASE("planning.burst is minutes of capacity") {
  // Demand is twice the capacity, so each minute of burst lasts one minute.
  for (const int burst : {0, 20}) {
    CHECK(minutes_throttled(steady_puts(50, "capacity: {read: 1, write: 100}",
                                        hour_at(4) + "planning: {burst: " + std::to_string(burst) + "m}")) ==
          60 - burst);
  }
}

TEST_CASE("planning.split_time is how long a hot key waits for its second partition") {
  const std::string key = "key: {partition: pk, sort: sk}, spread: {pk: {distinct: 1}, sk: {unique: true}}";
  for (const int wait : {5, 25}) {
    CHECK(minutes_throttled(steady_puts(
              500, key, hour_at(3) + "planning: {split_time: " + std::to_string(wait) + "m}")) == wait);
  }
}

TEST_CASE("each key of pricing gives its bill") {
  CHECK(total(priced_with("")) == Approx(k_writes_dollars + k_storage_dollars));
  CHECK(total(priced_with("hours_per_month: 365")) == Approx(k_writes_dollars / 2 + k_storage_dollars));
  CHECK(total(priced_with("free_tier: true")) == Approx(k_writes_dollars + (100 - 25) * 0.25));
  CHECK(total(priced_with("discount: 10%")) == Approx((k_writes_dollars + k_storage_dollars) * 0.9));
  CHECK(total(priced_with("overrides: {storage: 2}")) == Approx(k_writes_dollars + 100 * 2));
  CHECK(total(priced_with("book: " + book_with_dear_storage())) == Approx(k_writes_dollars + 100 * 10.25));
}

TEST_CASE("pricing.currency changes what is shown, and not the JSON") {
  const std::string currency = "currency: {code: CHF, per_usd: 4}";
  CHECK(total(priced_with(currency)) == Approx(k_writes_dollars + k_storage_dollars));
  // 4 x $164.25
  CHECK_HAS(run_command({"estimate", workload_file(steady_puts(100, "", "pricing: {" + currency + "}"))}).out,
            "657.00 CHF");
}

TEST_CASE("pricing.capacity_billing bills an hour's mean or its highest") {
  const auto unit_hours = [](const std::string& billing) {
    // A quarter of an hour a day at 1,100 units, in a month of 28 days.
    const std::string policy =
        "capacity: {read: 1, write: {min: 100, max: 100, target: none, schedule: ["
        "{cron: '15 8 * * ? *', min: 1100, max: 1100}, {cron: '30 8 * * ? *', min: 100, max: 100}]}}";
    const Json report = estimate_of(
        steady_puts(1, policy, "pricing: {hours_per_month: 672, capacity_billing: " + billing + "}"));
    return quantity(report["options"]["configured"], "provisioned_write");
  };
  CHECK(unit_hours("mean") == Approx(100 * 672 + 28 * 1000 / 4.0));
  CHECK(unit_hours("peak") == Approx(100 * 672 + 28 * 1000));
}

}  // namespace ddbcap::test
