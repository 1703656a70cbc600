#include "commands/safe_go.hpp"

namespace ddbcap::test::go {
namespace {

std::string small_table(const std::string& table, const std::string& top = "") {
  return keyed(at_rate("PutItem", 10), table, "1M", top);
}

void check_refused(const std::string& yaml, const char* id, const std::string& words) {
  INFO(yaml);
  const Json review = review_of(yaml);
  CHECK(review["verdict"] == "no-go");
  CHECK(review["after_checklist"]["verdict"] == "no-go");
  CHECK_HAS(message_in(review, id), words);
}

}  // namespace

TEST_CASE("a global table that DynamoDB would refuse is a no-go") {
  const std::string strong = "replica_consistency: strong, ";
  const std::string three = strong + "replicas: [ca-central-1, ap-south-1]";
  CHECK(verdict_of(small_table(three)) == "go");
  CHECK(verdict_of(small_table(strong + "replicas: [us-east-2], witness: eu-north-1")) == "go");
  check_refused(small_table(strong + "replicas: [us-east-2, sa-east-1]"), "unsupported",
                "not offered in sa-east-1.");
  check_refused(small_table(strong + "replicas: [us-east-2], witness: xx-none-1"), "unsupported",
                "xx-none-1");
  check_refused(small_table(three + ", ttl_attribute: expires"), "unsupported", "neither TTL nor LSIs");
  check_refused(keyed("t: {op: TransactWriteItems, items: {thing: 2}, rate: 5/s}", three), "unsupported",
                "is a transaction");
  check_refused(small_table("replicas: [us-west-2], bulk_puts: [{size: 1GB}]"), "unsupported", "bulk puts");
  check_refused(small_table("replicas: [us-gov-west-1]"), "unsupported", "one AWS partition");
  CHECK(verdict_of(small_table("region: us-gov-east-1, replicas: [us-gov-west-1]")) == "go");
}

TEST_CASE("settings that DynamoDB would refuse are a no-go") {
  CHECK(cured_review(small_table("exports: [{every: 1d}]"))["after_checklist"]["set"][0] ==
        "tables.main.pitr=true");
  cured_review(small_table("new: true, warm_throughput: {read: 11999, write: 5000}"));
  cured_review(small_table("new: true, warm_throughput: {write: 50}, capacity: {read: 1, write: 100}"));
  CHECK(verdict_of(small_table("new: true, warm_throughput: {read: 12000, write: 4000}")) == "go");

  const auto scheduled = [](int actions) {
    std::string list;
    for (int i = 0; i < actions; ++i)
      list += fmt::format("{{cron: '{} {} * * ? *', min: 20}}, ", i % 60, i / 60);
    return small_table("capacity: {read: 1, write: {min: 20, max: 50, schedule: [" + list + "]}}");
  };
  CHECK(verdict_of(scheduled(200)) == "go");
  check_refused(scheduled(201), "unsupported", "200 scheduled actions");
}

TEST_CASE("more indexes than the quota are a no-go, unless the table has them already") {
  std::string indexes;
  for (int i = 0; i < 21; ++i) indexes += fmt::format("gsi{}: {{}}, ", i);
  check_refused(small_table("indexes: {" + indexes + "}"), "quota", "at most 20 GSIs");
  CHECK(verdict_of(small_table("new: false, indexes: {" + indexes + "}")) == "go");
}

TEST_CASE("a vector index takes 10 MB of writes and 1 GB of searches a second") {
  const auto yaml = [](const std::string& pattern) {
    return keyed(pattern,
                 std::string(k_even_and_served) +
                     ", indexes: {vec: {type: vector, attribute: e, dimensions: 512, entry_size: 4KB}}");
  };
  CHECK(verdict_of(yaml(at_rate("PutItem", 2560))) == "go");
  check_refused(yaml(at_rate("PutItem", 5120)), "quota", "20 MB a second are written");
  const std::string search =
      at_rate("PutItem", 1) + ", s: {op: SearchVectors, index: vec, searched: 8MB, rate: ";
  CHECK(review_of(yaml(search + "64/s}"))["headroom"] == 2);
  check_refused(yaml(search + "256/s}"), "quota", "2 GB a second are searched");
}

TEST_CASE("a stream takes two readers, and one on a global table") {
  const auto readers = [](const std::string& table) {
    return severity_in(estimate_of(small_table(table)), "stream-readers");
  };
  CHECK(readers("stream: {lambda_triggers: 1, pollers: 1}") == "none");
  CHECK(readers("stream: {lambda_triggers: 2, pollers: 1}") == "warning");
  CHECK(readers("stream: {pollers: 1}, replicas: [us-west-2]") == "none");
  CHECK(readers("replicas: {us-west-2: {stream: {pollers: 2}}}") == "warning");
}

TEST_CASE("a quota is raised where the table is, and for writes in every replica's region") {
  const auto regions = [](const std::string& pattern) {
    const std::string table =
        std::string(k_even_and_served) + ", region: eu-west-1, replicas: [ap-northeast-1]";
    return with_id(cured_review(keyed(pattern, table))["checklist"], "quota")["target"];
  };
  CHECK(regions(at_rate("PutItem", 60000)) == "ap-northeast-1, eu-west-1");
  // A transaction takes double only where it is made.
  CHECK(regions("t: {op: TransactWriteItems, item: thing, rate: 30000/s}") == "ap-northeast-1, eu-west-1");
  CHECK(regions("g: {op: GetItem, region: ap-northeast-1, rate: 90000/s}") == "ap-northeast-1");
}

TEST_CASE("a replica cannot have a write maximum of its own") {
  const Json review =
      review_of(small_table("capacity: {max_write: 5}, replicas: {us-west-2: {capacity: {max_write: 500}}}"));
  CHECK(review["headroom"] == 0.5);
  CHECK(review["options"]["configured"]["throttled_share"].get<double>() == Approx(0.5));
}

TEST_CASE("a backfill of more than a month is an error, with a capacity that cures it") {
  const auto yaml = [](int units) {
    return keyed(
        at_rate("GetItem", 1),
        fmt::format("capacity: {{read: 10, write: 10}}, indexes: {{gsi: {{new: true, capacity: {{read: 1, "
                    "write: {}}}}}}}",
                    units),
        "1073741824");
  };
  // 2^30 seconds.
  CHECK_HAS(message_in(cured_review(yaml(1)), "backfill"), "34 years");
  CHECK(run_command({"check", workload_file(yaml(1))}).status == 1);
  CHECK_HAS(message_in(cured_review(yaml(100)), "backfill"), "124 days");
  CHECK(severity_in(review_of(yaml(1000)), "backfill") == "note");
}

TEST_CASE("decreases that the quota refuses are priced") {
  const auto report = [](const std::string& up, const std::string& down) {
    return estimate_of(
        small_table(fmt::format("capacity: {{read: 5, write: {{min: 10, max: 10, target: none, schedule: "
                                "[{{cron: '{} ? * * *', min: 100, max: "
                                "100}}, {{cron: '{} ? * * *', min: 10, max: 10}}]}}}}",
                                up, down)));
  };
  const Json often = report("0/20 *", "10/20 *");
  const double asked = (100 + 10) / 2.0 * 730 * 0.00065;
  CHECK(with_id(often["findings"], "decreases-refused")["cost"].get<double>() ==
        Approx(cost(often["options"]["configured"], "provisioned_write") - asked));
  CHECK(severity_in(often, "decreases-refused") == "warning");
  CHECK(severity_in(report("0 *", "30 *"), "decreases-refused") == "none");
}

}  // namespace ddbcap::test::go
