#include "evaluate/partitions.hpp"

#include <algorithm>

namespace ddbcap {

PartitionCount partitions_of(const Evaluation& evaluation, int table, int target) {
  const Table& written = evaluation.workload->tables[table];
  const Contents& contents = evaluation.demand.contents[table];
  const ModeResult& configured = *evaluation.tables[table].configured;
  PartitionCount count{.target = written.target_name(target),
                       .size = target == 0 ? contents.backed_up(written) : contents.targets[target].size};
  ReadWrite<double> throughput = throughput_granted(written, 0, target, configured.mode());
  for (const LaneResult& lane : configured.lanes) {
    if (lane.target != target) continue;
    const Dimension d = lane.dimension;
    count.peak[d] = std::max(count.peak[d], lane.peak.ever);
    throughput[d] = std::max(throughput[d], lane.policy ? lane.capacity_peak : lane.peak.ever);
  }
  count.partitions = partitions_for(count.size, throughput);
  return count;
}

}  // namespace ddbcap
