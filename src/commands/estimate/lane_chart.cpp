#include "commands/estimate/lane_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "commands/shared/time_words.hpp"
#include "input/clock.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// The first round number of minutes that parts a span into at most so many.
int round_step(int minutes, int most) {
  constexpr std::array k_steps{1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720};
  for (const int step : k_steps) {
    if (minutes <= step * most) return step;
  }
  return (minutes + most * k_minutes_per_day - 1) / (most * k_minutes_per_day) * k_minutes_per_day;
}

int highest_minute(const Series& series) {
  return static_cast<int>(std::ranges::max_element(series) - series.begin());
}

// Simulates the scene, and draws any stretch of its counted minutes. Past their end they begin again.
class LaneDrawer {
public:
  explicit LaneDrawer(const ChartedLane& charted)
      : m_workload(*charted.evaluation->workload),
        m_table(m_workload.tables[charted.place]),
        m_result(*charted.lane),
        m_is_configured(charted.mode == charted.evaluation->tables[charted.place].configured.get()) {
    const Scene& scene = charted.calendar->scenes()[charted.scene];
    const TableLoad& load = charted.evaluation->tables[charted.place].demand.load;
    const ReplicaModel model(m_workload, m_table, m_result.replica, load, charted.mode->setup(),
                             *charted.calendar);
    for (LaneMinutes& lane : model.run(scene, scene.whole())) {
      if (lane.target == m_result.target && lane.dimension == m_result.dimension) m_lane = std::move(lane);
    }
    m_window = scene.counted();
    m_load = &load[m_result.replica][m_result.target].load[m_result.dimension];
    m_warm = model.warm(m_result.target, m_result.dimension,
                        opens_in(scene, scene.whole()) && m_table.target_is_new(m_result.target));
  }

  const Window& window() const { return m_window; }
  const Load& load() const { return *m_load; }
  const LaneMinutes& minutes() const { return m_lane; }

  std::string name() const {
    return fmt::format("{} {}s{}", m_result.usage.target, name_of(m_result.dimension),
                       m_table.where(m_result.replica));
  }

  // Each point is the busiest of `step` minutes, with the capacity of that minute.
  doc::LineChart draw(int first, int length, int step) const {
    doc::LineChart chart{.y_unit = "units a second", .lines = {{"demand"}, {}}, .in_terminal = true};
    int throttled = 0;
    std::set<Limit> limits;
    for (int from = first; from < first + length; from += step) {
      const int before = throttled;
      int busiest = in_scene(from);
      for (int at = from; at < std::min(from + step, first + length); ++at) {
        const int minute = in_scene(at);
        if (value_at(m_lane.demand, minute) > value_at(m_lane.demand, busiest)) busiest = minute;
        if (value_at(m_lane.shortage, minute) <= 0) continue;
        ++throttled;
        std::ranges::copy_if(k_limits, std::inserter(limits, limits.end()),
                             [&](Limit limit) { return value_at(m_lane.shortages[limit], minute) > 0; });
      }
      chart.lines[0].values.push_back(value_at(m_lane.demand, busiest));
      if (m_lane.capacity) chart.lines[1].values.push_back(capacity_in(busiest));
      chart.flagged.push_back(throttled > before);
    }
    chart.flag_name = "throttled";
    if (throttled > 0) {
      std::vector<std::string> causes;
      std::ranges::transform(limits, std::back_inserter(causes), [](Limit limit) { return describe(limit); });
      chart.note = fmt::format("Some requests are throttled in {} of this chart, limited by {}. ",
                               show_plural(throttled, "minute"), show_list(causes));
    }
    if (m_lane.capacity) {
      chart.lines[1].name = m_is_configured ? "configured capacity" : "proposed capacity";
    } else {
      add_on_demand_limit(chart);
    }
    return chart;
  }

private:
  int in_scene(int minute) const { return static_cast<int>(wrapped(minute, m_window.minutes)); }

  double capacity_in(int minute) const {
    const auto& steps = m_lane.capacity->steps;
    const auto next =
        std::ranges::upper_bound(steps, minute + m_lane.capacity->lead, {}, &CapacityHistory::Step::minute);
    return (next == steps.begin() ? next : std::prev(next))->capacity;
  }

  // A limit far above the demand would flatten it, so that one is given in words.
  void add_on_demand_limit(doc::LineChart& chart) const {
    constexpr double k_far_above = 4;
    const std::optional<double>& maximum =
        m_table.replicas[m_result.replica].capacity[m_result.target].max_units[m_result.dimension];
    const double quota = m_workload.planning.table_quota[m_result.dimension];
    const double limit = std::min({m_warm, maximum.value_or(m_warm), quota});
    const char* name = limit == quota ? "table quota" : "warm throughput";
    if (limit == maximum) name = "on-demand maximum";
    const double peak = std::ranges::max(chart.lines[0].values);
    if (limit > peak * k_far_above) {
      chart.lines.pop_back();
      chart.note += fmt::format("The {}, {} units a second, is above the chart. ", name, show_number(limit));
      return;
    }
    chart.lines[1] = {name, std::vector(chart.lines[0].values.size(), limit)};
    if (peak > limit && limit < std::min(quota, maximum.value_or(quota)))
      chart.note += "On-demand serves its warm throughput at once, and needs time to grow past it. ";
  }

  const Workload& m_workload;
  const Table& m_table;
  const LaneResult& m_result;
  bool m_is_configured;
  LaneMinutes m_lane;
  Window m_window;
  const Load* m_load = nullptr;
  double m_warm = 0;
};

std::string show_resolution(int step) {
  return step == 1 ? "" : " Each point is the busiest minute that it covers.";
}

// The first minute of the week, from a local Monday on, that holds this minute of the scene. Measured traffic
// does not repeat, so its week stays within the scene.
int week_around(int minute, const Window& window, const std::string& zone, bool is_measured) {
  const int monday = minute - minute_of_week(to_local(window.start + minute, zone));
  return is_measured ? std::clamp(monday, 0, std::max(0, window.minutes - k_minutes_per_week)) : monday;
}

// "+2 h" from the start of something that has no time of its own.
std::string show_offset(int minutes) {
  if (minutes == 0) return "start";
  if (minutes % k_minutes_per_day == 0) return fmt::format("{:+} d", minutes / k_minutes_per_day);
  return minutes % 60 == 0 ? fmt::format("{:+} h", minutes / 60) : fmt::format("{:+} min", minutes);
}

}  // namespace

doc::LineChart week_chart(const ChartedLane& charted) {
  const LaneDrawer drawer(charted);
  const Window& window = drawer.window();
  const std::string zone = drawer.load().timezone();
  const bool is_measured = drawer.load().is_measured();
  const bool has_dates = std::ranges::any_of(loads_of(charted.evaluation->tables[charted.place].demand.load),
                                             &Load::is_measured);
  const int length = std::min(window.minutes, k_minutes_per_week);
  const int step = round_step(length, k_minutes_per_week / 60);

  const auto week_with_most = [&](const Series& series) {
    return week_around(highest_minute(series), window, zone, has_dates);
  };
  int first = week_with_most(drawer.minutes().demand);
  doc::LineChart chart = drawer.draw(first, length, step);
  const char* which = "the measured week with the highest peak";
  if (peak_of(drawer.minutes().shortage) > 0 && !std::ranges::contains(chart.flagged, true)) {
    first = week_with_most(drawer.minutes().shortage);
    chart = drawer.draw(first, length, step);
    which = "the measured week with the worst throttling";
  }
  if (window.minutes <= k_minutes_per_week) which = "the whole measured span";
  if (!is_measured) which = length < k_minutes_per_week ? "usual traffic" : "a usual week";

  const std::int64_t begins = to_local(window.start + first, zone);
  const int tick_every = round_step(length, 7);
  for (int minute = 0; minute < length; minute += step) {
    const std::int64_t local = to_local(window.start + first + minute, zone);
    const std::string weekday = std::string(weekday_name(to_civil(local).weekday)).substr(0, 3);
    chart.x_labels.push_back(weekday + " " + show_time_of_day(local));
    if (wrapped(local, tick_every) < step) {
      const std::int64_t tick = local - wrapped(local, tick_every);
      chart.ticks.push_back({chart.x_labels.size() - 1,
                             wrapped(tick, k_minutes_per_day) == 0 ? weekday : show_time_of_day(tick)});
    }
  }
  chart.title =
      fmt::format("{}: {}{}", drawer.name(), which, is_measured ? ", from " + show_date(begins) : "");
  chart.note += fmt::format("Times are in {}.{}", zone, show_resolution(step));
  return chart;
}

doc::LineChart episode_chart(const ChartedLane& charted, const Episode& episode) {
  constexpr int k_most_points = 720;
  constexpr double k_least_margin = 20;  // holds a minimum that is scheduled for it
  const LaneDrawer drawer(charted);
  const Window& window = drawer.window();
  const Timeline& timeline = charted.evaluation->workload->timeline;
  const auto start = static_cast<std::int64_t>(episode.start);
  const auto margin = static_cast<std::int64_t>(std::max(k_least_margin, episode.minutes / 6));
  const std::int64_t end =
      std::min<std::int64_t>(window.end(), start + std::llround(std::ceil(episode.minutes)) + margin);
  const std::int64_t from = std::max(window.start, start - margin);
  const auto length = static_cast<int>(std::max<std::int64_t>(end - from, 1));
  const int step = round_step(length, k_most_points);
  doc::LineChart chart = drawer.draw(static_cast<int>(from - window.start), length, step);

  const int tick_every = round_step(length, 8);
  const std::int64_t origin = episode.any_time ? start : 0;
  for (std::int64_t instant = from; instant < end; instant += step) {
    const auto offset = static_cast<int>(instant - start);
    chart.x_labels.push_back(episode.any_time ? show_offset(offset) : show_instant(timeline, instant));
    const std::int64_t past = wrapped(instant - origin, tick_every);
    if (past >= step) continue;
    std::string text = show_time_of_day(instant - past);
    if (text == "00:00") text = show_day(timeline, instant - past);
    chart.ticks.push_back(
        {chart.x_labels.size() - 1, episode.any_time ? show_offset(offset - static_cast<int>(past)) : text});
  }
  chart.title = fmt::format("{} ({}): {}", episode.name, episode.occasion, drawer.name());
  if (episode.any_time) {
    chart.note += "It is shown at the worst of the times that were tried.";
  } else if (episode.repeats) {
    chart.note += fmt::format("It is shown at its worst time, {}.", show_instant(timeline, start));
  } else {
    chart.note += "Times are in UTC.";
  }
  chart.note += show_resolution(step);
  return chart;
}

}  // namespace ddbcap
