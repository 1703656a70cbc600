#include "commands/review/surges.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "capacity/replica_model.hpp"

namespace ddbcap {
namespace {

using InMode = SurgeOutcome::InMode;
using SurgeKey = std::pair<double, std::string>;  // its first start and its name

// What throttles in some minutes of a scene, over all of a table's lanes.
InMode outcome_in(const std::vector<LaneMinutes>& lanes, int first, int end) {
  InMode outcome;
  float worst = 0;
  for (int minute = first; minute < end; ++minute) {
    const double before = outcome.throttled;
    for (const LaneMinutes& lane : lanes) {
      outcome.demanded += value_at(lane.demand, minute);
      if (value_at(lane.shortage, minute) <= 0) continue;
      outcome.throttled += value_at(lane.shortage, minute);
      for (const Limit limit : k_limits) {
        if (limit == Limit::index || value_at(lane.shortages[limit], minute) <= worst) continue;
        worst = value_at(lane.shortages[limit], minute);
        outcome.reason = throttling_reason(limit, lane.target > 0, lane.dimension);
      }
    }
    outcome.minutes += outcome.throttled > before ? 1 : 0;
  }
  return outcome;
}

struct SurgeOnTable {
  const Surge* surge = nullptr;
  InMode worst;
};
using TableOutcomes = std::map<SurgeKey, SurgeOnTable>;

TableOutcomes outcomes_on_table(const Evaluation& evaluation, int place, const ModeResult& mode) {
  const Workload& workload = *evaluation.workload;
  const Table& table = workload.tables[place];
  const TableLoad& load = evaluation.tables[place].demand.load;
  const Calendar calendar = calendar_for(table, load, mode.setup(), workload.timeline);
  TableOutcomes worst;
  if (calendar.surges().empty()) return worst;
  for (const Scene& scene : calendar.scenes()) {
    std::vector<LaneMinutes> lanes;
    for (int replica = 0; replica < std::ssize(load); ++replica)
      std::ranges::move(
          ReplicaModel(workload, table, replica, load, mode.setup(), calendar).run(scene, scene.whole()),
          std::back_inserter(lanes));
    const Window window = scene.counted();
    const auto minute_of = [&](double instant) {
      return static_cast<int>(
          std::clamp<double>(instant - static_cast<double>(window.start), 0, window.minutes));
    };
    for (const Surge* surge : calendar.surges()) {
      for (const double start : scene.whole().starts_of(*surge, window)) {
        const InMode outcome =
            outcome_in(lanes, minute_of(std::floor(start)), minute_of(std::ceil(start + surge->length())));
        InMode& kept =
            worst.try_emplace({surge->start, surge->name}, SurgeOnTable{surge}).first->second.worst;
        if (std::pair(outcome.throttled, outcome.demanded) > std::pair(kept.throttled, kept.demanded))
          kept = outcome;
      }
    }
  }
  return worst;
}

void add_table_outcome(InMode& sum, const InMode& table) {
  if (table.minutes > sum.minutes) sum.reason = table.reason;
  sum.minutes = std::max(sum.minutes, table.minutes);
  sum.throttled += table.throttled;
  sum.demanded += table.demanded;
}

}  // namespace

std::vector<SurgeOutcome> surge_outcomes(const Estimate& estimate) {
  constexpr std::array k_columns{std::pair(OptionKind::configured, &SurgeOutcome::configured),
                                 std::pair(OptionKind::on_demand, &SurgeOutcome::on_demand),
                                 std::pair(OptionKind::provisioned, &SurgeOutcome::provisioned),
                                 std::pair(OptionKind::recommended, &SurgeOutcome::planned)};
  std::vector<std::array<TableOutcomes, k_columns.size()>> tables(estimate.workload().tables.size());
  for_each_index(tables.size(), [&](std::size_t t) {
    // Options that run a table in the same way share one simulation, and so its hours.
    std::map<const void*, std::size_t> simulated;
    for (std::size_t i = 0; i < k_columns.size(); ++i) {
      const Option& option = *estimate.option(k_columns[i].first);
      const auto [same, is_new] = simulated.try_emplace(option.tables[t]->lanes.front().hours.get(), i);
      tables[t][i] =
          is_new ? outcomes_on_table(option.scenario->evaluation, static_cast<int>(t), *option.tables[t])
                 : tables[t][same->second];
    }
  });
  std::map<SurgeKey, SurgeOutcome> outcomes;
  for (const auto& table : tables) {
    for (std::size_t i = 0; i < k_columns.size(); ++i) {
      for (const auto& [key, one] : table[i]) {
        const SurgeOutcome blank{key.second, key.first, one.surge->any_time, one.surge->every,
                                 one.surge->length() < 1};
        add_table_outcome(outcomes.try_emplace(key, blank).first->second.*k_columns[i].second, one.worst);
      }
    }
  }
  std::vector<SurgeOutcome> all;
  all.reserve(outcomes.size());
  for (auto& entry : outcomes) all.push_back(std::move(entry.second));
  return all;
}

}  // namespace ddbcap
