#include "evaluate/headroom.hpp"

#include <algorithm>
#include <cmath>

#include "evaluate/account.hpp"
#include "evaluate/short_jobs.hpp"
#include "evaluate/vector_peaks.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void keep_least(std::optional<Headroom>& least, Headroom other) {
  if (!least || other.multiple < least->multiple) least = std::move(other);
}

Headroom at_limit(double multiple, const Table& table, const LaneRun& lane, Limit limit) {
  return {multiple,
          table.target_name(lane.target),
          table.replicas[lane.replica].region,
          lane.dimension,
          describe(limit),
          throttling_reason(limit, lane.target > 0, lane.dimension)};
}

// The limit that a short job or event passes at its real rate.
std::optional<Limit> passed_for_seconds(const Evaluation& evaluation, int place, const LaneRun& lane,
                                        const TargetLoad& load, double served) {
  if (!load.load[lane.dimension].has_spike()) return std::nullopt;
  const bool is_new = evaluation.workload->tables[place].target_is_new(lane.target);
  for (const HotKey& key : load.keys.hottest) {
    if (key.dimension == lane.dimension && key.load.has_spike() && is_past(key.spike, key.ready_for(is_new)))
      return Limit::key;
  }
  const Spike spike = spike_of(evaluation, place, lane, load, served);
  return is_past(spike.peak, spike.most) ? std::optional(spike.limit) : std::nullopt;
}

// Runs one table's configured capacity, with its policies held as they are, under more or less traffic.
std::optional<Headroom> throttles_at(const Evaluation& evaluation, int place, double multiple, bool sudden) {
  const Workload& workload = *evaluation.workload;
  const Table& table = workload.tables[place];
  const TableDemand demand =
      demand_on_table(workload, evaluation.demand, *evaluation.shapes, place, {multiple});
  const double served = sudden ? 1 / multiple : 1;
  for (const LaneRun& run :
       simulate_table(workload, table, demand.load, evaluation.tables[place].configured->setup(), served)) {
    for (const Limit limit : k_limits) {
      if (limit != Limit::index && run.fails_at(limit, workload.planning))
        return at_limit(multiple, table, run, limit);
    }
    if (const auto limit =
            passed_for_seconds(evaluation, place, run, demand.load[run.replica][run.target], served))
      return at_limit(multiple, table, run, *limit);
  }
  return std::nullopt;
}

bool holds_as_planned(const Evaluation& evaluation, int place, bool sudden) {
  const TableResult& table = evaluation.tables[place];
  return table.configured->excess_throttled(evaluation.workload->planning) == 0 &&
         (table.spikes.empty() || !throttles_at(evaluation, place, 1, sudden));
}

// The limits that need no simulation, since their loads are in proportion to the traffic.
std::optional<Headroom> proportional_headroom(const Evaluation& evaluation) {
  const Workload& workload = *evaluation.workload;
  std::optional<Headroom> least;
  // Provisioned tables share a quota, and cannot serve more than it together.
  for (const auto& [place, peak] : provisioned_peaks(evaluation, &SceneHours::demand)) {
    const auto& [region, d] = place;
    if (peak <= 0) continue;
    keep_least(least, {workload.planning.account_quota[d] / peak, "the account", region, d,
                       "the account quota", throttling_reason(Limit::quota, false, d)});
  }
  for (int place = 0; place < std::ssize(workload.tables); ++place) {
    const Table& table = workload.tables[place];
    for (const VectorPeak& peak : vector_peaks(evaluation, place)) {
      if (peak.bytes.value <= 0) continue;
      keep_least(least,
                 {service::k_vector_key_limit[peak.dimension] / peak.bytes, table.target_name(peak.target),
                  table.replicas[peak.replica].region, peak.dimension, "a vector index's partition key"});
    }
    for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
      for (const HeldItem& item : evaluation.tables[place].demand.load[replica][0].held) {
        if (item.transactions <= 0) continue;
        const double most = transactions_at(item.failing_share(), workload.planning.transaction_time);
        keep_least(least, {most / item.transactions, table.name, table.replicas[replica].region,
                           Dimension::write, "transactions on one item", "TransactionConflict"});
      }
    }
  }
  return least;
}

// Lowers `least` to the multiple at which this table throttles, if that is lower.
void lower_to_table(const Evaluation& evaluation, int place, bool sudden, std::optional<Headroom>& least) {
  constexpr double k_precision = 1.0002;
  constexpr double k_least = 1e-4;
  const ModeResult& configured = *evaluation.tables[place].configured;
  if (configured.demanded <= 0 || (sudden && configured.mode() != Mode::on_demand)) return;
  // Past twice the quota on average, half of the units throttle. Most tables need only one run, at the
  // least so far.
  double high = least ? least->multiple / k_precision / k_precision : limit::k_number;
  for (const LaneResult& lane : configured.lanes) {
    const Planning& planning = evaluation.workload->planning;
    const double mean = lane.demanded / evaluation.workload->timeline.month().count();
    const double level = planning.throttle_tolerance > 0 ? mean : lane.peak.ever;
    if (level > 0) high = std::min(high, 2 * planning.table_quota[lane.dimension] / level);
  }
  std::optional<Headroom> found = throttles_at(evaluation, place, high, sudden);
  if (!found) return;
  const bool holds_today = holds_as_planned(evaluation, place, sudden);
  double low = high > 1 && holds_today ? 1 : std::min(k_least, high / 2);
  if (!holds_today && high > 1) {
    if (auto today = throttles_at(evaluation, place, 1, sudden)) found = today;
  }
  while (found->multiple / low > k_precision) {
    const double middle = std::sqrt(low * found->multiple);
    if (auto at_middle = throttles_at(evaluation, place, middle, sudden)) {
      found = at_middle;
    } else {
      low = middle;
    }
  }
  least = found;
  least->multiple = low;
}

std::optional<Headroom> rounded(std::optional<Headroom> least) {
  if (least)
    least->multiple =
        std::min(round_half_up(least->multiple, 3), least->multiple < 1 ? 0.999 : limit::k_number);
  return least;
}

}  // namespace

std::optional<Headroom> find_headroom(const Evaluation& evaluation, bool sudden) {
  std::optional<Headroom> least = proportional_headroom(evaluation);
  for (int place = 0; place < std::ssize(evaluation.tables); ++place)
    lower_to_table(evaluation, place, sudden, least);
  return rounded(least);
}

std::optional<Headroom> find_table_headroom(const Evaluation& evaluation, int place) {
  std::optional<Headroom> least;
  lower_to_table(evaluation, place, false, least);
  return rounded(least);
}

std::optional<Headroom> find_unchecked_headroom(const Evaluation& evaluation) {
  std::optional<Headroom> least;
  for (std::size_t place = 0; place < evaluation.tables.size(); ++place) {
    const TableResult& result = evaluation.tables[place];
    for (const LaneResult& lane : result.configured->lanes) {
      const double on_key = result.demand.load[lane.replica][lane.target].keys.unknown[lane.dimension];
      if (on_key <= 0) continue;
      keep_least(least, at_limit(service::k_partition_limit[lane.dimension] / on_key,
                                 evaluation.workload->tables[place], lane, Limit::key));
    }
  }
  return least;
}

}  // namespace ddbcap
