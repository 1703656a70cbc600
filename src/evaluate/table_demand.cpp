#include "evaluate/table_demand.hpp"

#include <algorithm>

#include "metering/rules.hpp"

namespace ddbcap {
namespace {

class LoadBuilder {
public:
  LoadBuilder(const Workload& workload, const Demand& demand, ShapeStore& shapes, int place,
              Conditions conditions)
      : m_workload(workload),
        m_demand(demand),
        m_shapes(shapes),
        m_place(place),
        m_table(workload.tables[place]),
        m_conditions(conditions),
        m_replicas(static_cast<int>(m_table.replicas.size())),
        m_keyed(m_replicas, std::vector<std::vector<KeyedTraffic>>(m_table.targets())) {
    m_result.load.assign(m_replicas, std::vector<TargetLoad>(m_table.targets()));
  }

  TableDemand build() {
    for (const int pattern : m_demand.patterns_of[m_place]) add_pattern(pattern);
    for (int target = 0; target < m_table.targets(); ++target) {
      for (const Dimension d : k_dimensions) add_measured(target, d);
    }
    if (m_table.is_global()) add_expiries();
    find_peaks();
    return std::move(m_result);
  }

private:
  void add(int replica, int target, KeyedTraffic traffic, const Monthly& units, bool keyed) {
    traffic.weight *= m_conditions.multiple;
    if (traffic.weight <= 0) return;
    const int owner = m_table.capacity_owner(target);
    TargetLoad& load = m_result.load[replica][owner];
    load.load[traffic.dimension].add(*traffic.shape, traffic.weight);
    load.units[traffic.dimension] += units * m_conditions.multiple;
    if (keyed) m_keyed[replica][owner].push_back(traffic);
    m_result.contributions.push_back(
        {traffic.pattern, replica, target, traffic.dimension, units * m_conditions.multiple});
  }

  // More traffic fills the table further, and a Scan of everything then reads more each time.
  Metered scan_at_multiple(const Pattern& pattern) const {
    std::vector<Contents> contents(m_place + 1);
    contents[m_place] = contents_at(m_workload, m_demand, m_place, m_conditions.multiple);
    return meter(pattern, m_workload, contents);
  }

  void add_pattern(int place) {
    const Pattern& pattern = m_workload.patterns[place];
    const PatternDemand& demand = m_demand.patterns[place];
    const int origin = replica_of(pattern, m_table);
    // Capacity must serve the hours in which a cluster is off, and the bill only its share of them.
    const std::optional<Dax>& dax = m_table.replicas[origin].dax;
    const bool is_cold =
        m_conditions.cold_cache || (dax && dax->runs && *dax->runs < m_workload.timeline.month());
    const bool grows = m_conditions.multiple != 1 && scans_everything(pattern);
    const Metered grown = grows ? scan_at_multiple(pattern) : Metered{};
    for (const Draw& draw : (grows ? grown : demand.metered).draws) {
      if (draw.table != m_place) continue;
      const ItemType* item = draw.item < 0 ? nullptr : &m_table.items[draw.item];
      const auto take = [&](int replica, Dimension d, Units served, Units billed) {
        add(replica, draw.target,
            {place, &pattern.spread, item, d, demand.shape, demand.level * served.value},
            demand.requests * billed.value, draw.keyed);
      };
      take(origin, Dimension::read, draw.units.read + (is_cold ? draw.cache_saved : Units{}),
           draw.units.read);
      for (int replica = 0; replica < m_replicas; ++replica) {
        const Units writes = replica == origin ? draw.units.write : draw.replicated;
        take(replica, Dimension::write, writes, writes);
      }
    }
  }

  void add_measured(int target, Dimension d) {
    const auto& series = m_table.target_measured(target)[d];
    if (!series) return;
    const Curve* curve = m_workload.default_curve();
    const Shape& shape = m_shapes.of_measured(series, curve, m_workload.timeline);
    const Monthly seconds = shape.seconds(m_workload.timeline);
    const double level = m_workload.traffic_scale * growth_of(curve, shape, m_workload.timeline);
    const auto take = [&](int replica, int taker, double weight) {
      add(replica, taker, {k_measured, nullptr, nullptr, d, &shape, weight}, seconds * weight, true);
    };
    if (d == Dimension::read) return take(0, target, level);
    for (int replica = 0; replica < m_replicas; ++replica) {
      take(replica, target, level);
      for (int index = 1; index < m_table.targets() && target == 0; ++index)
        take(replica, index, level * assumed_share_of_measured(*m_table.index(index)));
    }
  }

  void add_expiries() {
    for (std::size_t i = 0; i < m_table.items.size(); ++i) {
      const double units = m_demand.contents[m_place].types[i].expiries *
                           mean_write_units(m_table.items[i].profile.size).value;
      const double rate = units / m_workload.timeline.month().count();
      for (int replica = 1; replica < m_replicas; ++replica)
        add(replica, 0, {k_expiry, nullptr, nullptr, Dimension::write, &m_shapes.flat(), rate}, {units},
            false);
    }
  }

  void find_peaks() {
    const Calendar calendar(loads_of(m_result.load), {}, m_workload.timeline);
    for (int replica = 0; replica < m_replicas; ++replica) {
      for (int target = 0; target < m_table.targets(); ++target) {
        TargetLoad& load = m_result.load[replica][target];
        load.keys = key_loads(m_table, target, m_keyed[replica][target], calendar);
        for (const Dimension d : k_dimensions) load.peak[d] = calendar.peak(load.load[d]);
      }
    }
  }

  const Workload& m_workload;
  const Demand& m_demand;
  ShapeStore& m_shapes;
  int m_place;
  const Table& m_table;
  Conditions m_conditions;
  int m_replicas;
  std::vector<std::vector<std::vector<KeyedTraffic>>> m_keyed;
  TableDemand m_result;
};

}  // namespace

TableDemand demand_on_table(const Workload& workload, const Demand& demand, ShapeStore& shapes, int place,
                            Conditions conditions) {
  return LoadBuilder(workload, demand, shapes, place, conditions).build();
}

Share assumed_share_of_measured(const Index& index) {
  if (index.type != IndexType::global || index.measured.write) return {};
  double share = index.items ? 0 : 1;
  for (const auto& entry : index.items.value_or(std::map<std::string, Share>{}))
    share = std::max<double>(share, entry.second);
  return Share(share);
}

std::string contributor_name(const Workload& workload, int pattern) {
  if (pattern >= 0) return workload.patterns[pattern].name;
  return pattern == k_measured ? "(measured)" : "(TTL deletes)";
}

}  // namespace ddbcap
