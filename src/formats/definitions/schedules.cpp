#include "formats/definitions/schedules.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <optional>

#include "input/cron.hpp"
#include "input/diagnostics.hpp"
#include "model/text.hpp"
#include "model/units.hpp"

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
  if (const auto cron = inside(expression, "cron")) {
    // The error would quote the file, so it gives way to the unknown value below.
    succeeds([&] { minutes = k_minutes_per_day / cron_runs_per_day(Node::scalar(*cron)); });
  }
  if (minutes == 0) return unknown("the schedule is not a cron() of six fields or a rate()", expression.at);
  return Node::scalar(show_exact(round_half_up(minutes, 3)) + "m", expression.at);
}

}  // namespace ddbcap::import
