#pragma once

#include <set>
#include <string>
#include <vector>

#include "traffic/load.hpp"

namespace ddbcap {

// Dates and weekdays meet in every way within this long.
constexpr double k_years_ahead = 28;

// The clocks by which a table's traffic and schedules repeat.
class Clocks {
public:
  Clocks(const std::vector<const Shape*>& shapes, std::set<std::string> scheduled_in);

  // Whether some gain on the others in the year from an instant.
  bool part_after(std::int64_t instant) const;
  // The first `minutes` of each way in which they stand to one another in `ahead`, but for that of `known`.
  std::vector<Window> other_ways(const Window& ahead, const Window& known, int minutes) const;
  // The first start of a repeating surge in each way that they stand, in the year from its next time.
  std::vector<double> starts_in_each_way(const Surge& surge, std::int64_t from) const;

private:
  // How far each is ahead of the first.
  using Gaps = std::vector<std::int64_t>;

  Gaps gaps_at(std::int64_t instant) const;
  // The window, cut wherever the gaps change.
  std::vector<Window> steady_parts(const Window& window) const;

  std::set<std::string> m_zones;
};

// Clocks stand to one another in every way within this long.
constexpr int k_clock_year = 53 * k_minutes_per_week;

// Of the times that a surge repeats from an instant on, the start of the one at which each load is highest.
// `repeating` are all the surges that drift against the week, this one among them. Where clocks part, the
// search takes a year more.
std::vector<double> worst_starts(const Surge& surge, const std::vector<const Surge*>& repeating,
                                 const std::vector<const Load*>& loads, const Selection& selection,
                                 std::int64_t from, bool clocks_part = false);

}  // namespace ddbcap
