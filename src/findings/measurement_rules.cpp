#include <cmath>

#include "findings/rules.hpp"

namespace ddbcap {
namespace {

constexpr Share k_much_filled{0.1};
constexpr Share k_capacity_tolerance{0.1};

void find_gaps_in_series(const TableView& view, const LaneResult& lane, const Measurement& series,
                         std::vector<Finding>& findings) {
  const facts::Lane place{lane.replica, lane.target, lane.dimension};
  if (series.throttle_events > 0)
    findings.push_back(view.lane_finding(FindingId::demand_understated,
                                         facts::Understated{lane.dimension, series.throttle_events}, place));
  if (series.is_partial || series.filled_share > k_much_filled)
    findings.push_back(view.lane_finding(
        FindingId::series_incomplete,
        facts::SeriesIncomplete{lane.dimension, Share(series.filled_share), series.is_partial}, place));
}

}  // namespace

void find_measurement_problems(const TableView& view, std::vector<Finding>& findings) {
  const Table& table = view.table();
  facts::CapacityDiffers capacity;
  for (const LaneResult& lane : view.result().configured->lanes) {
    const auto& series = table.target_measured(lane.target)[lane.dimension];
    if (lane.replica != 0 || !series) continue;
    find_gaps_in_series(view, lane, *series, findings);
    // Capacity that --set or the plan gives is meant to differ.
    const SourcePtr& given_in = table.home().capacity[lane.target].at.file;
    if (!series->recorded_capacity || lane.policy == nullptr || (given_in && given_in->is_flag())) continue;
    capacity.recorded += view.evaluation.prices.cost(
        lane.usage, *series->recorded_capacity * view.workload().timeline.month_hours());
    capacity.configured += lane.cost;
  }
  const double difference = std::abs((capacity.recorded - capacity.configured).value);
  const bool is_as_measured = view.patterns().empty() && view.workload().traffic_scale == 1;
  if (is_as_measured &&
      difference >= std::max(k_worth_saying, capacity.configured * k_capacity_tolerance).value)
    findings.push_back(view.finding(FindingId::capacity_differs, capacity));
}

}  // namespace ddbcap
