#include "commands/shared/time_words.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "input/cron.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

using Words = std::optional<std::string>;

// The first of January 2024, a Monday that begins a month of 31 days.
constexpr std::int64_t k_sample_day = std::int64_t{19723} * k_minutes_per_day;

// The values of a field are read off its firings, so that only Cron parses a schedule.
std::vector<CivilTime> sample_firings(const std::string& cron, int days) {
  std::vector<CivilTime> times;
  for (const int minute :
       Cron(Node::scalar(cron)).minutes_in({k_sample_day, days * k_minutes_per_day}, "UTC"))
    times.push_back(to_civil(k_sample_day + minute));
  return times;
}

Words times_in_words(const std::string& minutes, const std::string& hours) {
  constexpr std::size_t k_listed = 4;
  std::vector<int> times;
  for (const CivilTime& time : sample_firings(fmt::format("{} {} * * ? *", minutes, hours), 1))
    times.push_back(time.hour * 60 + time.minute);
  if (times.size() <= k_listed) {
    std::vector<std::string> shown(times.size());
    std::ranges::transform(times, shown.begin(), show_time_of_day);
    return "at " + show_list(shown);
  }
  const int step = times[1] - times[0];
  if (std::ranges::adjacent_find(times, [&](int a, int b) { return b - a != step; }) != times.end())
    return std::nullopt;
  return fmt::format("{} from {} to {}", show_every(step), show_time_of_day(times.front()),
                     show_time_of_day(times.back()));
}

// Empty for every month.
std::string months_in_words(const std::string& months) {
  constexpr std::array k_months{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  std::vector<std::string> names;
  for (const CivilTime& time : sample_firings(fmt::format("0 0 1 {} ? *", months), 365))
    names.emplace_back(k_months[time.month - 1]);
  return names.size() == k_months.size() ? "" : show_list(names, names.size());
}

// "the 23rd", since "day 23" is counted from the workload's start.
std::string ordinal(int day) {
  constexpr std::array k_endings{"th", "st", "nd", "rd"};
  return fmt::format("{}{}", day, k_endings[day % 10 > 3 || day / 10 == 1 ? 0 : day % 10]);
}

Words days_in_words(const std::string& days, const std::string& months, const std::string& weekdays) {
  const std::string in_months = months.empty() ? "" : " in " + months;
  const std::string of_months = " of " + (months.empty() ? "each month" : months);
  if (days == "*" || weekdays == "*") return "daily" + in_months;
  if (days == "L") return "on the last day" + of_months;
  if ((days + weekdays).find_first_of("#L") != std::string::npos || days.ends_with('W')) return std::nullopt;
  std::vector<std::string> names;
  if (weekdays == "?") {
    for (const CivilTime& time : sample_firings(fmt::format("0 0 {} * ? *", days), 31))
      names.push_back(ordinal(time.day));
    return "on the " + show_list(names, names.size()) + of_months;
  }
  const std::vector<CivilTime> times = sample_firings(fmt::format("0 0 ? * {} *", weekdays), 7);
  names.reserve(times.size());
  for (const CivilTime& time : times) names.emplace_back(weekday_name(time.weekday));
  if (names.size() > 2 && times.back().weekday - times.front().weekday + 1 == std::ssize(times))
    return names.front() + " to " + names.back() + in_months;
  return "every " + show_list(names, names.size()) + in_months;
}

std::string cron_in_words(const std::string& cron) {
  const std::vector<std::string> fields =
      absl::StrSplit(absl::AsciiStrToUpper(cron_fields(cron)), ' ', absl::SkipEmpty());
  const Words times = times_in_words(fields[0], fields[1]);
  const Words days = days_in_words(fields[2], months_in_words(fields[3]), fields[4]);
  if (!times || !days || fields[5] != "*") return fmt::format("cron({})", cron_fields(cron));
  return *days + " " + *times;
}

}  // namespace

std::string show_span(double minutes) {
  constexpr std::array<std::pair<double, const char*>, 4> k_units{{{k_minutes_per_month, "month"},
                                                                   {k_minutes_per_week, "week"},
                                                                   {k_minutes_per_day, "day"},
                                                                   {60, "hour"}}};
  if (minutes < 1) return show_plural(minutes * 60, "second");
  for (const auto& [unit, name] : k_units) {
    if (std::fmod(minutes, unit) == 0) return show_plural(minutes / unit, name);
  }
  if (minutes > 2 * k_minutes_per_day) return show_plural(minutes / k_minutes_per_day, "day");
  return minutes > 3 * 60 ? show_plural(minutes / 60, "hour") : show_plural(minutes, "minute");
}

std::string show_every(double minutes) {
  const std::string span = show_span(minutes);
  return "every " + (span.starts_with("1 ") ? span.substr(2) : span);
}

std::string show_time_of_day(std::int64_t local) {
  const std::int64_t minute = wrapped(local, k_minutes_per_day);
  return fmt::format("{:02}:{:02}", minute / 60, minute % 60);
}

const char* weekday_name(int weekday) {
  constexpr std::array k_names{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
  return k_names[weekday];
}

std::int64_t first_day_of(const Timeline& timeline) {
  return timeline.start + wrapped(-timeline.start, k_minutes_per_day);
}

std::string show_day(const Timeline& timeline, std::int64_t instant) {
  const std::string text = show_instant(timeline, instant);
  return text.substr(0, text.rfind(' ', text.find(':')));
}

std::string show_occasion(const Timeline& timeline, double start, std::optional<double> every,
                          bool any_time) {
  if (any_time) return every ? show_every(*every) + ", at any time" : "any time";
  return every ? show_every(*every) : show_instant(timeline, static_cast<std::int64_t>(start));
}

std::string show_firing(const ScheduledAction& action, const Timeline& timeline) {
  if (action.fires_once())
    return show_instant(timeline, to_instant(parse_date_time(Node::scalar(action.at)), action.timezone));
  std::string text = cron_in_words(action.cron) + " " + action.timezone;
  if (!action.from.empty()) text += fmt::format(", from {} UTC", action.from);
  if (!action.until.empty()) text += fmt::format(", until {} UTC", action.until);
  return text;
}

}  // namespace ddbcap
