#include "commands/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "commands/check/judge.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void add_remarks(const Change& change, Check& check) {
  const Diff& diff = check.diff;
  if (check.compared && !diff.has_base)
    check.notes.push_back(check.path + " is new since the base, so it is compared with nothing.");
  const Dollars exempt = diff.views.front().total.before.value_or(diff.before) - diff.before;
  if (std::abs(exempt.value) >= k_half_cent.value) {
    check.notes.push_back(fmt::format(
        "Prices account for {} of the change, which no limit counts: this release of ddbcap brings them.",
        show(exempt, diff.currency)));
  }
  if (check.compared && check.rules_held.size() == 1 && change.before)
    check.notes.emplace_back(
        "No limit on cost or units is held, so only findings can fail. Give --max-increase, or a `budget`.");
}

}  // namespace

const char* name_of(BudgetRule rule) {
  constexpr std::array k_names{"monthly", "increase", "unit_increase", "units", "finding"};
  return k_names[std::to_underlying(rule)];
}

Check check_change(const Change& change, const Budget& flags, std::int64_t now) {
  Check check{change.after.path, change.is_compared, diff_of(change)};
  judge(check.diff, change.after.workload, flags, now, check);
  add_remarks(change, check);
  check.is_new = change.is_compared && (change.is_new || !change.before);
  check.is_new_stack = change.after.stands_in && change.is_compared && !change.before;
  if (check.violations.empty() && !check.diff.limit_edits.empty()) {
    Check unedited{.compared = true};
    // A waiver of the base may name a finding that does not exist, and this change may be the mending of
    // that.
    succeeds([&] { judge(check.diff, check.diff.base->workload, flags, now, unedited); });
    check.under_old_limits = std::move(unedited.violations);
  }
  return check;
}

void hold_new_stacks(std::vector<Check>& checks, const Budget& flags) {
  const auto first_new = std::ranges::find_if(checks, &Check::is_new_stack);
  if (!flags.increase || first_new == checks.end() || std::ranges::all_of(checks, &Check::is_new_stack))
    return;
  Diff::View all{"With the stacks that are checked with it", {Dollars{}, Dollars{}}};
  for (const Check& check : checks) {
    *all.total.before += check.diff.views.front().total.before.value_or(Dollars{});
    *all.total.after += check.diff.after;
  }
  const Diff together{.causes = first_new->diff.causes, .views = {all}};
  Check verdict{.compared = true};
  judge(together, {}, {.increase = flags.increase, .increase_amount = flags.increase_amount}, 0, verdict);
  first_new->violations.append_range(verdict.violations);
}

Diff combined_diff(const std::vector<Check>& checks) {
  if (checks.size() == 1) return checks.front().diff;
  Diff all{.name = show_plural(static_cast<double>(checks.size()), "workload"),
           .has_base = false,
           .has_month = false,
           .price_date = checks.front().diff.price_date};
  for (const Check& check : checks) {
    const Diff& diff = check.diff;
    const std::string prefix = check.path + ": ";
    all.has_base |= check.compared;
    all.has_month |= diff.has_month;
    all.without_rates.append_range(diff.without_rates);
    for (const RunFigures& journey : diff.journeys) all.journeys.emplace_back(journey).name.insert(0, prefix);
    all.before += diff.before;
    all.after += diff.after;
    for (const Cause& cause : diff.causes) all.causes.emplace_back(cause).why.insert(0, prefix);
    for (const OneTime& cost : diff.one_time) all.one_time.push_back({prefix + cost.name, cost.cost});
    for (const auto& [name, change] : diff.by_pattern) all.by_pattern[prefix + name] = change;
    for (const auto& [name, change] : diff.by_target) all.by_target[prefix + name] = change;
    for (const auto& [name, cost] : diff.tables) all.tables[prefix + name] = cost;
    all.finding_changes.insert(all.finding_changes.end(), diff.finding_changes.begin(),
                               diff.finding_changes.end());
    for (const RequestChange& request : diff.requests) {
      if (request.differs()) all.requests.emplace_back(request).name.insert(0, prefix);
    }
    for (const LimitEdit& edit : diff.limit_edits) all.limit_edits.push_back({prefix + edit.text, edit.at});
    for (const std::string& note : diff.notes)
      all.notes.push_back(note.starts_with(check.path) ? note : prefix + note);
    all.unpriced.insert(all.unpriced.end(), diff.unpriced.begin(), diff.unpriced.end());
    all.unread.insert(all.unread.end(), diff.unread.begin(), diff.unread.end());
    all.without_traffic.insert(all.without_traffic.end(), diff.without_traffic.begin(),
                               diff.without_traffic.end());
  }
  std::ranges::stable_sort(all.causes, std::greater(),
                           [](const Cause& cause) { return std::abs(cause.change.value); });
  return all;
}

}  // namespace ddbcap
