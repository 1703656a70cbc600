#pragma once

#include <array>
#include <optional>
#include <vector>

#include "analysis/demand.hpp"
#include "capacity/autoscaling.hpp"

namespace ddbcap {

// What turns a request away. `index` is a GSI that falls behind, and so throttles its table's writes.
enum class Limit { key, quota, maximum, growth, provisioned, index };
inline constexpr std::array k_limits{Limit::key,    Limit::quota,       Limit::maximum,
                                     Limit::growth, Limit::provisioned, Limit::index};

// AWS's name for it, such as IndexWriteKeyRangeThroughputExceeded.
std::string throttling_reason(Limit limit, bool is_index, Dimension dimension);
const char* describe(Limit limit);

// The reads or the writes of one table or GSI, minute by minute.
struct LaneRun {
  int target = 0;
  Dimension dimension = Dimension::read;
  const Series* demand = nullptr;
  Course course;  // when provisioned
  std::array<Series, k_limits.size()> shortages;
  Series shortage;  // the worst of them in each minute

  Series& by(Limit limit) { return shortages[static_cast<int>(limit)]; }
  const Series& by(Limit limit) const { return shortages[static_cast<int>(limit)]; }
};

using Policies = std::vector<ReadWrite<Policy>>;  // by target

// A global table has one write policy, so each replica takes that of the busiest.
void share_write_policies(std::vector<Policies>& replicas);

// One table with its GSIs in one region, under some multiple of its traffic.
class ReplicaModel {
public:
  struct Multiple {
    double traffic = 1;
    double history = 1;  // of the traffic that the table has seen before
  };

  ReplicaModel(const Workload& workload, const Table& table, int replica,
               const std::vector<TargetLoad>& loads, Multiple multiple);

  // The configured policies where `keep_configured`, and proposals for the rest.
  Policies policies(bool keep_configured);
  std::vector<LaneRun> run_on_demand() const;
  std::vector<LaneRun> run_provisioned(const Policies& policies);
  std::vector<LaneRun> run(Mode mode, const Policies& policies) {
    return mode == Mode::on_demand ? run_on_demand() : run_provisioned(policies);
  }
  // Capacity alone, under a view of the traffic that has no one-time jobs.
  ReadWrite<Course> courses(int target, const ReadWrite<Policy>& policies, View view) const;

  // What on-demand serves at once: a new table's throughput, the warm one, or twice the peak it has seen.
  double warm(int target, Dimension dimension) const;

private:
  std::vector<LaneRun> lanes() const;
  ReadWrite<const Trace*> traces(int target);
  ReadWrite<Trace> traces_under(int target, View view) const;
  std::optional<ReadWrite<Policy>> propose_around_jobs(int target,
                                                       const ReadWrite<std::optional<Policy>>& given);
  void combine(std::vector<LaneRun>& runs) const;

  const Workload& m_workload;
  const Table& m_table;
  int m_replica;
  const std::vector<TargetLoad>& m_loads;
  Multiple m_multiple;
  std::vector<ReadWrite<Series>> m_demand;
  std::vector<ReadWrite<Series>> m_key_shortage;
  std::vector<ReadWrite<std::optional<Trace>>> m_traces;
};

}  // namespace ddbcap
