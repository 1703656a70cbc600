#pragma once

#include <functional>
#include <string>

#include "support/program.hpp"

namespace ddbcap::test::probe {

// Runs a command on a workload file and its flags, and gives one figure of the result.
using Probe = std::function<double(const Arguments& workload)>;

// A number in a command's JSON, by its pointer.
Probe field(const Arguments& command, const std::string& pointer);
// 1 where the command's output holds the text, and otherwise 0.
Probe says(const Arguments& command, const std::string& text);
// 1 where `check` fails. The flags may name a baseline.
Probe check_fails(const Arguments& flags = {});

// Of `estimate`, as configured.
Probe billed(const std::string& charge, const std::string& region = "");  // the quantity
Probe monthly();
Probe once();  // what is paid one time
Probe throttled();
Probe found(const std::string& finding);  // 1 for a note, 2 for a warning and 3 for an error
Probe emitted(const std::string& text);   // in Terraform

}  // namespace ddbcap::test::probe
