#include "input/clock.hpp"

#include <absl/strings/ascii.h>
#include <absl/time/civil_time.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "model/units.hpp"

namespace ddbcap {
namespace {

constexpr absl::CivilMinute k_epoch(1970, 1, 1, 0, 0);

absl::TimeZone zone_named(const std::string& name) {
  absl::TimeZone zone;
  absl::LoadTimeZone(name, &zone);
  return zone;
}

template <std::size_t N>
int place_among(const std::array<std::string_view, N>& names, std::string_view word) {
  const auto found = std::ranges::find_if(names, [&](auto name) { return name.starts_with(word); });
  return word.size() < 3 || found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

std::optional<int> time_of_day(std::string_view text) {
  const std::string folded = fold(text);
  absl::Time time;
  for (const char* format : {"%H:%M", "%H:%M:%S", "%I:%M%p", "%I%p"}) {
    if (absl::ParseTime(format, folded, &time, nullptr) && !folded.contains("infinite")) {
      return static_cast<int>(absl::ToUnixSeconds(time) / 60);
    }
  }
  return folded == "24:00" ? std::optional(k_minutes_per_day) : std::nullopt;
}

}  // namespace

bool is_time_zone(const std::string& name) {
  // Abseil would also take a path, or "localtime", and the result would then depend on the machine.
  const bool well_formed =
      !name.empty() && absl::ascii_isupper(name.front()) && std::ranges::all_of(name, [](char c) {
        return absl::ascii_isalnum(c) || c == '/' || c == '_' || c == '-' || c == '+';
      });
  absl::TimeZone zone;
  return well_formed && absl::LoadTimeZone(name, &zone);
}

std::int64_t to_instant(std::int64_t local, const std::string& zone) {
  if (zone == "UTC") return local;
  return absl::ToUnixSeconds(absl::FromCivil(k_epoch + local, zone_named(zone))) / 60;
}

std::int64_t to_local(std::int64_t instant, const std::string& zone) {
  if (zone == "UTC") return instant;
  return absl::ToCivilMinute(absl::FromUnixSeconds(instant * 60), zone_named(zone)) - k_epoch;
}

std::vector<ClockRun> clock_runs(const Window& window, const std::string& zone) {
  const absl::TimeZone rules = zone_named(zone);
  std::vector<ClockRun> runs;
  for (int first = 0; first < window.minutes; first = runs.back().end) {
    const absl::Time time = absl::FromUnixSeconds((window.start + first) * 60);
    std::int64_t end = window.minutes;
    if (absl::TimeZone::CivilTransition change; rules.NextTransition(time, &change))
      end = std::clamp<std::int64_t>(absl::ToUnixSeconds(rules.At(change.to).trans) / 60 - window.start,
                                     first + 1, end);
    runs.push_back({first, static_cast<int>(end), window.start + first + rules.At(time).offset / 60});
  }
  return runs;
}

std::int64_t add_months(std::int64_t local, std::int64_t months) {
  const absl::CivilMinute time = k_epoch + local;
  const absl::CivilMonth month = absl::CivilMonth(time) + months;
  const int last_day = (absl::CivilDay(month + 1) - 1).day();
  return absl::CivilMinute(month.year(), month.month(), std::min(time.day(), last_day), time.hour(),
                           time.minute()) -
         k_epoch;
}

std::optional<std::pair<std::int64_t, int>> next_skipped_times(std::int64_t instant,
                                                               const std::string& zone) {
  const absl::TimeZone rules = zone_named(zone);
  absl::Time time = absl::FromUnixSeconds(instant * 60);
  absl::TimeZone::CivilTransition change;
  // The first change may be the one that puts the clocks back.
  for (int tried = 0; tried < 2 && rules.NextTransition(time, &change); ++tried) {
    if (change.from < change.to)
      return std::pair(absl::CivilMinute(change.from) - k_epoch,
                       static_cast<int>((change.to - change.from) / 60));
    time = rules.At(change.to).trans;
  }
  return std::nullopt;
}

CivilTime to_civil(std::int64_t local) {
  const absl::CivilMinute time = k_epoch + local;
  return {static_cast<int>(time.year()),
          time.month(),
          time.day(),
          time.hour(),
          time.minute(),
          static_cast<int>(absl::GetWeekday(time)),
          (absl::CivilDay(absl::CivilMonth(time) + 1) - 1).day()};
}

std::string show_date(std::int64_t local) {
  return absl::FormatCivilTime(absl::CivilDay(k_epoch + local));
}

std::string show_date_time(std::int64_t local) {
  return absl::FormatCivilTime(absl::CivilSecond(k_epoch + local));
}

std::string show_instant(const Timeline& timeline, std::int64_t instant) {
  constexpr int k_last_counted_day = 99;
  const CivilTime time = to_civil(instant);
  const std::int64_t first_day = (timeline.start + k_minutes_per_day - 1) / k_minutes_per_day;
  const std::int64_t day = instant / k_minutes_per_day - first_day + 1;
  const bool counted = !timeline.is_measured() && day >= 1 && day <= k_last_counted_day;
  return fmt::format("{} {:02}:{:02} UTC", counted ? fmt::format("day {}", day) : show_date(instant),
                     time.hour, time.minute);
}

int weekday_named(std::string_view word) {
  constexpr std::array<std::string_view, 7> k_weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};
  return place_among(k_weekdays, word);
}

int month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> k_months{"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
  return place_among(k_months, word);
}

int parse_time_of_day(const Node& node) {
  if (const std::optional<int> minute = time_of_day(node.text)) return *minute;
  throw InputError(node.at, quote(node.text) + " is not a time of day", "write it like \"09:30\"");
}

std::int64_t parse_date_time(const Node& node) {
  std::string text = node.text;
  std::ranges::replace(text, '/', '-');
  std::ranges::replace(text, ' ', 'T');
  if (text.ends_with('Z')) text.pop_back();
  absl::CivilMinute time;
  if (text.size() < 8 || !absl::ParseLenientCivilTime(text, &time) || time.year() < 1971 ||
      time.year() > 2200) {
    throw InputError(node.at, quote(node.text) + " is not a date",
                     "write it like 2027-03-01 or 2027-03-01 09:30");
  }
  return time - k_epoch;
}

std::int64_t parse_moment(const Node& node, std::int64_t first_day) {
  const std::string text = absl::AsciiStrToLower(node.text);
  if (!text.empty() && absl::ascii_isdigit(text.front()) && text.find_first_of("-/") != std::string::npos) {
    return parse_date_time(node);
  }
  int day = 0;
  int used = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): four digits cannot overflow
  if (std::sscanf(text.c_str(), "day %4d%n", &day, &used) == 1 && day >= 1) {
    const std::string rest = text.substr(std::min(text.find_first_not_of(", ", used), text.size()));
    if (const std::optional<int> minute = rest.empty() ? 0 : time_of_day(rest)) {
      return (first_day / k_minutes_per_day + day - 1) * k_minutes_per_day + *minute;
    }
  }
  throw InputError(node.at, quote(node.text) + " is not a day and time",
                   "write it like day 12 10:00; day 1 is the first");
}

}  // namespace ddbcap
