#pragma once

#include <optional>
#include <string>

#include "model/policy.hpp"
#include "model/timeline.hpp"

// Times and schedules, in words that need no knowledge of the workload's format.
namespace ddbcap {

// "90 minutes", "3 hours" or "3 months"
std::string show_span(double minutes);
// "every day" or "every 3 months"
std::string show_every(double minutes);
// "09:05"
std::string show_time_of_day(std::int64_t local);
// From Monday, which is 0.
const char* weekday_name(int weekday);

// The midnight, in UTC, with which day 1 begins.
std::int64_t first_day_of(const Timeline& timeline);
// The day alone of what show_instant gives: "day 3", or a date.
std::string show_day(const Timeline& timeline, std::int64_t instant);

// When an event or job comes: "day 3 10:00 UTC", "every week" or "any time".
std::string show_occasion(const Timeline& timeline, double start, std::optional<double> every, bool any_time);

// "Monday to Friday at 07:30 Europe/Berlin". A cron that has no short wording is shown as it is written.
std::string show_firing(const ScheduledAction& action, const Timeline& timeline);

}  // namespace ddbcap
