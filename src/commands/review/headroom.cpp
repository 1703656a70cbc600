#include "commands/review/headroom.hpp"

#include <algorithm>
#include <cmath>

#include "evaluate/account.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// Runs one table's configured capacity, with its policies held as they are, under more or less traffic.
std::optional<Headroom> throttles_at(const Evaluation& evaluation, int place, double multiple, bool sudden) {
  const Workload& workload = *evaluation.workload;
  const Table& table = workload.tables[place];
  const TableDemand demand =
      demand_on_table(workload, evaluation.demand, *evaluation.shapes, place, {multiple});
  for (const LaneRun& run :
       simulate_table(workload, table, demand.load, evaluation.tables[place].configured->setup(),
                      sudden ? 1 / multiple : 1)) {
    for (const Limit limit : k_limits) {
      if (limit == Limit::index || !run.fails_at(limit, workload.planning)) continue;
      return Headroom{multiple,
                      table.target_name(run.target),
                      table.replicas[run.replica].region,
                      run.dimension,
                      limit,
                      throttling_reason(limit, run.target > 0, run.dimension)};
    }
  }
  return std::nullopt;
}

// Provisioned tables share a quota, and cannot serve more than it together.
std::optional<Headroom> account_headroom(const Evaluation& evaluation) {
  std::optional<Headroom> least;
  for (const auto& [place, peak] : provisioned_peaks(evaluation, &SceneHours::demand)) {
    const auto& [region, dimension] = place;
    if (peak <= 0) continue;
    const double multiple = evaluation.workload->planning.account_quota[dimension] / peak;
    if (least && least->multiple <= multiple) continue;
    least = Headroom{multiple,  "the account", region,
                     dimension, Limit::quota,  throttling_reason(Limit::quota, false, dimension),
                     true};
  }
  return least;
}

}  // namespace

std::optional<Headroom> find_headroom(const Evaluation& evaluation, bool sudden) {
  constexpr double k_precision = 1.0002;
  constexpr double k_least = 1e-4;
  std::optional<Headroom> least = account_headroom(evaluation);
  for (int t = 0; t < std::ssize(evaluation.tables); ++t) {
    const ModeResult& configured = *evaluation.tables[t].configured;
    if (configured.demanded <= 0 || (sudden && configured.mode() != Mode::on_demand)) continue;
    // Past twice the quota on average, half of the units throttle. Most tables need only one run, at the
    // least so far.
    double high = least ? least->multiple / k_precision / k_precision : limit::k_number;
    for (const LaneResult& lane : configured.lanes) {
      const Planning& planning = evaluation.workload->planning;
      const double mean = lane.demanded / evaluation.workload->timeline.month().count();
      const double level = planning.throttle_tolerance > 0 ? mean : lane.peak.ever;
      if (level > 0) high = std::min(high, 2 * planning.table_quota[lane.dimension] / level);
    }
    std::optional<Headroom> found = throttles_at(evaluation, t, high, sudden);
    if (!found) continue;
    const bool holds_today = configured.excess_throttled(evaluation.workload->planning) == 0;
    double low = high > 1 && holds_today ? 1 : std::min(k_least, high / 2);
    if (!holds_today && high > 1) {
      if (auto today = throttles_at(evaluation, t, 1, sudden)) found = today;
    }
    while (found->multiple / low > k_precision) {
      const double middle = std::sqrt(low * found->multiple);
      if (auto at_middle = throttles_at(evaluation, t, middle, sudden)) {
        found = at_middle;
      } else {
        low = middle;
      }
    }
    least = found;
    least->multiple = low;
  }
  if (least)
    least->multiple =
        std::min(round_half_up(least->multiple, 3), least->multiple < 1 ? 0.999 : limit::k_number);
  return least;
}

}  // namespace ddbcap
