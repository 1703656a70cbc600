#include "analysis/replica_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/schedule.hpp"
#include "capacity/ceilings.hpp"
#include "capacity/search.hpp"
#include "model/parallel.hpp"

namespace ddbcap {

std::string throttling_reason(Limit limit, bool is_index, Dimension dimension) {
  // AWS names no reason for outrunning on-demand growth. It is partitions that run out, so KeyRange is
  // likely.
  const char* suffix = "KeyRangeThroughputExceeded";
  if (limit == Limit::quota) suffix = "AccountLimitExceeded";
  if (limit == Limit::maximum) suffix = "MaxOnDemandThroughputExceeded";
  if (limit == Limit::provisioned) suffix = "ProvisionedThroughputExceeded";
  return fmt::format("{}{}{}", is_index ? "Index" : "Table", dimension == Dimension::read ? "Read" : "Write",
                     suffix);
}

const char* describe(Limit limit) {
  switch (limit) {
    case Limit::key:
      return "one key's partition";
    case Limit::quota:
      return "the table quota";
    case Limit::maximum:
      return "the on-demand maximum";
    case Limit::growth:
      return "on-demand growth";
    case Limit::provisioned:
      return "provisioned capacity";
    case Limit::index:
      break;
  }
  return "a GSI that falls behind";
}

void share_write_policies(std::vector<Policies>& replicas) {
  for (std::size_t target = 0; target < replicas.front().size(); ++target) {
    const auto size = [&](const Policies& one) {
      return std::pair(one[target].write.max, one[target].write.min);
    };
    const Policy busiest = (*std::ranges::max_element(replicas, {}, size))[target].write;
    for (Policies& replica : replicas) replica[target].write = busiest;
  }
}

ReplicaModel::ReplicaModel(const Workload& workload, const Table& table, int replica,
                           const std::vector<TargetLoad>& loads, Multiple multiple)
    : m_workload(workload),
      m_table(table),
      m_replica(replica),
      m_loads(loads),
      m_multiple(multiple),
      m_demand(loads.size()),
      m_key_shortage(loads.size()),
      m_traces(loads.size()) {
  const double history = table.is_new.value_or(false) ? 0 : multiple.history;
  m_multiple.history = history;
  for (std::size_t target = 0; target < loads.size(); ++target) {
    for (const Dimension d : k_dimensions)
      m_demand[target][d] = loads[target].load[d].expand(View::checked, multiple.traffic);
    for (const HotKey& key : loads[target].keys.hottest) {
      add_scaled(m_key_shortage[target][key.dimension],
                 key_shortage(key, multiple.traffic, history, workload), 1);
    }
  }
}

double ReplicaModel::warm(int target, Dimension dimension) const {
  const double seen = m_loads[target].load[dimension].peak(View::seen) * m_multiple.history;
  return std::max(throughput_granted(m_table, m_replica, target, Mode::on_demand)[dimension],
                  seen * service::k_on_demand_growth);
}

ReadWrite<const Trace*> ReplicaModel::traces(int target) {
  for (const Dimension d : k_dimensions) {
    if (!m_traces[target][d]) m_traces[target][d].emplace(m_demand[target][d]);
  }
  return {&*m_traces[target].read, &*m_traces[target].write};
}

ReadWrite<Trace> ReplicaModel::traces_under(int target, View view) const {
  const ReadWrite<Load>& load = m_loads[target].load;
  return {Trace(load.read.expand(view, m_multiple.traffic)),
          Trace(load.write.expand(view, m_multiple.traffic))};
}

// A one-time job gets a minimum of its own, so that it does not set the one that every month pays for.
std::optional<ReadWrite<Policy>> ReplicaModel::propose_around_jobs(
    int target, const ReadWrite<std::optional<Policy>>& given) {
  const ReadWrite<Load>& load = m_loads[target].load;
  if (load.read.one_time() + load.write.one_time() == 0) return std::nullopt;
  const Planning& planning = m_workload.planning;
  const ReadWrite<Trace> usual = traces_under(target, View::billed);
  ReadWrite<Policy> policies = propose_policies({&usual.read, &usual.write}, given, m_workload);
  const auto stress = [&](Dimension d) {
    return Trace(stressed(m_demand[target][d], planning.surge_margin));
  };
  const ReadWrite<Trace> surged{stress(Dimension::read), stress(Dimension::write)};
  for (const Dimension d : k_dimensions) {
    if (given[d]) continue;
    Policy& policy = policies[d];
    policy.schedule = schedule_for(one_time_jobs(load[d]), surged[d].demand(), policy.min, *policy.target,
                                   m_workload.timeline);
    policy.max = std::max(policy.max, capacity_for(surged[d].peak(), *policy.target));
  }
  for (const ReadWrite<const Trace*>& month : {traces(target), {&surged.read, &surged.write}}) {
    const ReadWrite<Course> courses = simulate(month, policies, m_workload.timeline, planning);
    for (const Dimension d : k_dimensions) {
      if (!given[d] && courses[d].throttled_sum > tolerated_shortfall(*month[d], m_workload))
        return std::nullopt;
    }
  }
  return policies;
}

Policies ReplicaModel::policies(bool keep_configured) {
  Policies all(m_table.targets());
  for_each_index(all.size(), [&](std::size_t place) {
    const auto target = static_cast<int>(place);
    if (!m_table.has_capacity(target)) return;
    const auto given = keep_configured ? m_table.replicas[m_replica].capacity[target].policy
                                       : ReadWrite<std::optional<Policy>>{};
    if (given.read && given.write) {
      all[target] = {*given.read, *given.write};
      return;
    }
    const auto scheduled = propose_around_jobs(target, given);
    all[target] = scheduled ? *scheduled : propose_policies(traces(target), given, m_workload);
  });
  return all;
}

std::vector<LaneRun> ReplicaModel::lanes() const {
  std::vector<LaneRun> runs;
  for (int target = 0; target < m_table.targets(); ++target) {
    if (!m_table.has_capacity(target)) continue;
    for (const Dimension d : k_dimensions) {
      LaneRun& run = runs.emplace_back(LaneRun{target, d, &m_demand[target][d]});
      run.by(Limit::key) = m_key_shortage[target][d];
      run.by(Limit::quota) = above(*run.demand, m_workload.planning.table_quota[d]);
    }
  }
  return runs;
}

void ReplicaModel::combine(std::vector<LaneRun>& runs) const {
  LaneRun& table_writes = runs[1];
  for (std::size_t i = runs.size(); i-- > 0;) {
    LaneRun& run = runs[i];
    for (const Series& shortage : run.shortages) raise_to(run.shortage, shortage);
    if (run.target == 0 || run.dimension == Dimension::read) continue;
    raise_to(table_writes.by(Limit::index), back_pressure(m_demand[0].write, *run.demand, run.shortage));
  }
}

std::vector<LaneRun> ReplicaModel::run_on_demand() const {
  std::vector<LaneRun> runs = lanes();
  for (LaneRun& run : runs) {
    double cap = m_workload.planning.table_quota[run.dimension];
    if (const auto& maximum = m_table.replicas[m_replica].capacity[run.target].max_units[run.dimension]) {
      run.by(Limit::maximum) = above(*run.demand, *maximum);
      cap = std::min(cap, *maximum);
    }
    run.by(Limit::growth) =
        outrunning_growth(*run.demand, warm(run.target, run.dimension), cap, m_workload.timeline);
  }
  combine(runs);
  return runs;
}

std::vector<LaneRun> ReplicaModel::run_provisioned(const Policies& policies) {
  std::vector<LaneRun> runs = lanes();
  for (std::size_t i = 0; i < runs.size(); i += 2) {
    const int target = runs[i].target;
    ReadWrite<Course> both =
        simulate(traces(target), policies[target], m_workload.timeline, m_workload.planning);
    runs[i].course = std::move(both.read);
    runs[i + 1].course = std::move(both.write);
  }
  for (LaneRun& run : runs) run.by(Limit::provisioned) = run.course.shortage(m_workload.timeline);
  combine(runs);
  return runs;
}

ReadWrite<Course> ReplicaModel::courses(int target, const ReadWrite<Policy>& policies, View view) const {
  const ReadWrite<Trace> both = traces_under(target, view);
  const auto usual = [&](Dimension d) {
    return without_minimums_for(one_time_jobs(m_loads[target].load[d]), policies[d]);
  };
  return simulate({&both.read, &both.write}, {usual(Dimension::read), usual(Dimension::write)},
                  m_workload.timeline, m_workload.planning);
}

}  // namespace ddbcap
