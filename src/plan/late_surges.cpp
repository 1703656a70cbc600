#include "plan/late_surges.hpp"

#include <algorithm>
#include <cmath>

namespace ddbcap {
namespace {

bool has_schedule(const TableSetup& setup) {
  for (const Policies& policies : setup.replicas) {
    for (const ReadWrite<Policy>& both : policies) {
      if (!both.read.schedule.empty() || !both.write.schedule.empty()) return true;
    }
  }
  return false;
}

// Two hours, or for one that comes often, half way to its next time.
int minutes_late(const Surge& surge) {
  constexpr double k_late = 120;
  return static_cast<int>(std::min(k_late, surge.every.value_or(2 * k_late) / 2));
}

// One time of the surge, with the settings that are there for it, until it has ended late.
Scene late_scene(const Surge& surge, int late, const Calendar& calendar) {
  constexpr int k_settling = 180;
  const auto first_day = static_cast<double>(calendar.timeline().start + k_minutes_per_day);
  const double start = surge.every ? surge.start_of(surge.first_from(first_day)) : surge.start;
  Selection selection = calendar.cycle().whole();
  selection.depth = Depth::everything;
  selection.moved = &surge;
  selection.moved_to = start + late;
  const int lead = k_settling + late;
  const int minutes = static_cast<int>(std::ceil(std::clamp<double>(surge.length(), 1, k_minutes_per_day)));
  return {Scene::Kind::coincidence,
          {std::llround(start) - k_settling, lead + minutes},
          lead,
          {{selection, Counted::nowhere}}};
}

}  // namespace

std::optional<LateSurge> worst_when_late(const Evaluation& evaluation, int place, const TableSetup& setup) {
  std::optional<LateSurge> worst;
  if (!has_schedule(setup)) return worst;
  const Workload& workload = *evaluation.workload;
  const Table& table = workload.tables[place];
  const TableLoad& load = evaluation.tables[place].demand.load;
  const Calendar calendar = calendar_for(table, load, setup, workload.timeline);
  for (int replica = 0; replica < std::ssize(load); ++replica) {
    const ReplicaModel model(workload, table, replica, load, setup, calendar);
    for (const Surge* surge : calendar.surges()) {
      if (surge->any_time || surge->kind == Surge::Kind::rise || surge->multiplier <= 1) continue;
      const int late = minutes_late(*surge);
      const Scene scene = late_scene(*surge, late, calendar);
      const int minutes = scene.counted().minutes;
      for (const LaneMinutes& lane : model.run(scene, scene.whole())) {
        const double demanded = sum_of(lane.demand, minutes);
        if (demanded <= 0 || model.policy_of(lane.target, lane.dimension)->schedule.empty()) continue;
        const Share share(sum_of(lane.shortages[Limit::provisioned], minutes) / demanded);
        if (!worst || share > worst->throttled)
          worst = {surge->name, k_minute * late, table.target_name(lane.target), lane.dimension, share};
      }
    }
  }
  return worst;
}

}  // namespace ddbcap
