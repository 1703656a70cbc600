#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "input/node.hpp"

// Dates and time zones. An instant is minutes since 1970 in UTC; a local time is the same count read off a
// zone's wall clock.
namespace ddbcap {

struct Timeline;

bool is_time_zone(const std::string& name);

std::int64_t to_instant(std::int64_t local, const std::string& zone);

// The local time of each of `minutes` minutes from the instant `start`.
std::vector<std::int64_t> local_times(std::int64_t start, int minutes, const std::string& zone);
std::int64_t to_local(std::int64_t instant, const std::string& zone);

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

// "day 12 10:00 UTC", or the date where the timeline is a measured one.
std::string show_minute(const Timeline& timeline, double minute);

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
