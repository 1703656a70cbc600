#pragma once

#include <optional>

#include "model/location.hpp"
#include "model/units.hpp"

namespace ddbcap {

struct KeyPopularity {
  Share hottest;  // of all activity that the rule counted
  double distinct = 0;
  // In place of both, from a report by Maximum: the most that one key scored in a second.
  std::optional<double> peak_score;
};

// Reads `aws cloudwatch get-insight-rule-report`. The keys' values are users' data, and are not kept.
KeyPopularity read_insights_report(const SourcePtr& file);

}  // namespace ddbcap
