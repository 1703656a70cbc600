#pragma once

#include <string>
#include <vector>

#include "load/key_probes.hpp"

namespace ddbcap::test {

// The probe's figure must be higher with the second value than with the first. A row stands for every key on
// its path.
struct KeyRow {
  std::string path;  // as --set takes it, after the group's prefix
  std::string first;
  std::string second;
  probe::Probe probe;
};

struct KeyGroup {
  std::string prefix;
  std::string workload;
  std::vector<KeyRow> rows;
};

// Each writes the files that its rows name.
std::vector<KeyGroup> top_level_key_rows();
std::vector<KeyGroup> table_key_rows();
std::vector<KeyGroup> pattern_key_rows();

// The name of a price book in which storage costs $10.25 in us-east-1.
std::string book_with_dear_storage();
// A week of measured writes with spikes, on which a policy runs some risk of throttling.
std::string noisy_measured_workload();

}  // namespace ddbcap::test
