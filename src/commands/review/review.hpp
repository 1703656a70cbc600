#pragma once

#include <optional>
#include <vector>

#include "commands/review/checklist.hpp"
#include "commands/review/surges.hpp"
#include "evaluate/headroom.hpp"
#include "evaluate/partitions.hpp"

namespace ddbcap {

struct Review {
  Estimate estimate;
  bool go = true;
  Standing findings;
  std::optional<Headroom> headroom;
  std::optional<Headroom> sudden_headroom;     // where it is less
  std::optional<Headroom> unchecked_headroom;  // the same
  std::vector<SurgeOutcome> surges;
  std::vector<PartitionCount> partitions;
  Checklist checklist;
  std::optional<Uncertainty> uncertainty;
};

Review review_workload(const Loaded& loaded, const PriceBook& book, std::int64_t now,
                       const Progress& progress = {});

}  // namespace ddbcap
