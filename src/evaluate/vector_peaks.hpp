#pragma once

#include <vector>

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// The most bytes a second that are searched in a vector index, or written to it, in its busiest region.
struct VectorPeak {
  int replica = 0;
  int target = 0;
  Dimension dimension = Dimension::read;
  Bytes bytes;
};

std::vector<VectorPeak> vector_peaks(const Evaluation& evaluation, int place);

}  // namespace ddbcap
