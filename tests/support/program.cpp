#include "support/program.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "cli/cli.hpp"
#include "model/text.hpp"

namespace ddbcap::test {
namespace {

struct Scratch {
  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("ddbcap-test-" + std::to_string(getpid()));

  Scratch() { std::filesystem::create_directories(path); }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

double sum_lines(const Json& option, const char* field, const std::string& charge,
                 const std::string& region) {
  double sum = 0;
  for (const Json& line : option.at("lines")) {
    if (line["charge"] == charge && (region.empty() || line["region"] == region))
      sum += line[field].get<double>();
  }
  return sum;
}

}  // namespace

std::string scratch_path(const std::string& name) {
  static const Scratch scratch;
  return (scratch.path / name).string();
}

std::string write_file(const std::string& name, const std::string& text) {
  std::string path = scratch_path(name);
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  std::ofstream(path, std::ios::binary) << text;
  return path;
}

std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string workload_file(const std::string& yaml) {
  static int count = 0;
  return write_file("w" + std::to_string(++count) + ".yaml", yaml);
}

std::string example(const std::string& name) {
  return project_path("examples/" + name + ".yaml");
}

Outcome run_command(const Arguments& arguments) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = run(arguments, {out, err});
  return {status, out.str(), err.str()};
}

Outcome run_shell(const std::string& command, const std::string& folder) {
  const std::string line =
      "cd " + shell_word(folder) +
      " && PATH=" + shell_word(std::filesystem::path(binary_path()).parent_path().string()) + ":$PATH && (" +
      command + "\n) >" + shell_word(scratch_path("out")) + " 2>" + shell_word(scratch_path("err"));
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): tests run shell lines
  return {WEXITSTATUS(status), read_file(scratch_path("out")), read_file(scratch_path("err"))};
}

Json json_of(Arguments arguments) {
  arguments.insert(arguments.end(), {"--format", "json"});
  const Outcome outcome = run_command(arguments);
  INFO(outcome.err);
  REQUIRE(outcome.status < 2);
  return Json::parse(outcome.out);
}

Json estimate_of(const std::string& yaml, const Arguments& more) {
  Arguments arguments{"estimate", workload_file(yaml)};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return json_of(arguments);
}

Json review_of(const std::string& yaml, const Arguments& more) {
  Arguments arguments{"review", workload_file(yaml)};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return json_of(arguments);
}

Json changes_to(const std::string& yaml, const std::string& set) {
  return json_of({"emit", "changes", workload_file(yaml + "\nset: {" + set + "}"), "--option", "configured"});
}

std::string refusal_of(const std::string& yaml, const Arguments& more) {
  Arguments arguments{"estimate", workload_file(yaml)};
  arguments.insert(arguments.end(), more.begin(), more.end());
  const Outcome outcome = run_command(arguments);
  INFO(yaml);
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  return outcome.err;
}

Arguments with_settings(Arguments arguments, const Json& settings) {
  for (const Json& setting : settings)
    arguments.insert(arguments.end(), {"--set", setting.get<std::string>()});
  return arguments;
}

std::string one_table(const std::string& item, const std::string& patterns, const std::string& table,
                      const std::string& top) {
  return "tables:\n  main: {items: {thing: {" + item + "}}" + (table.empty() ? "" : ", " + table) +
         "}\npatterns: {" + patterns + "}\n" + top + "\n";
}

double quantity(const Json& option, const std::string& charge, const std::string& region) {
  return sum_lines(option, "quantity", charge, region);
}

double cost(const Json& option, const std::string& charge, const std::string& region) {
  return sum_lines(option, "cost", charge, region);
}

double total(const Json& report, const std::string& option) {
  return report.at("options").at(option).at("total");
}

Json with_id(const Json& list, const std::string& id) {
  for (const Json& entry : list) {
    if (entry["id"] == id) return entry;
  }
  return nullptr;
}

std::string unwrapped(const std::string& text) {
  std::istringstream words(text);
  std::string line;
  for (std::string word; words >> word;) line += word + " ";
  return line;
}

}  // namespace ddbcap::test
