#include "commands/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "model/text.hpp"

namespace ddbcap {
namespace {

// Holds one cost, the workload's or a table's, against its budget.
void hold_budget(const Budget& budget, const std::string& target, const Diff::TableCost& cost, Check& check) {
  const auto money = [&](Dollars amount) { return show(amount, check.diff.currency); };
  const std::string what = target.empty() ? "The month" : target;
  const Dollars after = cost.after.value_or(Dollars{});
  const Dollars rise = cost.change();
  if (budget.is_passed_by(after)) {
    const std::string message =
        fmt::format("{} costs {}, over the budget of {}.", what, money(after), money(*budget.monthly));
    if (cost.before && rise < k_half_cent) {
      check.notes.push_back(message + " It is no worse than on the base.");
    } else {
      check.violations.push_back({BudgetRule::monthly, target, message, budget.at});
    }
  }
  if (!budget.increase && !budget.increase_amount) return;
  if (!check.compared || (budget.increase && !cost.before)) {
    check.notes.push_back(fmt::format("{} has no base, so its limit on increases is not applied.",
                                      target.empty() ? "The workload" : target));
    return;
  }
  std::vector<std::string> limits;
  if (budget.increase) limits.push_back(show_percent(*budget.increase));
  if (budget.increase_amount) limits.push_back(money(*budget.increase_amount));
  const Dollars allowed = std::max(cost.before.value_or(Dollars{}) * budget.increase.value_or(0),
                                   budget.increase_amount.value_or(Dollars{}));
  if (rise < allowed + k_half_cent) return;
  const bool from_zero = cost.before.value_or(Dollars{}) < k_half_cent;
  const auto cause = std::ranges::find_if(check.diff.causes, [](const Cause& one) {
    return one.kind != CauseKind::price && one.change.value > 0;
  });
  const bool has_cause = target.empty() && cause != check.diff.causes.end();
  check.violations.push_back({BudgetRule::increase, target,
                              fmt::format("{} rises by {} ({}), past the limit of {}.{}", what, money(rise),
                                          from_zero ? "from nothing" : show_percent(rise / *cost.before),
                                          show_list(limits), has_cause ? " Mostly, " + cause->why + "." : ""),
                              has_cause ? cause->at : budget.at});
}

void hold_findings(const Workload& workload, const Budget& overall, const Budget& flags,
                   const std::vector<WordedFinding>& findings, Check& check) {
  const auto says_fail_on = [](const Budget& budget) {
    return budget.fail_on || budget.never_fails_on_findings;
  };
  std::set<Finding::Identity> changed;
  for (const FindingChange& change : check.diff.finding_changes) changed.insert(change.finding.identity());
  for (const WordedFinding& finding : findings) {
    const bool has_own = finding.table >= 0 && says_fail_on(workload.tables[finding.table].budget);
    const Budget& budget = has_own && !says_fail_on(flags) ? workload.tables[finding.table].budget : overall;
    if (budget.never_fails_on_findings || finding.severity < budget.fail_on.value_or(Severity::error))
      continue;
    if (changed.contains(finding.identity())) {
      check.violations.push_back(
          {BudgetRule::finding, finding.target,
           fmt::format("{} on {}: {} {}", name_of(finding.id), finding.target, finding.message, finding.fix),
           finding.at});
    } else {
      check.notes.push_back(
          fmt::format("{} on {} is no worse than on the base.", name_of(finding.id), finding.target));
    }
  }
}

}  // namespace

const char* name_of(BudgetRule rule) {
  constexpr std::array k_names{"monthly", "increase", "finding"};
  return k_names[static_cast<int>(rule)];
}

Check check_workload(const Loaded* base, const Loaded& loaded, Diff diff, const Budget& flags, bool compared,
                     std::int64_t now) {
  const Workload& workload = loaded.workload;
  Check check{loaded.path, compared, std::move(diff)};
  if (compared && base == nullptr)
    check.notes.push_back(loaded.path + " is new since the base, so it is compared with nothing.");

  Budget budget = workload.budget;
  if (!budget.at.file) budget.at = workload.at;
  if (flags.monthly) budget.monthly = flags.monthly;
  if (flags.increase || flags.increase_amount)
    std::tie(budget.increase, budget.increase_amount) = std::tie(flags.increase, flags.increase_amount);
  if (flags.fail_on || flags.never_fails_on_findings)
    std::tie(budget.fail_on, budget.never_fails_on_findings) =
        std::tie(flags.fail_on, flags.never_fails_on_findings);

  // A change of prices is nobody's pull request, so the base is taken at today's.
  const Dollars prices = check.diff.change_of(CauseKind::price);
  if (prices.value != 0)
    check.notes.push_back(fmt::format("Prices account for {} of the change, which no limit counts.",
                                      show(prices, check.diff.currency)));
  hold_budget(budget, "", {base ? std::optional(check.diff.before + prices) : std::nullopt, check.diff.after},
              check);
  for (const Table& table : workload.tables)
    hold_budget(table.budget, table.name, check.diff.tables.at(table.name), check);

  Standing standing = Waivers(workload, now).apply(check.diff.findings);
  hold_findings(workload, budget, flags, standing.findings, check);
  check.waived = std::move(standing.waived);
  check.notes.insert(check.notes.end(), standing.notes.begin(), standing.notes.end());
  if (base != nullptr && !same_content(base->document["budget"], loaded.document["budget"])) {
    check.notes.emplace_back("This change also edits `budget`, and is held to the new one.");
  }
  return check;
}

Diff combined_diff(const std::vector<Check>& checks) {
  if (checks.size() == 1) return checks.front().diff;
  Diff all{.name = show_plural(static_cast<double>(checks.size()), "workload"),
           .price_date = checks.front().diff.price_date};
  for (const Check& check : checks) {
    const Diff& diff = check.diff;
    const std::string prefix = check.path + ": ";
    all.has_base = check.compared;
    all.before += diff.before;
    all.after += diff.after;
    for (const Cause& cause : diff.causes) all.causes.emplace_back(cause).why.insert(0, prefix);
    for (const OneTime& cost : diff.one_time) all.one_time.push_back({prefix + cost.name, cost.cost});
    for (const auto& [name, change] : diff.by_pattern) all.by_pattern[prefix + name] = change;
    for (const auto& [name, change] : diff.by_target) all.by_target[prefix + name] = change;
    for (const auto& [name, cost] : diff.tables) all.tables[prefix + name] = cost;
    all.finding_changes.insert(all.finding_changes.end(), diff.finding_changes.begin(),
                               diff.finding_changes.end());
    all.notes.insert(all.notes.end(), diff.notes.begin(), diff.notes.end());
  }
  std::ranges::stable_sort(all.causes, std::greater(),
                           [](const Cause& cause) { return std::abs(cause.change.value); });
  return all;
}

}  // namespace ddbcap
