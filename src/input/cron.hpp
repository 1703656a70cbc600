#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "input/node.hpp"
#include "model/policy.hpp"

namespace ddbcap {

struct Timeline;

// The six fields of an AWS schedule, without any cron( ) around them.
std::string cron_fields(const std::string& text);
// The same, of a valid schedule. Throws InputError.
std::string parse_cron(const Node& node);

// When the schedule fires, in minutes from the instant `start`: the last time in the year before it, if any,
// and each time in the `minutes` from it. With `days_later`, dates are those of a timeline so much later,
// while weekdays and what repeats each month keep their place. Throws InputError.
std::vector<int> cron_minutes(const Node& cron, const std::string& zone, std::int64_t start, int minutes,
                              int days_later = 0);

// The same for a valid action, within its `from` and `until`.
std::vector<int> firing_minutes(const ScheduledAction& action, const Timeline& timeline, int days_later = 0);

// How often it fires in a day, as the mean of a year. Throws InputError.
double cron_runs_per_day(const Node& cron);

}  // namespace ddbcap
