#include "commands/emit/schedule.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "input/diagnostics.hpp"
#include "model/text.hpp"

namespace ddbcap::emit {
namespace {

std::string day_name(int day) {
  return day < 1 ? show_plural(1 - day, "day") + " before day 1" : fmt::format("day {}", day);
}

void warn_of_open_dates(Sheet& sheet) {
  sheet.warn(
      "Some scheduled actions follow from a `day N` that has no date, so their dates are variables. "
      "To have them written, give each `start` as a date, or set planning.start if nothing is measured.");
}

Text time_text(const std::string& time, const std::string& zone, const char* before, const char* after,
               Sheet& sheet) {
  if (time.empty()) return {};
  const std::optional<int> day = sheet.dates.open_day(time, zone);
  if (!day) return {{before + time + after}};
  warn_of_open_dates(sheet);
  const Value date =
      sheet.ask_once("date of " + day_name(*day),
                     fmt::format("The date of the workload's {}, as YYYY-MM-DD.", day_name(*day)),
                     "^[0-9]{4}-[0-9]{2}-[0-9]{2}$");
  return {{before}, date, {time.substr(time.find('T')) + after}};
}

Text cron_text(const ScheduledAction& action, Sheet& sheet) {
  const std::optional<int> day = sheet.dates.open_cron_day(action);
  if (!day) return {{"cron(" + action.cron + ")"}};
  warn_of_open_dates(sheet);
  const std::vector<std::string> fields = absl::StrSplit(action.cron, ' ', absl::SkipEmpty());
  const std::string& months = fields[3];
  const Value days = sheet.ask_once(
      fmt::format("cron days from {}{}", day_name(*day), months == "*" ? "" : " with months"),
      fmt::format("The day of the month and the months, as two cron fields, of what first comes on the "
                  "workload's {} and then {}.",
                  day_name(*day), months == "*" ? "every month" : "in some months"),
      "^[^ ]+ [^ ]+$");
  return {{fmt::format("cron({} {} ", fields[0], fields[1])}, days, {" ? *)"}};
}

}  // namespace

std::vector<WrittenAction> schedule_of(const Table& table, int target, Dimension dimension,
                                       const Policy& policy, Sheet& sheet) {
  std::vector<WrittenAction> actions;
  std::vector<std::string> past;
  const auto is_past = [&](const std::string& time, const std::string& zone) {
    return !time.empty() && sheet.dates.is_past(time, zone);
  };
  for (std::size_t i = 0; i < policy.schedule.size(); ++i) {
    const ScheduledAction& action = policy.schedule[i];
    if (is_past(action.at, action.timezone) || is_past(action.until, "UTC")) {
      past.push_back(action.fires_once() ? action.at : "one that ended at " + action.until);
      continue;
    }
    actions.push_back({action, fmt::format("{}-{}", name_of(dimension), i + 1),
                       action.fires_once() ? time_text(action.at, action.timezone, "at(", ")", sheet)
                                           : cron_text(action, sheet),
                       is_past(action.from, "UTC") ? Text() : time_text(action.from, "UTC", "", "Z", sheet),
                       time_text(action.until, "UTC", "", "Z", sheet)});
  }
  const std::string lane = fmt::format("the {}s of {}", name_of(dimension), table.target_name(target));
  if (!past.empty()) {
    sheet.warn(
        fmt::format("Scheduled actions for {} are in the past, and are left out: {}. If they are for traffic "
                    "that is yet to "
                    "come, move it to its real dates.",
                    lane, show_list(past)));
  }
  if (actions.size() > service::k_max_scheduled_actions) {
    throw InputError(table.target_at(target),
                     fmt::format("{} have {} scheduled actions, and AWS takes {}", lane, actions.size(),
                                 service::k_max_scheduled_actions),
                     "write those that repeat as a cron, or leave out the latest");
  }
  return actions;
}

std::string describe(const WrittenAction& written) {
  const ScheduledAction& action = written.action;
  std::string text = shown(written.expression) + " " + action.timezone;
  if (action.min) text += ", min " + show_exact(*action.min);
  if (action.max) text += ", max " + show_exact(*action.max);
  if (!written.start.empty()) text += ", from " + shown(written.start);
  if (!written.end.empty()) text += ", until " + shown(written.end);
  return text;
}

WrittenAction as_it_stands(const ScheduledAction& action) {
  return {action, "", {{action.fires_once() ? "at(" + action.at + ")" : "cron(" + action.cron + ")"}}};
}

}  // namespace ddbcap::emit
