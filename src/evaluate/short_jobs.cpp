#include "evaluate/short_jobs.hpp"

#include <algorithm>

#include "evaluate/partitions.hpp"

namespace ddbcap {
namespace {

double most_served(const Evaluation& evaluation, int place, const LaneResult& lane, double served_before) {
  const Dimension d = lane.dimension;
  const double quota = evaluation.workload->planning.table_quota[d];
  // Burst serves more than is provisioned, but no more than the partitions can.
  if (lane.policy)
    return std::min(quota,
                    partitions_of(evaluation, place, lane.target).partitions * service::k_partition_limit[d]);
  const Capacity& capacity = evaluation.workload->tables[place].replicas[lane.replica].capacity[lane.target];
  return std::min({std::max(lane.warm, served_before * service::k_on_demand_growth), quota,
                   capacity.max_units[d].value_or(quota)});
}

}  // namespace

std::vector<ShortJob> short_jobs_of(const Evaluation& evaluation, int place) {
  std::vector<ShortJob> jobs;
  for (const int pattern : evaluation.demand.patterns_of[place]) {
    const PatternDemand& demand = evaluation.demand.patterns[pattern];
    if (demand.shape->within_minute() > 1 && demand.level > 0) jobs.push_back({pattern});
  }
  if (jobs.empty()) return jobs;

  const Table& table = evaluation.workload->tables[place];
  const TableResult& result = evaluation.tables[place];
  const Calendar calendar(loads_of(result.demand.load), {}, evaluation.workload->timeline);
  const auto weigh = [&](const Load& load, ShortJob found) {
    for (ShortJob& job : jobs) {
      const Shape* shape = evaluation.demand.patterns[job.pattern].shape;
      found.pattern = job.pattern;
      if (std::ranges::count(load.terms(), shape, &Load::Term::shape) > 0 &&
          found.peak / found.most > job.peak / job.most)
        job = found;
    }
  };
  for (const LaneResult& lane : result.configured->lanes) {
    const Dimension d = lane.dimension;
    const TargetLoad& target = result.demand.load[lane.replica][lane.target];
    const double served = table.target_is_new(lane.target) ? 0 : 1;
    const Peak peak = calendar.peak(target.load[d].at_real_rates());
    weigh(target.load[d],
          {0, lane.target, d, "", peak.ever, most_served(evaluation, place, lane, peak.usual * served)});
    for (const HotKey& key : target.keys.hottest) {
      if (key.dimension != d) continue;
      const Peak on_key = calendar.peak(key.load.at_real_rates());
      const double split_for = key.unsplittable == Unsplittable::can_split ? on_key.usual * served : 0;
      weigh(key.load,
            {0, lane.target, d, key.entry, on_key.ever, std::max(service::k_partition_limit[d], split_for)});
    }
  }
  std::erase_if(jobs, [](const ShortJob& job) { return job.peak <= 0; });
  return jobs;
}

}  // namespace ddbcap
