#pragma once

#include <optional>
#include <string>
#include <vector>

#include "traffic/surge.hpp"

namespace ddbcap {

// The minutes after which a cron that meets every time of a surge fires again, at the least. Nothing where no
// cron can follow it.
std::optional<double> cron_period(const Surge& surge);

// The crons that fire so many minutes after each start of a surge that has a cron_period, in its zone. It
// takes several where the day depends on the length of the month.
std::vector<std::string> crons_after(const Surge& surge, int minutes);

// Where a cron's time is skipped when the clocks go forward, one that fires before that, in that month.
std::optional<std::string> cron_before_skip(const std::string& cron, const std::string& zone,
                                            std::int64_t from, int lead);

}  // namespace ddbcap
