#include "evaluate/table_demand.hpp"

#include <algorithm>

#include "metering/rules.hpp"

namespace ddbcap {
namespace {

// How many items of each type there are, with all that the month inserts, where they are few enough to make a
// key hot.
std::vector<std::optional<double>> few_items_of(const Table& table, const Demand& demand, int place) {
  constexpr double k_many = 10'000;
  const Contents& contents = demand.contents[place];
  std::vector<double> counts;
  counts.reserve(contents.types.size());
  for (const Contents::Type& type : contents.types) {
    const bool is_counted = type.basis == Contents::Basis::counted && type.count > 0;
    const double described = contents.from_description ? contents.targets[0].count : 0;
    counts.push_back(is_counted || described > 0 ? std::max({type.count, described, 1.0}) : k_many);
  }
  each_draw(demand, place, [&](const Stream& one, const Draw& draw) {
    if (draw.flow.inserts <= 0 || one.level <= 0) return;
    // What only begins after the month has no requests in it.
    const double requests = one.requests.total() + one.requests.outside_month();
    counts[draw.item] += requests > 0 ? draw.flow.inserts * requests : k_many;
  });
  std::vector<std::optional<double>> few(table.items.size());
  for (std::size_t i = 0; i < few.size(); ++i) {
    if (counts[i] < k_many) few[i] = counts[i];
  }
  return few;
}

// An insert or a delete meets each item once, and a query names none.
Share share_on_stored(const Action& action) {
  if (action.verb == Verb::put) return action.overwrites;
  const bool names_one =
      action.verb == Verb::get || action.verb == Verb::update || action.verb == Verb::check;
  return names_one ? action.misses.rest() : Share();
}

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
        m_keyed(m_replicas, std::vector<std::vector<KeyedTraffic>>(m_table.targets())),
        m_item_requests(m_replicas),
        m_few_items(few_items_of(m_table, demand, place)) {
    m_result.load.assign(m_replicas, std::vector<TargetLoad>(m_table.targets()));
  }

  TableDemand build() {
    for (const int stream : m_demand.streams_of[m_place]) add_stream(m_demand.streams[stream]);
    for (int target = 0; target < m_table.targets(); ++target) {
      for (const Dimension d : k_dimensions) add_measured(target, d);
    }
    if (m_table.is_global()) add_expiries();
    find_peaks();
    return std::move(m_result);
  }

private:
  void add(int caller, int replica, int target, KeyedTraffic traffic, const Monthly& units, bool keyed) {
    traffic.weight *= m_conditions.multiple;
    if (traffic.weight <= 0) return;
    const int owner = m_table.capacity_owner(target);
    TargetLoad& load = m_result.load[replica][owner];
    load.load[traffic.dimension].add(*traffic.shape, traffic.weight);
    load.units[traffic.dimension] += units * m_conditions.multiple;
    if (keyed) m_keyed[replica][owner].push_back(traffic);
    m_result.contributions.push_back(
        {traffic.pattern, replica, target, traffic.dimension, units * m_conditions.multiple, caller});
  }

  // More traffic fills the table further, and a Scan of everything then reads more each time.
  Metered scan_at_multiple(const Pattern& pattern) const {
    std::vector<Contents> contents(m_place + 1);
    contents[m_place] = contents_at(m_workload, m_demand, m_place, m_conditions.multiple);
    return meter(pattern, m_workload, contents);
  }

  // `each` is what one request of the pattern takes.
  KeyedTraffic traffic_of(const Stream& stream, const Draw& draw, Dimension d, double each) const {
    const double level = m_conditions.high_guesses ? stream.high_level : stream.level;
    KeyedTraffic traffic{
        stream.pattern, &m_workload.patterns[stream.pattern].spread, nullptr, d, stream.shape, level * each};
    if (draw.item < 0) return traffic;
    traffic.item = &m_table.items[draw.item];
    // Even one item can give a GSI's key a new value with every write.
    const bool is_on_table = m_table.capacity_owner(draw.target) == 0;
    const Action& action = stream.request->metered_actions()[draw.action];
    if (m_few_items[draw.item] && action.misses < 1 && (is_on_table || d == Dimension::read))
      traffic.few_items = *m_few_items[draw.item] / action.misses.rest();
    if (is_on_table) traffic.on_stored = share_on_stored(action);
    return traffic;
  }

  // A Scan falls evenly on the keys, which matters only where they are very few.
  void add_scan_to_keys(KeyedTraffic traffic, int replica) {
    double items = 0;
    for (const std::optional<double>& few : m_few_items) {
      if (!few) return;
      items += *few;
    }
    if (items == 0 || traffic.weight <= 0) return;
    traffic.item = &m_table.items.front();
    m_even.try_emplace(spread_name(m_table.key.partition, traffic.item),
                       Spread{.distinct = items, .at = m_table.at});
    traffic.of_pattern = &m_even;
    traffic.weight *= m_conditions.multiple;
    m_keyed[replica][0].push_back(traffic);
  }

  void add_item_requests(const Stream& stream, const Draw& draw, int origin) {
    const Pattern& pattern = *stream.request;
    const Action& action = pattern.metered_actions()[draw.action];
    if (draw.target != 0 || !(pattern.transactional || is_write(action.verb))) return;
    const double items = std::ranges::find(action.items, draw.item, &ItemCount::type)->count.mean();
    const KeyedTraffic requests =
        traffic_of(stream, draw, Dimension::write,
                   items * action.times * pattern.fan_out * (1 + pattern.retries) * m_conditions.multiple);
    ItemRequests& all = m_item_requests[origin];
    (pattern.transactional && is_write(action.verb) ? all.holding : all.meeting).push_back(requests);
  }

  void add_stream(const Stream& stream) {
    const Pattern& pattern = *stream.request;
    const int origin = replica_of(pattern, m_table);
    // Capacity must serve the hours in which a cluster is off, and the bill only its share of them.
    const std::optional<Dax>& dax = m_table.replicas[origin].dax;
    const bool is_cold =
        m_conditions.cold_cache || (dax && dax->runs && *dax->runs < m_workload.timeline.month());
    const bool grows = m_conditions.multiple != 1 && scans_everything(pattern);
    const Metered grown = grows ? scan_at_multiple(pattern) : Metered{};
    for (const Draw& draw : (grows ? grown : *stream.metered).draws) {
      if (draw.table != m_place) continue;
      const auto take = [&](int replica, Dimension d, Units served, Units billed) {
        add(stream.caller, replica, draw.target, traffic_of(stream, draw, d, served.value),
            stream.requests * billed.value, draw.keyed);
      };
      add_item_requests(stream, draw, origin);
      if (!draw.keyed && draw.target == 0 && pattern.metered_actions()[draw.action].verb == Verb::scan) {
        // What the partitions without items take falls on no key.
        const double stored = read_units(m_demand.contents[m_place].targets[0].size).value;
        const double each = std::min(draw.units.read.value, stored * (pattern.actions[0].strong ? 1 : 0.5));
        add_scan_to_keys(traffic_of(stream, draw, Dimension::read, each), origin);
      }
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
    const auto take = [&](int replica, int taker, double share) {
      KeyedTraffic traffic{k_measured, nullptr, nullptr, d, &shape, level * share};
      // What was served without throttling had no key past the limit, though one may have been close to it.
      constexpr double k_close = 0.99;
      const double served = shape.base().top() * share;
      if (series->throttle_events == 0 && !m_table.target_is_new(taker) && passes_partition(served, d))
        traffic.most_on_key = Share(service::k_partition_limit[d] * k_close / served);
      add(k_measured, replica, taker, traffic, seconds * traffic.weight, true);
    };
    if (d == Dimension::read) return take(0, target, 1);
    for (int replica = 0; replica < m_replicas; ++replica) {
      take(replica, target, 1);
      for (int index = 1; index < m_table.targets() && target == 0; ++index)
        take(replica, index, assumed_share_of_measured(*m_table.index(index)));
    }
  }

  void add_expiries() {
    for (std::size_t i = 0; i < m_table.items.size(); ++i) {
      const double units = m_demand.contents[m_place].types[i].expiries *
                           mean_write_units(m_table.items[i].profile.size).value;
      const double rate = units / m_workload.timeline.month().count();
      for (int replica = 1; replica < m_replicas; ++replica)
        add(k_expiry, replica, 0, {k_expiry, nullptr, nullptr, Dimension::write, &m_shapes.flat(), rate},
            {units}, false);
    }
  }

  void find_peaks() {
    const Peaks peaks(loads_of(m_result.load), m_workload.timeline);
    KeySettings settings{m_workload.planning.utilization(), m_workload.traffic_scale * m_conditions.multiple};
    for (int replica = 0; replica < m_replicas; ++replica) {
      for (int target = 0; target < m_table.targets(); ++target) {
        TargetLoad& load = m_result.load[replica][target];
        const std::vector<Served>& served = m_table.replicas[replica].served;
        settings.served_on_key = served.empty() ? std::nullopt : std::optional(served[target].on_one_key);
        load.keys = key_loads(m_table, target, m_keyed[replica][target], peaks, settings);
        for (const Dimension d : k_dimensions) {
          load.peak[d] = peaks.by_minute(load.load[d]);
          load.spike[d] = peaks.by_second(load.load[d]);
        }
      }
      m_result.load[replica][0].held = held_items(m_table, m_item_requests[replica], peaks);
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
  std::vector<ItemRequests> m_item_requests;
  std::vector<std::optional<double>> m_few_items;
  Spreads m_even;  // how a Scan falls on the keys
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

std::optional<bool> has_been_in_use(const Table& table) {
  if (table.is_new) return !*table.is_new;
  bool is_shown = table.stored && table.stored->count > 0;
  for (int target = 0; target < table.targets(); ++target)
    is_shown |= table.target_measured(target).read || table.target_measured(target).write;
  return is_shown ? std::optional(true) : std::nullopt;
}

std::string contributor_name(const Workload& workload, int caller) {
  if (caller >= 0) return workload.caller(caller).name;
  return caller == k_measured ? "(measured)" : "(TTL deletes)";
}

}  // namespace ddbcap
