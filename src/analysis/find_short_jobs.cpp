#include <fmt/format.h>

#include "analysis/partitions.hpp"
#include "analysis/study.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// How far a job's real rate takes something past a limit that no burst lifts.
struct Overload {
  double times = 0;
  std::string what;
};
using Overloads = std::map<const Pattern*, Overload>;

// The worst for each short job in the load. `ceiling` is asked only where there is one.
template <class Ceiling>
void weigh(const Load& load, Dimension dimension, const std::string& where, Ceiling ceiling,
           Overloads& overloads) {
  std::optional<Overload> found;
  for (const Load::Term& term : load.terms()) {
    if (term.shape->within_minute() == 1) continue;
    if (!found) {
      const double peak = load.peak_within_minute(View::checked);
      const double most = ceiling();
      found = {peak / most, fmt::format("{} then takes {} {} units a second, and can serve {}", where,
                                        show_number(peak), name_of(dimension), show_number(most))};
    }
    if (found->times > overloads[term.shape->job].times) overloads[term.shape->job] = *found;
  }
}

double seen_before(const Load& load, const Table& table) {
  return table.is_new.value_or(false) ? 0 : load.peak_within_minute(View::seen);
}

double ceiling_of(const TableContext& context, const LaneResult& lane, const Load& load) {
  const Dimension d = lane.dimension;
  const double quota = context.workload.planning.table_quota[d];
  if (!lane.policy) {
    const double warm = std::max(lane.warm, seen_before(load, context.table) * service::k_on_demand_growth);
    return std::min(
        {warm, quota,
         context.table.replicas[lane.replica].capacity[lane.target].max_units[d].value_or(quota)});
  }
  // Burst serves more than is provisioned, but no more than the partitions can.
  const double partitions =
      partitions_of(context.table, context.contents(), *context.result.configured, lane.target).partitions;
  return std::min(quota, partitions * service::k_partition_limit[d]);
}

}  // namespace

void find_short_jobs(const TableContext& context) {
  const Table& table = context.table;
  Overloads overloads;
  for (const LaneResult& lane : context.result.configured->lanes) {
    const TargetLoad& target = context.load.replicas[lane.replica][lane.target];
    const Load& load = target.load[lane.dimension];
    weigh(
        load, lane.dimension, lane.usage.target, [&] { return ceiling_of(context, lane, load); }, overloads);
    for (const HotKey& key : target.keys.hottest) {
      if (key.dimension != lane.dimension) continue;
      const auto of_key = [&] {
        const double split_for =
            key.unsplittable == Unsplittable::can_split ? seen_before(key.load, table) : 0;
        return std::max(service::k_partition_limit[key.dimension], split_for);
      };
      weigh(key.load, key.dimension, "the hottest " + key.entry, of_key, overloads);
    }
  }
  for (const auto& [job, overload] : overloads) {
    const bool throttles = overload.times > 1 + k_float_slack;
    context.report(
        {.id = "short-job",
         .severity = throttles ? Severity::error : Severity::warning,
         .target = table.name,
         .subject = job->name,
         .magnitude = throttles ? overload.times : 0,
         .at = job->at,
         .message = fmt::format(
             "{} runs for {}, and the other figures spread it over a minute. At its real rate, {}{}.",
             job->name, show(k_minute * job->run->duration), overload.what, throttles ? "" : " at the most"),
         .fix = "Spread it over a minute or more.",
         .patterns = {job->name},
         .cure = {{{"patterns", job->name, "run", "duration"}, "1m"}}});
  }
}

}  // namespace ddbcap
