#include "analysis/partitions.hpp"

namespace ddbcap {

PartitionCount partitions_of(const Table& table, const Contents& contents, const ModeResult& mode,
                             int target) {
  PartitionCount count{.target = table.target_name(target),
                       .size = target == 0 ? contents.backed_up(table) : contents.targets[target].size};
  ReadWrite<double> throughput = throughput_granted(table, 0, target, mode.mode);
  for (const LaneResult& lane : mode.lanes) {
    if (lane.target != target) continue;
    const Dimension d = lane.dimension;
    count.peak[d] = std::max(count.peak[d], lane.peak);
    throughput[d] = std::max(throughput[d], lane.policy ? lane.capacity_peak : lane.peak);
  }
  count.partitions = partitions_for(count.size, throughput);
  return count;
}

}  // namespace ddbcap
