#include "load/load.hpp"
#include "metering/meter.hpp"
#include "support/program.hpp"

// Figures that depend on how settings meet: replicas, descriptions, DAX, retries and backup plans.
namespace ddbcap::test {
namespace {

constexpr double k_bytes_in_gb = 1 << 30;

Workload workload_from(const std::string& yaml) {
  return load_workload(workload_file(yaml), DiskFiles()).workload;
}

Json configured_bill(const std::string& yaml, const Arguments& more = {}) {
  return estimate_of(yaml, more)["options"]["configured"];
}

std::string global_puts(const std::string& table) {
  return one_table("size: 1KB, count: 1M", "put: {op: PutItem, rate: 100/s}", "new: false, " + table);
}

double target_quantity(const Json& bill, const std::string& target, const std::string& charge) {
  Json lines = Json::array();
  for (const Json& line : bill["lines"]) {
    if (line["target"] == target) lines.push_back(line);
  }
  return quantity({{"lines", lines}}, charge);
}

std::string explained(const std::string& pattern, const std::string& table = "") {
  const std::string yaml = one_table("size: 3KB, count: 1M", "p: {rate: 1/s, " + pattern + "}", table);
  return unwrapped(run_command({"explain", workload_file(yaml), "p"}).out);
}

std::string backup_rule(const std::string& cron, const std::string& days, const std::string& more = "") {
  return "{ScheduleExpression: \"cron(" + cron + ")\", Lifecycle: {DeleteAfterDays: " + days + "}, " + more +
         "}";
}

// The mean number of backups that plans with these lists of rules hold.
double backups_held(const std::vector<std::string>& plans) {
  std::string stack =
      "Resources:\n  T: {Type: AWS::Serverless::SimpleTable, Properties: {TableName: orders}}\n";
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const std::string id = "Plan" + std::to_string(i);
    stack += "  " + id + ": {Type: AWS::Backup::BackupPlan, Properties: {BackupPlan: {BackupPlanRule: [" +
             plans[i] + "]}}}\n";
    stack += "  For" + id + ": {Type: AWS::Backup::BackupSelection, ";
    stack += "Properties: {BackupPlanId: {Ref: " + id + "}, BackupSelection: {Resources: ['*']}}}\n";
  }
  write_file("backup-plans.yaml", stack);
  return quantity(
      configured_bill("sources: [backup-plans.yaml]\ntables: {orders: {stored: {count: 1M, size: 1GB}}}"),
      "backup");
}

}  // namespace

TEST_CASE("a replica's writes are the table's") {
  const std::string table =
      "capacity: {read: 100, write: {min: 5000, max: 10000, target: 70%}}, replicas: {us-west-2: {capacity: ";
  for (const std::string own :
       {"{mode: provisioned, read: 10}", "{read: 10, write: 200}", "{read: 10, write: proposed}"}) {
    INFO(own);
    const Json report = estimate_of(global_puts(table + own + "}}"));
    const Json& bill = report["options"]["configured"];
    CHECK(quantity(bill, "provisioned_replicated_write", "us-east-1") == Approx(5000 * 730));
    CHECK(quantity(bill, "provisioned_replicated_write", "us-west-2") == Approx(5000 * 730));
    CHECK(quantity(bill, "provisioned_read", "us-west-2") == Approx(10 * 730));
    const std::string assumed = report["assumptions"].dump();
    CHECK(has(assumed, "main in us-west-2 takes that of us-east-1") == has(own, "200"));
    CHECK_FALSE(has(assumed, "that is not given follows the proposed policy"));
  }
}

TEST_CASE("a replica's GSIs have their writes at home") {
  const Json bill = configured_bill(global_puts(
      "capacity: {read: 100, write: 500}, "
      "indexes: {own: {capacity: {read: 20, write: 300}}, changed: {capacity: {read: 20, write: 400}}, bare: "
      "{}}, "
      "replicas: {us-west-2: {capacity: {read: 10, write: 7}, indexes: {changed: {capacity: {read: 5}}}}}"));
  CHECK(quantity(bill, "provisioned_write", "us-west-2") == Approx((300 + 400 + 500) * 730));
  CHECK(quantity(bill, "provisioned_read", "us-west-2") == Approx((10 + 20 + 5 + 10) * 730));
}

TEST_CASE("a global table has one write maximum: the first that is given") {
  const auto maximums = [](const std::string& home, const std::string& replica) {
    const Workload workload = workload_from(global_puts(
        "capacity: " + home + ", replicas: {us-west-2: {capacity: " + replica + "}, eu-west-1: {}}"));
    std::vector<double> all;
    for (const Replica& one : workload.tables[0].replicas)
      all.push_back(one.capacity[0].max_units.write.value_or(0));
    return all;
  };
  CHECK(maximums("{max_write: 50}", "{max_write: 5000}") == std::vector<double>{50, 50, 50});
  CHECK(maximums("{max_write: 50}", "{max_read: 9}") == std::vector<double>{50, 50, 50});
  CHECK(maximums("on-demand", "{max_write: 70}") == std::vector<double>{70, 70, 70});
  CHECK(maximums("on-demand", "{max_read: 9}") == std::vector<double>{0, 0, 0});
}

TEST_CASE("an index's stored size stands without the table's") {
  const auto stored_gb = [](const std::string& table, const Arguments& more = {}) {
    return target_quantity(configured_bill(one_table("size: 1KB, count: 1M", "", table), more), "main/gsi",
                           "storage");
  };
  const std::string large = "indexes: {gsi: {stored: {count: 1B, size: 2TB}}}";
  const double described = 2048 + 1e9 * 100 / k_bytes_in_gb;
  CHECK(stored_gb(large) == Approx(described));
  CHECK(stored_gb(large + ", stored: {count: 1, size: 1KB}") == Approx(described));
  CHECK(stored_gb(large, {"--set", "scale.storage=2"}) == Approx(2 * described));
  CHECK(stored_gb("indexes: {gsi: {stored: {count: 1, size: 1KB}}}") == Approx(1e6 * 1124 / k_bytes_in_gb));
}

TEST_CASE("an index's stored size reaches PITR and a Scan") {
  const std::string local = "pitr: true, indexes: {lsi: {type: local, stored: {count: 1M, size: 9GB}}}";
  CHECK(quantity(configured_bill(one_table("size: 1KB, count: 1048576", "", local)), "pitr") ==
        Approx(1 + 9));
  const Json report = estimate_of(
      "tables: {main: {indexes: {gsi: {stored: {count: 1024, size: 4MB}}}}}\n"
      "patterns: {all: {op: Scan, index: gsi, rate: 1/h}}");
  CHECK(report["patterns"][0]["units"]["main/gsi"]["read"] == 1024 / 2);
}

TEST_CASE("DAX has hits only while it runs") {
  const auto draw = [](const std::string& runs, const std::string& pattern) {
    const Workload workload = workload_from(one_table(
        "size: 1KB", "p: {rate: 1/s, " + pattern + "}",
        "dax: {node: r5.large}, replicas: {us-west-2: {dax: {node: r5.large, runs: " + runs + "}}}"));
    return meter(workload.patterns[0], workload, {}).draws[0];
  };
  const std::string get = "op: GetItem, cache_hits: 90%";
  const Draw brief = draw("73h", get + ", region: us-west-2");
  CHECK(brief.units.read.value == Approx(0.5 * (1 - 0.9 * 0.1)));
  CHECK((brief.units.read + brief.cache_saved).value == Approx(0.5));
  CHECK(brief.cacheable.value == Approx(0.5 * 0.1));
  CHECK(brief.accesses == Approx(1 - 0.9 * 0.1));
  CHECK(draw("73h", get).units.read.value == Approx(0.5 * 0.1));
  CHECK(draw("1000h", get + ", region: us-west-2").units.read.value == Approx(0.5 * 0.1));
  CHECK(draw("73h", "op: TransactWriteItems, items: {thing: 1}, region: us-west-2").units.read.value ==
        Approx(2 * 0.1));

  const Json bill = configured_bill(
      one_table("size: 1KB", "p: {rate: 10000/s, " + get + "}", "dax: {node: r5.large, runs: 8h}"));
  CHECK(quantity(bill, "ondemand_read") == Approx(5000 * 3600 * (722 + 8 * 0.1)));
}

TEST_CASE("retries pay again in their own region, and fan-out everywhere") {
  const auto bill_with = [](const std::string& more) {
    return configured_bill(one_table(
        "attributes: {pk: 10B, v: 500B}, count: 1M",
        "put: {op: PutItem, rate: 1/s, " + more +
            "}, find: {op: SearchVectors, index: near, searched: 60KB, rate: 1/s, " + more + "}",
        "key: {partition: pk}, indexes: {near: {type: vector, attribute: v, dimensions: 64}}, kinesis: true, "
        "contributor_insights: true, replicas: {us-west-2: {contributor_insights: true}}"));
  };
  const Json bill = bill_with("retries: 1, fan_out: 3");
  const double calls = 3 * k_month_seconds;
  CHECK(quantity(bill, "vector_search") == Approx(2 * calls * 60 * 1024 / k_bytes_in_gb));
  CHECK(quantity(bill, "kinesis_cdc") == Approx(calls));
  for (const auto& [region, attempts] : {std::pair("us-east-1", 2), std::pair("us-west-2", 1)}) {
    INFO(region);
    CHECK(quantity(bill, "vector_write", region) == Approx(attempts * calls * 1024 / k_bytes_in_gb));
    CHECK(quantity(bill, "ondemand_replicated_write", region) == Approx(attempts * calls));
    CHECK(quantity(bill, "contributor_insights_event", region) == Approx(attempts * calls));
  }
}

TEST_CASE("a replay reads each item again, and writes nothing") {
  const Json bill = configured_bill(
      one_table("size: 1KB", "p: {op: TransactWriteItems, items: {thing: 3}, replays: 0.5, rate: 1/s}",
                "kinesis: true, contributor_insights: true"));
  CHECK(quantity(bill, "ondemand_read") == Approx(3 * 2 * 0.5 * k_month_seconds));
  CHECK(quantity(bill, "ondemand_write") == Approx(3 * 2 * k_month_seconds));
  CHECK(quantity(bill, "kinesis_cdc") == Approx(3 * k_month_seconds));
  CHECK(quantity(bill, "contributor_insights_event") == Approx(3 * 1.5 * k_month_seconds));
}

TEST_CASE("backup rules whose windows overlap take one backup, which is kept the longest") {
  const std::string daily = backup_rule("0 5 * * ? *", "35");
  const std::string weekly = backup_rule("0 5 ? * SAT *", "90");
  const double merged = 35 * 6 / 7.0 + 90 / 7.0;
  CHECK(backups_held({daily + "," + weekly}) == Approx(merged));
  CHECK(backups_held({weekly + "," + daily}) == Approx(merged));
  CHECK(backups_held({daily + "," + daily}) == Approx(35));
  CHECK(backups_held({daily + "," + backup_rule("0 5 ? * SAT *", "7")}) == Approx(35));
  // The default schedule is 05:00 too, and a window may cross midnight.
  CHECK(backups_held({"{Lifecycle: {DeleteAfterDays: 35}}," + backup_rule("0 23 ? * SAT *", "90")}) ==
        Approx(merged));
  // The first of the month is a Saturday one time in seven.
  const double firsts = 12 / 365.25;
  CHECK(backups_held({daily + "," + weekly + "," + backup_rule("0 5 1 * ? *", "365")}) ==
        Approx(merged * (1 - firsts) + 12).epsilon(1e-3));
  // Two windows of 8 hours leave 8 hourly backups a day.
  CHECK(backups_held({backup_rule("0 * ? * * *", "1", "StartWindowMinutes: 60") + "," +
                      backup_rule("0 0/12 ? * * *", "7")}) == Approx(8 + 2 * 7));
}

TEST_CASE("backup rules add up where their windows or their plans are apart") {
  const std::string daily = backup_rule("0 5 * * ? *", "35", "StartWindowMinutes: 60");
  const double both = 35 + 90 / 7.0;
  CHECK(backups_held({daily + "," + backup_rule("0 6 ? * SAT *", "90")}) == Approx(both));
  CHECK(backups_held({daily + "," +
                      backup_rule("0 5 ? * SAT *", "90", "ScheduleExpressionTimezone: America/New_York")}) ==
        Approx(both));
  CHECK(backups_held({daily, backup_rule("0 5 ? * SAT *", "90")}) == Approx(both));
}

TEST_CASE("explain gives a size before only where an item was there") {
  for (const char* insert :
       {"op: PutItem, size_after: 140B", "op: UpdateItem, misses: 100%, size_after: 140B"}) {
    const std::string text = explained(insert);
    CHECK_HAS(text, "thing of 140 B. Each item rounds up to 1 KB on its own: 1 unit.");
    CHECK_FALSE(has(text, "before"));
  }
  CHECK_HAS(explained("op: UpdateItem, size_after: 140B"),
            "3,072 B before and 140 B after, of which the larger counts.");
  CHECK_HAS(explained("op: PutItem, size_after: 140B, overwrites: 25%"), "75% are new, with no size before");
  CHECK_HAS(explained("op: DeleteItem, size_before: 140B", "indexes: {gsi: {}}"),
            "entries of 140 B; the entry is deleted: 1 unit.");
}

}  // namespace ddbcap::test
