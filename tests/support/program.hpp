#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/paths.hpp"

// Runs whole command lines, on files in a scratch folder.
namespace ddbcap::test {

using Json = nlohmann::json;
using Arguments = std::vector<std::string>;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// A path in a folder that is removed when the tests end.
std::string scratch_path(const std::string& name);
std::string write_file(const std::string& name, const std::string& text);
std::string read_file(const std::string& path);
// Saves the text under a new name.
std::string workload_file(const std::string& yaml);
std::string example(const std::string& name);

Outcome run_command(const Arguments& arguments);
// The same through the built binary and a shell, in the folder given.
Outcome run_shell(const std::string& command, const std::string& folder);

// The command's JSON. It must not be refused.
Json json_of(Arguments arguments);
Json estimate_of(const std::string& yaml, const Arguments& more = {});
Json review_of(const std::string& yaml, const Arguments& more = {});
// What `emit changes` lists to reach these entries of `set`.
Json changes_to(const std::string& yaml, const std::string& set);
// The message that the workload is refused with. It must be, with exit status 2 and no figures.
std::string refusal_of(const std::string& yaml, const Arguments& more = {});

// `arguments`, then --set for each of the list's entries.
Arguments with_settings(Arguments arguments, const Json& settings);

// One table `main` of one item type `thing`, and these patterns.
std::string one_table(const std::string& item, const std::string& patterns, const std::string& table = "",
                      const std::string& top = "");

// Sums over an option's lines of one charge, and of one region if it is given.
double quantity(const Json& option, const std::string& charge, const std::string& region = "");
double cost(const Json& option, const std::string& charge, const std::string& region = "");
double total(const Json& report, const std::string& option = "configured");

// The first entry with that id, or null.
Json with_id(const Json& list, const std::string& id);
// The text with each run of white space as one space, so that wrapping does not matter.
std::string unwrapped(const std::string& text);

constexpr double k_month_seconds = 730 * 3600;

}  // namespace ddbcap::test
