#include "formats/kind.hpp"

#include <filesystem>

#include "input/files.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"

namespace ddbcap {
namespace {

FileKind kind_of_text(std::string_view text) {
  return kind_of("file", text);
}

FileKind kind_on_disk(const std::filesystem::path& path) {
  return kind_of(path.string(), to_utf8(DiskFiles().bytes(path.string())).text);
}

// Checks each file under `folder` that has `part` in its path there, and that there is one.
void check_kind_of_files(const std::string& folder, const std::string& part, FileKind kind) {
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file() || !test::has(entry.path().string().substr(folder.size()), part)) continue;
    INFO(entry.path());
    CHECK(kind_on_disk(entry.path()) == kind);
    ++count;
  }
  INFO(part);
  CHECK(count > 0);
}

}  // namespace

TEST_CASE("A file's outermost keys tell its kind, in JSON and in either style of YAML") {
  for (const char* text : {R"({"Description": "a \" } b", "Outputs": {"tables": 1}, "Resources": {}})",
                           "Description: |\n  tables: none\nResources:\n  T: {}\n",
                           "%YAML 1.2\n# a remark\n---\n  'Description': x\n  \"Resources\" :\n    T: {}\n",
                           "# a remark\n{Description: it's a#b, # don't }\n Resources: {}}"}) {
    INFO(text);
    CHECK(kind_of_text(text) == FileKind::cloudformation);
  }
  CHECK(kind_of_text(R"({"a": {"Resources": {}}, "b": "Resources", "c": ["Table"]})") ==
        FileKind::unknown_json);
  CHECK(kind_of_text("a:\n  Resources: {}\n") == FileKind::unknown);
}

TEST_CASE("The first value of a list or of several tells the kind") {
  CHECK(kind_of_text(R"([[{"Id": "m", "Timestamps": []}]])") == FileKind::cloudwatch);
  CHECK(kind_of_text(R"({"Table": {}} {"Datapoints": []})") == FileKind::table_description);
  CHECK(kind_of_text(R"({} {"ScalableTargets": []})") == FileKind::table_description);
}

TEST_CASE("A workload with a stray or misspelt key is still a workload") {
  CHECK(kind_of_text("Table: {}\nResources: {}\ntables: {}\n") == FileKind::workload);
  CHECK(kind_of_text(R"({"pattern": {}, "tables": {}})") == FileKind::workload);
  CHECK(kind_of_text("pattern: {}\nsources: [plan.json]\n") == FileKind::workload);
  CHECK(kind_of_text("table: {Item: 1}\npattern: {}\n") == FileKind::unknown);
}

TEST_CASE("Consumed capacity is known in any SDK's spelling, beside the rest of a response") {
  CHECK(kind_of_text(R"({"Items": [], "consumed_capacity": {}})") == FileKind::consumed_capacity);
  CHECK(kind_of_text(R"({"Table": {}, "Pattern": "get"})") == FileKind::consumed_capacity);
  CHECK(kind_of_text(R"({"Items": [], "ConsumedCapacity": null})") == FileKind::items);
}

TEST_CASE("CSV is known by its name or its last row, unless it holds JSON") {
  CHECK(kind_of("LOAD.CSV", "Table: orders\nreads,time\n") == FileKind::csv);
  CHECK(kind_of_text("Table: orders\ntime,reads\n\"2027-03-15 00:00\",5\n\n") == FileKind::csv);
  CHECK(kind_of("load.csv", R"({"Datapoints": []})") == FileKind::cloudwatch);
  CHECK(kind_of_text("tables: {a: [1,\n2, 3]}") == FileKind::workload);
}

TEST_CASE("Terraform's other files are told from its JSON") {
  CHECK(kind_of("main.tf.json", R"({"format_version": "1"})") == FileKind::terraform_code);
  CHECK(kind_of_text("PK\x03\x04") == FileKind::zip_archive);
  CHECK(kind_of_text(R"({"terraform_version": "1.9", "lineage": "x"})") == FileKind::terraform_internal);
  CHECK(kind_of_text(R"({"@level": "info"})") == FileKind::terraform_internal);
}

TEST_CASE("A damaged file keeps its kind") {
  CHECK(kind_of_text("[command]terraform show\n{\"format_version\": \"1\"}") == FileKind::terraform_json);
  CHECK(kind_of("m.csv", "Warning: old CLI\n{\"MetricDataResults\": [") == FileKind::cloudwatch);
  const std::string_view plan = R"({"format_version": "1.2", "a": ['b', "c\\", {"d": null}], # e)";
  for (std::size_t size = 0; size <= plan.size(); ++size) {
    INFO(size);
    const bool has_key = size > plan.find(':');
    CHECK((kind_of_text(plan.substr(0, size)) == FileKind::terraform_json) == has_key);
  }
}

TEST_CASE("The examples' files have their kinds") {
  const std::string folder = test::project_path("examples/");
  CHECK(kind_on_disk(folder + "shop.yaml") == FileKind::workload);
  CHECK(kind_on_disk(folder + "shop-change.yaml") == FileKind::workload);
  CHECK(kind_on_disk(folder + "data/consumed.jsonl") == FileKind::consumed_capacity);
}

TEST_CASE("Real files have their kinds") {
  const auto folder = test::shared_path("data/");
  if (!folder) return;
  for (const char* part : {"tfplan-", "/plan", "/state.json"})
    check_kind_of_files(*folder, part, FileKind::terraform_json);
  for (const char* part : {"/cfn-", "/sam-", "/cdk-", ".template.json"})
    check_kind_of_files(*folder, part, FileKind::cloudformation);
  for (const char* part : {"/describe-", "-table-output", ".table.json"})
    check_kind_of_files(*folder, part, FileKind::table_description);
  for (const char* part : {"shape-get-metric", ".metrics.json"})
    check_kind_of_files(*folder, part, FileKind::cloudwatch);
  check_kind_of_files(*folder, "/main.tf", FileKind::terraform_code);
  check_kind_of_files(*folder, "/workbench-", FileKind::workbench);
  check_kind_of_files(*folder, "insight-rule-report", FileKind::insights_report);
  check_kind_of_files(*folder, "/scan-", FileKind::items);
  check_kind_of_files(*folder, ".csv", FileKind::csv);
  check_kind_of_files(*folder, "cdk.out/manifest.json", FileKind::cdk_manifest);
}

}  // namespace ddbcap
