#include "traffic/calendar.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "input/clock.hpp"
#include "traffic/coincidence.hpp"

namespace ddbcap {
namespace {

constexpr int k_months_per_year = 12;
constexpr int k_minutes_per_year = 365 * k_minutes_per_day;

struct Stretch {
  double from;
  double to;
};

// Scenes begin and end on whole hours of the timeline, so that the tables' hours line up.
Window in_whole_hours(const Stretch& stretch, const Timeline& timeline) {
  const auto hour = [&](double instant) { return (instant - static_cast<double>(timeline.start)) / 60; };
  return Window::between(timeline.start + std::llround(std::floor(hour(stretch.from))) * 60,
                         timeline.start + std::llround(std::ceil(hour(stretch.to))) * 60);
}

// From before any action that is scheduled for it until capacity has settled again.
Stretch stretch_around(const Surge& surge, double start) {
  return {start - k_near_episode,
          start + std::min<double>(surge.full_length(), limit::k_timeline_minutes) + k_minutes_per_day};
}

std::vector<Stretch> joined(std::vector<Stretch> stretches) {
  std::ranges::sort(stretches, {}, &Stretch::from);
  std::vector<Stretch> all;
  for (const Stretch& stretch : stretches) {
    if (all.empty() || stretch.from > all.back().to + 2 * 60) {
      all.push_back(stretch);
    } else {
      all.back().to = std::max(all.back().to, stretch.to);
    }
  }
  return all;
}

// Those that overlap are simulated together, since they share what is scheduled for them.
std::vector<std::vector<const Surge*>> overlapping_groups(const std::vector<const Surge*>& by_start) {
  std::vector<std::vector<const Surge*>> groups;
  double end = 0;
  for (const Surge* surge : by_start) {
    if (groups.empty() || surge->start - k_near_episode > end) groups.emplace_back();
    groups.back().push_back(surge);
    end = std::max(end, surge->start + surge->length() + k_near_episode);
  }
  return groups;
}

std::vector<const Shape*> shapes_of(const std::vector<const Load*>& loads) {
  std::vector<const Shape*> shapes;
  std::set<const Shape*> known;
  for (const Load* load : loads) {
    for (const Load::Term& term : load->terms()) {
      if (known.insert(term.shape).second) shapes.push_back(term.shape);
    }
  }
  return shapes;
}

// Moved on by its own length until no clock changes in it.
Window between_clock_changes(Window window, int lead, const std::set<std::string>& zones) {
  constexpr int k_most_moves = 26;
  const auto changes = [&](const std::string& zone) {
    return zone != "UTC" && clock_runs({window.start - lead, window.minutes + lead}, zone).size() > 1;
  };
  for (int move = 0; move < k_most_moves && std::ranges::any_of(zones, changes); ++move)
    window.start += window.minutes;
  return window;
}

}  // namespace

Calendar::Calendar(const std::vector<const Load*>& loads, const SettingTimes& settings,
                   const Timeline& timeline)
    : m_timeline(timeline), m_month(timeline.this_month()), m_usual_since(m_month.start) {
  const std::vector<const Shape*> shapes = shapes_of(loads);
  for (const Shape* shape : shapes) {
    for (const Surge& surge : shape->surges()) m_surges.push_back(&surge);
  }
  std::ranges::stable_sort(m_surges, {}, &Surge::start);
  choose_cycle(shapes, settings);

  std::map<double, std::vector<const Surge*>> by_period;
  std::vector<const Surge*> off_cycle;
  if (settings.monthly) by_period[k_minutes_per_month];
  for (const Surge* surge : m_surges) {
    if (!surge->is_usual()) {
      for (const double start : surge->starts_in({m_month.start - k_near_episode, 2 * k_near_episode + 1}))
        m_usual_since = std::min<std::int64_t>(m_usual_since, std::llround(start) - k_near_episode - 1);
    }
    if (!surge->every || fits_cycle(*surge, m_cycle.minutes)) continue;
    by_period[*surge->every].push_back(surge);
    off_cycle.push_back(surge);
  }
  const bool with_episodes = timeline.purpose != Purpose::commitment;
  for (const auto& [every, surges] : by_period) {
    if (every == k_minutes_per_month) {
      add_monthly(surges, settings.months_differ);
    } else if (surges.front()->is_usual()) {
      add_off_cycle(every, surges);
    } else if (with_episodes) {
      for (const auto& group : overlapping_groups(surges)) add_rare(group);
    }
  }
  if (!with_episodes) return;
  add_dated(shapes, settings);
  const Clocks clocks(shapes, settings.zones);
  const bool has_points =
      std::ranges::any_of(shapes, [](const Shape* shape) { return !shape->points().empty(); });
  add_coincidences(loads, off_cycle, clocks, has_points);
  add_clock_changes(shapes, clocks);
  add_first_runs();
  for (const Surge* surge : m_surges) {
    if (surge->any_time) add_any_time(*surge, loads, has_points, settings.rhythm == k_minutes_per_week);
  }
}

Selection Calendar::selection(Depth depth, std::vector<const Surge*> also) const {
  const bool from_today = m_timeline.purpose == Purpose::commitment;
  return {depth, m_cycle.minutes, static_cast<double>(from_today ? m_timeline.start : m_month.start),
          std::move(also)};
}

Scene& Calendar::add_scene(Scene::Kind kind, const Window& counted, std::vector<Scene::Step> steps,
                           int lead) {
  return m_scenes.emplace_back(
      Scene{kind, {counted.start - lead, counted.minutes + lead}, lead, std::move(steps)});
}

void Calendar::choose_cycle(const std::vector<const Shape*>& shapes, const SettingTimes& settings) {
  std::set<std::string> zones = settings.zones;
  int minutes = k_minutes_per_week;
  m_rhythm = settings.rhythm;
  for (const Shape* shape : shapes) {
    m_rhythm = std::max(m_rhythm, shape->base().rhythm());
    m_measured |= shape->base().is_measured();
    zones.insert(shape->timezone());
    if (shape->is_noisy()) minutes = k_long_cycle;
  }
  for (const Surge* surge : m_surges) {
    if (!fits_cycle(*surge, k_minutes_per_week) && fits_cycle(*surge, k_long_cycle)) minutes = k_long_cycle;
  }
  if (m_measured) minutes = measured_span(m_timeline, m_rhythm).minutes;
  for (const Surge* surge : m_surges) {
    if (!fits_cycle(*surge, minutes)) continue;
    if (fits_cycle(*surge, k_minutes_per_day)) {
      m_rhythm = std::max(m_rhythm, k_minutes_per_day);
    } else {
      m_rhythm =
          std::max(m_rhythm, fits_cycle(*surge, k_minutes_per_week) ? k_minutes_per_week : k_long_cycle);
    }
  }

  // One whole rhythm brings capacity to its steady state. A measured series starts settled on its first
  // minute.
  int lead = std::max(m_rhythm, k_minutes_per_day);
  if (m_measured) {
    m_cycle = {m_timeline.start, minutes};
    lead = m_rhythm > 0 ? k_minutes_per_day : 0;
  } else {
    // It always begins on a Monday, and a long one in the same week of its four. Capacity remembers where it
    // settled, so any other beginning would let the month's first day move its cost.
    constexpr std::int64_t k_a_monday = std::int64_t{18} * k_minutes_per_day;
    const std::int64_t monday = m_month.start + wrapped(k_a_monday - m_month.start, minutes);
    m_cycle = between_clock_changes({monday, minutes}, lead, zones);
  }
  Scene& scene = add_scene(Scene::Kind::cycle, m_cycle, {{selection(Depth::cycle), Counted::usual}}, lead);
  scene.per_month = m_timeline.month_minutes / minutes;
  scene.throttle_weight = scene.per_month;
}

// As many periods in a row as it takes to meet the cycle in every way, within a year.
void Calendar::add_off_cycle(double every, const std::vector<const Surge*>& surges) {
  const std::int64_t rhythm = std::max(m_rhythm, k_minutes_per_day);
  const std::int64_t ways = rhythm / std::gcd(rhythm, std::llround(every));
  const double wanted = m_measured ? std::floor(m_cycle.minutes / every) : static_cast<double>(ways);
  const double times = std::clamp(wanted, 1.0, std::floor(k_minutes_per_year / every));
  const Surge& first = *surges.front();
  const double start = first.start_of(first.first_from(static_cast<double>(m_cycle.start)));
  const Window counted{in_whole_hours({start - k_near_episode, start}, m_timeline).start,
                       static_cast<int>(std::lround(times * every))};
  const int lead = static_cast<int>(std::ceil(every / k_minutes_per_day)) * k_minutes_per_day;
  Scene& scene = add_scene(
      Scene::Kind::off_cycle, counted,
      {{selection(Depth::cycle), Counted::nowhere}, {selection(Depth::cycle, surges), Counted::usual}}, lead);
  scene.per_month = m_timeline.month_minutes / counted.minutes;
  scene.throttle_weight = scene.per_month;
}

// The next times of something that repeats, with one on each weekday where weekdays differ.
std::vector<std::int64_t> Calendar::sample_times(const Surge& surge) const {
  constexpr int k_weekdays = 7;
  constexpr int k_most_tried = 40;
  const bool by_weekday =
      m_rhythm > k_minutes_per_day || (m_measured && m_cycle.minutes >= k_minutes_per_week);
  const bool keeps_hour = surge.months_apart() > 0 || std::fmod(*surge.every, k_minutes_per_day) == 0;
  // A second time shows whether dated actions run out.
  std::size_t wanted = surge.is_rare() ? 2 : 1;
  if (by_weekday || (!keeps_hour && m_rhythm > 0)) wanted = k_weekdays;
  const std::int64_t first =
      surge.first_from(static_cast<double>(m_measured ? m_timeline.start : m_month.start));
  std::vector<std::int64_t> times;
  std::set<int> weekdays;
  for (std::int64_t time = first; time < first + k_most_tried && times.size() < wanted; ++time) {
    const double start = surge.start_of(time);
    if (!times.empty() && start - surge.start > k_years_ahead * k_minutes_per_year) break;
    const int weekday = to_civil(to_local(std::llround(start), surge.timezone)).weekday;
    if (!by_weekday || weekdays.insert(weekday).second) times.push_back(time);
  }
  return times;
}

// Whole calendar months, which also hold the scheduled actions that follow the day of the month.
void Calendar::add_monthly(const std::vector<const Surge*>& surges, bool months_differ) {
  const Surge month{.start = static_cast<double>(m_month.start + k_near_episode),
                    .every = k_minutes_per_month};
  const Surge& first = surges.empty() ? month : *surges.front();
  std::vector<std::int64_t> times = surges.empty() && m_timeline.purpose == Purpose::forecast
                                        ? std::vector<std::int64_t>{0}
                                        : sample_times(first);
  // Where some months have more firings than others, a year gives the cost. Weekdays that it lacks are
  // checked.
  const std::int64_t year_end = times.front() + k_months_per_year;
  if (months_differ) {
    std::erase_if(times, [&](std::int64_t time) { return time < year_end; });
    for (std::int64_t time = year_end - 1; time >= year_end - k_months_per_year; --time)
      times.insert(times.begin(), time);
  }
  const double priced = months_differ ? k_months_per_year : static_cast<double>(times.size());
  for (const std::int64_t time : times) {
    const auto begins = [&](std::int64_t which) {
      const double start = first.start_of(which);
      return in_whole_hours({start - k_near_episode, start}, m_timeline).start;
    };
    Scene& scene = add_scene(
        Scene::Kind::off_cycle, Window::between(begins(time), begins(time + 1)),
        {{selection(Depth::cycle), Counted::nowhere}, {selection(Depth::cycle, surges), Counted::usual}});
    scene.steps.back().selection.monthly_actions = true;
    scene.per_month =
        months_differ && time >= year_end ? 0 : m_timeline.month_minutes / k_minutes_per_month / priced;
    scene.throttle_weight = scene.per_month;
  }
}

// Each time is followed for a month, as one that repeats monthly is, so that both cost the same each time.
void Calendar::add_rare(const std::vector<const Surge*>& surges) {
  const Surge& first = *surges.front();
  const bool as_it_falls = m_timeline.purpose == Purpose::forecast;
  const std::vector<std::int64_t> times = as_it_falls ? first.times_billed(m_month) : sample_times(first);
  for (const std::int64_t time : times) {
    const double start = first.start_of(time);
    Stretch stretch{start - k_near_episode, start - k_near_episode + k_minutes_per_month};
    for (const Surge* surge : surges)
      stretch.to = std::max(stretch.to, stretch_around(*surge, start + surge->start - first.start).to);
    stretch.to = std::min(stretch.to, first.start_of(time + 1) - 2 * k_near_episode);
    Scene& scene = add_scene(
        Scene::Kind::rare, in_whole_hours(stretch, m_timeline),
        {{selection(Depth::cycle), Counted::nowhere}, {selection(Depth::cycle, surges), Counted::rare}});
    for (Scene::Step& step : scene.steps) step.selection.dated_actions = true;
    scene.throttle_weight =
        as_it_falls ? first.share_billed(time, m_month) : 1 / static_cast<double>(times.size());
    scene.per_month = scene.throttle_weight * (as_it_falls ? 1 : m_timeline.month_minutes / *first.every);
    scene.minutes_to_next = std::max(0.0, *first.every - scene.counted().minutes);
  }
}

void Calendar::add_dated(const std::vector<const Shape*>& shapes, const SettingTimes& settings) {
  const auto month_start = static_cast<double>(m_month.start);
  const auto month_end = static_cast<double>(m_month.end());
  const bool opens = settings.opens && m_timeline.month_index == 0;
  // A lasting change is followed until all that repeats has met it.
  const double settling = m_measured ? k_minutes_per_week : m_cycle.minutes;
  std::vector<Stretch> changes;
  if (opens) changes.push_back({month_start, month_start + settling});
  for (const std::int64_t instant : settings.dated)
    changes.push_back({static_cast<double>(instant), static_cast<double>(instant) + settling});
  for (const Shape* shape : shapes) {
    for (const Curve::Point& point : shape->points())
      changes.push_back({point.minute - k_minutes_per_day, point.minute + settling});
    if (levels_on(shape->points(), m_month).size() > 1) changes.push_back({month_start, month_end});
  }
  std::vector<Stretch> stretches = changes;
  for (const Surge* surge : m_surges) {
    if (!surge->every && surge->kind != Surge::Kind::rise)
      stretches.push_back(stretch_around(*surge, surge->start));
  }

  // What begins in the month may last, so it is followed to the month's end.
  std::erase_if(stretches, [&](const Stretch& stretch) { return stretch.to <= month_start; });
  for (Stretch& stretch : stretches) {
    stretch.from = std::max(stretch.from, month_start);
    if (stretch.from < month_end) stretch.to = std::max(stretch.to, month_end);
  }
  for (Stretch stretch : joined(std::move(stretches))) {
    if (m_timeline.purpose == Purpose::forecast) stretch.to = std::min(stretch.to, month_end);
    while (stretch.from < stretch.to) {
      const Window counted = in_whole_hours(
          {stretch.from, std::min(stretch.to, stretch.from + limit::k_timeline_minutes)}, m_timeline);
      add_dated_scene(counted, !changes.empty(), opens && counted.start == m_month.start);
      stretch.from = static_cast<double>(counted.end());
    }
  }
}

void Calendar::add_dated_scene(const Window& counted, bool changes, bool opens) {
  Scene& scene = add_scene(Scene::Kind::dated, counted, {{selection(Depth::usual), Counted::nowhere}});
  scene.opens = opens;
  if (changes) scene.steps.push_back({selection(Depth::changes), Counted::in_month});
  for (const auto& [depth, goes_to] :
       {std::pair(Depth::single_events, Counted::single_events),
        std::pair(Depth::one_time_jobs, Counted::one_time), std::pair(Depth::everything, Counted::nowhere)}) {
    const Selection more = selection(depth);
    const bool adds = std::ranges::any_of(m_surges, [&](const Surge* surge) {
      return more.includes(*surge) && !scene.whole().includes(*surge) &&
             !surge->starts_in(scene.window).empty();
    });
    if (adds) scene.steps.push_back({more, goes_to});
  }
}

void Calendar::add_coincidences(const std::vector<const Load*>& loads,
                                const std::vector<const Surge*>& off_cycle, const Clocks& clocks,
                                bool has_points) {
  if (off_cycle.empty()) return;
  // One that keeps its hour has already been sampled on every weekday.
  const Surge& only = *off_cycle.front();
  const bool keeps_hour = only.months_apart() > 0 || std::fmod(*only.every, k_minutes_per_day) == 0;
  const bool clocks_part = clocks.part_after(m_month.start);
  if (off_cycle.size() == 1 && keeps_hour && !has_points && !clocks_part && m_rhythm <= k_minutes_per_week)
    return;
  const Selection everything = selection(Depth::everything);
  std::vector<Stretch> stretches;
  if (m_timeline.purpose == Purpose::forecast) {
    stretches.push_back({static_cast<double>(m_month.start), static_cast<double>(m_month.end())});
  } else {
    for (const Surge* surge : off_cycle) {
      std::vector<double> starts =
          worst_starts(*surge, off_cycle, loads, everything, m_month.start, clocks_part);
      // A schedule in another zone may miss a time that is no higher than the rest.
      if (clocks_part)
        std::ranges::copy(clocks.starts_in_each_way(*surge, m_month.start), std::back_inserter(starts));
      for (const double start : starts)
        stretches.push_back({start - k_near_episode, start + surge->length() + k_near_episode});
    }
  }
  for (const Stretch& stretch : joined(std::move(stretches)))
    add_scene(Scene::Kind::coincidence, in_whole_hours(stretch, m_timeline),
              {{everything, Counted::nowhere}});
}

// The cycle shows one way in which the zones' clocks stand to one another. The others are only checked.
void Calendar::add_clock_changes(const std::vector<const Shape*>& shapes, const Clocks& clocks) {
  std::vector<Window> ahead{m_month};
  if (m_timeline.purpose != Purpose::forecast) {
    ahead.front().minutes = k_clock_year;
    // The level at which `points` end meets the changes of the year after them.
    std::int64_t settled = m_month.start;
    for (const Shape* shape : shapes) {
      if (!shape->points().empty())
        settled = std::max<std::int64_t>(settled, std::llround(shape->points().back().minute));
    }
    if (settled > m_month.start) ahead.push_back({settled, k_clock_year});
  }
  // A whole month, since the throttling that is tolerated is a share of one.
  const int minutes = std::max(m_month.minutes, k_minutes_per_day + m_rhythm);
  std::vector<Stretch> stretches;
  for (const Window& span : ahead) {
    for (const Window& way : clocks.other_ways(span, m_cycle, minutes))
      stretches.push_back({static_cast<double>(way.start), static_cast<double>(way.end())});
  }
  for (const Stretch& stretch : joined(std::move(stretches)))
    add_scene(Scene::Kind::coincidence, in_whole_hours(stretch, m_timeline),
              {{selection(Depth::everything), Counted::nowhere}});
}

// What repeats is priced in the usual month wherever it starts, but a table has not served what is yet to
// begin.
void Calendar::add_first_runs() {
  const auto from = static_cast<double>(m_timeline.month_index == 0 ? m_month.end() : m_month.start);
  for (const Surge* surge : m_surges) {
    if (!surge->is_usual() || surge->start < from) continue;
    m_served_until = from;
    Selection first = selection(Depth::everything);
    first.begun_by = surge->start + 1;
    first.moved = surge;
    first.moved_to = surge->start;
    const Stretch stretch{surge->start - k_near_episode, surge->start + surge->length() + k_near_episode};
    add_scene(Scene::Kind::coincidence, in_whole_hours(stretch, m_timeline), {{first, Counted::nowhere}});
  }
}

Peak Calendar::peak(const Load& load) const {
  // Keys and regions mostly take the same mix of shapes at another level.
  for (const auto& [known, peak] : m_peaks) {
    if (const std::optional<double> times = load.multiple_of(known))
      return {peak.ever * *times, peak.usual * *times};
  }
  Peak peak;
  if (load.empty()) return peak;
  for (const Scene& scene : m_scenes) {
    const double highest = peak_of(load.on(scene.counted(), scene.whole()));
    peak.ever = std::max(peak.ever, highest);
    if (!scene.is_usual()) continue;
    Selection served = scene.whole();
    served.begun_by = m_served_until;
    peak.usual = std::max(peak.usual, m_served_until ? peak_of(load.on(scene.counted(), served)) : highest);
  }
  constexpr std::size_t k_remembered = 64;
  if (m_peaks.size() < k_remembered) m_peaks.emplace_back(load, peak);
  return peak;
}

double peak_of(const Shape& shape, const Timeline& timeline) {
  if (shape.is_job()) return 1 / (std::max(shape.surges().front().duration, 1.0) * 60);
  Load load;
  load.add(shape, 1);
  return Calendar({&load}, {}, timeline).peak(load).ever;
}

}  // namespace ddbcap
