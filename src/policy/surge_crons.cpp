#include "policy/surge_crons.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>
#include <set>

#include "input/cron.hpp"

namespace ddbcap {
namespace {

std::string_view weekday_of(const CivilTime& time) {
  return std::string_view("MONTUEWEDTHUFRISATSUN").substr(static_cast<std::size_t>(time.weekday) * 3, 3);
}

CivilTime time_after(const Surge& surge, std::int64_t time, int minutes) {
  return to_civil(to_local(std::llround(surge.start_of(time)), surge.timezone) + minutes);
}

// Four years hold every length of month.
std::optional<std::string> calendar_cron(const Surge& surge, int minutes) {
  constexpr int k_times = 48;
  const CivilTime first = time_after(surge, 0, minutes);
  std::set<int> months;
  bool same_day = true;
  bool last_day = true;
  for (int time = 0; time < k_times; ++time) {
    const CivilTime then = time_after(surge, time, minutes);
    months.insert(then.month);
    same_day &= then.day == first.day;
    last_day &= then.day == then.days_in_month;
  }
  if (!same_day && !last_day) return std::nullopt;
  return fmt::format("{} {} {} {} ? *", first.minute, first.hour, same_day ? std::to_string(first.day) : "L",
                     months.size() == 12 ? "*" : fmt::to_string(fmt::join(months, ",")));
}

}  // namespace

std::optional<double> cron_period(const Surge& surge) {
  const double every = *surge.every;
  if (surge.months_apart() > 0) return std::gcd(surge.months_apart(), 12) * 28.0 * k_minutes_per_day;
  for (const double period : {k_minutes_per_week, k_minutes_per_day}) {
    if (std::fmod(every, period) == 0) return period;
  }
  if (std::fmod(every, 60) != 0 || std::fmod(k_minutes_per_day, every) != 0) return std::nullopt;
  return every;
}

std::optional<std::string> cron_after(const Surge& surge, int minutes) {
  if (surge.months_apart() > 0) return calendar_cron(surge, minutes);
  const double period = *cron_period(surge);
  const CivilTime time = time_after(surge, 0, minutes);
  if (period == k_minutes_per_week) return fmt::format("{} {} ? * {} *", time.minute, time.hour, weekday_of(time));
  if (period == k_minutes_per_day) return fmt::format("{} {} * * ? *", time.minute, time.hour);
  const int hours = static_cast<int>(period / 60);
  return fmt::format("{} {}/{} * * ? *", time.minute, time.hour % hours, hours);
}

std::optional<std::string> cron_before_skip(const std::string& cron, const std::string& zone, std::int64_t from, int lead) {
  const auto skipped = next_skipped_times(from, zone);
  if (!skipped || !Cron(Node::scalar(cron)).first_in({skipped->first, skipped->second}, "UTC")) return std::nullopt;
  const CivilTime time = to_civil(skipped->first - lead);
  return fmt::format("{} {} ? {} {} *", time.minute, time.hour, time.month, weekday_of(time));
}

}  // namespace ddbcap
