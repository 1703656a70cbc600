#include <algorithm>
#include <optional>

#include "findings/rules.hpp"
#include "findings/sizing.hpp"

namespace ddbcap {
namespace {

// What one lane has only because it is taken to have served its usual month.
class HistoryRules {
public:
  HistoryRules(const TableView& view, const LaneResult& lane, const LaneRun* if_new)
      : m_view(view),
        m_lane(lane),
        m_if_new(if_new),
        m_load(view.result().demand.load[lane.replica][lane.target]),
        m_place{lane.replica, lane.target, lane.dimension} {}

  std::optional<facts::MayBeNew> warmth() const {
    if (m_lane.policy != nullptr || fails_already(Limit::growth)) return std::nullopt;
    const Peak& spike = m_load.spike[m_lane.dimension];
    if (!is_past(spike.usual, m_lane.granted) && !fails_if_new(Limit::growth)) return std::nullopt;
    const Warmth warmth = warmth_if_new(at_real_rates(m_view.result()), m_lane.target, planning());
    return facts::MayBeNew{m_place, Limit::growth, spike.ever, m_lane.granted,
                           warmth.needed[m_lane.dimension]};
  }

  std::optional<facts::MayBeNew> splits() const {
    if (fails_already(Limit::key)) return std::nullopt;
    double highest = 0;
    for (const HotKey& key : m_load.keys.hottest) {
      if (key.dimension == m_lane.dimension && !is_past(key.spike, key.ready_for(false)))
        highest = std::max(highest, key.spike);
    }
    if (!passes_partition(highest, m_lane.dimension)) return std::nullopt;
    return facts::MayBeNew{m_place, Limit::key, highest, service::k_partition_limit[m_lane.dimension]};
  }

  // A policy that is proposed for a new table comes with a first capacity.
  std::optional<facts::MayBeNew> first_capacity() const {
    const auto& given =
        m_view.table().replicas[m_lane.replica].capacity[m_lane.target].policy[m_lane.dimension];
    if (!given || fails_already(Limit::provisioned) || !fails_if_new(Limit::provisioned)) return std::nullopt;
    const double mean = m_lane.units.usual / m_view.workload().timeline.month().count();
    const bool starts_far_below =
        passes_partition(m_lane.peak.usual, m_lane.dimension) && given->first() < mean / 2;
    if (!starts_far_below && !is_past(m_lane.peak.usual, service::k_new_table_throughput[m_lane.dimension]))
      return std::nullopt;
    return facts::MayBeNew{m_place, Limit::provisioned, m_lane.peak.usual, given->first()};
  }

private:
  const Planning& planning() const { return m_view.workload().planning; }
  bool fails_already(Limit limit) const { return m_lane.fails_at(limit, planning()); }
  bool fails_if_new(Limit limit) const {
    return m_if_new != nullptr && m_if_new->fails_at(limit, planning());
  }

  const TableView& m_view;
  const LaneResult& m_lane;
  const LaneRun* m_if_new;
  const TargetLoad& m_load;
  facts::Lane m_place;
};

}  // namespace

void find_unknown_history(const TableView& view, std::vector<Finding>& findings) {
  if (has_been_in_use(view.table()).has_value()) return;
  const std::vector<LaneResult>& lanes = view.result().configured->lanes;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const LaneResult& lane = lanes[i];
    if (view.table().target_is_new(lane.target)) continue;
    const HistoryRules rules(view, lane, view.result().if_new ? &(*view.result().if_new)[i] : nullptr);
    for (const auto& facts : {rules.warmth(), rules.splits(), rules.first_capacity()}) {
      if (!facts) continue;
      const FindingId id = facts->limit == Limit::growth ? FindingId::needs_prewarm : FindingId::new_unknown;
      Finding& finding = findings.emplace_back(view.lane_finding(id, *facts, facts->lane));
      finding.severity = Severity::warning;
      finding.magnitude = facts->peak;
      if (facts->limit == Limit::key) finding.subject += " key";
    }
  }
}

}  // namespace ddbcap
