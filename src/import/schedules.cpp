#include "ddbcap/import/schedules.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <optional>
#include <set>

#include "ddbcap/model/text.hpp"
#include "ddbcap/model/units.hpp"

namespace ddbcap::import {
namespace {

std::optional<std::string> inside(const Node& expression, const std::string& function) {
  const std::string text(absl::StripAsciiWhitespace(expression.text));
  if (!text.starts_with(function + "(") || !text.ends_with(')')) return std::nullopt;
  return text.substr(function.size() + 1, text.size() - function.size() - 2);
}

std::vector<std::string> words_of(const std::string& text) {
  return absl::StrSplit(text, ' ', absl::SkipEmpty());
}

// Zero for anything but a rate.
double rate_minutes(const Node& expression) {
  const std::vector<std::string> words = words_of(inside(expression, "rate").value_or(""));
  int count = 0;
  if (words.size() != 2 || !absl::SimpleAtoi(words[0], &count) || count < 1) return 0;
  if (words[1].starts_with("minute")) return count;
  if (words[1].starts_with("hour")) return count * 60.0;
  return words[1].starts_with("day") ? count * double{k_minutes_per_day} : 0;
}

// Empty where the period does not divide the hour or the day.
std::string rate_as_cron(double minutes) {
  if (minutes == 0 || minutes > k_minutes_per_day) return "";
  const int period = static_cast<int>(minutes);
  if (period == k_minutes_per_day) return "0 0 * * ? *";
  if (period % 60 == 0)
    return k_minutes_per_day % period == 0 ? fmt::format("0 0/{} * * ? *", period / 60) : "";
  return 60 % period == 0 ? fmt::format("0/{} * * * ? *", period) : "";
}

int field_value(const std::string& word, std::string_view names) {
  int value = 0;
  if (absl::SimpleAtoi(word, &value)) return value;
  const std::size_t found = word.size() == 3 ? names.find(absl::AsciiStrToUpper(word)) : std::string::npos;
  return found == std::string::npos ? -1 : static_cast<int>(found / 4) + 1;
}

// How many values from `low` to `high` a field matches. Zero if it cannot be read.
double matches(const std::string& field, int low, int high, std::string_view names = "") {
  std::set<int> values;
  for (const absl::string_view part : absl::StrSplit(field, ',')) {
    const std::pair<std::string, std::string> stepped = absl::StrSplit(part, '/');
    const std::pair<std::string, std::string> range = absl::StrSplit(stepped.first, '-');
    const bool all = stepped.first == "*" || stepped.first == "?";
    const int step = stepped.second.empty() ? 1 : field_value(stepped.second, "");
    const int first = all ? low : field_value(range.first, names);
    int last = all || !stepped.second.empty() ? high : first;
    if (!range.second.empty()) last = field_value(range.second, names);
    if (first < low || first > high || last < low || last > high || step < 1 || step > high) return 0;
    const int span = high - low + 1;
    if (last < first) last += span;
    for (int value = first; value <= last; value += step) values.insert((value - low) % span);
  }
  return static_cast<double>(values.size());
}

// The share of days on which the day-of-month and day-of-week fields match.
double share_of_days(const std::string& of_month, const std::string& of_week) {
  constexpr double k_days_per_month = k_default_hours_per_month / 24;
  if (of_month.find_first_of("LW") != std::string::npos || of_week.find('#') != std::string::npos ||
      (of_week.size() > 1 && of_week.ends_with('L'))) {
    return 1 / k_days_per_month;
  }
  if (of_month != "*" && of_month != "?") return std::min(1.0, matches(of_month, 1, 31) / k_days_per_month);
  return (of_week == "L" ? 1 : matches(of_week, 1, 7, "SUN MON TUE WED THU FRI SAT")) / 7;
}

}  // namespace

Node to_schedule_entry(const Node& expression) {
  if (is_unknown(expression)) return expression;
  Node entry = Node::map(expression.at);
  const std::string cron = inside(expression, "cron").value_or(rate_as_cron(rate_minutes(expression)));
  if (const auto moment = inside(expression, "at")) {
    entry.append("at", Node::string(*moment, expression.at));
  } else if (!cron.empty()) {
    entry.append("cron", Node::string(cron, expression.at));
  } else {
    return unknown("the schedule is not cron(), at(), or a rate() that divides the hour or the day",
                   expression.at);
  }
  return entry;
}

Node to_interval(const Node& expression) {
  if (is_unknown(expression)) return expression;
  double minutes = rate_minutes(expression);
  const std::vector<std::string> fields = words_of(inside(expression, "cron").value_or(""));
  if (fields.size() == 6) {
    const double months = matches(fields[3], 1, 12, "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC");
    const double per_day = matches(fields[0], 0, 59) * matches(fields[1], 0, 23) *
                           share_of_days(fields[2], fields[4]) * months / 12;
    if (per_day > 0) minutes = k_minutes_per_day / per_day;
  }
  if (minutes == 0) return unknown("the schedule is not a cron() of six fields or a rate()", expression.at);
  return Node::scalar(show_exact(round_half_up(minutes, 3)) + "m", expression.at);
}

}  // namespace ddbcap::import
