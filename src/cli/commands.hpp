#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/cli.hpp"
#include "load/document.hpp"

namespace ddbcap {

constexpr int k_exit_failed = 1;
constexpr int k_exit_bad_input = 2;
constexpr int k_exit_other = 3;

// A command line, parsed. Values stay text, so that the workload's own parsers judge them.
struct Request {
  std::string command;
  std::string workload;
  std::vector<std::string> files;  // or record's command
  std::string word;                // explain's pattern, or what emit writes
  std::string format = "text";
  std::string output;
  Overrides overrides;
  std::optional<std::string> baseline, base_ref, base_dir, max_monthly, max_unit_increase, fail_on, values,
      by;
  std::vector<std::string> max_increase;
  std::string months = "12";
  std::string option = "recommended";
  std::string target;
  bool fail_on_drift = false;
  std::string upstream;
  std::string host = "127.0.0.1";
  std::string port = "0";
};

// Returns the exit status. Throws InputError on bad input.
int execute(const Request& request, const Console& console);

}  // namespace ddbcap
