#pragma once

#include <optional>
#include <vector>

#include "capacity/limit.hpp"
#include "capacity/schedule.hpp"
#include "capacity/table_load.hpp"

namespace ddbcap {

// How a table is run: on-demand, or provisioned with policies for each replica.
struct TableSetup {
  std::vector<Policies> replicas;  // none for on-demand

  Mode mode() const { return replicas.empty() ? Mode::on_demand : Mode::provisioned; }
  bool operator==(const TableSetup&) const = default;
};

// The reads or the writes of one table or GSI, in each counted minute of a scene.
struct LaneMinutes {
  int target = 0;
  Dimension dimension = Dimension::read;
  Series demand;
  std::optional<CapacityHistory> capacity;
  ByLimit<Series> shortages;
  Series own_shortage;  // the worst of them, but for that of a GSI
  Series shortage;      // the worst of all
  double held_up = 0;   // in the cycle: the mean capacity that stays only because decreases are refused
};

// The calendar of a table that is run so.
Calendar calendar_for(const Table& table, const TableLoad& load, const TableSetup& setup,
                      const Timeline& timeline);

// One table with its GSIs in one region, held against every limit. It refers to all that it is given.
class ReplicaModel {
public:
  // `served` is the share of its usual traffic that the table has had before.
  ReplicaModel(const Workload& workload, const Table& table, int replica, const TableLoad& load,
               const TableSetup& setup, const Calendar& calendar, double served = 1);

  // The reads and then the writes of the table, and of each GSI.
  std::vector<LaneMinutes> run(const Scene& scene, const Selection& selection) const;

  // What on-demand serves at once: a new table's throughput, the warm one, or twice the peak that it has
  // served.
  double warm(int target, Dimension dimension, bool as_new) const;
  const Policy* policy_of(int target, Dimension dimension) const;  // none for on-demand

private:
  double served_before(int target, Dimension dimension) const;
  LaneMinutes offer(int target, Dimension dimension, const Scene& scene, const Selection& selection) const;
  Series key_shortage(const HotKey& key, const Scene& scene, const Selection& selection, bool as_new) const;
  void provision(std::span<LaneMinutes, 2> lanes, const Scene& scene, const Selection& selection) const;

  const Workload& m_workload;
  const Table& m_table;
  int m_replica;
  const std::vector<TargetLoad>& m_loads;
  const Policies* m_policies;  // none for on-demand
  const Calendar& m_calendar;
  double m_served;
  std::vector<ReadWrite<std::optional<Schedule>>> m_schedules;
};

// Whether what is new begins in this step of a scene.
inline bool opens_in(const Scene& scene, const Selection& selection) {
  return scene.opens && selection.depth >= Depth::changes;
}

}  // namespace ddbcap
