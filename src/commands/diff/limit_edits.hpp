#pragma once

#include <string>
#include <vector>

#include "model/workload.hpp"

namespace ddbcap {

// A change to a budget or a waiver.
struct LimitEdit {
  std::string text;  // a sentence
  Location at;
};

std::vector<LimitEdit> compare_limits(const Workload& before, const Workload& after);

}  // namespace ddbcap
