#include "analysis/demand.hpp"

#include "metering/rules.hpp"
#include "model/parallel.hpp"

namespace ddbcap {
namespace {

std::shared_ptr<const Shape> shape_of(const Curve& curve, const Timeline& timeline, const Demand* earlier) {
  if (earlier != nullptr && earlier->timeline == timeline) {
    const auto found = earlier->curves.find(curve.name);
    if (found != earlier->curves.end() && found->second->curve->same_shape(curve)) return found->second;
  }
  return std::make_shared<const Shape>(curve_shape(curve, timeline));
}

void shape_patterns(const Workload& workload, const Demand* earlier, Demand& demand) {
  std::vector<std::shared_ptr<const Shape>> curves(workload.curves.size());
  std::vector<int> used;
  std::vector<bool> is_used(curves.size());
  for (const Pattern& pattern : workload.patterns) {
    if (!pattern.curve || pattern.run || is_used[*pattern.curve]) continue;
    is_used[*pattern.curve] = true;
    used.push_back(*pattern.curve);
  }
  for_each_index(used.size(), [&](std::size_t i) {
    curves[used[i]] = shape_of(workload.curves[used[i]], workload.timeline, earlier);
  });
  for (const int curve : used) demand.curves[workload.curves[curve].name] = curves[curve];
  demand.patterns.reserve(workload.patterns.size());
  for (const Pattern& pattern : workload.patterns) {
    PatternDemand one{pattern.curve ? curves[*pattern.curve] : demand.flat, pattern.rate.value};
    if (pattern.run)
      one = {std::make_shared<const Shape>(run_shape(pattern, workload.timeline)), pattern.run->requests};
    one.level *= workload.traffic_scale / (pattern.rate_is_peak ? one.shape->top : 1);
    demand.patterns.push_back(std::move(one));
  }
}

class LoadBuilder {
public:
  LoadBuilder(const Table& table, TableLoad& load) : m_table(table), m_load(load) {
    load.replicas.assign(table.replicas.size(), std::vector<TargetLoad>(table.targets()));
    m_keyed.assign(table.replicas.size(), std::vector<std::vector<KeyedTraffic>>(table.targets()));
  }

  void add(int replica, int target, const KeyedTraffic& traffic, bool keyed) {
    if (traffic.weight <= 0) return;
    const int owner = m_table.capacity_owner(target);
    m_load.replicas[replica][owner].load[traffic.dimension].add(*traffic.shape, traffic.weight);
    if (keyed) m_keyed[replica][owner].push_back(traffic);
    m_load.contributions.push_back({traffic.pattern, replica, target, traffic.dimension,
                                    traffic.weight * traffic.shape->month_seconds,
                                    traffic.weight * traffic.shape->one_time_seconds});
  }

  void finish() {
    for (int replica = 0; replica < std::ssize(m_keyed); ++replica) {
      for (int target = 0; target < m_table.targets(); ++target) {
        m_load.replicas[replica][target].keys = key_loads(m_table, target, m_keyed[replica][target]);
      }
    }
  }

private:
  const Table& m_table;
  TableLoad& m_load;
  std::vector<std::vector<std::vector<KeyedTraffic>>> m_keyed;
};

}  // namespace

Demand demand_of(const Workload& workload, const Demand* earlier) {
  Demand demand{std::make_shared<const Shape>(flat_shape(workload.timeline)), workload.timeline};
  shape_patterns(workload, earlier, demand);
  demand.patterns_of.resize(workload.tables.size());
  for (int p = 0; p < std::ssize(workload.patterns); ++p) {
    const Pattern& pattern = workload.patterns[p];
    if (!scans_everything(pattern)) demand.patterns[p].metered = meter(pattern, workload, {});
    for (const Action& action : pattern.actions) {
      std::vector<int>& patterns = demand.patterns_of[action.table];
      if (patterns.empty() || patterns.back() != p) patterns.push_back(p);
    }
  }
  // The writes decide what is stored, and that decides what a Scan of everything reads.
  for (int t = 0; t < std::ssize(workload.tables); ++t) {
    std::vector<ItemFlow> flows(workload.tables[t].items.size());
    each_draw(demand, t, [&](int pattern, const Draw& draw) {
      if (draw.item < 0) return;
      const PatternDemand& one = demand.patterns[pattern];
      flows[draw.item].inserts += draw.flow.inserts * one.requests_per_month();
      flows[draw.item].deletes += draw.flow.deletes * one.requests_per_month();
      flows[draw.item].once += (draw.flow.inserts - draw.flow.deletes) * one.one_time_requests();
    });
    demand.contents.push_back(contents_of(workload.tables[t], flows, workload));
  }
  for (std::size_t p = 0; p < workload.patterns.size(); ++p) {
    if (scans_everything(workload.patterns[p]))
      demand.patterns[p].metered = meter(workload.patterns[p], workload, demand.contents);
  }
  return demand;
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

TableLoad load_on_table(const Workload& workload, const Demand& demand, int table_place, Cache cache) {
  const Table& table = workload.tables[table_place];
  const int replicas = static_cast<int>(table.replicas.size());
  TableLoad load;
  LoadBuilder builder(table, load);
  each_draw(demand, table_place, [&](int p, const Draw& draw) {
    const Pattern& pattern = workload.patterns[p];
    const PatternDemand& one = demand.patterns[p];
    const int origin = replica_of(pattern, table);
    const auto add = [&](int replica, Dimension d, Units units) {
      const ItemType* item = draw.item < 0 ? nullptr : &table.items[draw.item];
      builder.add(replica, draw.target,
                  {p, &pattern.spread, item, d, one.shape.get(), one.level * units.value}, draw.keyed);
    };
    add(origin, Dimension::read, draw.units.read + (cache == Cache::cold ? draw.cache_saved : Units{}));
    for (int r = 0; r < replicas; ++r)
      add(r, Dimension::write, r == origin ? draw.units.write : draw.replicated);
  });
  for (int target = 0; target < table.targets(); ++target) {
    for (const Dimension d : k_dimensions) {
      const auto& measured = table.target_measured(target)[d];
      if (!measured) continue;
      const Shape* shape =
          load.measured
              .emplace_back(std::make_unique<const Shape>(measured_shape(*measured, workload.timeline)))
              .get();
      for (int r = 0; r < (d == Dimension::write ? replicas : 1); ++r) {
        builder.add(r, target, {k_measured, nullptr, nullptr, d, shape, workload.traffic_scale}, true);
        for (int index = 1; index < table.targets() && target == 0 && d == Dimension::write; ++index) {
          builder.add(r, index,
                      {k_measured, nullptr, nullptr, d, shape,
                       workload.traffic_scale * assumed_share_of_measured(*table.index(index))},
                      true);
        }
      }
    }
  }
  for (std::size_t i = 0; i < table.items.size() && table.is_global(); ++i) {
    const double units =
        demand.contents[table_place].types[i].expiries * mean_write_units(table.items[i].profile.size).value;
    for (int r = 1; r < replicas; ++r) {
      builder.add(r, 0,
                  {k_expiry, nullptr, nullptr, Dimension::write, demand.flat.get(),
                   units / demand.flat->month_seconds},
                  false);
    }
  }
  builder.finish();
  return load;
}

}  // namespace ddbcap
