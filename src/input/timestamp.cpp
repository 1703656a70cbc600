#include "input/timestamp.hpp"

#include <absl/strings/ascii.h>
#include <absl/time/civil_time.h>

#include <algorithm>
#include <cmath>

#include "input/clock.hpp"
#include "input/csv.hpp"

namespace ddbcap {
namespace {

constexpr std::int64_t k_seconds_per_day = 86400;
constexpr int k_first_year = 1971;
constexpr int k_last_year = 2200;

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

// The text that is still to be read.
struct Rest {
  std::string_view text;

  bool at_digit() const { return !text.empty() && is_digit(text.front()); }

  bool take(char c) {
    if (!text.starts_with(c)) return false;
    text.remove_prefix(1);
    return true;
  }

  void skip(std::string_view any_of) {
    text.remove_prefix(std::min(text.find_first_not_of(any_of), text.size()));
  }

  // Negative where there is no digit.
  int digits(std::size_t most) {
    int value = 0;
    std::size_t count = 0;
    for (; count < most && at_digit(); ++count, text.remove_prefix(1)) value = value * 10 + (text[0] - '0');
    return count == 0 ? -1 : value;
  }

  std::string word() {
    std::string letters;
    for (; !text.empty() && absl::ascii_isalpha(text.front()); text.remove_prefix(1)) {
      letters += absl::ascii_tolower(text.front());
    }
    return letters;
  }
};

struct DatePart {
  int value = 0;
  std::size_t digits = 0;  // none for a month's name
};

DatePart read_date_part(Rest& rest) {
  if (!rest.at_digit()) return {month_named(rest.word()), 0};
  const std::size_t before = rest.text.size();
  const DatePart part{rest.digits(8), before - rest.text.size()};
  for (const std::string_view ordinal : {"st", "nd", "rd", "th"}) {
    if (rest.text.starts_with(ordinal)) rest.text.remove_prefix(2);
  }
  return part;
}

std::optional<std::int64_t> days_since_1970(int year, int month, int day) {
  const absl::CivilDay date(year, month, day);
  if (year < k_first_year || year > k_last_year || date.month() != month || date.day() != day) {
    return std::nullopt;
  }
  return date - absl::CivilDay(1970, 1, 1);
}

std::optional<std::int64_t> read_date(Rest& rest, DateOrder order, bool& used_order) {
  constexpr std::string_view k_between = "-/., ";
  if (Rest after = rest; weekday_named(after.word()) > 0) {
    after.skip(k_between);
    rest = after;
  }
  const DatePart first = read_date_part(rest);
  if (first.digits == 8)
    return days_since_1970(first.value / 10000, first.value / 100 % 100, first.value % 100);
  const bool dotted = rest.text.starts_with('.');
  rest.skip(k_between);
  const DatePart second = read_date_part(rest);
  rest.skip(k_between);
  const DatePart third = read_date_part(rest);
  if (first.digits == 4) return days_since_1970(first.value, second.value, third.value);

  if (third.digits != 2 && third.digits != 4) return std::nullopt;
  const int century = third.value < k_first_year % 100 ? 2000 : 1900;
  const int year = third.digits == 2 ? century + third.value : third.value;
  bool month_first = first.digits == 0;
  // No country puts the month first between dots.
  if (first.digits > 0 && second.digits > 0 && !dotted) {
    used_order = true;
    month_first = order == DateOrder::month_first;
  }
  return month_first ? days_since_1970(year, first.value, second.value)
                     : days_since_1970(year, second.value, first.value);
}

struct TimeOfDay {
  int second = 0;
  std::optional<int> offset;  // east of UTC
};

// What may follow the digits: AM or PM, then a zone.
bool read_suffix(Rest rest, int& hour, std::optional<int>& offset) {
  rest.skip(" \u00a0\u202f");
  std::string word = rest.word();
  if ((word == "a" || word == "p") && rest.take('.')) {
    word += rest.word();
    rest.take('.');
  }
  if (word == "am" || word == "pm") {
    if (hour > 12) return false;
    hour = hour % 12 + (word == "pm" ? 12 : 0);
    rest.skip(" ");
    word = rest.word();
  }
  if (!word.empty() && word != "z" && word != "utc" && word != "gmt") return false;
  if (!word.empty()) offset = 0;
  const bool west = rest.take('-');
  if (west || rest.take('+')) {
    const int hours = rest.digits(2);
    rest.take(':');
    const int minutes = std::max(rest.digits(2), 0);
    if (hours < 0 || hours > 14 || minutes > 59) return false;
    offset = (hours * 3600 + minutes * 60) * (west ? -1 : 1);
  }
  return rest.text.empty() || rest.text == " UTC";
}

// Nearly every file writes T09:30:00Z or the same without T and Z, which is quicker to read by position.
bool read_iso_time(std::string_view text, TimeOfDay& time) {
  const bool utc = text.size() == 10 && text.back() == 'Z';
  if ((text.size() != 9 && !utc) || (text[0] != 'T' && text[0] != ' ') || text[3] != ':' || text[6] != ':')
    return false;
  const auto two_digits = [&](std::size_t at) {
    return is_digit(text[at]) && is_digit(text[at + 1]) ? (text[at] - '0') * 10 + (text[at + 1] - '0') : 99;
  };
  const int hour = two_digits(1);
  const int minute = two_digits(4);
  const int second = two_digits(7);
  if (hour > 23 || minute > 59 || second > 59) return false;
  time = {hour * 3600 + minute * 60 + second, utc ? std::optional(0) : std::nullopt};
  return true;
}

bool read_time(Rest rest, TimeOfDay& time) {
  if (rest.text.empty()) return true;
  if (!rest.take('T') && !rest.take('t')) {
    if (!rest.take(' ') && !rest.take(',')) return false;
    while (rest.take(' ')) continue;
  }
  int hour = rest.digits(2);
  if (!rest.take(':')) rest.take('.');
  const int minute = rest.digits(2);
  const int second = rest.take(':') || rest.take('.') || rest.at_digit() ? rest.digits(2) : 0;
  if (rest.take('.') || rest.take(',')) rest.skip("0123456789");
  if (hour < 0 || minute < 0 || minute > 59 || second < 0 || second > 60) return false;
  if (rest.text == "+00:00") {
    time.offset = 0;
  } else if (!rest.text.empty() && !read_suffix(rest, hour, time.offset)) {
    return false;
  }
  time.second = hour * 3600 + minute * 60 + second;
  return time.second <= k_seconds_per_day;
}

}  // namespace

TimestampReader::TimestampReader(std::string zone, DateOrder order)
    : m_zone(zone == "UTC" ? "" : std::move(zone)), m_order(order) {}

std::optional<std::int64_t> TimestampReader::read(std::string_view text) {
  Rest rest{text};
  const bool same_date = !m_date_text.empty() && text.starts_with(m_date_text) &&
                         !Rest{text.substr(m_date_text.size())}.at_digit();
  if (same_date) {
    rest.text.remove_prefix(m_date_text.size());
  } else {
    if (const std::optional<std::int64_t> second = read_number(text)) return second;
    const std::optional<std::int64_t> day = read_date(rest, m_order, m_used_order);
    if (!day) return std::nullopt;
    m_day = *day;
    m_date_text = text.substr(0, text.size() - rest.text.size());
  }
  TimeOfDay time;
  if (!read_iso_time(rest.text, time) && !read_time(rest, time)) return std::nullopt;
  const std::int64_t written = m_day * k_seconds_per_day + time.second;
  return time.offset ? written - *time.offset : from_local(written);
}

std::optional<std::int64_t> TimestampReader::read_number(std::string_view text) {
  // Both ranges run from about 2000 to about 2100, which keeps the units apart.
  constexpr double k_first_second = 9e8;
  constexpr double k_last_second = 4.1e9;
  constexpr double k_first_day_number = 36526;
  constexpr double k_last_day_number = 73050;
  constexpr double k_day_number_of_1970 = 25569;
  if (text.find_first_of(":/-") != std::string_view::npos) return std::nullopt;
  const std::optional<double> number = to_cell_number(text, evident_decimal_mark(text).value_or('.'));
  if (!number) return std::nullopt;
  if (*number >= k_first_day_number && *number <= k_last_day_number) {
    return from_local(std::llround((*number - k_day_number_of_1970) * k_seconds_per_day));
  }
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {
    const double second = *number / per_second;
    if (second >= k_first_second && second <= k_last_second) return static_cast<std::int64_t>(second);
  }
  return std::nullopt;
}

std::int64_t TimestampReader::from_local(std::int64_t second) {
  m_used_zone = true;
  if (m_zone.empty()) return second;
  // Clocks change only on a quarter of an hour.
  if (second / 900 != m_quarter_hour) {
    m_quarter_hour = second / 900;
    m_zone_offset = (second / 60 - to_instant(second / 60, m_zone)) * 60;
  }
  return second - m_zone_offset;
}

}  // namespace ddbcap
