#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "input/node.hpp"
#include "model/timeline.hpp"

// Dates and time zones. An instant is minutes since 1970 in UTC; a local time is the same count read off a
// zone's wall clock.
namespace ddbcap {

bool is_time_zone(const std::string& name);

std::int64_t to_instant(std::int64_t local, const std::string& zone);

std::int64_t to_local(std::int64_t instant, const std::string& zone);

// A window in the parts between changes of the clocks.
struct ClockRun {
  int first;  // minutes of the window
  int end;
  std::int64_t local;  // of the first
};
std::vector<ClockRun> clock_runs(const Window& window, const std::string& zone);

// The same day and time so many months on, or the last day of a month that is too short.
std::int64_t add_months(std::int64_t local, std::int64_t months);

// The local times that the clocks next skip after an instant: the first, and how many minutes. Or none.
std::optional<std::pair<std::int64_t, int>> next_skipped_times(std::int64_t instant, const std::string& zone);

struct CivilTime {
  int year, month, day, hour, minute;
  int weekday;  // 0 is Monday
  int days_in_month;
};
CivilTime to_civil(std::int64_t local);

std::string show_date(std::int64_t local);       // 2027-01-04
std::string show_date_time(std::int64_t local);  // 2027-01-04T09:30:00

// "day 12 10:00 UTC", or the date where the timeline is a measured one or the day is far off.
std::string show_instant(const Timeline& timeline, std::int64_t instant);

// The place, from 1, of the name that a lower-case word spells or shortens to three letters or more. 0 for
// none.
int weekday_named(std::string_view word);  // from Monday
int month_named(std::string_view word);

// Each throws InputError.
int parse_time_of_day(const Node& node);         // 09:30, 9:30 or 9:30pm, as minutes after midnight
std::int64_t parse_date_time(const Node& node);  // 2027-01-04, with or without a time, as a local time
// "day 12 10:00", where day 1 is the date of the local time `first_day`; or a date and time.
std::int64_t parse_moment(const Node& node, std::int64_t first_day);

}  // namespace ddbcap
