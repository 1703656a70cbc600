#pragma once

#include "evaluate/evaluation.hpp"

namespace ddbcap {

struct PartitionCount {
  std::string target;
  double partitions = 0;
  ReadWrite<double> peak;
  Bytes size;
};

// The least that a table or GSI has as it is configured, in its busiest region.
PartitionCount partitions_of(const Evaluation& evaluation, int table, int target);

}  // namespace ddbcap
