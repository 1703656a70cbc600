// The scenes of a surge that may come at any time.
#include <algorithm>
#include <cmath>
#include <limits>

#include "model/limits.hpp"
#include "traffic/calendar.hpp"

namespace ddbcap {
namespace {

struct LevelAt {
  float level = 0;
  std::int64_t instant = 0;
};

// The highest and the lowest minute of a load.
struct Extremes {
  LevelAt highest{-1};
  LevelAt lowest{std::numeric_limits<float>::max()};

  void include(const Series& levels, const Window& window) {
    if (levels.empty()) return;
    const auto high = std::ranges::max_element(levels);
    const auto low = std::ranges::min_element(levels);
    if (*high > highest.level) highest = {*high, window.start + (high - levels.begin())};
    if (*low < lowest.level) lowest = {*low, window.start + (low - levels.begin())};
  }
};

}  // namespace

// Limits are nearest at the usual peak. Auto scaling is furthest behind at the trough, or wherever a schedule
// holds it low, so the rest of those two days is tried too, or all week where the schedule has weekdays.
void Calendar::add_any_time(const Surge& surge, const std::vector<const Load*>& loads, bool has_points,
                            bool weekly_schedule) {
  constexpr int k_settling = 120;
  constexpr int k_apart = 120;
  Selection usual = selection(has_points ? Depth::changes : Depth::usual);
  usual.moved = &surge;
  usual.moved_to = limit::k_number;  // out of the way
  std::set<std::int64_t> tops;
  std::set<std::int64_t> days;
  for (const Load* load : loads) {
    const auto has_it = [&](const Load::Term& term) {
      return std::ranges::any_of(term.shape->surges(), [&](const Surge& other) { return &other == &surge; });
    };
    if (std::ranges::none_of(load->terms(), has_it)) continue;
    Extremes extremes;
    for (const Scene& scene : m_scenes) {
      if (scene.is_usual() || (has_points && scene.kind == Scene::Kind::dated))
        extremes.include(load->on(scene.counted(), usual), scene.counted());
    }
    for (const LevelAt& one : {extremes.highest, extremes.lowest}) {
      tops.insert(std::max(one.instant, m_timeline.start));
      days.insert(std::max(one.instant, m_timeline.start) / k_minutes_per_day);
    }
  }
  for (int minute = 0; weekly_schedule && minute < k_minutes_per_week; minute += k_minutes_per_day)
    days.insert((m_cycle.start + minute) / k_minutes_per_day);
  if (m_rhythm > 0 || m_measured) {
    for (const std::int64_t day : days) {
      for (int minute = 0; minute < k_minutes_per_day; minute += k_apart)
        tops.insert(day * k_minutes_per_day + minute);
    }
  }
  const int minutes = static_cast<int>(std::ceil(surge.length() / 60) + 2) * 60;
  for (const std::int64_t top : tops) {
    usual.moved_to = static_cast<double>(top) - std::ceil(surge.ramp);
    const std::int64_t start = std::llround(usual.moved_to);
    add_scene(Scene::Kind::coincidence, {start - wrapped(start - m_timeline.start, 60), minutes},
              {{usual, Counted::nowhere}}, k_settling);
  }
}

}  // namespace ddbcap
