#include "findings/sizing.hpp"

#include <algorithm>
#include <cmath>

namespace ddbcap {

double quota_for(double need) {
  constexpr double k_room = 1.2;
  return std::ceil(need * k_room / 1000 - 1e-5) * 1000;
}

std::vector<std::string> quota_regions(const Table& table, const facts::Lane& lane) {
  if (lane.dimension == Dimension::read) return {table.replicas[lane.replica].region};
  std::vector<std::string> regions;
  regions.reserve(table.replicas.size());
  for (const Replica& site : table.replicas) regions.push_back(site.region);
  return regions;
}

double within_quota(double wanted, double peak, double quota) {
  return std::min(peak <= quota * (1 + k_float_slack) ? std::min(wanted, quota) : quota_for(peak),
                  limit::k_rate);
}

ModeResult at_real_rates(const TableResult& table) {
  ModeResult real = *table.configured;
  for (LaneResult& lane : real.lanes)
    lane.peak = table.demand.load[lane.replica][lane.target].spike[lane.dimension];
  return real;
}

Warmth warmth_of(const ModeResult& on_demand, int target, const Planning& planning, const ModeResult* high) {
  Warmth warmth;
  for (const LaneResult& lane : on_demand.lanes) {
    if (lane.target != target) continue;
    const Dimension d = lane.dimension;
    const double quota = planning.table_quota[d];
    // Warm throughput cannot be set below what the table has grown to, in any region.
    const double now = std::max(lane.granted, std::min(std::ceil(lane.warm * (1 - k_float_slack)), quota));
    // A high guess does not by itself call for a higher quota.
    const double peak =
        std::max(lane.peak.ever, high ? std::min(high->lane(lane.replica, target, d).peak.ever, quota) : 0);
    warmth.now[d] = std::max(warmth.now[d], now);
    warmth.needed[d] =
        std::max({warmth.needed[d], now,
                  peak > now * (1 + k_float_slack) ? within_quota(quota_for(peak), peak, quota) : 0});
  }
  return warmth;
}

Warmth warmth_if_new(const ModeResult& on_demand, int target, const Planning& planning) {
  ModeResult as_new = on_demand;
  for (LaneResult& lane : as_new.lanes) lane.warm = lane.granted;
  return warmth_of(as_new, target, planning);
}

}  // namespace ddbcap
