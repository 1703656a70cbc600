#include "commands/init/report.hpp"

#include "support/joined.hpp"

namespace ddbcap::test {

TEST_CASE("The starter without files is a valid workload") {
  CHECK_FALSE(joined(starter_workload({})).patterns.empty());
}

TEST_CASE("A starter refers to its files from its own folder, wires series and invents no traffic") {
  const std::string path = "in/a: #\"table\".json";
  const std::string table =
      R"({"Table": {"TableName": "null", "BillingModeSummary": {"BillingMode": "PAY_PER_REQUEST"},
    "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}]}})";
  const std::string metrics =
      R"({"MetricDataResults": [{"Id": "m1", "Label": "ConsumedReadCapacityUnits Sum TableName=null",
    "Timestamps": ["2027-01-04T00:00:00Z", "2027-01-04T00:01:00Z", "2027-01-04T00:02:00Z"], "Values": [60, 0, 60]}]})";
  const std::string text = starter_workload(
      gather_starter({path, "in/m.json"}, MemoryFiles{{path, table}, {"in/m.json", metrics}}, "out/w.yaml"));
  CHECK(has(text, "read: \"../in/m.json\""));
  const Workload workload =
      load_workload("out/w.yaml", MemoryFiles{{path, table}, {"in/m.json", metrics}, {"out/w.yaml", text}})
          .workload;
  CHECK(outline(workload) == "us-east-1 null=od/od");
  CHECK(workload.tables[0].measured.read != nullptr);
  CHECK(workload.patterns.empty());
}

TEST_CASE("A second series of one table's writes is reported, whatever the table is called") {
  const std::string name = GENERATE("orders", "replica-log");
  const std::string metrics =
      R"({"MetricDataResults": [{"Id": "m1", "Label": "ConsumedWriteCapacityUnits Sum TableName=)" + name +
      R"(", "Timestamps": ["2027-01-04T00:00:00Z", "2027-01-04T00:01:00Z"], "Values": [60, 120]}]})";
  const Starter starter =
      gather_starter({"a.json", "b.json"}, MemoryFiles{{"a.json", metrics}, {"b.json", metrics}}, "w.yaml");
  REQUIRE(starter.unused.size() == 1);
  CHECK(has(starter.unused.front().cause, "and so does a.json"));
}

}  // namespace ddbcap::test
