#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "load/reader.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// Contributor Insights scores a key as its read units and three times its write units.
constexpr ReadWrite<double> k_score_of_unit{1, 3};

// In a second. Each request takes at least half a read unit, or one write unit.
double least_score_of(const Workload& workload, int place) {
  constexpr ReadWrite<double> k_least_units{0.5, 1};
  double score = 0;
  const auto add = [&](const Pattern& pattern, Rate rate) {
    for (const Action& action : pattern.actions) {
      const Dimension d = is_write(action.verb) ? Dimension::write : Dimension::read;
      if (action.table == place && action.target == 0 && !action.cache_hits)
        score += rate.value * k_least_units[d] * k_score_of_unit[d];
    }
  };
  for (const Pattern& pattern : workload.patterns) add(pattern, pattern.level.rate);
  for (const Journey& journey : workload.journeys) {
    for (const Call& call : journey.calls)
      add(workload.patterns[call.pattern], journey.level.rate * call.times);
  }
  for (const Dimension d : k_dimensions) {
    if (const auto& series = workload.tables[place].measured[d])
      score += std::accumulate(series->values.begin(), series->values.end(), 0.0) /
               static_cast<double>(series->values.size()) * k_score_of_unit[d];
  }
  return score;
}

void refuse_peak_scores(const Spreads& spreads, Diagnostics& diagnostics) {
  for (const auto& [name, spread] : spreads) {
    if (spread.peak_score)
      diagnostics.add(spread.at, "a report by Maximum tells a share only of a table's own partition key",
                      "name it in the table's `spread` of that key, or fetch the report with --order-by Sum");
  }
}

}  // namespace

void share_peak_scores(const Reading& reading) {
  Workload& workload = reading.workload;
  for (int place = 0; place < std::ssize(workload.tables); ++place) {
    Table& table = workload.tables[place];
    for (auto& [name, spread] : table.spread) {
      if (!spread.peak_score || !std::ranges::contains(table.key.partition, name)) continue;
      spread.hottest = Share(std::min(
          1.0, *std::exchange(spread.peak_score, {}) / std::max(least_score_of(workload, place), 1e-9)));
      reading.assume(
          fmt::format("The hottest {} of {} takes {} of its traffic. That is the most that its busiest "
                      "minute in Contributor Insights can mean.",
                      name, table.name, show_percent(*spread.hottest)));
    }
    refuse_peak_scores(table.spread, reading.diagnostics);
    for (const ItemType& item : table.items) refuse_peak_scores(item.spread, reading.diagnostics);
  }
  for (const Pattern& pattern : workload.patterns) refuse_peak_scores(pattern.spread, reading.diagnostics);
}

}  // namespace ddbcap
