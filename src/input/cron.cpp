#include "input/cron.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

#include "input/diagnostics.hpp"

namespace ddbcap {
namespace {

struct CronField {
  const char* name;
  int low;
  int high;
  std::string_view words;  // three letters for each value
};

constexpr CronField k_minute_field{"minutes", 0, 59, ""};
constexpr CronField k_hour_field{"hours", 0, 23, ""};
constexpr CronField k_day_field{"day of the month", 1, 31, ""};
constexpr CronField k_month_field{"month", 1, 12, "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"};
constexpr CronField k_weekday_field{"day of the week", 1, 7, "SUNMONTUEWEDTHUFRISAT"};
constexpr CronField k_year_field{"year", 1970, 2199, ""};

[[noreturn]] void refuse_cron(const Location& at, const std::string& cause) {
  throw InputError(at, cause, R"(write it like "0 8 * * ? *" or "30 7 ? * MON-FRI *")");
}

int cron_value(const std::string& text, const CronField& field, const Location& at) {
  const std::size_t word = text.size() == 3 ? field.words.find(text) : std::string_view::npos;
  if (word != std::string_view::npos && word % 3 == 0) return static_cast<int>(word / 3) + 1;
  int number = 0;
  if (!absl::SimpleAtoi(text, &number) || number < field.low || number > field.high) {
    refuse_cron(at, fmt::format("{} is not valid for the {} ({} to {})", quote(text), field.name, field.low,
                                field.high));
  }
  return number;
}

std::vector<int> cron_values(const std::string& text, const CronField& field, const Location& at) {
  std::vector<int> chosen;
  for (const std::string& term : std::vector<std::string>(absl::StrSplit(text, ','))) {
    const std::pair<std::string, std::string> stepped = absl::StrSplit(term, absl::MaxSplits('/', 1));
    const std::pair<std::string, std::string> range = absl::StrSplit(stepped.first, absl::MaxSplits('-', 1));
    const bool any = stepped.first == "*" || stepped.first == "?";
    const int step =
        stepped.second.empty() ? 1 : cron_value(stepped.second, {"step", 1, field.high + 1, ""}, at);
    const int first = any ? field.low : cron_value(range.first, field, at);
    int last = any || !stepped.second.empty() ? field.high : first;
    if (!range.second.empty()) last = cron_value(range.second, field, at);
    const int size = field.high - field.low + 1;
    for (int i = 0; i <= (last - first + size) % size; i += step)
      chosen.push_back(field.low + (first - field.low + i) % size);
  }
  std::ranges::sort(chosen);
  chosen.erase(std::ranges::unique(chosen).begin(), chosen.end());
  return chosen;
}

// A local day may begin up to a day before or after the UTC day of the same date.
std::int64_t midnight_before(std::int64_t instant) {
  return instant - wrapped(instant, k_minutes_per_day) - k_minutes_per_day;
}

}  // namespace

Cron::Cron(const Node& node) {
  const Location& at = node.at;
  const std::vector<std::string> fields =
      absl::StrSplit(absl::AsciiStrToUpper(cron_fields(node.text)), ' ', absl::SkipEmpty());
  if (fields.size() != 6)
    refuse_cron(at, "a schedule has six fields: minute, hour, day, month, weekday and year");
  const std::vector<int> minutes = cron_values(fields[0], k_minute_field, at);
  for (const int hour : cron_values(fields[1], k_hour_field, at)) {
    for (const int minute : minutes) m_times.push_back(hour * 60 + minute);
  }

  m_nearest_workday = fields[2].ends_with('W');
  const std::string day = fields[2].substr(0, fields[2].size() - (m_nearest_workday ? 1 : 0));
  if (day == "L") m_day = k_last;
  if (day != "L" && m_nearest_workday) m_day = cron_value(day, k_day_field, at);
  m_days = cron_values(m_day == 0 ? fields[2] : "*", k_day_field, at);
  m_months = cron_values(fields[3], k_month_field, at);

  const std::string& weekday = fields[4];
  const std::size_t mark = weekday.find_first_of("#L");
  if (mark != std::string::npos && mark > 0)
    m_week = weekday[mark] == 'L' ? k_last
                                  : cron_value(weekday.substr(mark + 1), {"week of the month", 1, 5, ""}, at);
  m_weekdays = cron_values(weekday == "L" ? "SAT" : weekday.substr(0, mark), k_weekday_field, at);
  m_years = cron_values(fields[5], k_year_field, at);
  if ((fields[2] == "?") == (weekday == "?"))
    refuse_cron(at, "AWS needs ? for either the day of the month or the weekday");
}

int Cron::wanted_day(const CivilTime& date) const {
  const int day = m_day == k_last ? date.days_in_month : m_day;
  const int weekday = (date.weekday + day - date.day + 35) % 7;
  if (!m_nearest_workday || weekday < 5) return day;
  if (weekday == 5) return day == 1 ? 3 : day - 1;
  return day == date.days_in_month ? day - 2 : day + 1;
}

bool Cron::fires_on(std::int64_t midnight) const {
  using std::ranges::binary_search;
  const CivilTime date = to_civil(midnight);
  if (!binary_search(m_years, date.year) || !binary_search(m_months, date.month)) return false;
  if (!binary_search(m_days, date.day) || (m_day != 0 && date.day != wanted_day(date))) return false;
  if (m_week == k_last && date.day + 7 <= date.days_in_month) return false;
  if (m_week > 0 && (date.day + 6) / 7 != m_week) return false;
  return binary_search(m_weekdays, (date.weekday + 1) % 7 + 1);
}

std::vector<std::int64_t> Cron::instants_on(std::int64_t midnight, const std::string& zone) const {
  if (!fires_on(midnight)) return {};
  const std::int64_t begins = to_instant(midnight, zone);
  const bool clocks_change = to_instant(midnight + k_minutes_per_day, zone) != begins + k_minutes_per_day ||
                             to_local(begins, zone) != midnight;
  std::vector<std::int64_t> instants(m_times.size());
  std::ranges::transform(m_times, instants.begin(), [&](int time) {
    return clocks_change ? to_instant(midnight + time, zone) : begins + time;
  });
  return instants;
}

std::vector<int> Cron::minutes_in(const Window& window, const std::string& zone) const {
  std::vector<int> minutes;
  for (std::int64_t midnight = midnight_before(window.start); midnight < window.end() + k_minutes_per_day;
       midnight += k_minutes_per_day) {
    for (const std::int64_t instant : instants_on(midnight, zone)) {
      if (instant >= window.start && instant < window.end())
        minutes.push_back(static_cast<int>(instant - window.start));
    }
  }
  return minutes;
}

std::optional<std::int64_t> Cron::first_in(const Window& window, const std::string& zone) const {
  for (std::int64_t midnight = midnight_before(window.start); midnight < window.end() + k_minutes_per_day;
       midnight += k_minutes_per_day) {
    for (const std::int64_t instant : instants_on(midnight, zone)) {
      if (instant >= window.start && instant < window.end()) return instant;
    }
  }
  return std::nullopt;
}

std::optional<std::int64_t> Cron::last_before(std::int64_t instant, const std::string& zone) const {
  constexpr int k_days_searched = 369;
  for (int day = 2; day > -k_days_searched; --day) {
    const std::vector<std::int64_t> instants =
        instants_on(midnight_before(instant) + std::int64_t{day} * k_minutes_per_day, zone);
    const auto next = std::ranges::lower_bound(instants, instant);
    if (next != instants.begin()) return next[-1];
  }
  return std::nullopt;
}

Cron Cron::all_year() const {
  Cron cron = *this;
  cron.m_months = cron_values("*", k_month_field, {});
  cron.m_years = cron_values("*", k_year_field, {});
  return cron;
}

double Cron::runs_per_day() const {
  constexpr double k_days_per_month = k_default_hours_per_month / 24;
  const auto count = [](const std::vector<int>& chosen) { return static_cast<double>(chosen.size()); };
  const bool once_a_month = m_day != 0 || m_week != 0;
  const double share_of_days = once_a_month
                                   ? 1 / k_days_per_month
                                   : std::min(1.0, count(m_days) / k_days_per_month) * count(m_weekdays) / 7;
  return count(m_times) * share_of_days * count(m_months) / 12;
}

std::string cron_fields(const std::string& text) {
  return text.starts_with("cron(") && text.ends_with(')') ? text.substr(5, text.size() - 6) : text;
}

std::string parse_cron(const Node& node) {
  const Cron valid(node);
  return cron_fields(node.text);
}

double cron_runs_per_day(const Node& cron) {
  return Cron(cron).runs_per_day();
}

}  // namespace ddbcap
