#include "commands/diff/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "commands/diff/causes.hpp"
#include "commands/diff/one_time.hpp"
#include "commands/diff/renames.hpp"
#include "commands/diff/retained.hpp"
#include "commands/diff/stages.hpp"
#include "commands/diff/tested.hpp"
#include "model/text.hpp"
#include "plan/sharding.hpp"
#include "pricing/choose_book.hpp"

namespace ddbcap {
namespace {

// Drops causes that are only rounding, and gives their dust to the largest, so that the sum stays exact.
void settle(Diff& diff) {
  const double dust = 1e-9 + 1e-7 * std::min(std::max(diff.before, diff.after).value, 1e4);
  std::erase_if(diff.causes, [&](const Cause& cause) { return std::abs(cause.change.value) <= dust; });
  for (auto* sums : {&diff.by_pattern, &diff.by_target})
    std::erase_if(*sums, [&](const auto& sum) { return std::abs(sum.second.value) <= dust; });
  std::ranges::stable_sort(diff.causes, std::greater(),
                           [](const Cause& cause) { return std::abs(cause.change.value); });
  if (diff.causes.empty()) {
    diff.before = diff.after;
    return;
  }
  Dollars rest = diff.change();
  for (const Cause& cause : diff.causes) rest -= cause.change;
  diff.causes.front().change += rest;
}

// The causes of one kind, between two evaluations at the same prices.
void add_causes_between(const Evaluation& from, const Evaluation& to, CauseKind kind, const Location& at,
                        Diff& diff) {
  attribute_change(from, to, kind, diff);
  diff.causes.push_back({kind, "commitments", "what commitments and the free tier cover",
                         (to.total() - to.list_cost()) - (from.total() - from.list_cost()), at});
}

// The old workload takes on the new one's prices, pricing settings, traffic and design, one at a time.
class Comparison {
public:
  Comparison(const Change& change, const ScenarioPtr& after, Evaluator& evaluator, Diff& diff)
      : m_change(change),
        m_before(*diff.base),
        m_after(after),
        m_at(after->workload().at),
        m_evaluator(evaluator),
        m_diff(diff),
        m_old_book(
            base_book(m_before, *change.files_before, *after->loaded, after->evaluation.prices.book())),
        m_old_evaluator(m_old_book ? std::make_unique<Evaluator>(*m_old_book) : nullptr),
        m_counts_old_book(m_old_book && !is_newer_built_in(*after->loaded, after->evaluation.prices.book(),
                                                           m_before, *m_old_book)) {}

  void run() {
    const std::optional<Workload> repriced = with_new_pricing(m_before.workload, m_after->workload());
    const Evaluation at_new_book = m_evaluator.evaluate(m_before.workload);
    const Evaluation at_old_book = m_old_book ? m_old_evaluator->evaluate(m_before.workload) : at_new_book;
    const Evaluation base = repriced ? m_evaluator.evaluate(*repriced) : at_new_book;
    add_price_causes(at_old_book.total(), at_new_book.total(), base.total());
    compare_designs(base);

    const Evaluation& as_it_was = m_counts_old_book ? at_old_book : at_new_book;
    m_diff.views.push_back(view_of("", &as_it_was, m_after->evaluation));
    if (repriced || m_counts_old_book)
      m_diff.views.push_back(view_of("At the new prices", &base, m_after->evaluation));
    m_diff.tables = m_diff.views.back().tables;
    judge_under_old_settings(as_it_was);
    add_retained_tables(m_change, base, m_diff);
  }

private:
  void add_price_causes(Dollars at_old_book, Dollars at_new_book, Dollars at_new_settings) {
    m_diff.before = m_before.saved && !m_before.overridden ? m_before.saved->configured_total : at_old_book;
    m_diff.causes.push_back({CauseKind::price, "model",
                             "this release of ddbcap prices the baseline differently",
                             at_old_book - m_diff.before, m_at});
    if (m_old_book) {
      const std::string why = m_counts_old_book ? "the price book is another, or was edited"
                                                : "the baseline has the prices of " +
                                                      price_date(*m_old_book, regions_of(m_before.workload));
      m_diff.causes.push_back({CauseKind::price, "prices", why, at_new_book - at_old_book, m_at});
    }
    m_diff.causes.push_back(
        {CauseKind::price, "pricing", "the `pricing` settings changed", at_new_settings - at_new_book, m_at});
  }

  void compare_designs(const Evaluation& base) {
    const Evaluation& after = m_after->evaluation;
    const std::optional<Workload> with_traffic =
        with_new_traffic(*base.workload, m_before.document, *m_after->loaded);
    const std::optional<Evaluation> between =
        with_traffic ? std::optional(m_evaluator.evaluate(*with_traffic)) : std::nullopt;
    if (between) add_causes_between(base, *between, CauseKind::traffic, m_at, m_diff);
    add_causes_between(between ? *between : base, after, CauseKind::design, m_at, m_diff);
    m_diff.requests = compare_requests(base, between ? *between : base, after);
    m_diff.unpriced = find_unpriced_changes(base, after);
    m_diff.notes.append_range(note_unpriced_classes(base, after));
    m_diff.findings = findings_after(base, m_after, m_evaluator);
    m_diff.finding_changes = compare_findings(base, m_diff.findings);
    m_diff.one_time = one_time_costs(base, after);
  }

  // An edit to `pricing` or `planning` must hide no rise and no finding.
  void judge_under_old_settings(const Evaluation& base) {
    const Loaded& after = *m_after->loaded;
    std::vector<std::string> edited;
    for (const char* key : {"pricing", "planning"}) {
      if (!same_content(m_before.document[key], after.document[key]))
        edited.push_back(fmt::format("`{}`", key));
    }
    if (edited.empty() && m_counts_old_book) edited.emplace_back("its price book");
    if (edited.empty()) return;
    m_diff.notes.push_back(fmt::format("This change edits {}, so it is judged under the base's settings too.",
                                       show_list(edited)));
    Evaluator& evaluator = m_counts_old_book ? *m_old_evaluator : m_evaluator;
    const ScenarioPtr scenario = scenario_of(
        std::make_shared<const Loaded>(with_old_settings(after, m_before, base.prices.book())), evaluator);
    m_diff.views.push_back(view_of("Under the base's `pricing` and `planning`", &base, scenario->evaluation));

    std::map<Finding::Identity, Severity> shown;
    const std::vector<FindingChange> known = m_diff.finding_changes;
    for (const FindingChange& change : known) {
      if (change.state != FindingChange::State::gone)
        shown.emplace(change.finding.identity(), change.finding.severity);
    }
    for (FindingChange& change : compare_findings(base, findings_after(base, scenario, evaluator))) {
      const auto same = shown.find(change.finding.identity());
      if (change.state == FindingChange::State::gone ||
          (same != shown.end() && same->second >= change.finding.severity))
        continue;
      std::erase_if(m_diff.finding_changes, [&](const FindingChange& other) {
        return other.finding.identity() == change.finding.identity();
      });
      change.finding.message.insert(0, "Under the base's settings: ");
      change.finding.fix += " If the new settings are right, merge them first, by themselves.";
      m_diff.finding_changes.push_back(std::move(change));
    }
  }

  const Change& m_change;
  const Loaded& m_before;
  const ScenarioPtr& m_after;
  const Location& m_at;
  Evaluator& m_evaluator;
  Diff& m_diff;
  std::optional<PriceBook> m_old_book;  // none where its prices are the new one's
  std::unique_ptr<Evaluator> m_old_evaluator;
  bool m_counts_old_book;  // against the limits
};

// No gate has seen the findings of a new workload.
void count_findings_as_added(Diff& diff) {
  std::set<Finding::Identity> listed;
  for (const FindingChange& change : diff.finding_changes) listed.insert(change.finding.identity());
  for (const WordedFinding& finding : diff.findings) {
    if (!listed.contains(finding.identity()))
      diff.finding_changes.push_back({FindingChange::State::added, finding});
  }
}

void compare_with_nothing(const ScenarioPtr& after, bool is_new, Evaluator& evaluator, Diff& diff) {
  const Workload empty;
  const Evaluation nothing{&empty, after->evaluation.prices};
  add_causes_between(nothing, after->evaluation, CauseKind::design, after->workload().at, diff);
  diff.views.push_back(view_of("", nullptr, after->evaluation));
  diff.tables = diff.views.back().tables;
  diff.requests = compare_requests(nothing, nothing, after->evaluation);
  diff.findings =
      is_new ? findings_after(nothing, after, evaluator) : worded(after, after->findings, evaluator);
  count_findings_as_added(diff);
  diff.one_time = one_time_costs(nothing, after->evaluation);
}

// Recorded patterns and journeys that are gone may only have lost their tests.
void note_untested(const Workload& before, const Workload& after, Diff& diff) {
  const auto note = [&]<class Named>(const char* kind, const std::vector<Named>& old,
                                     const std::vector<Named>& now, auto is_recorded) {
    const std::set<std::string> kept(std::from_range, names_of(now));
    for (const Named& one : old) {
      if (std::invoke(is_recorded, one) && !kept.contains(one.name))
        diff.notes.push_back(fmt::format("The tests no longer make the {} {}.", kind, one.name));
    }
  };
  note("journey", before.journeys, after.journeys, &Journey::is_recorded);
  note("pattern", before.patterns, after.patterns, &Pattern::recorded);
}

}  // namespace

const char* name_of(CauseKind kind) {
  constexpr std::array k_names{"design", "traffic", "price"};
  return k_names[std::to_underlying(kind)];
}

Diff::View view_of(const char* under, const Evaluation* before, const Evaluation& after) {
  Diff::View view{under, {before ? std::optional(before->total()) : std::nullopt, after.total()}};
  for (std::size_t t = 0; before != nullptr && t < before->tables.size(); ++t)
    view.tables[before->workload->tables[t].name].before = before->tables[t].list_cost();
  for (std::size_t t = 0; t < after.tables.size(); ++t)
    view.tables[after.workload->tables[t].name].after = after.tables[t].list_cost();
  return view;
}

Dollars Diff::change_of(CauseKind kind) const {
  Dollars sum;
  for (const Cause& cause : causes) sum += cause.kind == kind ? cause.change : Dollars{};
  return sum;
}

bool Diff::changed() const {
  return !causes.empty() || !finding_changes.empty() || !one_time.empty() || !limit_edits.empty() ||
         !unpriced.empty() || !tested_requests.empty() ||
         std::ranges::any_of(requests, [](const RequestChange& request) { return request.differs(); });
}

Diff diff_of(const Change& change) {
  const Workload& workload = change.after.workload;
  const PriceBook book =
      book_for(change.after, *change.files_after, change.before ? &change.before->workload : nullptr);
  Evaluator evaluator(book);
  const ScenarioPtr scenario = scenario_of(change.after, evaluator);
  Diff diff{.name = workload.name,
            .currency = workload.pricing.currency,
            .has_base = change.before.has_value(),
            .took_tables = change.took_tables,
            .after = scenario->evaluation.total(),
            .unread = workload.unread,
            .notes = change.notes,
            .price_date = price_date(book, workload.tables.empty() ? book.regions() : regions_of(workload))};
  for (std::size_t t = 0; t < workload.tables.size(); ++t) {
    if (!scenario->evaluation.tables[t].has_traffic) diff.without_traffic.push_back(workload.tables[t].name);
  }
  if (change.before) {
    auto base = std::make_shared<Loaded>(*change.before);
    std::ranges::move(follow_renames(*base, change.after), std::back_inserter(diff.notes));
    diff.base = std::move(base);
    diff.limit_edits = compare_limits(diff.base->workload, workload);
    Comparison(change, scenario, evaluator, diff).run();
    compare_tests(change, evaluator, diff);
    note_untested(diff.base->workload, workload, diff);
    if (change.is_new) count_findings_as_added(diff);
  } else {
    compare_with_nothing(scenario, change.is_compared, evaluator, diff);
  }
  diff.notes.append_range(change.after.source_assumptions);
  settle(diff);
  diff.journeys = journey_figures(scenario->evaluation);
  diff.without_rates = callers_without_rates(workload);
  diff.has_month = !has_no_month(scenario->evaluation) || diff.before >= k_half_cent;
  return diff;
}

}  // namespace ddbcap
