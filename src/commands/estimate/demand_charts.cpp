#include "commands/estimate/demand_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "commands/estimate/lane_chart.hpp"
#include "commands/shared/time_words.hpp"
#include "model/text.hpp"

// Chooses the charts from the hours that the simulation kept, so that only those shown are simulated again.
namespace ddbcap {
namespace {

constexpr std::size_t k_weeks_shown = 2;
constexpr std::size_t k_episodes_shown = 4;

// What throttles, and then what is largest. A higher one is worse.
using ChartRank = std::pair<double, double>;

struct RankedEpisode {
  ChartRank rank;
  ChartedLane charted;
  Episode episode;
};

using EpisodeKey = std::pair<double, std::string>;  // its first start and its name
using Episodes = std::map<EpisodeKey, RankedEpisode>;

void keep_worse(Episodes& episodes, const EpisodeKey& key, const RankedEpisode& one) {
  const auto [kept, is_new] = episodes.try_emplace(key, one);
  if (!is_new && one.rank > kept->second.rank) kept->second = one;
}

// The hours of a scene that an episode reaches: the first, and the one after the last.
std::pair<int, int> hours_reached(const Window& window, double start, double minutes) {
  const auto hour = [&](double instant) {
    return std::clamp<double>((instant - static_cast<double>(window.start)) / 60, 0, window.hours());
  };
  return {static_cast<int>(hour(start)), static_cast<int>(std::ceil(hour(start + minutes)))};
}

ChartRank rank_in(const SceneHours& hours, double start, double minutes) {
  ChartRank rank;
  const auto [first, end] = hours_reached(hours.window, start, minutes);
  for (int hour = first; hour < end; ++hour) {
    rank.first += value_at(hours.shortage, hour);
    rank.second = std::max<double>(rank.second, value_at(hours.demand, hour));
  }
  return rank;
}

// One table, run in the way that is charted.
class ChartedTable {
public:
  ChartedTable(const Evaluation& evaluation, int place, const ModeResult& mode)
      : m_evaluation(&evaluation), m_place(place), m_mode(&mode) {}

  const ModeResult& mode() const { return *m_mode; }

  ChartedLane lane_in(const LaneResult& lane, std::size_t scene) {
    if (!m_calendar)
      m_calendar.emplace(
          calendar_for(m_evaluation->workload->tables[m_place], load(), m_mode->setup(), timeline()));
    return {m_evaluation, m_place, m_mode, &lane, &*m_calendar, scene};
  }

  Episodes episodes() {
    Episodes found;
    for (const LaneResult& lane : m_mode->lanes) {
      std::vector<const Surge*> surges;
      for (const Load::Term& term : load()[lane.replica][lane.target].load[lane.dimension].terms()) {
        for (const Surge& surge : term.shape->surges()) surges.push_back(&surge);
      }
      if (lane.demanded <= 0 || (surges.empty() && lane.throttling.units <= 0)) continue;
      for (std::size_t scene = 0; scene < lane.hours->size(); ++scene)
        add_episodes(found, lane_in(lane, scene), surges);
    }
    return found;
  }

private:
  const TableLoad& load() const { return m_evaluation->tables[m_place].demand.load; }
  const Timeline& timeline() const { return m_evaluation->workload->timeline; }

  void add_episodes(Episodes& found, const ChartedLane& charted,
                    const std::vector<const Surge*>& surges) const {
    const Scene& scene = m_calendar->scenes()[charted.scene];
    const SceneHours& hours = (*charted.lane->hours)[charted.scene];
    std::vector<bool> reached(hours.window.hours());
    for (const Surge* surge : surges) {
      const bool is_in_week =
          fits_cycle(*surge, m_calendar->cycle().counted().minutes) && *surge->every <= k_minutes_per_week;
      const std::string occasion = show_occasion(timeline(), surge->start, surge->every, surge->any_time);
      for (const double start : scene.whole().starts_of(*surge, hours.window)) {
        const auto [first, end] = hours_reached(hours.window, start, surge->full_length() + k_near_episode);
        std::fill(reached.begin() + first, reached.begin() + end, true);
        const ChartRank rank = rank_in(hours, start, surge->length());
        if (rank.second <= 0 || (is_in_week && rank.first <= 0)) continue;
        keep_worse(
            found, {surge->start, surge->name},
            {rank,
             charted,
             {surge->name, occasion, start, surge->length(), surge->any_time, surge->every.has_value()}});
      }
    }
    if (peak_of(charted.lane->hours->front().shortage) <= 0) add_other_throttling(found, charted, reached);
  }

  // What neither a week nor a surge shows, such as the first hours of a new table.
  void add_other_throttling(Episodes& found, const ChartedLane& charted,
                            const std::vector<bool>& reached) const {
    constexpr double k_minutes_shown = 120;
    const SceneHours& hours = (*charted.lane->hours)[charted.scene];
    for (int hour = 0; hour < hours.window.hours(); ++hour) {
      if (reached[hour] || value_at(hours.shortage, hour) <= 0) continue;
      const auto start = static_cast<double>(hours.window.start + std::int64_t{hour} * 60);
      const bool opens = hour == 0 && m_calendar->scenes()[charted.scene].opens;
      const std::string name = opens ? "the first hours" : "throttling outside any event";
      keep_worse(found, {m_place, name},
                 {rank_in(hours, start, k_minutes_shown),
                  charted,
                  {name, show_occasion(timeline(), start, std::nullopt, false), start, k_minutes_shown}});
      return;
    }
  }

  const Evaluation* m_evaluation;
  int m_place;
  const ModeResult* m_mode;
  std::optional<Calendar> m_calendar;
};

std::vector<RankedEpisode> worst_episodes(std::vector<ChartedTable>& tables) {
  std::vector<Episodes> by_table(tables.size());
  for_each_index(tables.size(), [&](std::size_t t) { by_table[t] = tables[t].episodes(); });
  Episodes all;
  for (const Episodes& episodes : by_table) {
    for (const auto& [key, one] : episodes) keep_worse(all, key, one);
  }
  std::vector<RankedEpisode> ranked;
  ranked.reserve(all.size());
  for (auto& entry : all) ranked.push_back(std::move(entry.second));
  std::ranges::stable_sort(ranked, std::greater(), &RankedEpisode::rank);
  return ranked;
}

struct RankedWeek {
  ChartRank rank;
  ChartedTable* table;
  const LaneResult* lane;
};

// Level traffic that does not throttle has nothing to show.
std::vector<RankedWeek> worst_weeks(std::vector<ChartedTable>& tables) {
  std::vector<RankedWeek> ranked;
  for (ChartedTable& table : tables) {
    for (const LaneResult& lane : table.mode().lanes) {
      const SceneHours& cycle = lane.hours->front();
      const double shortage = mean_of(cycle.shortage, cycle.window.hours());
      const bool varies = std::ranges::adjacent_find(cycle.demand, std::not_equal_to()) != cycle.demand.end();
      if (varies || shortage > 0) ranked.push_back({{shortage, lane.cost.value}, &table, &lane});
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &RankedWeek::rank);
  if (ranked.empty()) return ranked;
  // An index mostly has the week of its table, so another table or dimension shows more.
  const RankedWeek first = ranked.front();
  std::stable_partition(ranked.begin() + 1, ranked.end(), [&](const RankedWeek& one) {
    return one.rank.first > 0 || one.table != first.table || one.lane->dimension != first.lane->dimension;
  });
  return ranked;
}

std::string left_out_note(std::size_t weeks, std::size_t episodes) {
  std::vector<std::string> parts;
  if (weeks > k_weeks_shown)
    parts.push_back(show_plural(static_cast<double>(weeks - k_weeks_shown), "chart") + " of a week");
  if (episodes > k_episodes_shown)
    parts.push_back(show_plural(static_cast<double>(episodes - k_episodes_shown), "chart") +
                    " of an event or job");
  return parts.empty()
             ? ""
             : fmt::format(
                   "The charts with the most throttling are shown, and then the largest. Left out: {}.",
                   show_list(parts));
}

}  // namespace

void add_demand_charts(doc::Document& document, const Estimate& estimate, bool as_configured) {
  const Evaluation& evaluation = estimate.evaluation();
  std::vector<ChartedTable> tables;
  for (int place = 0; place < std::ssize(evaluation.tables); ++place) {
    const ModeResult& configured = *evaluation.tables[place].configured;
    const ModeResult& proposed = *estimate.option(OptionKind::provisioned)->tables[place];
    const bool own =
        as_configured || configured.mode() == Mode::provisioned || configured.throttled > proposed.throttled;
    tables.emplace_back(evaluation, place, own ? configured : proposed);
  }
  const std::vector<RankedWeek> weeks = worst_weeks(tables);
  const std::vector<RankedEpisode> episodes = worst_episodes(tables);
  if (weeks.empty() && episodes.empty()) return;

  document.add(
      doc::Heading{as_configured ? "Demand against capacity, as configured" : "Demand against capacity"});
  for (const RankedWeek& week : std::span(weeks).first(std::min(weeks.size(), k_weeks_shown)))
    document.add(week_chart(week.table->lane_in(*week.lane, 0)));
  for (const RankedEpisode& one : std::span(episodes).first(std::min(episodes.size(), k_episodes_shown)))
    document.add(episode_chart(one.charted, one.episode));
  document.add(doc::Paragraph{left_out_note(weeks.size(), episodes.size())});
}

}  // namespace ddbcap
