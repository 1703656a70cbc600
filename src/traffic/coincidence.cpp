#include "traffic/coincidence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace ddbcap {
namespace {

// How long it takes until the surges and the weeks meet again as they did, and `points` have run out.
double minutes_to_search(const std::vector<const Surge*>& repeating, const std::vector<const Load*>& loads, std::int64_t from) {
  constexpr auto k_horizon = static_cast<std::int64_t>(k_years_ahead * 365.25) * k_minutes_per_day;
  std::int64_t common = k_long_cycle;
  for (const Surge* surge : repeating) {
    const bool is_fixed = surge->months_apart() == 0 && *surge->every == std::floor(*surge->every);
    common = is_fixed ? std::min<std::int64_t>(k_horizon, std::lcm(common, std::llround(*surge->every))) : k_horizon;
  }
  double begun = 0;
  for (const Surge* surge : repeating) begun = std::max(begun, surge->is_rare() ? surge->start - static_cast<double>(from) : 0);
  for (const Load* load : loads) {
    for (const Load::Term& term : load->terms()) {
      if (!term.shape->points().empty()) begun = std::max(begun, term.shape->points().back().minute - static_cast<double>(from));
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
    if (has_it && std::ranges::none_of(found, [&](const Load* other) { return other->terms() == load->terms(); }))
      found.push_back(load);
  }
  return found;
}

}  // namespace

std::vector<double> worst_starts(const Surge& surge, const std::vector<const Surge*>& repeating,
                                 const std::vector<const Load*>& loads, const Selection& selection, std::int64_t from) {
  // Each time is laid out with all the others, so the search is bounded for tables that have very many.
  constexpr double k_most_work = 2e7;
  constexpr double k_work_per_surge = 200;
  constexpr double k_least_times = 28;
  const auto others = static_cast<double>(repeating.size());
  const auto minutes = static_cast<int>(std::ceil(surge.length())) + 1;
  const double affordable = std::max(k_least_times, k_most_work / (others * (minutes + others * k_work_per_surge)));
  const double times = std::min(affordable, std::ceil(minutes_to_search(repeating, loads, from) / *surge.every));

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
