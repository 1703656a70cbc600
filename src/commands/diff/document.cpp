#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/text.hpp"
#include "report/sections.hpp"

namespace ddbcap {
namespace {

std::string headline(const Diff& diff) {
  const auto money = [&](Dollars amount) { return show(amount, diff.currency); };
  if (!diff.has_base) return fmt::format("The month costs {}.", money(diff.after));
  if (diff.causes.empty()) return fmt::format("No change in cost: {} a month.", money(diff.after));
  const std::string share = diff.before >= k_half_cent
                                ? fmt::format("{}{}", diff.change().value >= 0 ? "+" : "-",
                                              show_percent(std::abs(diff.change() / diff.before)))
                                : "from nothing";
  return fmt::format("{} a month ({}): {} to {}.", show_change(diff.change(), diff.currency), share,
                     money(diff.before), money(diff.after));
}

void add_sums(doc::Document& document, const char* title, const std::map<std::string, Dollars>& sums,
              const Currency& currency) {
  std::vector<std::pair<std::string, Dollars>> sorted(sums.begin(), sums.end());
  std::ranges::stable_sort(sorted, std::greater(),
                           [](const auto& sum) { return std::abs(sum.second.value); });
  doc::Table table{{{title}, {"Change", true}}};
  for (const auto& [name, change] : sorted) table.rows.push_back({name, show_change(change, currency)});
  add_table(document, std::move(table), "row");
}

void add_causes(doc::Document& document, const Diff& diff) {
  if (diff.causes.empty()) return;
  document.add(doc::Heading{"Why"});
  doc::Table table{{{"Change", true}, {"Kind"}, {"Cause"}}};
  for (const Cause& cause : diff.causes)
    table.rows.push_back({show_change(cause.change, diff.currency), name_of(cause.kind), cause.why});
  add_table(document, std::move(table), "cause", 2 * k_rows_shown);
}

void add_detail(doc::Document& document, const Diff& diff) {
  if (!diff.finding_changes.empty()) document.add(doc::Heading{"Findings that changed"});
  doc::List list;
  for (const FindingChange& change : diff.finding_changes) {
    doc::Entry& entry = list.entries.emplace_back(finding_entry(change.finding));
    entry.label = fmt::format("{} {}", name_of(change.state), entry.label);
    if (change.state == FindingChange::State::gone)
      entry = {"gone", doc::Tone::good, fmt::format("{} on {}", change.finding.id, change.finding.target)};
  }
  add_list(document, std::move(list), "finding", 2 * k_rows_shown);
  add_one_time(document, diff.one_time, diff.currency);
  if (diff.causes.size() < 2) return;
  document.add(doc::Heading{"The change, summed"});
  std::map<std::string, Dollars> kinds;
  for (const CauseKind kind : {CauseKind::design, CauseKind::traffic, CauseKind::price}) {
    if (const Dollars change = diff.change_of(kind); change.value != 0) kinds[name_of(kind)] = change;
  }
  add_sums(document, "Kind", kinds, diff.currency);
  add_sums(document, "Table or index", diff.by_target, diff.currency);
  add_sums(document, "Pattern", diff.by_pattern, diff.currency);
}

}  // namespace

doc::Document diff_document(const Diff& diff) {
  doc::Document document{diff.name + ": change in DynamoDB cost", "ddbcap:diff " + diff.name};
  document.add(
      doc::Paragraph{headline(diff), diff.change().value > 0 ? doc::Tone::warning : doc::Tone::good, true});
  add_causes(document, diff);
  document.add(doc::Fold{"Detail"});
  add_detail(document, diff);
  add_notes(document, "Notes", diff.notes);
  document.add(doc::Paragraph{fmt::format("Prices as of {}.", diff.price_date)});
  return document;
}

doc::Document check_document(const std::vector<Check>& checks) {
  const Diff diff = combined_diff(checks);
  const bool several = checks.size() > 1;
  doc::List violations;
  doc::Table workloads{{{"Workload"}, {"Result"}, {"Per month", true}, {"Change", true}}};
  std::vector<std::string> notes = diff.notes;
  for (const Check& check : checks) {
    const std::string prefix = several ? check.path + ": " : "";
    for (const Violation& one : check.violations)
      violations.entries.push_back(
          {one.rule, doc::Tone::bad, fmt::format("{} ({})", one.message, show_place(one.at))});
    for (const std::string& note : check.notes) notes.push_back(prefix + note);
    for (const WaivedFinding& one : check.waived) notes.push_back(prefix + one.text());
    workloads.rows.push_back(
        {check.path, check.violations.empty() ? "passed" : "FAILED",
         show(check.diff.after, check.diff.currency),
         check.diff.has_base ? show_change(check.diff.change(), check.diff.currency) : "no base"});
  }
  const bool passed = violations.entries.empty();
  doc::Document document{diff.name + ": DynamoDB cost check",
                         "ddbcap:check " + (several ? "workloads" : checks.front().path)};
  document.add(doc::Paragraph{fmt::format("{}. {}", passed ? "Passed" : "Failed", headline(diff)),
                              passed ? doc::Tone::good : doc::Tone::bad, true});
  add_list(document, std::move(violations), "violation", 2 * k_rows_shown);
  if (several) add_table(document, std::move(workloads), "workload", 4 * k_rows_shown);
  if (checks.front().compared) add_causes(document, diff);
  document.add(doc::Fold{"Detail"});
  if (checks.front().compared) add_detail(document, diff);
  add_notes(document, "Notes", notes);
  document.add(doc::Paragraph{fmt::format("Prices as of {}.", diff.price_date)});
  return document;
}

}  // namespace ddbcap
