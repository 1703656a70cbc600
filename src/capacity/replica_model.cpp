#include "capacity/replica_model.hpp"

#include <algorithm>
#include <array>

#include "capacity/ceilings.hpp"
#include "metering/contents.hpp"

namespace ddbcap {

Calendar calendar_for(const Table& table, const TableLoad& load, const TableSetup& setup,
                      const Timeline& timeline) {
  SettingTimes times;
  for (int target = 0; target < table.targets(); ++target) {
    times.opens |= table.target_is_new(target);
    for (const Policies& policies : setup.replicas) {
      for (const Dimension d : k_dimensions) {
        Schedule(policies[target][d], timeline).add_times_to(times);
        times.opens |= has_opening(&policies[target][d], false);
      }
    }
  }
  return {loads_of(load), times, timeline};
}

ReplicaModel::ReplicaModel(const Workload& workload, const Table& table, int replica, const TableLoad& load,
                           const TableSetup& setup, const Calendar& calendar, double served)
    : m_workload(workload),
      m_table(table),
      m_replica(replica),
      m_loads(load[replica]),
      m_policies(setup.replicas.empty() ? nullptr : &setup.replicas[replica]),
      m_calendar(calendar),
      m_served(served),
      m_schedules(m_policies ? table.targets() : 0) {
  for (int target = 0; target < std::ssize(m_schedules); ++target) {
    for (const Dimension d : k_dimensions)
      m_schedules[target][d].emplace(*policy_of(target, d), workload.timeline);
  }
}

const Policy* ReplicaModel::policy_of(int target, Dimension dimension) const {
  return m_policies ? &(*m_policies)[target][dimension] : nullptr;
}

double ReplicaModel::served_before(int target, Dimension dimension) const {
  const double usual = m_loads[target].peak[dimension].usual * m_served;
  const std::vector<Served>& known = m_table.replicas[m_replica].served;
  return known.empty() ? usual : std::min(usual, known[target].in_all[dimension]);
}

double ReplicaModel::warm(int target, Dimension dimension, bool as_new) const {
  const double served = as_new ? 0 : served_before(target, dimension);
  return std::max(throughput_granted(m_table, m_replica, target, Mode::on_demand)[dimension],
                  served * service::k_on_demand_growth);
}

Series ReplicaModel::key_shortage(const HotKey& key, const Scene& scene, const Selection& selection,
                                  bool as_new) const {
  const double limit = service::k_partition_limit[key.dimension];
  const auto lay_out = [&](const Load& load) {
    Series series = load.on(scene.window, selection);
    // The lead would give it time for splits that it has not had.
    return as_new || key.split_for < key.peak.usual
               ? silent_until(std::move(series), scene.lead, scene.window.minutes)
               : series;
  };
  if (key.unsplittable != Unsplittable::can_split && key.unsplittable != Unsplittable::one_item)
    return above(lay_out(key.load), limit);
  KeyRange range{limit, as_new ? 0 : key.split_for, m_workload.planning.split_time};
  if (key.rotates)
    range.rotation =
        static_cast<int>(std::clamp<double>(*key.rotates / k_minute, 1, limit::k_timeline_minutes));
  Series shortage = waiting_for_splits(lay_out(key.load), range, scene.window);
  raise_to(shortage, above(lay_out(key.item_load), limit));
  return shortage;
}

// The demand, against every limit but provisioned capacity.
LaneMinutes ReplicaModel::offer(int target, Dimension dimension, const Scene& scene,
                                const Selection& selection) const {
  const bool opens = opens_in(scene, selection);
  const bool as_new = opens && m_table.target_is_new(target);
  LaneMinutes lane{target, dimension, m_loads[target].load[dimension].on(scene.window, selection)};
  if (opens && has_opening(policy_of(target, dimension), as_new))
    lane.demand = silent_until(std::move(lane.demand), scene.lead, scene.window.minutes);

  for (const HotKey& key : m_loads[target].keys.hottest) {
    if (key.dimension == dimension && is_past(key.peak.ever, key.ready_for(as_new)))
      add_scaled(lane.shortages[Limit::key], key_shortage(key, scene, selection, as_new), 1);
  }
  double cap = m_workload.planning.table_quota[dimension];
  lane.shortages[Limit::quota] = above(lane.demand, cap);
  if (m_policies) return lane;
  if (const auto& maximum = m_table.replicas[m_replica].capacity[target].max_units[dimension]) {
    lane.shortages[Limit::maximum] = above(lane.demand, *maximum);
    cap = std::min(cap, *maximum);
  }
  // A table that has had only a part of this traffic meets the rest when the lead ends.
  const bool is_sudden =
      served_before(target, dimension) < m_loads[target].peak[dimension].usual || m_served < 1;
  const Series sudden = is_sudden ? silent_until(lane.demand, scene.lead, scene.window.minutes) : Series{};
  lane.shortages[Limit::growth] = outrunning_growth(sudden.empty() ? lane.demand : sudden,
                                                    warm(target, dimension, as_new), cap, scene.window);
  return lane;
}

void ReplicaModel::provision(std::span<LaneMinutes, 2> lanes, const Scene& scene,
                             const Selection& selection) const {
  const int target = lanes[0].target;
  const bool is_new = m_table.target_is_new(target);
  const std::array traces{Trace(lanes[0].demand), Trace(lanes[1].demand)};
  std::array<std::vector<Bounds>, 2> bounds;
  std::array<ScalerInput, 2> inputs{};
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const Policy& policy = *policy_of(target, lanes[i].dimension);
    const std::vector<Firing> firings =
        m_schedules[target][lanes[i].dimension]->firings(m_calendar, scene.window, selection);
    const bool opens = opens_in(scene, selection) && has_opening(&policy, is_new);
    bounds[i] = opens ? opening_bounds(policy, firings, scene.lead, is_new) : bounds_of(policy, firings);
    inputs[i] = {&traces[i], &policy, bounds[i], &lanes[i].capacity.emplace()};
  }
  simulate(inputs, scene.window, scene.lead, m_workload.planning);
  for (LaneMinutes& lane : lanes) lane.shortages[Limit::provisioned] = lane.capacity->shortage();
  if (scene.kind != Scene::Kind::cycle || !(lanes[0].capacity->was_held_up || lanes[1].capacity->was_held_up))
    return;
  std::array<CapacityHistory, 2> wanted;
  for (std::size_t i = 0; i < lanes.size(); ++i) inputs[i].history = &wanted[i];
  simulate(inputs, scene.window, scene.lead, m_workload.planning, Decreases::unlimited);
  const bool bill_peak = m_workload.pricing.bill_peak;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i].capacity->was_held_up)
      lanes[i].held_up = lanes[i].capacity->billed_mean(bill_peak) - wanted[i].billed_mean(bill_peak);
  }
}

std::vector<LaneMinutes> ReplicaModel::run(const Scene& scene, const Selection& selection) const {
  std::vector<LaneMinutes> lanes;
  for (int target = 0; target < m_table.targets(); ++target) {
    if (!m_table.has_capacity(target)) continue;
    for (const Dimension d : k_dimensions) lanes.push_back(offer(target, d, scene, selection));
    if (m_policies) provision(std::span(lanes).last<2>(), scene, selection);
  }
  LaneMinutes& table_writes = lanes[1];
  for (LaneMinutes& lane : lanes) {
    lane.demand = after(std::move(lane.demand), scene.lead);
    for (Series& shortage : lane.shortages.values) {
      shortage = after(std::move(shortage), scene.lead);
      raise_to(lane.own_shortage, shortage);
    }
    lane.shortage = lane.own_shortage;
    if (lane.target > 0 && lane.dimension == Dimension::write)
      raise_to(table_writes.shortages[Limit::index],
               back_pressure(table_writes.demand, lane.demand, lane.shortage));
  }
  raise_to(table_writes.shortage, table_writes.shortages[Limit::index]);
  return lanes;
}

}  // namespace ddbcap
