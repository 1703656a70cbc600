#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/policy.hpp"
#include "model/timeline.hpp"

namespace ddbcap {

struct Loaded;
struct Node;

// Tells the dates that somebody gave from those that only follow from a `day N`, which ddbcap lays on a
// calendar of its own unless planning.start places it. Times are spelt as in a ScheduledAction.
class Dates {
public:
  Dates() = default;  // takes every date as given, and none as past
  Dates(const Loaded& loaded, std::int64_t now);

  // The N of its `day N`, for a time whose date nobody gave. The eve of day 1 is day 0.
  std::optional<int> open_day(const std::string& time, const std::string& zone) const;
  // The same for the first firing of a cron whose day of the month nobody gave.
  std::optional<int> open_cron_day(const ScheduledAction& action) const;
  bool is_past(const std::string& time, const std::string& zone) const;

private:
  using Span = std::pair<double, double>;  // instants

  void read_schedules(const Node& node, std::set<std::int64_t>& dated, std::set<std::string>& crons);
  void read_surges(const Loaded& loaded);
  void add_surge(const Node& start, Span span, bool repeats);
  std::int64_t day_one(const std::string& zone) const;
  int day_of(std::int64_t local, const std::string& zone) const;

  bool m_is_placed = true;
  std::int64_t m_now = 0;
  std::int64_t m_first_day = 0;
  Timeline m_timeline;
  // The times in schedules, as local times: as a `day N`, as a date in a table, and as a date in a setting.
  std::set<std::int64_t> m_open_times;
  std::set<std::int64_t> m_own_times;
  std::set<std::int64_t> m_set_times;
  std::set<std::string> m_own_crons;
  std::vector<Span> m_open_surges;
  std::vector<Span> m_dated_surges;
  bool m_repeats_from_open_day = false;
};

}  // namespace ddbcap
