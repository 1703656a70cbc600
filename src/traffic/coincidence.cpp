#include "traffic/coincidence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "input/clock.hpp"

namespace ddbcap {
namespace {

// How long it takes until the surges and the weeks meet again as they did, and `points` have run out.
double minutes_to_search(const std::vector<const Surge*>& repeating, const std::vector<const Load*>& loads,
                         std::int64_t from) {
  constexpr auto k_horizon = static_cast<std::int64_t>(k_years_ahead * 365.25) * k_minutes_per_day;
  std::int64_t common = k_long_cycle;
  for (const Surge* surge : repeating) {
    const bool is_fixed = surge->months_apart() == 0 && *surge->every == std::floor(*surge->every);
    common = is_fixed ? std::min<std::int64_t>(k_horizon, std::lcm(common, std::llround(*surge->every)))
                      : k_horizon;
  }
  double begun = 0;
  for (const Surge* surge : repeating)
    begun = std::max(begun, surge->is_rare() ? surge->start - static_cast<double>(from) : 0);
  for (const Load* load : loads) {
    for (const Load::Term& term : load->terms()) {
      if (!term.shape->points().empty())
        begun = std::max(begun, term.shape->points().back().minute - static_cast<double>(from));
    }
  }
  return begun + static_cast<double>(common);
}

// Each different load that the surge is part of.
std::vector<const Load*> loads_with(const Surge& surge, const std::vector<const Load*>& loads) {
  std::vector<const Load*> found;
  for (const Load* load : loads) {
    const bool has_it = std::ranges::any_of(load->terms(), [&](const Load::Term& term) {
      return std::ranges::any_of(term.shape->surges(), [&](const Surge& own) { return &own == &surge; });
    });
    if (has_it &&
        std::ranges::none_of(found, [&](const Load* other) { return other->terms() == load->terms(); }))
      found.push_back(load);
  }
  return found;
}

}  // namespace

Clocks::Clocks(const std::vector<const Shape*>& shapes, std::set<std::string> scheduled_in)
    : m_zones(std::move(scheduled_in)) {
  for (const Shape* shape : shapes) {
    const bool repeats =
        std::ranges::any_of(shape->surges(), [](const Surge& surge) { return surge.every.has_value(); });
    if (repeats || shape->base().rhythm() > 0 || shape->base().is_measured())
      m_zones.insert(shape->timezone());
  }
}

Clocks::Gaps Clocks::gaps_at(std::int64_t instant) const {
  Gaps gaps;
  for (const std::string& zone : m_zones)
    gaps.push_back(to_local(instant, zone) - to_local(instant, *m_zones.begin()));
  return gaps;
}

std::vector<Window> Clocks::steady_parts(const Window& window) const {
  if (m_zones.size() < 2) return {window};
  std::set<std::int64_t> changes;
  for (const std::string& zone : m_zones) {
    for (const ClockRun& run : clock_runs(window, zone)) changes.insert(window.start + run.first);
  }
  std::vector<Window> parts{window};
  for (const std::int64_t change : changes) {
    if (gaps_at(change) == gaps_at(parts.back().start)) continue;
    parts.back() = Window::between(parts.back().start, change);
    parts.push_back(Window::between(change, window.end()));
  }
  return parts;
}

bool Clocks::part_after(std::int64_t instant) const {
  return steady_parts({instant, k_clock_year}).size() > 1;
}

std::vector<Window> Clocks::other_ways(const Window& ahead, const Window& known, int minutes) const {
  std::set<Gaps> seen{gaps_at(known.start)};
  std::vector<Window> windows;
  for (const Window& part : steady_parts(ahead)) {
    const Gaps gaps = gaps_at(part.start);
    if (seen.contains(gaps)) continue;
    windows.push_back({part.start, std::min(part.minutes, minutes)});
    if (part.minutes >= minutes) seen.insert(gaps);
  }
  return windows;
}

std::vector<double> Clocks::starts_in_each_way(const Surge& surge, std::int64_t from) const {
  const std::int64_t first = std::llround(surge.start_of(surge.first_from(static_cast<double>(from))));
  std::set<Gaps> seen;
  std::vector<double> starts;
  for (const Window& part : steady_parts({first, k_clock_year})) {
    const double start = surge.start_of(surge.first_from(static_cast<double>(part.start)));
    if (start < static_cast<double>(part.end()) && seen.insert(gaps_at(part.start)).second)
      starts.push_back(start);
  }
  return starts;
}

std::vector<double> worst_starts(const Surge& surge, const std::vector<const Surge*>& repeating,
                                 const std::vector<const Load*>& loads, const Selection& selection,
                                 std::int64_t from, bool clocks_part) {
  // Each time is laid out with all the others, so the search is bounded for tables that have very many.
  constexpr double k_most_work = 2e7;
  constexpr double k_work_per_surge = 200;
  constexpr double k_least_times = 28;
  const auto others = static_cast<double>(repeating.size());
  const auto minutes = static_cast<int>(std::ceil(surge.length())) + 1;
  const double affordable =
      std::max(k_least_times, k_most_work / (others * (minutes + others * k_work_per_surge)));
  const double searched = minutes_to_search(repeating, loads, from) + (clocks_part ? k_clock_year : 0);
  const double times = std::min(affordable, std::ceil(searched / *surge.every));

  const std::int64_t first = surge.first_from(static_cast<double>(from));
  std::set<double> starts;
  for (const Load* load : loads_with(surge, loads)) {
    double highest = -1;
    double worst = 0;
    for (std::int64_t time = first; time < first + std::llround(times); ++time) {
      const double start = surge.start_of(time);
      const double peak = peak_of(load->on({static_cast<std::int64_t>(start), minutes}, selection));
      if (peak <= highest * (1 + 1e-6)) continue;
      highest = peak;
      worst = start;
    }
    starts.insert(worst);
  }
  return {starts.begin(), starts.end()};
}

}  // namespace ddbcap
