#include "commands/diff/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands/shared/json_parts.hpp"
#include "commands/shared/sections.hpp"
#include "input/csv.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void add_sums(doc::Document& document, const char* title, const std::map<std::string, Dollars>& sums,
              const Currency& currency) {
  std::vector<std::pair<std::string, Dollars>> sorted(sums.begin(), sums.end());
  std::ranges::stable_sort(sorted, std::greater(),
                           [](const auto& sum) { return std::abs(sum.second.value); });
  doc::Table table{{{title}, {"Change", true}}};
  for (const auto& [name, change] : sorted) table.rows.push_back({name, show_change(change, currency)});
  add_table(document, std::move(table), "row");
}

Json json_of_sums(const std::map<std::string, Dollars>& sums) {
  Json json = object_for(sums.size());
  for (const auto& [name, change] : sums) append(json, name, change.value);
  return json;
}

}  // namespace

std::string diff_headline(const Diff& diff) {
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

void add_diff_causes(doc::Document& document, const Diff& diff) {
  if (diff.causes.empty()) return;
  document.add(doc::Heading{"Why"});
  doc::Table table{{{"Change", true}, {"Kind"}, {"Cause"}}};
  for (const Cause& cause : diff.causes)
    table.rows.push_back({show_change(cause.change, diff.currency), name_of(cause.kind), cause.why});
  add_table(document, std::move(table), "cause", 2 * k_rows_shown);
}

void add_diff_detail(doc::Document& document, const Diff& diff) {
  if (!diff.finding_changes.empty()) document.add(doc::Heading{"Findings that changed"});
  doc::List list;
  for (const FindingChange& change : diff.finding_changes) {
    doc::Entry& entry = list.entries.emplace_back(finding_entry(change.finding));
    entry.label = fmt::format("{} {}", name_of(change.state), entry.label);
    if (change.state == FindingChange::State::gone)
      entry = {"gone", doc::Tone::good,
               fmt::format("{} on {}", name_of(change.finding.id), change.finding.target)};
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

doc::Document diff_document(const Diff& diff) {
  doc::Document document{diff.name + ": change in DynamoDB cost", "ddbcap:diff " + diff.name};
  document.add(doc::Paragraph{diff_headline(diff),
                              diff.change().value > 0 ? doc::Tone::warning : doc::Tone::good, true});
  add_diff_causes(document, diff);
  document.add(doc::Fold{"Detail"});
  add_diff_detail(document, diff);
  add_notes(document, "Notes", diff.notes);
  document.add(doc::Paragraph{fmt::format("Prices as of {}.", diff.price_date)});
  return document;
}

Json json_of(const Diff& diff) {
  std::map<std::string, Dollars> kinds;
  std::map<std::string, Dollars> tables;
  for (const CauseKind kind : {CauseKind::design, CauseKind::traffic, CauseKind::price})
    kinds[name_of(kind)] = diff.change_of(kind);
  for (const auto& [name, cost] : diff.tables) {
    if (std::abs(cost.change().value) > 1e-6) tables[name] = cost.change();
  }
  const auto cause = [](const Cause& one) {
    return object_of({{"kind", name_of(one.kind)},
                      {"subject", one.subject},
                      {"change", one.change.value},
                      {"why", one.why},
                      {"file", one.at.path()},
                      {"line", one.at.line()}});
  };
  const auto finding = [](const FindingChange& one) {
    Json json = json_of(one.finding);
    append(json, "state", name_of(one.state));
    return json;
  };
  return json_start({{"before", diff.before.value},
                     {"after", diff.after.value},
                     {"change", diff.change().value},
                     {"changed", diff.changed()},
                     {"causes", json_list(diff.causes, cause)},
                     {"by_kind", json_of_sums(kinds)},
                     {"by_table", json_of_sums(tables)},
                     {"by_target", json_of_sums(diff.by_target)},
                     {"by_pattern", json_of_sums(diff.by_pattern)},
                     {"findings", json_list(diff.finding_changes, finding)},
                     {"one_time", json_of(diff.one_time)},
                     {"notes", diff.notes},
                     {"price_date", diff.price_date}});
}

std::string to_json(const Diff& diff) {
  return dumped(json_of(diff));
}

std::string to_csv(const Diff& diff) {
  std::string text = "kind,subject,change,why\n";
  for (const Cause& cause : diff.causes)
    text += fmt::format("{},{},{},{}\n", name_of(cause.kind), to_csv_cell(cause.subject),
                        show_exact(cause.change.value), to_csv_cell(cause.why));
  return text;
}

}  // namespace ddbcap
