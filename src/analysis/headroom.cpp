#include <algorithm>
#include <cmath>

#include "analysis/review.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// Runs one table's configured capacity, with its policies held as they are, under more or less traffic.
class Probe {
public:
  Probe(const Study& study, int place, bool sudden)
      : m_workload(*study.workload),
        m_table(m_workload.tables[place]),
        m_configured(*study.tables[place].configured),
        m_load(load_on_table(m_workload, study.demand, place)),
        m_sudden(sudden) {}

  std::optional<Headroom> throttles_at(double multiple) const {
    const int minutes = m_workload.timeline.minutes;
    for (int replica = 0; replica < std::ssize(m_table.replicas); ++replica) {
      ReplicaModel model(m_workload, m_table, replica, m_load.replicas[replica],
                         {multiple, m_sudden ? 1 : multiple});
      for (const LaneRun& run :
           model.run(m_configured.mode, m_configured.policies(replica, m_table.targets()))) {
        for (const Limit limit : k_limits) {
          if (limit == Limit::index || run.by(limit).empty()) continue;
          if (sum_of(run.by(limit), minutes) <=
              m_workload.planning.throttle_tolerance * sum_of(*run.demand, minutes))
            continue;
          return Headroom{multiple,
                          m_table.target_name(run.target),
                          m_table.replicas[replica].region,
                          run.dimension,
                          limit,
                          throttling_reason(limit, run.target > 0, run.dimension)};
        }
      }
    }
    return std::nullopt;
  }

private:
  const Workload& m_workload;
  const Table& m_table;
  const ModeResult& m_configured;
  TableLoad m_load;
  bool m_sudden;
};

// Provisioned tables share a quota, and cannot serve more than it together.
std::optional<Headroom> account_headroom(const Study& study) {
  std::optional<Headroom> least;
  for (const auto& [place, hourly] : study.provisioned_by_region(&LaneResult::hourly_peak)) {
    if (peak_of(hourly) <= 0) continue;
    const double multiple = study.workload->planning.account_quota[place.second] / peak_of(hourly);
    if (least && least->multiple <= multiple) continue;
    least = Headroom{multiple,     "the account", place.first,
                     place.second, Limit::quota,  throttling_reason(Limit::quota, false, place.second)};
  }
  return least;
}

}  // namespace

std::optional<Headroom> find_headroom(const Study& study, bool sudden) {
  constexpr double k_precision = 1.0002;
  constexpr double k_least = 1e-4;
  std::optional<Headroom> least = account_headroom(study);
  for (int t = 0; t < std::ssize(study.tables); ++t) {
    const ModeResult& configured = *study.tables[t].configured;
    if (configured.demanded <= 0 || (sudden && configured.mode != Mode::on_demand)) continue;
    // Past twice the quota on average, half of the units throttle. Most tables need only one run, at the
    // least so far.
    double high = least ? least->multiple / k_precision / k_precision : limit::k_number;
    for (const LaneResult& lane : configured.lanes) {
      if (lane.demanded > 0)
        high = std::min(high, 2 * study.workload->planning.table_quota[lane.dimension] * 60 *
                                  study.workload->timeline.minutes / lane.demanded);
    }
    const Probe probe(study, t, sudden);
    std::optional<Headroom> found = probe.throttles_at(high);
    if (!found) continue;
    double low = high > 1 && configured.throttled == 0 ? 1 : std::min(k_least, high / 2);
    if (configured.throttled > 0 && high > 1) {
      if (auto today = probe.throttles_at(1)) found = today;
    }
    while (found->multiple / low > k_precision) {
      const double middle = std::sqrt(low * found->multiple);
      if (auto at_middle = probe.throttles_at(middle)) {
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
