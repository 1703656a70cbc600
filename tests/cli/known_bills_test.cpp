#include "model/text.hpp"
#include "support/program.hpp"

// Bills with published answers, through the built binary. The figures are those of Infracost's golden
// output, AWS's pricing page and the DynamoDB Developer Guide.
namespace ddbcap::test {
namespace {

Json report_of(const std::string& yaml) {
  const Outcome outcome =
      run_shell("ddbcap estimate - --format json <" + shell_word(workload_file(yaml)), scratch_path(""));
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return Json::parse(outcome.out);
}

Json bill_of(const std::string& table, const std::string& patterns, const std::string& top) {
  return report_of(one_table("size: 1KB, count: 0", patterns, table, top))["options"]["configured"];
}

std::string cents(const Json& bill, const std::string& charge, const std::string& region = "") {
  return show(Dollars{cost(bill, charge, region)});
}

std::string holding(int gb) {
  return "stored: {count: 0, size: " + std::to_string(gb) + "GB}";
}

constexpr const char* k_ohio = "region: us-east-2";
constexpr const char* k_thirty_days = "pricing: {hours_per_month: 720, free_tier: true}";

}  // namespace

TEST_CASE("Infracost's lines") {
  const std::string traffic =
      "w: {op: PutItem, rate: 3M/month}, r: {op: GetItem, consistency: strong, rate: 8M/month}";
  const Json bill = bill_of(holding(230) +
                                ", backups: {every: 1d, keep: 2d}, restores: {every: 730h}, stream: "
                                "{pollers: 1, poll_every: 1.314s}",
                            traffic, k_ohio);
  CHECK(cents(bill, "ondemand_write") == "$1.88");
  CHECK(cents(bill, "ondemand_read") == "$1.00");
  CHECK(cents(bill, "storage") == "$57.50");
  CHECK(cents(bill, "backup") == "$46.00");
  CHECK(cents(bill, "restore") == "$34.50");
  CHECK(cents(bill, "streams_read") == "$0.40");
  CHECK(cents(bill_of(holding(2300) + ", pitr: true", "", k_ohio), "pitr") == "$460.00");

  const Json global = bill_of("replicas: [us-west-1]", traffic, k_ohio);
  CHECK(cents(global, "ondemand_replicated_write", "us-east-2") == "$1.88");
  CHECK(cents(global, "ondemand_replicated_write", "us-west-1") == "$2.09");
  CHECK(cost(global, "ondemand_write") == 0);
  const Json provisioned = bill_of("replicas: [us-west-1], capacity: {read: 1, write: 20}", "", k_ohio);
  CHECK(cents(provisioned, "provisioned_replicated_write", "us-east-2") == "$9.49");
  CHECK(cents(provisioned, "provisioned_replicated_write", "us-west-1") == "$10.59");

  const std::vector<std::array<std::string, 4>> capacities{{"5", "6", "$0.47", "$2.85"},
                                                           {"30", "20", "$2.85", "$9.49"},
                                                           {"56", "77", "$5.31", "$36.54"},
                                                           {"76", "6", "$7.21", "$2.85"}};
  for (const auto& row : capacities) {
    const Json fixed = bill_of("capacity: {read: " + row[0] + ", write: " + row[1] + "}", "", k_ohio);
    CHECK(cents(fixed, "provisioned_read") == row[2]);
    CHECK(cents(fixed, "provisioned_write") == row[3]);
  }
}

TEST_CASE("AWS's on-demand example") {
  const std::string traffic =
      "w: {op: PutItem, rate: 42177000/month}, r: {op: GetItem, consistency: strong, rate: 42177000/month}";
  const Json bill = bill_of(
      holding(27) +
          ", pitr: true, kinesis: true, stream: {pollers: 1}, dax: {node: t2.small, nodes: 3, runs: 120h},"
          " backups: [{every: 30d, keep: 30d, size: 45GB}, {every: 30d, keep: 10d, size: 15GB}],"
          " restores: {size: 29GB, every: 30d}, exports: {size: 29GB, every: 30d}",
      traffic, k_thirty_days);
  const std::map<std::string, std::string> stated{
      {"storage", "$0.50"},       {"backup", "$5.00"},       {"pitr", "$5.40"},
      {"restore", "$4.35"},       {"kinesis_cdc", "$4.22"},  {"export_full", "$2.90"},
      {"dax_t2.small", "$14.40"}, {"streams_read", "$0.02"}, {"ondemand_write", "$26.36"},
      {"ondemand_read", "$5.27"}};
  for (const auto& [charge, amount] : stated) CHECK(cents(bill, charge) == amount);
  CHECK(show(Dollars{bill["total"].get<double>()}) == "$68.42");
  CHECK(cents(bill_of("backups: {every: 30d, keep: 30d, size: 60GB}", "", k_thirty_days), "backup") ==
        "$6.00");

  const Json global = bill_of(holding(27) + ", replicas: [us-west-2]", traffic, k_thirty_days);
  CHECK(cents(global, "storage", "us-west-2") == "$0.50");
  CHECK(cents(global, "ondemand_replicated_write") == "$52.72");
  const Json added = Json::parse(
      run_shell(
          "ddbcap diff --format json " + shell_word(workload_file(one_table("size: 1KB", "", holding(25)))) +
              " " +
              shell_word(workload_file(one_table("size: 1KB", "", holding(25) + ", replicas: [us-west-2]"))),
          scratch_path(""))
          .out);
  CHECK(added["one_time"][0]["cost"].get<double>() == Approx(3.75));
}

TEST_CASE("AWS's provisioned example") {
  const Json bill = bill_of("capacity: {read: 114, write: 114}", "", "pricing: {hours_per_month: 720}");
  CHECK(cost(bill, "provisioned_write") / 30 == Approx(1.7784));
  CHECK(cost(bill, "provisioned_read") / 30 == Approx(0.3557).margin(5e-5));
  CHECK(bill["total"].get<double>() -
            bill_of("capacity: {read: 114, write: 114}", "", k_thirty_days)["total"].get<double>() ==
        Approx(14.508));
}

TEST_CASE("the guide's global table units and Contributor Insights events") {
  const auto puts = [](int count) { return "w: {op: PutItem, rate: " + std::to_string(count) + "/month}"; };
  CHECK(quantity(bill_of("", puts(100), "region: us-west-2"), "ondemand_write") == Approx(100));
  CHECK(quantity(bill_of("replicas: [us-east-2]", puts(150), "region: us-west-2"),
                 "ondemand_replicated_write") == Approx(300));
  const Json indexed = bill_of("replicas: [us-east-2], indexes: {all: {}}", puts(200), "region: us-west-2");
  CHECK(quantity(indexed, "ondemand_replicated_write") == Approx(400));
  CHECK(quantity(indexed, "ondemand_write") == Approx(400));

  const std::string seven =
      puts(1) +
      ", r: {op: GetItem, rate: 1/month}, b: {op: BatchWriteItem, items: {thing: 5}, rate: 1/month}";
  CHECK(quantity(bill_of("contributor_insights: true, key: {partition: p}", seven, ""),
                 "contributor_insights_event") == Approx(7));
  CHECK(quantity(bill_of("contributor_insights: true, key: {partition: p, sort: s}", seven, ""),
                 "contributor_insights_event") == Approx(14));
}

TEST_CASE("steady states and overheads") {
  // Ten backups a day, each kept 30 days at $2 a day: 600 GB each.
  CHECK(cents(bill_of("backups: {every: 144m, keep: 30d, size: 600GB}", "", ""), "backup") == "$18,000.00");
  CHECK(quantity(bill_of("stored: {count: 367M, size: 14.6GB}", "", ""), "storage") ==
        Approx(48.8).margin(0.05));
  const Json ttl =
      report_of(one_table("size: 924B, ttl: 8d", "w: {op: PutItem, rate: 1024/s}"))["options"]["configured"];
  CHECK(quantity(ttl, "storage") == Approx((8 + 2) * 86400 / 1024.0));
  const Json cold =
      bill_of("backups: {every: 1d, keep: 130d, cold_after: 10d, size: 1GB}", "", "pricing: {discount: 10%}");
  CHECK(cold["total"].get<double>() == Approx(0.9 * (10 * 0.10 + 120 * 0.03)));
  const Json reads = report_of(one_table("size: 1KB", "r: {op: GetItem, consistency: strong, rate: 70/s}"));
  CHECK(reads["options"]["reserved_1y"]["reservations"][0]["monthly"].get<double>() == Approx(4.325));
  CHECK(reads["options"]["reserved_3y"]["reservations"][0]["monthly"].get<double>() == Approx(2.168));
}

}  // namespace ddbcap::test
