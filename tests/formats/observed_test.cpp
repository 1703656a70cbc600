#include "formats/observed.hpp"

#include "support/catch.hpp"
#include "support/memory_files.hpp"
#include "support/paths.hpp"

namespace ddbcap {
namespace {

Observed observed_in(Role role, const std::vector<std::string>& texts, const ReadOptions& options = {}) {
  Observed observed;
  for (const std::string& text : texts)
    observe(open_as(role, test::MemoryFiles{{"f", text}}, "f"), options, observed);
  observed.definitions.finish();
  return observed;
}

}  // namespace

TEST_CASE("Files of several kinds add up in one Observed") {
  const std::string result =
      R"({"pattern": "get", "ConsumedCapacity": {"TableName": "t", "CapacityUnits": 2}})";
  const Observed observed = observed_in(
      Role::calibration,
      {"time,reads\n2027-03-15T00:00:00Z,5\n2027-03-15T00:01:00Z,6\n", result,
       R"({"Label": "writes", "Datapoints": [{"Timestamp": "2027-03-15T00:00:00Z", "Sum": 7}]})", result});
  REQUIRE(observed.series.size() == 2);
  CHECK(observed.series[0].points.back().value == 6);
  CHECK(observed.series[1].points.back().value == 7);
  CHECK(observed.requests.at("get").requests == 2);
  CHECK(observed.requests.at("get").targets.at("t") == 4);
  CHECK(observed.definitions.unread().empty());
}

TEST_CASE("What a reader saw and left out is kept apart from what it assumed") {
  const Observed observed =
      observed_in(Role::source, {"Resources:\n  Inner: {Type: AWS::CloudFormation::Stack}\n",
                                 R"({"TableName": "other", "TimeToLiveDescription": {}})"});
  const std::vector<Unread>& unread = observed.definitions.unread();
  REQUIRE(unread.size() == 2);
  CHECK(unread[0].target == "Inner");
  CHECK(unread[0].at.line() == 2);
  CHECK(unread[1].target == "other");
  CHECK(observed.definitions.notes().empty());
}

TEST_CASE("A file that only looks like its kind is refused") {
  const auto fault = [](const std::string& text, const ReadOptions& options = {}) {
    return test::refusal([&] { observed_in(Role::source, {text}, options); });
  };
  CHECK_HAS(fault("AWSTemplateFormatVersion: '2010-09-09'\n"), "defines no tables");
  CHECK_HAS(fault(R"([{"format_version": "1.2"}])"), "defines no tables");
  CHECK_HAS(fault(R"({"Table": 1})"), "defines no tables");
  CHECK_HAS(fault(R"({"Resources": {}} {"Resources": {}})"), "more text follows");
  Node parameters = Node::map();
  parameters.append("Stage", Node::string("prod"));
  CHECK_HAS(fault(R"({"DataModel": []})", {.source = {parameters}}), "only a CloudFormation template");
}

TEST_CASE("Real files of each kind are observed") {
  const auto folder = test::shared_path("data/");
  if (!folder) return;
  const auto real = [&](Role role, const std::string& name) {
    return observed_in(role, {DiskFiles().bytes(*folder + name)});
  };
  for (const char* name : {"tfplan-module-autoscaling.json", "cfn-secondary-indexes.yaml",
                           "workbench-device-log.json", "describe-table-music.json"}) {
    INFO(name);
    Observed observed = real(Role::source, std::string("definitions/") + name);
    CHECK(observed.definitions.tables().size() == 1);
    CHECK(observed.series.empty());
  }
  CHECK(real(Role::series, "traffic/nab-nyc-taxi-30min.csv").series.at(0).points.size() == 10320);
  CHECK(real(Role::series, "tool-output/live/orders.metrics.json").series.at(0).table.name == "orders");
  CHECK(real(Role::source, "tool-output/cdk/cdk.out/Nested.template.json").definitions.unread().size() == 1);
}

}  // namespace ddbcap
