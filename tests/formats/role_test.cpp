#include "formats/role.hpp"

#include "load/load.hpp"
#include "support/catch.hpp"
#include "support/memory_files.hpp"

namespace ddbcap {
namespace {

std::string refusal_as(Role role, const std::string& text) {
  return test::refusal([&] { open_as(role, test::MemoryFiles{{"f", text}}, "f"); });
}

std::string as_utf16(const std::string& ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

}  // namespace

TEST_CASE("A file in the wrong place is told what it is and where it belongs") {
  CHECK(refusal_as(Role::series, "Resources: {}") ==
        "ddbcap: error: 'f' is a CloudFormation template, not a series\n"
        "  fix: name it under `sources`; `ddbcap init` on it writes a workload that does\n");
  CHECK_HAS(refusal_as(Role::source, R"({"MetricDataResults": []})"), "a table's `measured`");
  CHECK_HAS(refusal_as(Role::workload, R"({"Contributors": []})"), "report, not a workload");
  CHECK_HAS(refusal_as(Role::series, R"({"pattern": "get"})"), "`ddbcap calibrate`");
  CHECK_HAS(refusal_as(Role::calibration, R"({"Contributors": []})"), "`spread`");
  CHECK_HAS(refusal_as(Role::starter, R"({"Items": []})"), "`sample_file`");
  CHECK_HAS(refusal_as(Role::key_popularity, "tables: {}"), "`extends`");
  CHECK_HAS(refusal_as(Role::source, std::string("PK\x03\x04\0\xFF", 6)), "terraform show -json");
}

TEST_CASE("A file of no known kind goes to its role's usual reader") {
  const test::MemoryFiles files{{"text", "hello"}, {"json", R"({"a": 1})"}};
  CHECK(open_as(Role::series, files, "text").kind == FileKind::csv);
  CHECK(open_as(Role::series, files, "json").kind == FileKind::cloudwatch);
  CHECK(open_as(Role::source, files, "json").kind == FileKind::table_description);
  CHECK(open_as(Role::workload, files, "json").kind == FileKind::workload);
}

TEST_CASE("Wherever an infrastructure file is named, whole or damaged, none of its lines is shown") {
  const std::string plan = R"({"format_version": "1.2", "password": "hunter2")";
  const std::string table = "tables: {orders: {key: {partition: id}, ";
  for (const std::string& text : {plan + "}", plan, plan + "\xFF}", as_utf16(plan), "a stray line\n" + plan,
                                  std::string("Parameters: {Token: {Default: hunter2}\nResources:\n"),
                                  std::string(R"({"terraform_version": "1.9", "password": "hunter2" ])")}) {
    for (const std::string& workload :
         {text, std::string("extends: f"), std::string("sources: [f]"), table + "measured: {read: f}}}",
          table + "spread: {id: {file: f}}}}"}) {
      INFO(workload << " with " << text);
      const std::string message = test::refusal(
          [&] { load_workload("w.yaml", test::MemoryFiles{{"w.yaml", workload}, {"f", text}}); });
      CHECK_FALSE(message.empty());
      CHECK_FALSE(test::has(message, "hunter2"));
    }
  }
}

TEST_CASE("Only the lines of workloads and series may be shown") {
  const auto quotable = [](Role role, const std::string& text) {
    return open_as(role, test::MemoryFiles{{"f", text}}, "f").source->quotable();
  };
  CHECK(quotable(Role::workload, "tables: {}"));
  CHECK(quotable(Role::series, "0,5"));
  CHECK(quotable(Role::starter, R"({"Datapoints": []})"));
  CHECK_FALSE(quotable(Role::series, R"({"password": "hunter2"})"));
  CHECK_FALSE(quotable(Role::starter, "Resources: {}"));
  CHECK_FALSE(quotable(Role::calibration, R"({"pattern": "get"})"));
}

}  // namespace ddbcap
