#include "commands/check/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "model/text.hpp"

namespace ddbcap {
namespace {

bool says_fail_on(const Budget& budget) {
  return budget.fail_on || budget.never_fails_on_findings;
}

Budget with_flags(const Workload& workload, const Budget& flags) {
  Budget budget = workload.budget;
  if (!budget.at.file) budget.at = workload.at;
  if (flags.monthly) budget.monthly = flags.monthly;
  if (flags.unit_increase) budget.unit_increase = flags.unit_increase;
  if (flags.increase || flags.increase_amount)
    std::tie(budget.increase, budget.increase_amount) = std::tie(flags.increase, flags.increase_amount);
  if (says_fail_on(flags))
    std::tie(budget.fail_on, budget.never_fails_on_findings) =
        std::tie(flags.fail_on, flags.never_fails_on_findings);
  return budget;
}

class Judge {
public:
  Judge(const Diff& diff, const Workload& limits, const Budget& flags, std::int64_t now, Check& check)
      : m_diff(diff),
        m_limits(limits),
        m_flags(flags),
        m_overall(with_flags(limits, flags)),
        m_waivers(limits, now),
        m_check(check) {
    for (const Table& table : limits.tables) m_tables.emplace(table.name, &table.budget);
  }

  void run() {
    hold_costs(m_overall, "");
    for (const Table& table : m_limits.tables) {
      if (m_diff.tables.contains(table.name) && m_diff.tables.at(table.name).after)
        hold_costs(table.budget, table.name);
    }
    std::map<std::pair<bool, std::string_view>, const Caller*> callers;
    for (int place = 0; place < m_limits.callers(); ++place)
      callers[{m_limits.journey_of(place) != nullptr, m_limits.caller(place).name}] = &m_limits.caller(place);
    for (const RequestChange& request : m_diff.requests) {
      if (!request.after) continue;
      const auto caller = callers.find({request.is_journey, request.name});
      for (const Dimension d : k_dimensions) {
        if (request.before) hold_unit_increase(request, d);
        if (caller != callers.end()) hold_units(request, d, caller->second->unit_budget[d]);
      }
      hold_unrated(request);
      hold_tested(request);
    }
    for (const auto& [under, request] : m_diff.tested_requests) {
      for (const Dimension d : k_dimensions) hold_unit_increase(request, d, fmt::format("{}, ", under));
    }
    hold_unpriced();
    hold_findings();
  }

private:
  std::string money(Dollars amount) const { return show(amount, m_diff.currency); }

  static Diff::TableCost cost_in(const Diff::View& view, const std::string& table) {
    return table.empty() ? view.total : view.tables.at(table);
  }

  static std::string subject_of(const Diff::View& view, const std::string& table) {
    if (*view.under == '\0') return table.empty() ? "The month" : table;
    return fmt::format("{}, {}", view.under, table.empty() ? "the month" : table);
  }

  // Of the workload, or of one table. Each rule fails once at the most, in the first view that breaks it.
  void hold_costs(const Budget& budget, const std::string& table) {
    const auto fails_in_any =
        [&](bool (Judge::*fails)(const Budget&, const std::string&, const Diff::View&)) {
          return std::ranges::any_of(
              m_diff.views, [&](const Diff::View& view) { return (this->*fails)(budget, table, view); });
        };
    const Diff::View& first = m_diff.views.front();
    const Diff::TableCost cost = cost_in(first, table);
    if (budget.monthly) m_check.rules_held.insert(BudgetRule::monthly);
    if (budget.monthly) hold_month_known(budget, table);
    if (!fails_in_any(&Judge::fails_monthly) && budget.is_passed_by(*cost.after))
      m_check.notes.push_back(over_budget(budget, table, first) + " It is no worse than on the base.");
    if (!budget.increase && !budget.increase_amount) return;
    if (!m_check.compared || (budget.increase && !cost.before)) {
      m_check.notes.push_back(fmt::format("{} has no base, so its limit on increases is not applied.",
                                          table.empty() ? "The workload" : table));
      return;
    }
    m_check.rules_held.insert(BudgetRule::increase);
    fails_in_any(&Judge::fails_increase);
  }

  std::string over_budget(const Budget& budget, const std::string& table, const Diff::View& view) const {
    return fmt::format("{} costs {}, over the budget of {}.", subject_of(view, table),
                       money(*cost_in(view, table).after), money(*budget.monthly));
  }

  bool fails_monthly(const Budget& budget, const std::string& table, const Diff::View& view) {
    const Diff::TableCost cost = cost_in(view, table);
    const bool is_no_worse =
        cost.before && cost.change() < k_half_cent && !(table.empty() && m_diff.took_tables);
    if (view.is_of_tests || !budget.is_passed_by(*cost.after) || is_no_worse) return false;
    m_check.violations.push_back({BudgetRule::monthly, table, over_budget(budget, table, view), budget.at});
    return true;
  }

  bool fails_increase(const Budget& budget, const std::string& table, const Diff::View& view) {
    const Diff::TableCost cost = cost_in(view, table);
    const Dollars before = cost.before.value_or(Dollars{});
    const Dollars allowed =
        std::max(before * budget.increase.value_or(0), budget.increase_amount.value_or(Dollars{}));
    if (cost.change() < allowed + k_half_cent) return false;
    std::vector<std::string> limits;
    if (budget.increase) limits.push_back(show_percent(*budget.increase));
    if (budget.increase_amount) limits.push_back(money(*budget.increase_amount));
    const auto cause = std::ranges::find_if(m_diff.causes, [&](const Cause& one) {
      const bool is_counted = one.kind != CauseKind::price ||
                              (one.subject != "model" && m_diff.views.size() > 1 && *view.under == '\0');
      return is_counted && one.change.value > 0;
    });
    const bool has_cause = table.empty() && !view.is_of_tests && cause != m_diff.causes.end();
    m_check.violations.push_back(
        {BudgetRule::increase, table,
         fmt::format("{} rises by {} ({}), past the limit of {}.{}", subject_of(view, table),
                     money(cost.change()),
                     before < k_half_cent ? "from nothing" : show_percent(cost.change() / before),
                     show_list(limits), has_cause ? " Mostly, " + cause->why + "." : ""),
         has_cause ? cause->at : budget.at});
    return true;
  }

  bool limits_increase_on(const std::string& table) const {
    const auto limits_increase = [](const Budget& budget) {
      return budget.increase || budget.increase_amount;
    };
    return limits_increase(m_overall) || (m_tables.contains(table) && limits_increase(*m_tables.at(table)));
  }

  // A limit on increases cannot be said to hold where a change has no price.
  void hold_unpriced() {
    for (const UnpricedChange& change : m_diff.unpriced) {
      if (!limits_increase_on(change.table) ||
          m_waivers.accepts({.id = change.lacks, .target = change.table}))
        continue;
      m_check.violations.push_back(
          {BudgetRule::increase, change.table,
           fmt::format("{} So the rise may be past its limit. Give that in a workload, or waive {} on it.",
                       change.text, name_of(change.lacks)),
           change.at, name_of(change.lacks)});
    }
  }

  // The same for calls that are new or dearer, and have no rate.
  void hold_unrated(const RequestChange& request) {
    const auto rises = [&](Dimension d) {
      return is_more_than(request.after->units[d], request.before ? request.before->units[d] : 0);
    };
    if (!request.lacks_rate || !m_diff.has_base || !std::ranges::any_of(k_dimensions, rises)) return;
    const auto table = std::ranges::find_if(
        request.tables, [&](const std::string& name) { return limits_increase_on(name); });
    if (table == request.tables.end() ||
        m_waivers.accepts({.id = FindingId::unpriced_call, .target = *table}))
      return;
    m_check.violations.push_back(
        {BudgetRule::increase, request.name,
         fmt::format(
             "{} {} and has no rate, so the rise may be past its limit. Give it a rate in a workload.",
             request.name, request.before ? "takes more units" : "is new"),
         request.at, name_of(FindingId::unpriced_call)});
  }

  // The calls that the workload does not write out would leave the month with the journey's test.
  void hold_tested(const RequestChange& request) {
    if (!request.lost_its_tests) return;
    m_check.violations.push_back(
        {BudgetRule::finding, request.name,
         fmt::format(
             "not-read on {}: The recorded tests no longer make it, and the workload gives it other calls "
             "than they did: {}. Record tests that make it, write all of its calls, or remove it.",
             request.name, request.changed_calls),
         request.at, name_of(FindingId::not_read)});
  }

  // The finding is on the table of a caller's first call, and its other calls lack a price too.
  bool reaches(const Finding& unpriced, const std::string& table) const {
    return std::ranges::any_of(m_diff.requests, [&](const RequestChange& request) {
      return request.name == unpriced.subject && holds(request.tables, table);
    });
  }

  // A month that lacks some calls cannot be said to be within its budget.
  void hold_month_known(const Budget& budget, const std::string& table) {
    std::vector<std::string> unpriced;
    for (const WordedFinding& finding : m_diff.findings) {
      if (finding.id == FindingId::unpriced_call && (table.empty() || reaches(finding, table)) &&
          !m_waivers.accepts(finding))
        unpriced.push_back(finding.subject);
    }
    if (m_diff.has_month && unpriced.empty()) return;
    constexpr std::size_t k_listed = 5;
    const std::string message =
        m_diff.has_month
            ? fmt::format(
                  "The month lacks the cost of {}, so it cannot be held to its budget. Answer or waive "
                  "each unpriced-call.",
                  show_list(unpriced, k_listed))
            : "No rates are given, so the month cannot be held to its budget. Give the journeys rates in a "
              "workload.";
    m_check.violations.push_back(
        {BudgetRule::monthly, table, message, budget.at, name_of(FindingId::unpriced_call)});
  }

  static std::string takes(const RequestChange& request, Dimension d) {
    return fmt::format("{} takes {}", request.name,
                       show_plural(request.after->units[d], fmt::format("{} unit", name_of(d))));
  }

  // The workload's limit holds, and so does that of each table that the request uses.
  void hold_unit_increase(const RequestChange& request, Dimension d, const std::string& under = "") {
    std::optional<double> limit = m_overall.unit_increase;
    for (const std::string& table : request.tables) {
      const std::optional<double> own =
          m_tables.contains(table) ? m_tables.at(table)->unit_increase : std::nullopt;
      if (own) limit = std::min(limit.value_or(*own), *own);
    }
    if (!limit) return;
    m_check.rules_held.insert(BudgetRule::unit_increase);
    const double before = request.before->units[d];
    const double after = request.after->units[d];
    if (!is_more_than(after, before * (1 + *limit))) return;
    if (!m_risen.emplace(request.is_journey, request.name, d).second) return;
    const std::string rise = fmt::format(
        "a rise {}, past the limit of {}",
        before > 0 ? "of " + show_percent(after / before - 1) : "from nothing", show_percent(*limit));
    std::string message = fmt::format("{}{}, not {}: ", under, takes(request, d), show_number(before));
    message += request.is_journey ? fmt::format("{}. That is {}.", request.changed_calls, rise) : rise + ".";
    if (const std::size_t cause = request.why.rfind(": " + request.name + " ");
        !request.is_journey && cause != std::string::npos)
      message += " The cause: " + request.why.substr(0, cause) + ".";
    m_check.violations.push_back(
        {BudgetRule::unit_increase, request.name, std::move(message), request.at, name_of(d)});
  }

  void hold_units(const RequestChange& request, Dimension d, std::optional<double> most) {
    if (!most) return;
    m_check.rules_held.insert(BudgetRule::units);
    if (!is_more_than(request.after->units[d], *most)) return;
    const std::string message =
        fmt::format("{}, over its budget of {}.", takes(request, d), show_number(*most));
    if (request.before && !is_more_than(request.after->units[d], request.before->units[d])) {
      m_check.notes.push_back(message + " It is no worse than on the base.");
    } else {
      m_check.violations.push_back({BudgetRule::units, request.name, message, request.at, name_of(d)});
    }
  }

  bool is_severe_enough(const Finding& finding) const {
    // Only a waiver lets the gate pass what it did not read.
    if (finding.id == FindingId::not_read) return true;
    const auto own = finding.table < 0 ? m_tables.end() : m_tables.find(table_in(finding.target));
    const bool has_own = own != m_tables.end() && says_fail_on(*own->second) && !says_fail_on(m_flags);
    const Budget& budget = has_own ? *own->second : m_overall;
    return !budget.never_fails_on_findings && finding.severity >= budget.fail_on.value_or(Severity::error);
  }

  // Those that are new or worse, and then the rest. Gives how many are of the first kind.
  std::size_t list_findings(std::vector<WordedFinding>& findings) const {
    std::set<Finding::Identity> changed;
    for (const FindingChange& change : m_diff.finding_changes) {
      if (change.state == FindingChange::State::gone) continue;
      changed.insert(change.finding.identity());
      findings.push_back(change.finding);
    }
    const std::size_t count = findings.size();
    for (const WordedFinding& finding : m_diff.findings) {
      if (!changed.contains(finding.identity())) findings.push_back(finding);
    }
    return count;
  }

  void hold_findings() {
    std::vector<WordedFinding> findings;
    const std::size_t changed = list_findings(findings);
    // No waiver had expired at the start of time.
    const Waivers ever(m_limits, 0);
    const Waivers on_base(m_diff.base ? m_diff.base->workload : m_limits, 0);
    m_check.rules_held.insert(BudgetRule::finding);
    for (std::size_t i = 0; i < findings.size(); ++i) {
      const WordedFinding& finding = findings[i];
      if (m_waivers.accepts(finding) || !is_severe_enough(finding)) continue;
      const auto* unread = std::get_if<Unread>(&finding.facts);
      std::string lapse;
      if (on_base.accepts(finding)) lapse = " Its waiver is gone.";
      if (ever.accepts(finding)) lapse = " Its waiver has expired.";
      const std::string name = fmt::format("{} on {}", name_of(finding.id), finding.target);
      if (i >= changed && lapse.empty() && (unread == nullptr || !unread->digest.empty())) {
        m_check.notes.push_back(name +
                                (unread ? " is the same as on the base." : " is no worse than on the base."));
        continue;
      }
      m_check.violations.push_back(
          {BudgetRule::finding, finding.target,
           fmt::format("{}: {}{} {}", name, finding.message, lapse, finding.fix), finding.at,
           name_of(finding.id) + (unread || finding.subject.empty() ? "" : " " + finding.subject)});
    }
    Standing standing = m_waivers.apply(findings);
    m_check.waived = std::move(standing.waived);
    m_check.notes.insert(m_check.notes.end(), standing.notes.begin(), standing.notes.end());
  }

  const Diff& m_diff;
  const Workload& m_limits;
  const Budget& m_flags;
  Budget m_overall;
  Waivers m_waivers;
  Check& m_check;
  std::unordered_map<std::string, const Budget*> m_tables;
  std::set<std::tuple<bool, std::string, Dimension>> m_risen;  // so that each rise fails once
};

}  // namespace

void judge(const Diff& diff, const Workload& limits, const Budget& flags, std::int64_t now, Check& check) {
  Judge(diff, limits, flags, now, check).run();
}

}  // namespace ddbcap
