#include "commands/shared/settings_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "commands/shared/sections.hpp"
#include "commands/shared/time_words.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

constexpr std::size_t k_settings_shown = 2 * k_rows_shown;

// All that is set for the reads or the writes of one table or GSI in one region.
struct LaneSettings {
  std::string name;
  TableClass table_class = TableClass::standard;
  std::optional<Policy> policy;
  std::optional<double> on_demand_maximum;
  double warm = 0;

  bool operator==(const LaneSettings&) const = default;
};

std::vector<LaneSettings> settings_of(const Scenario& scenario, int place) {
  const Table& table = scenario.workload().tables[place];
  std::vector<LaneSettings> all;
  for (const LaneResult& lane : scenario.evaluation.tables[place].configured->lanes) {
    const Replica& site = table.replicas[lane.replica];
    all.push_back(
        {fmt::format("{} {}s{}", lane.usage.target, name_of(lane.dimension), table.where(lane.replica)),
         site.table_class, lane.policy != nullptr ? std::optional(*lane.policy) : std::nullopt,
         site.capacity[lane.target].max_units[lane.dimension],
         table.target_warm(lane.target)[lane.dimension]});
  }
  return all;
}

std::vector<std::string> settings_row(const LaneSettings& lane) {
  const std::string warm = lane.warm > 0 ? show_number(lane.warm) : "";
  if (!lane.policy) {
    return {lane.name,
            name_of(Mode::on_demand),
            name_of(lane.table_class),
            "",
            lane.on_demand_maximum ? show_number(*lane.on_demand_maximum) : "not set",
            "",
            warm};
  }
  const Policy& policy = *lane.policy;
  return {lane.name,
          name_of(Mode::provisioned),
          name_of(lane.table_class),
          show_number(policy.is_fixed() ? policy.first() : policy.min),
          show_number(policy.is_fixed() ? policy.first() : policy.max),
          policy.target ? show_percent(*policy.target) : "none",
          warm};
}

std::string show_bounds(const ScheduledAction& action) {
  const std::string minimum = action.min ? show_number(*action.min) : "unchanged";
  return action.max ? fmt::format("{} (maximum {})", minimum, show_number(*action.max)) : minimum;
}

// Reads and writes that change at the same time share a row.
void add_schedules(doc::Table& schedules, const Scenario& scenario, int place) {
  const Table& table = scenario.workload().tables[place];
  std::map<std::pair<std::string, std::string>, std::size_t> rows;
  for (const LaneResult& lane : scenario.evaluation.tables[place].configured->lanes) {
    if (lane.policy == nullptr) continue;
    const std::string name = lane.usage.target + table.where(lane.replica);
    for (const ScheduledAction& action : lane.policy->schedule) {
      const std::string when = show_firing(action, scenario.workload().timeline);
      const auto [row, is_new] = rows.try_emplace({name, when}, schedules.rows.size());
      if (is_new) schedules.rows.push_back({name, when, "unchanged", "unchanged"});
      schedules.rows[row->second][lane.dimension == Dimension::read ? 2 : 3] = show_bounds(action);
    }
  }
}

std::vector<int> tables_to_show(const Stage& stage, const Stage* before) {
  const std::vector<TableResult>& tables = stage.scenario->evaluation.tables;
  std::set<int> changed;
  for (const Remedy& remedy : stage.remedies) changed.insert(remedy.table);
  std::vector<int> places(tables.size());
  std::ranges::iota(places, 0);
  if (before != nullptr) {
    std::erase_if(places, [&](int place) {
      return settings_of(*stage.scenario, place) == settings_of(*before->scenario, place);
    });
  }
  std::ranges::stable_sort(places, std::greater(), [&](int place) {
    return std::pair(changed.contains(place), tables[place].list_cost());
  });
  return places;
}

}  // namespace

void add_settings(doc::Document& document, const Stage& stage, const Stage* before) {
  doc::Table settings{{{"Table or index"},
                       {"Mode"},
                       {"Class"},
                       {"Minimum units", true},
                       {"Maximum units", true},
                       {"Target use", true},
                       {"Warm throughput", true}}};
  doc::Table schedules{
      {{"Table or index"}, {"Scheduled time"}, {"New read minimum", true}, {"New write minimum", true}}};
  const std::vector<int> places = tables_to_show(stage, before);
  std::size_t shown = 0;
  for (; shown < places.size(); ++shown) {
    const std::vector<LaneSettings> lanes = settings_of(*stage.scenario, places[shown]);
    // A table is shown whole or not at all, since half of its settings would mislead.
    if (shown > 0 && settings.rows.size() + lanes.size() > k_settings_shown) break;
    std::ranges::transform(lanes, std::back_inserter(settings.rows), settings_row);
    add_schedules(schedules, *stage.scenario, places[shown]);
  }
  add_table(document, without_empty_columns(std::move(settings)), "row", 2 * k_settings_shown);
  add_table(document, std::move(schedules), "scheduled change", k_settings_shown);
  add_left_out(document, places.size() - shown, "table");
}

}  // namespace ddbcap
