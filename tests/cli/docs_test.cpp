#include <sstream>

#include "model/finding_id.hpp"
#include "model/text.hpp"
#include "support/program.hpp"

// The manual runs. In a `console` block each `$` line is run, and the lines under it must be in its output,
// but for `...`. A `yaml` block with `tables:` and `patterns:` at its margin is estimated.
namespace ddbcap::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> lines_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// A folder that has the examples, and that commands may write to.
std::string sandbox() {
  std::string folder = scratch_path("manual");
  fs::remove_all(folder);
  fs::create_directories(folder);
  fs::copy(project_path("examples"), folder + "/examples", fs::copy_options::recursive);
  return folder;
}

void run_console(const std::string& block, const std::string& folder) {
  Outcome outcome;
  for (const std::string& line : lines_of(block)) {
    INFO(line);
    if (line.starts_with("$ ")) {
      outcome = run_shell(line.substr(2), folder);
      CHECK((outcome.status < 2 || has(block, "error:")));
    } else if (line != "...") {
      CHECK_HAS(outcome.out + outcome.err, line + "\n");
    }
  }
}

}  // namespace

TEST_CASE("the manual's commands and workloads run, and print what it shows") {
  std::vector<fs::path> pages{project_path("README.md")};
  pages.insert(pages.end(), fs::directory_iterator(project_path("docs")), {});
  int blocks = 0;
  for (const fs::path& page : pages) {
    if (page.extension() != ".md") continue;
    INFO(page);
    const std::string folder = sandbox();
    std::string kind;
    std::string block;
    for (const std::string& line : lines_of(read_file(page))) {
      if (!line.starts_with("```")) {
        block += line + "\n";
        continue;
      }
      if (kind == "console") run_console(block, folder);
      if (kind == "yaml" && has("\n" + block, "\ntables:") && has(block, "\npatterns:") &&
          !has(block, "sources:") && !has(block, "file"))
        estimate_of(block);
      blocks += kind == "console" ? 1 : 0;
      kind = line.substr(3);
      block.clear();
    }
  }
  CHECK(blocks > 5);
}

TEST_CASE("the reference is the format's own description, and every finding has its entry") {
  CHECK(read_file(project_path("docs/workload-reference.md")) ==
        run_command({"schema", "--format", "markdown"}).out);
  for (const FindingInfo& finding : k_findings)
    CHECK_HAS(read_file(project_path("docs/findings.md")), std::string("`") + finding.name + "`");
}

TEST_CASE("each command's help has an example that runs") {
  const std::string folder = sandbox();
  for (const char* command : {"estimate", "explain", "diff", "check", "review", "optimize", "forecast",
                              "calibrate", "emit", "size", "init", "schema", "prices show"}) {
    const std::string help = run_shell(std::string("ddbcap ") + command + " --help", folder).out;
    INFO(help);
    const Outcome outcome = run_shell(unwrapped(help.substr(help.find("Example:") + 8)), folder);
    CHECK(outcome.err.empty());
    CHECK(outcome.status == 0);
  }
}

TEST_CASE("every example's reports fit 80 columns, without colour, and repeat byte for byte") {
  for (const fs::directory_entry& entry : fs::directory_iterator(project_path("examples"))) {
    if (entry.path().extension() != ".yaml") continue;
    for (const char* command : {"estimate", "explain", "review"}) {
      const std::string line =
          std::string("ddbcap ") + command + " " + shell_word(entry.path().filename().string());
      const Outcome outcome = run_shell(line, project_path("examples"));
      INFO(line << outcome.err);
      CHECK(outcome.status < 2);
      CHECK_FALSE(has(outcome.out, "\x1b"));
      // A command's words are never broken.
      for (const std::string& text : lines_of(outcome.out))
        CHECK((display_width(text) <= 80 || has(text, "=") || has(text, "'[")));
      CHECK(run_shell("LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo " + line, project_path("examples")).out ==
            outcome.out);
    }
  }
}

TEST_CASE("bad usage is exit status 2, with the nearest spelling") {
  CHECK_HAS(run_command({"estimat"}).err, "did you mean 'estimate'");
  CHECK_HAS(run_command({"estimate", example("shop"), "--format", "jsno"}).err, "did you mean 'json'");
  for (const Arguments& arguments : std::vector<Arguments>{{},
                                                           {"estimate"},
                                                           {"estimate", example("shop"), "--scale", "nan"},
                                                           {"forecast", example("shop"), "--months", "0"},
                                                           {"explain", example("shop"), "nothing"},
                                                           {"init", "--output", example("shop")}}) {
    CHECK(run_command(arguments).status == 2);
  }
  CHECK(run_command({"--version"}).out.starts_with("ddbcap "));
}

}  // namespace ddbcap::test
