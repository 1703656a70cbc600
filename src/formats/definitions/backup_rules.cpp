#include "formats/definitions/backup_rules.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>

#include "formats/definitions/schedules.hpp"
#include "input/clock.hpp"
#include "input/cron.hpp"
#include "input/quantity.hpp"
#include "model/text.hpp"
#include "model/units.hpp"

namespace ddbcap::import {
namespace {

struct BackupRule {
  Node backups;  // as if it were the plan's only rule
  Node cron;     // null where its times or its retention are not known
  std::string zone;
  int window = 0;  // minutes within which a backup starts
  double days_kept = 0;
  double taken = 1;  // the share of its backups that no other rule stands in for
};

BackupRule read_backup_rule(const Node& given) {
  constexpr double k_default_window = 8 * 60;
  const Node daily = Node::string("cron(0 5 ? * * *)", given.at);
  const Node& schedule = first_given(dig(given, {"ScheduleExpression"}), daily);
  const Node& keep = dig(given, {"Lifecycle", "DeleteAfterDays"});
  const bool forever = keep.is_null() || keep.text == "-1";
  const Node& cold = dig(given, {"Lifecycle", "MoveToColdStorageAfterDays"});
  const std::string& zone = dig(given, {"ScheduleExpressionTimezone"}).text;
  const double window = to_number(dig(given, {"StartWindowMinutes"}).text).value_or(k_default_window);

  BackupRule rule{
      .backups = Node::map(given.at),
      .zone = !zone.empty() && is_time_zone(zone) ? zone : "UTC",
      .window = static_cast<int>(std::clamp<double>(window, 1, k_minutes_per_week)),
      .days_kept = forever ? std::numeric_limits<double>::infinity() : to_number(keep.text).value_or(0)};
  rule.backups.append("every", to_interval(schedule));
  rule.backups.append("keep", forever ? Node::scalar("forever", given.at) : as_number(keep, "d"));
  if (!cold.is_null() && cold.text != "-1") rule.backups.append("cold_after", as_number(cold, "d"));
  if (!is_unknown(rule.backups["every"]) && !is_unknown(keep))
    rule.cron = to_schedule_entry(schedule)["cron"];
  return rule;
}

// Dates meet weekdays in a cycle of 28 years. Frequent rules are followed for fewer weeks, to bound the work.
int minutes_to_follow(const std::vector<BackupRule*>& rules) {
  constexpr double k_cycle_weeks = 1461;
  constexpr double k_most_runs = 100'000;
  double runs_per_week = 0;
  for (const BackupRule* rule : rules) runs_per_week += 7 * std::max(1.0, cron_runs_per_day(rule->cron));
  return static_cast<int>(std::clamp(k_most_runs / runs_per_week, 1.0, k_cycle_weeks)) * k_minutes_per_week;
}

void give_way_to_longer_kept(std::vector<BackupRule>& all) {
  std::vector<BackupRule*> rules;
  for (BackupRule& rule : all) {
    if (!rule.cron.is_null()) rules.push_back(&rule);
  }
  if (rules.size() < 2) return;
  std::ranges::stable_sort(rules, std::greater{}, &BackupRule::days_kept);
  const int minutes = minutes_to_follow(rules);
  // A week on either side lets the windows that cross the ends count too.
  const std::int64_t start = parse_date_time(Node::scalar("2027-01-04")) - k_minutes_per_week;
  const auto counts = [&](int run) {
    return run >= k_minutes_per_week && run < k_minutes_per_week + minutes;
  };

  std::map<int, int>
      busy;  // the windows of backups that are taken: the first minute, and the one after the last
  for (BackupRule* rule : rules) {
    std::vector<int> runs =
        Cron(rule->cron).minutes_in({start, minutes + 2 * k_minutes_per_week}, rule->zone);
    const auto scheduled = static_cast<double>(std::ranges::count_if(runs, counts));
    // Only windows of one rule overlap each other, so the last to begin is the last to end.
    std::erase_if(runs, [&](int run) {
      const auto later = busy.lower_bound(run + rule->window);
      return later != busy.begin() && std::prev(later)->second > run;
    });
    for (const int run : runs) busy.emplace(run, run + rule->window);
    if (scheduled > 0) rule->taken = static_cast<double>(std::ranges::count_if(runs, counts)) / scheduled;
  }
}

}  // namespace

std::vector<Node> to_backups(const Node& rules, const std::string& selection_id, Catalog& catalog) {
  if (is_unknown(rules)) return {rules};
  std::vector<BackupRule> all;
  for (const Node& rule : entries(rules)) {
    all.push_back(read_backup_rule(rule));
  }
  const auto copies = [](const Node& rule) {
    return !rule["CopyActions"].children.empty() || is_unknown(rule["CopyActions"]);
  };
  if (const auto rule = std::ranges::find_if(rules.children, copies); rule != rules.children.end()) {
    catalog.note_unread({selection_id,
                         "Its plan copies each backup to another vault, and copies are not priced.",
                         "Add what the copies cost to your own figures, and waive this.", rule->at});
  }
  give_way_to_longer_kept(all);
  std::vector<Node> backups;
  for (BackupRule& rule : all) {
    if (rule.taken < 1) {
      catalog.note("A backup rule takes no backup while that of a rule with longer retention is due",
                   show_place(rule.backups.at));
      if (rule.taken == 0) continue;
      const double minutes = k_minutes_per_day / (cron_runs_per_day(rule.cron) * rule.taken);
      rule.backups.set("every", Node::scalar(show_exact(round_half_up(minutes, 3)) + "m", rule.backups.at));
    }
    backups.push_back(std::move(rule.backups));
  }
  return backups;
}

}  // namespace ddbcap::import
