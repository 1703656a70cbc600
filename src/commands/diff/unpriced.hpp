#pragma once

#include <string>
#include <vector>

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// A setting that a change turns on, and whose cost follows traffic or storage that the workload does not
// give.
struct UnpricedChange {
  std::string table;
  std::string text;  // a sentence
  FindingId lacks;   // a waiver of this finding accepts it
  Location at;
};

std::vector<UnpricedChange> find_unpriced_changes(const Evaluation& before, const Evaluation& after);

// Another class trades the price of storage against that of requests, so it is not known to be a rise.
std::vector<std::string> note_unpriced_classes(const Evaluation& before, const Evaluation& after);

}  // namespace ddbcap
