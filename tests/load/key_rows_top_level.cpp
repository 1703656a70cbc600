#include <cstdint>
#include <random>

#include "load/key_rows.hpp"

namespace ddbcap::test {
namespace {

void write_top_level_key_files() {
  write_file("keys-small.yaml", "scale: {traffic: 1}");
  write_file("keys-large.yaml", "scale: {traffic: 2}");
  for (const std::string units : {"5", "50"}) {
    write_file("keys-stack-" + units + ".yaml",
               "Parameters: {Units: {Type: Number, Default: " + units +
                   "}}\n"
                   "Resources: {T: {Type: AWS::Serverless::SimpleTable, Properties: {TableName: main, "
                   "ProvisionedThroughput: {ReadCapacityUnits: 1, WriteCapacityUnits: {Ref: Units}}}}}");
  }

  // A day by the hour. `gappy` lacks 10:00 to 13:00, and `dated` lies either in January or in February.
  std::string day = "time,low,high\n";
  std::string whole = "time,units\n";
  std::string gappy = "time,units\n";
  std::string dated = "time,units\n";
  for (int hour = 0; hour < 24; ++hour) {
    const std::string time = (hour < 10 ? "0" : "") + std::to_string(hour) + ":00";
    day += "2027-01-04 " + time + ",10," + (hour == 12 ? "900\n" : "20\n");
    whole += "2027-01-04 " + time + ",10\n";
    if (hour < 10 || hour > 13) gappy += "2027-01-04 " + time + ",10\n";
    dated += "01/02/2027 " + time + ",10\n";
  }
  write_file("keys-day.csv", day);
  write_file("keys-whole.csv", whole);
  write_file("keys-gappy.csv", gappy);
  write_file("keys-dated.csv", dated);
  write_file("keys-tables.csv",
             "time,table,period,consumed write "
             "sum\n2027-01-04T00:00Z,main,60,600\n2027-01-04T00:00Z,other,60,6000\n");
  write_file("keys-accounts.csv",
             "time,account,writes per second\n2027-01-04T00:00Z,1,10\n2027-01-04T00:00Z,2,20\n");
}

}  // namespace

std::string book_with_dear_storage() {
  std::string book = read_file(project_path("pricing/prices.csv"));
  const std::string storage = "\nus-east-1,standard,storage,";
  write_file("keys-book.csv", book.insert(book.find(storage) + storage.size(), "1"));
  return "keys-book.csv";
}

std::string noisy_measured_workload() {
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): tests repeat
  std::string series = "time,units\n";
  std::uint_fast32_t spike = 0;
  for (int minute = 0; minute < 7 * 1440; ++minute) {
    if (minute % 30 == 0) spike = random() % 20 == 0 ? random() % 3000 : 0;
    series += std::to_string(1'799'020'800 + 60 * minute) + "," +
              std::to_string(800 + random() % 400 + spike) + "\n";
  }
  write_file("keys-noisy.csv", series);
  return "tables: {main: {measured: {write: {file: keys-noisy.csv, values: per-second}}}}";
}

std::vector<KeyGroup> top_level_key_rows() {
  using namespace probe;
  write_top_level_key_files();
  const auto puts = [](const std::string& table, const std::string& top = "") {
    return one_table("size: 1KB, count: 1M", "p: {op: PutItem, rate: 100/s}", "new: false, " + table, top);
  };
  const std::string surge =
      "traffic: {default: {events: [{start: day 2 10:00, duration: 1h, multiplier: 6}]}}";
  const auto measured = [](const std::string& series, const std::string& table = "") {
    return "tables: {main: {measured: {write: {values: per-second, " + series + "}}, " + table + "}}";
  };
  const Probe writes = billed("ondemand_write");
  const Arguments against_half{"--baseline", workload_file(puts("", "scale: {traffic: 0.5}"))};

  // clang-format off
  return {
    {"", puts(""), {
      {"name", "one", "other-name", says({"estimate"}, "other-name")},
      {"extends", "keys-small.yaml", "keys-large.yaml", writes},
      {"region", "us-east-1", "eu-west-1", billed("storage", "eu-west-1")},
      {"scale.traffic", "1", "2", writes},
      {"scale.storage", "1", "2", billed("storage")},
      {"pricing.hours_per_month", "720", "744", writes},
      {"pricing.free_tier", "true", "false", monthly()},
      {"pricing.discount", "10%", "0%", monthly()},
      {"pricing.book", "null", book_with_dear_storage(), monthly()},
      {"pricing.overrides.storage", "1", "2", monthly()},
      {"planning.target_utilization", "70%", "50%", field({"estimate"}, "/options/provisioned/total")},
      {"planning.quotas.table_write", "1000", "50", found("quota")},
      {"budget.monthly", "200", "100", check_fails()},
      {"budget.increase", "150%", "50%", check_fails(against_half)},
      {"budget.increase_amount", "100", "50", check_fails(against_half)}}},
    {"sources.0.", "sources: [{file: keys-stack-5.yaml}]", {
      {"file", "keys-stack-5.yaml", "keys-stack-50.yaml", billed("provisioned_write")},
      {"parameters.Units", "5", "9", billed("provisioned_write")},
      {"region", "us-east-1", "eu-west-1", billed("provisioned_write", "eu-west-1")}}},
    {"pricing.currency.", puts("", "pricing: {currency: {code: JPY, per_usd: 100}}"), {
      {"code", "JPY", "CHF", says({"estimate"}, "CHF")},
      {"per_usd", "100", "1000", says({"estimate"}, "164,51")}}},
    {"", puts("capacity: {read: 1, write: {min: 1, max: 9000, target: 20%}}", surge + "\nplanning: {burst: 0m}"), {
      {"pricing.capacity_billing", "mean", "peak", billed("provisioned_write")},
      {"planning.surge_margin", "0%", "200%", field({"estimate"}, "/options/provisioned/total")},
      {"planning.scaling_delay", "2m", "10m", throttled()},
      {"planning.burst", "5m", "0m", throttled()}}},
    {"planning.", puts("capacity: {read: 100, write: {min: 90, max: 90, schedule: {at: day 3 10:00, max: 91}}}"), {
      {"throttle_tolerance", "20%", "0%", found("throttling")},
      {"start", "2099-01-05", "2099-03-01", emitted("2099-03-03T10:00")},
      {"quotas.account_read", "1000", "50", found("quota")},
      {"quotas.account_write", "1000", "50", found("quota")}}},
    {"planning.", one_table("size: 1KB, ttl: 1d", "p: {op: PutItem, rate: 1500/s}, g: {op: GetItem, rate: 200/s}",
                            "key: {partition: pk, sort: sk}, spread: {pk: {distinct: 1}, sk: {unique: true}}, new: true"), {
      {"ttl_lag", "1d", "2d", billed("storage")},
      {"split_time", "10m", "30m", throttled()},
      {"quotas.table_read", "1000", "50", found("quota")}}},
    {"planning.", one_table("size: 1KB, count: 1", "p: {op: TransactWriteItems, actions: [{op: UpdateItem}], rate: 100/s}"), {
      {"transaction_time", "1ms", "10ms", found("transaction-conflict")}}},
    {"planning.", noisy_measured_workload(), {
      {"throttle_risk", "90%", "1%", field({"optimize"}, "/plan/total")}}},
    {"commitments.", puts("capacity: {read: 300, write: 300}", "commitments: {reserved: {read: 100, write: 100}}"), {
      {"reserved.region", "us-east-1", "eu-west-1", billed("provisioned_write")},
      {"reserved.term", "3y", "1y", monthly()},
      {"reserved.read", "200", "100", billed("provisioned_read")},
      {"reserved.write", "200", "100", billed("provisioned_write")},
      {"reserved.until", "2028-01-01", "2026-12-01", billed("provisioned_write")},
      {"savings_plan.per_hour", "0.05", "0.01", monthly()}}},
    {"commitments.savings_plan.", puts("", "commitments: {savings_plan: {per_hour: 0.1}}"), {
      {"until", "2028-01-01", "2026-12-01", monthly()}}},
    {"budget.", puts("capacity: {read: 1, write: 50}"), {
      {"fail_on", "never", "error", check_fails()}}},
    {"budget.", one_table("size: 2KB", "p: {op: PutItem, rate: 1/s}"), {
      {"unit_increase", "100%", "50%", check_fails({"--baseline", workload_file(one_table("size: 1KB", "p: {op: PutItem, rate: 1/s}"))})}}},
    {"budget.waivers.", puts("capacity: {read: 1, write: 50}", "budget: {waivers: {finding: throttling, reason: known}}"), {
      {"finding", "throttling", "hot-key", check_fails()},
      {"target", "main", "other", check_fails()},
      {"reason", "known", "queue-absorbs-it", says({"check"}, "queue-absorbs-it")},
      {"until", "2199-01-01", "2020-01-01", check_fails()}}},
    {"traffic.default.", puts("capacity: {max_write: 110}", "traffic: {default: {}}"), {
      {"daily", "{'03:00': 1, '15:00': 1}", "{'03:00': 1, '15:00': 3}", throttled()},
      {"weekly.sat", "1", "3", throttled()},
      {"points", "{day 1 00:00: 1, day 9 00:00: 1}", "{day 1 00:00: 1, day 9 00:00: 3, day 10 00:00: 1}", throttled()},
      {"file", "{file: keys-day.csv, column: low}", "{file: keys-day.csv, column: high}", throttled()},
      {"noise", "0%", "20%", throttled()},
      {"growth", "0%/month", "5%/month", field({"forecast", "--months", "2"}, "/months/1/throughput")}}},
    {"traffic.default.", puts("capacity: {max_write: 110}", surge), {
      {"timezone", "UTC", "America/New_York", says({"review"}, "day 2 15:00 UTC")},
      {"events.0.name", "sale", "spring-launch", says({"review"}, "spring-launch")},
      {"events.0.start", "day 2 10:00", "day 5 11:00", says({"review"}, "day 5 11:00")},
      {"events.0.ramp", "0m", "1h", writes},
      {"events.0.duration", "1h", "2h", writes},
      {"events.0.multiplier", "2", "3", writes},
      {"events.0.half_life", "1m", "1h", writes},
      {"events.0.every", "7d", "1d", writes}}},
    {"tables.main.measured.write.", measured("file: keys-day.csv, column: high", "capacity: {max_write: 500}"), {
      {"column", "low", "high", writes},
      {"values", "sum", "per-second", writes},
      {"timezone", "UTC", "America/New_York", says({"estimate"}, "17:00")}}},
    {"tables.main.measured.write.", measured("file: keys-gappy.csv, gaps: zero"), {
      {"file", "keys-gappy.csv", "keys-whole.csv", writes},
      {"period", "5m", "1h", writes},
      {"gaps", "zero", "interpolate", writes}}},
    {"tables.main.measured.write.", "tables: {main: {measured: {write: {file: keys-tables.csv, from: 2027-01-01, until: 2027-01-09}}}}", {
      {"from", "2027-01-01", "2027-01-03", writes},
      {"until", "2027-01-09", "2027-01-06", writes},
      {"table", "main", "other", writes}}},
    {"tables.main.", "tables: {main: {account: '1', measured: {write: keys-accounts.csv}}}", {
      {"account", "'1'", "'2'", writes}}},
    {"tables.main.measured.write.", measured("file: keys-dated.csv", "capacity: {max_write: 5}"), {
      {"dates", "month-first", "day-first", says({"estimate"}, "2027-02-01 00:00")}}},
  };
  // clang-format on
}

}  // namespace ddbcap::test
