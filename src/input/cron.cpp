#include "input/cron.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "input/clock.hpp"
#include "input/diagnostics.hpp"
#include "model/workload.hpp"

namespace ddbcap {
namespace {

struct Field {
  const char* name;
  int low;
  int high;
  std::string_view words;  // three letters for each value
};

constexpr Field k_minutes{"minutes", 0, 59, ""};
constexpr Field k_hours{"hours", 0, 23, ""};
constexpr Field k_days{"day of the month", 1, 31, ""};
constexpr Field k_months{"month", 1, 12, "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"};
constexpr Field k_weekdays{"day of the week", 1, 7, "SUNMONTUEWEDTHUFRISAT"};
constexpr Field k_years{"year", 1970, 2199, ""};

class Cron {
public:
  explicit Cron(const Node& node) : m_at(node.at) {
    const std::vector<std::string> fields =
        absl::StrSplit(absl::AsciiStrToUpper(cron_fields(node.text)), ' ', absl::SkipEmpty());
    if (fields.size() != 6) refuse("a schedule has six fields: minute, hour, day, month, weekday and year");
    m_minutes = values(fields[0], k_minutes);
    m_hours = values(fields[1], k_hours);
    read_days(fields[2]);
    m_months = values(fields[3], k_months);
    read_weekdays(fields[4]);
    m_years = values(fields[5], k_years);
    m_fires_every_month = fields[3] == "*" && fields[5] == "*";
    if ((fields[2] == "?") == (fields[4] == "?"))
      refuse("AWS needs ? for either the day of the month or the weekday");
  }

  // Minutes of the day that begins at the local time `midnight`.
  std::vector<int> times_on(std::int64_t midnight, int days_later) const {
    std::vector<int> times;
    if (!fires_on(to_civil(midnight), to_civil(midnight + std::int64_t{days_later} * k_minutes_per_day)))
      return times;
    for (int hour = 0; hour <= k_hours.high; ++hour) {
      for (int minute = 0; m_hours[hour] && minute <= k_minutes.high; ++minute) {
        if (m_minutes[minute]) times.push_back(hour * 60 + minute);
      }
    }
    return times;
  }

  double runs_per_day() const {
    constexpr double k_days_per_month = k_default_hours_per_month / 24;
    const auto count = [](const std::vector<bool>& chosen) {
      return static_cast<double>(std::count(chosen.begin(), chosen.end(), true));
    };
    const bool once_a_month = m_day != 0 || m_week != 0;
    const double share_of_days =
        once_a_month ? 1 / k_days_per_month
                     : std::min(1.0, count(m_days) / k_days_per_month) * count(m_weekdays) / 7;
    return count(m_minutes) * count(m_hours) * share_of_days * count(m_months) / 12;
  }

private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(m_at, cause, R"(write it like "0 8 * * ? *" or "30 7 ? * MON-FRI *")");
  }

  int value(const std::string& text, const Field& field) const {
    const std::size_t word = text.size() == 3 ? field.words.find(text) : std::string_view::npos;
    if (word != std::string_view::npos && word % 3 == 0) return static_cast<int>(word / 3) + 1;
    int number = 0;
    if (!absl::SimpleAtoi(text, &number) || number < field.low || number > field.high) {
      refuse(fmt::format("{} is not valid for the {} ({} to {})", quote(text), field.name, field.low,
                         field.high));
    }
    return number;
  }

  std::vector<bool> values(const std::string& text, const Field& field) const {
    std::vector<bool> chosen(field.high + 1);
    for (const std::string& term : std::vector<std::string>(absl::StrSplit(text, ','))) {
      const std::pair<std::string, std::string> stepped = absl::StrSplit(term, absl::MaxSplits('/', 1));
      const std::pair<std::string, std::string> range =
          absl::StrSplit(stepped.first, absl::MaxSplits('-', 1));
      const bool any = stepped.first == "*" || stepped.first == "?";
      const int step = stepped.second.empty() ? 1 : value(stepped.second, {"step", 1, field.high + 1, ""});
      const int first = any ? field.low : value(range.first, field);
      int last = any || !stepped.second.empty() ? field.high : first;
      if (!range.second.empty()) last = value(range.second, field);
      const int size = field.high - field.low + 1;
      for (int i = 0; i <= (last - first + size) % size; i += step)
        chosen[field.low + (first - field.low + i) % size] = true;
    }
    return chosen;
  }

  void read_days(const std::string& text) {
    m_nearest_workday = text.ends_with('W');
    const std::string day = text.substr(0, text.size() - (m_nearest_workday ? 1 : 0));
    if (day == "L") m_day = k_last;
    if (day != "L" && m_nearest_workday) m_day = value(day, k_days);
    m_days = values(m_day == 0 ? text : "*", k_days);
  }

  void read_weekdays(const std::string& text) {
    const std::size_t mark = text.find_first_of("#L");
    if (mark != std::string::npos && mark > 0) {
      m_week = text[mark] == 'L' ? k_last : value(text.substr(mark + 1), {"week of the month", 1, 5, ""});
    }
    m_weekdays = values(text == "L" ? "SAT" : text.substr(0, mark), k_weekdays);
  }

  int wanted_day(const CivilTime& date) const {
    const int day = m_day == k_last ? date.days_in_month : m_day;
    const int weekday = (date.weekday + day - date.day + 35) % 7;
    if (!m_nearest_workday || weekday < 5) return day;
    if (weekday == 5) return day == 1 ? 3 : day - 1;
    return day == date.days_in_month ? day - 2 : day + 1;
  }

  // Weekdays and what repeats each month are those of `date`, and the dates in a year those of `later`.
  bool fires_on(const CivilTime& date, const CivilTime& later) const {
    if (later.year > k_years.high || !m_years[later.year] || !m_months[later.month]) return false;
    const CivilTime& in_month = m_fires_every_month ? date : later;
    if (!m_days[in_month.day] || (m_day != 0 && in_month.day != wanted_day(in_month))) return false;
    if (m_week == k_last && date.day + 7 <= date.days_in_month) return false;
    if (m_week > 0 && (date.day + 6) / 7 != m_week) return false;
    return m_weekdays[(date.weekday + 1) % 7 + 1];
  }

  static constexpr int k_last = -1;
  Location m_at;
  std::vector<bool> m_minutes, m_hours, m_days, m_months, m_weekdays, m_years;
  int m_day = 0;
  int m_week = 0;
  bool m_nearest_workday = false;
  bool m_fires_every_month = false;
};

}  // namespace

std::string cron_fields(const std::string& text) {
  return text.starts_with("cron(") && text.ends_with(')') ? text.substr(5, text.size() - 6) : text;
}

std::string parse_cron(const Node& node) {
  const Cron valid(node);
  return cron_fields(node.text);
}

std::vector<int> cron_minutes(const Node& cron, const std::string& zone, std::int64_t start, int minutes,
                              int days_later) {
  const Cron schedule(cron);
  std::vector<int> fired;
  std::int64_t midnight = ((start + minutes) / k_minutes_per_day + 1) * k_minutes_per_day;
  for (; midnight > start - std::int64_t{366} * k_minutes_per_day; midnight -= k_minutes_per_day) {
    const std::vector<int> times = schedule.times_on(midnight, days_later);
    for (std::size_t i = times.size(); i-- > 0 && (fired.empty() || fired.back() >= 0);) {
      const auto minute = static_cast<int>(to_instant(midnight + times[i], zone) - start);
      if (minute < minutes) fired.push_back(minute);
    }
    if (!fired.empty() && fired.back() < 0) break;
  }
  std::ranges::sort(fired);
  return fired;
}

std::vector<int> firing_minutes(const ScheduledAction& action, const Timeline& timeline, int days_later) {
  const std::int64_t later = timeline.start + std::int64_t{days_later} * k_minutes_per_day;
  const auto minute_of = [&](const std::string& time, const std::string& zone) {
    return static_cast<int>(to_instant(parse_date_time(Node::scalar(time)), zone) - later);
  };
  const int first = action.from.empty() ? std::numeric_limits<int>::min() : minute_of(action.from, "UTC");
  const int end = action.until.empty() ? timeline.minutes
                                       : std::min(timeline.minutes, minute_of(action.until, "UTC") + 1);
  std::vector<int> fired;
  if (action.cron.empty()) {
    fired = {minute_of(action.at, action.timezone)};
  } else if (later + end > timeline.start) {
    // If it ended in the days that are passed over, the bounds of its last firing still hold.
    const int back = std::min(end, 0);
    fired = cron_minutes(Node::scalar(action.cron), action.timezone, timeline.start + back, end - back,
                         days_later);
    for (int& minute : fired) minute += back;
  }
  std::erase_if(fired, [&](int minute) { return minute < first || minute >= end; });
  return fired;
}

double cron_runs_per_day(const Node& cron) {
  return Cron(cron).runs_per_day();
}

}  // namespace ddbcap
