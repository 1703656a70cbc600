#include "plan/late_surges.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/limits.hpp"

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

// Two hours, and then so late that it misses all of its minimum. Never past half way to its next time.
std::array<int, 2> delays_of(const Surge& surge) {
  constexpr double k_late = 120;
  const double most = std::min<double>(surge.every.value_or(limit::k_number) / 2, k_minutes_per_day);
  const double past_its_end = std::max(k_late, (std::ceil(surge.length() / 60) + 1) * 60);
  return {static_cast<int>(std::min(k_late, most)), static_cast<int>(std::min(past_its_end, most))};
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

// Of the lanes that have a schedule.
LateSurge worst_lane(const ReplicaModel& model, const Table& table, const Scene& scene, LateSurge worst) {
  const int minutes = scene.counted().minutes;
  for (const LaneMinutes& lane : model.run(scene, scene.whole())) {
    const double demanded = sum_of(lane.demand, minutes);
    if (demanded <= 0 || model.policy_of(lane.target, lane.dimension)->schedule.empty()) continue;
    const Share share(sum_of(lane.shortages[Limit::provisioned], minutes) / demanded);
    if (share > worst.throttled)
      worst = {worst.name, worst.late, table.target_name(lane.target), lane.dimension, share};
  }
  return worst;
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
      for (const int late : delays_of(*surge)) {
        const LateSurge found =
            worst_lane(model, table, late_scene(*surge, late, calendar), {surge->name, k_minute * late});
        if (!worst || found.throttled > worst->throttled) worst = found;
        if (found.throttled > 0) break;
      }
    }
  }
  return worst;
}

}  // namespace ddbcap
