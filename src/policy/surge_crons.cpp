#include "policy/surge_crons.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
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
std::vector<std::string> calendar_crons(const Surge& surge, int minutes) {
  constexpr int k_times = 48;
  constexpr int k_february = 2;
  constexpr int k_leap_day = 29;
  std::vector<CivilTime> times;
  times.reserve(k_times);
  for (int time = 0; time < k_times; ++time) times.push_back(time_after(surge, time, minutes));
  const CivilTime first = times.front();
  const auto is_last = [](const CivilTime& time) { return time.day == time.days_in_month; };
  const bool same_day =
      std::ranges::all_of(times, [&](const CivilTime& time) { return time.day == first.day; });
  const bool always_last = std::ranges::all_of(times, is_last);
  const bool last_in_february = std::ranges::all_of(
      times, [&](const CivilTime& time) { return time.month != k_february || is_last(time); });

  // A raise that comes a day early in a leap year does no harm, but one a day late in the others would last.
  if (minutes < 0 && !last_in_february) {
    int earliest = k_leap_day;
    for (const CivilTime& time : times)
      earliest = time.month == k_february ? std::min(earliest, time.day) : earliest;
    std::erase_if(times,
                  [&](const CivilTime& time) { return time.month == k_february && time.day > earliest; });
  }

  std::map<std::string, std::set<int>> months_by_day;
  for (const CivilTime& time : times) {
    const bool by_last = !same_day && (always_last || (last_in_february && time.month == k_february));
    months_by_day[by_last ? "L" : std::to_string(time.day)].insert(time.month);
  }
  std::vector<std::string> crons;
  crons.reserve(months_by_day.size());
  for (const auto& [day, months] : months_by_day) {
    crons.push_back(fmt::format("{} {} {} {} ? *", first.minute, first.hour, day,
                                months.size() == 12 ? "*" : fmt::to_string(fmt::join(months, ","))));
  }
  return crons;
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

std::vector<std::string> crons_after(const Surge& surge, int minutes) {
  if (surge.months_apart() > 0) return calendar_crons(surge, minutes);
  const double period = *cron_period(surge);
  const CivilTime time = time_after(surge, 0, minutes);
  if (period == k_minutes_per_week)
    return {fmt::format("{} {} ? * {} *", time.minute, time.hour, weekday_of(time))};
  if (period == k_minutes_per_day) return {fmt::format("{} {} * * ? *", time.minute, time.hour)};
  const int hours = static_cast<int>(period / 60);
  return {fmt::format("{} {}/{} * * ? *", time.minute, time.hour % hours, hours)};
}

std::optional<std::string> cron_before_skip(const std::string& cron, const std::string& zone,
                                            std::int64_t from, int lead) {
  const auto skipped = next_skipped_times(from, zone);
  if (!skipped || !Cron(Node::scalar(cron)).first_in({skipped->first, skipped->second}, "UTC"))
    return std::nullopt;
  const CivilTime time = to_civil(skipped->first - lead);
  return fmt::format("{} {} ? {} {} *", time.minute, time.hour, time.month, weekday_of(time));
}

}  // namespace ddbcap
