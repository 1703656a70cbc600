#include "evaluate/short_jobs.hpp"

#include <algorithm>

#include "evaluate/partitions.hpp"

namespace ddbcap {

Spike spike_of(const Evaluation& evaluation, int place, const LaneRun& lane, const TargetLoad& load,
               double served) {
  const Table& table = evaluation.workload->tables[place];
  const Dimension d = lane.dimension;
  Spike spike{lane.replica, lane.target,        d,
              Limit::quota, load.spike[d].ever, evaluation.workload->planning.table_quota[d]};
  const auto hold_to = [&](Limit limit, double most) {
    if (most >= spike.most) return;
    spike.limit = limit;
    spike.most = most;
  };
  // Burst serves more than is provisioned, but no more than the partitions can.
  if (evaluation.tables[place].configured->mode() == Mode::provisioned) {
    hold_to(Limit::provisioned,
            partitions_of(evaluation, place, lane.target).partitions * service::k_partition_limit[d]);
    return spike;
  }
  const double before = table.target_is_new(lane.target) ? 0 : load.spike[d].usual * served;
  hold_to(Limit::growth, std::max(lane.warm, before * service::k_on_demand_growth));
  if (const auto& maximum = table.replicas[lane.replica].capacity[lane.target].max_units[d])
    hold_to(Limit::maximum, *maximum);
  return spike;
}

std::vector<Spike> spikes_of(const Evaluation& evaluation, int place) {
  const TableResult& result = evaluation.tables[place];
  std::vector<Spike> spikes;
  for (const LaneResult& lane : result.configured->lanes) {
    const TargetLoad& load = result.demand.load[lane.replica][lane.target];
    if (load.load[lane.dimension].has_spike()) spikes.push_back(spike_of(evaluation, place, lane, load));
  }
  return spikes;
}

std::vector<ShortJob> short_jobs_of(const Evaluation& evaluation, int place) {
  std::vector<ShortJob> jobs;
  for (const int one : evaluation.demand.streams_of[place]) {
    const Stream& stream = evaluation.demand.streams[one];
    if (stream.shape->within_minute() > 1 && stream.level > 0 &&
        !std::ranges::contains(jobs, stream.caller, &ShortJob::caller))
      jobs.push_back({stream.caller});
  }
  const auto weigh = [&](const Load& load, ShortJob found) {
    for (ShortJob& job : jobs) {
      const Shape* shape = streams_from(evaluation.demand, job.caller).front().shape;
      found.caller = job.caller;
      if (std::ranges::contains(load.terms(), shape, &Load::Term::shape) &&
          found.peak / found.most > job.peak / job.most)
        job = found;
    }
  };
  const TableResult& result = evaluation.tables[place];
  for (const Spike& spike : result.spikes) {
    const Dimension d = spike.dimension;
    const TargetLoad& target = result.demand.load[spike.replica][spike.target];
    const bool is_new = evaluation.workload->tables[place].target_is_new(spike.target);
    weigh(target.load[d], {0, spike.target, d, "", spike.peak, spike.most});
    for (const HotKey& key : target.keys.hottest) {
      if (key.dimension == d)
        weigh(key.load, {0, spike.target, d, key.entry, key.spike, key.ready_for(is_new)});
    }
  }
  std::erase_if(jobs, [](const ShortJob& job) { return job.peak <= 0; });
  return jobs;
}

}  // namespace ddbcap
