#pragma once

#include "analysis/study.hpp"

namespace ddbcap {

struct PartitionCount {
  std::string target;
  double partitions = 0;
  ReadWrite<double> peak;
  Bytes size;
};

// The least that a table or GSI has, in its busiest region.
PartitionCount partitions_of(const Table& table, const Contents& contents, const ModeResult& mode,
                             int target);

}  // namespace ddbcap
