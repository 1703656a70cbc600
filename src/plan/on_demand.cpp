#include "plan/on_demand.hpp"

#include <fmt/format.h>

#include <cmath>

#include "evaluate/services.hpp"
#include "model/text.hpp"
#include "plan/aws_cli.hpp"
#include "plan/edits.hpp"

namespace ddbcap {

Remedy prewarm(const Scenario& scenario, int place, int target, const Warmth& warmth, bool is_certain) {
  const Table& table = scenario.workload().tables[place];
  const ReadWrite<double>& units = warmth.needed;
  const Dollars cost = warming_cost(scenario.evaluation.prices, table, warmth.now, units);
  return {.id = RemedyId::needs_prewarm,
          .table = place,
          .target = table.target_name(target),
          .at = table.target_at(target),
          .text = fmt::format("{} to {} read and {} write units a second. It costs about {} once (an assumed "
                              "rate), takes minutes, and cannot be undone.",
                              is_certain ? "Pre-warm it" : "If the table is new, pre-warm it",
                              show_number(units.read), show_number(units.write),
                              show(cost, scenario.workload().pricing.currency)),
          .edits = {{keys_of(table, target, {"warm_throughput"}),
                     map_value({{"read", number_value(units.read)}, {"write", number_value(units.write)}})}},
          .subject = table.target_name(target),
          .lead = Lead::days,
          .commands = {TableCommands(scenario.workload(), place).prewarm(target, units)},
          .prewarm = Prewarm{units, cost}};
}

Remedy set_maximum(const Scenario& scenario, int place, const LaneResult& lane, const ModeResult& high) {
  const Workload& workload = scenario.workload();
  const Table& table = workload.tables[place];
  const Dimension d = lane.dimension;
  const double quota = workload.planning.table_quota[d];
  double peak = 0;
  Dollars price;  // a write is paid for in every region
  for (const LaneResult& other : high.lanes) {
    if (other.target != lane.target || other.dimension != d) continue;
    peak = std::max(peak, other.peak.ever);
    if (d == Dimension::write || other.replica == lane.replica)
      price += scenario.evaluation.prices.of(other.usage);
  }
  // A high guess does not by itself call for a higher quota.
  peak = std::min(peak, std::max(lane.peak.ever, quota));
  const double step = std::pow(10, std::floor(std::log10(std::max(peak, 10.0))));
  const double most = within_quota(std::ceil(2 * peak / step) * step, peak, quota);

  const std::string key = fmt::format("max_{}", name_of(d));
  const int replica = d == Dimension::write ? 0 : lane.replica;
  const bool has_one = table.replicas[replica].capacity[lane.target].max_units[d].has_value();
  Remedy remedy{
      has_one ? RemedyId::throttling : RemedyId::guard, place, lane.usage.target,
      table.target_at(lane.target),
      fmt::format("{} {}{} to {}: a runaway then costs at most {} an hour.", has_one ? "Raise" : "Set", key,
                  replica > 0 ? table.where(replica) : "", show_number(most),
                  show(price * (most * k_hour.count()), workload.pricing.currency))};
  if (replica > 0) remedy.edits = replicas_as_map(*scenario.loaded, place);
  remedy.edits.push_back(
      {keys_in_replica(table, replica, lane.target, {"capacity", key}), number_value(most)});
  remedy.subject = lane.usage.target + key + table.replicas[replica].region;
  remedy.lead = has_one ? Lead::days : Lead::night_before;
  return remedy;
}

}  // namespace ddbcap
