#include "commands/shared/sections.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"

namespace ddbcap {
namespace {

template <class Block, class Part>
void add_shortened(doc::Document& document, Block block, std::vector<Part> Block::* member,
                   std::string_view noun, std::size_t most) {
  std::vector<Part>& parts = block.*member;
  if (parts.empty()) return;
  const std::size_t more = parts.size() > most + 1 ? parts.size() - most : 0;
  parts.resize(parts.size() - more);
  document.add(std::move(block));
  add_left_out(document, more, noun);
}

}  // namespace

doc::Tone tone_of(Severity severity) {
  if (severity == Severity::error) return doc::Tone::bad;
  return severity == Severity::warning ? doc::Tone::warning : doc::Tone::plain;
}

std::string show_change(Dollars change, const Currency& currency) {
  return (round_half_up(change.value, 2) > 0 ? "+" : "") + show(change, currency);
}

std::string show_throttling(Share share) {
  return share > 0 ? show_percent(share) : "none";
}

std::string unread_sentence(const std::vector<Unread>& unread) {
  std::vector<std::string> names;
  for (const Unread& one : unread) {
    if (!holds(names, one.target)) names.push_back(one.target);
  }
  return names.empty() ? "" : fmt::format(" Not read, and so in no figure: {}.", show_list(names));
}

std::string unrated_sentence(const std::vector<std::string>& callers) {
  return callers.empty() ? ""
                         : fmt::format(" Without a rate, and so not in the month: {}.", show_list(callers));
}

std::string show_settings(const std::vector<Edit>& edits) {
  std::string text;
  for (const Edit& edit : edits) text += (text.empty() ? "--set " : " --set ") + shell_word(to_setting(edit));
  return text;
}

void add_table(doc::Document& document, doc::Table table, std::string_view noun, std::size_t most) {
  add_shortened(document, std::move(table), &doc::Table::rows, noun, most);
}

void add_list(doc::Document& document, doc::List list, std::string_view noun, std::size_t most) {
  add_shortened(document, std::move(list), &doc::List::entries, noun, most);
}

void add_left_out(doc::Document& document, std::size_t count, std::string_view noun) {
  if (count == 0) return;
  document.add(
      doc::Paragraph{fmt::format("And {}; --format json has them all.",
                                 show_plural(static_cast<double>(count), fmt::format("more {}", noun)))});
}

doc::Table without_empty_columns(doc::Table table) {
  for (auto column = std::ssize(table.columns) - 1; column >= 0; --column) {
    const auto has_text = [&](const auto& row) { return column < std::ssize(row) && !row[column].empty(); };
    if (std::ranges::any_of(table.rows, has_text)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (std::vector<std::string>& row : table.rows) {
      if (column < std::ssize(row)) row.erase(row.begin() + column);
    }
  }
  return table;
}

doc::Entry finding_entry(const WordedFinding& finding) {
  doc::Entry entry{name_of(finding.severity),
                   tone_of(finding.severity),
                   fmt::format("{} on {} ({})", name_of(finding.id), finding.target, show_place(finding.at)),
                   {finding.message, "Fix: " + finding.fix}};
  if (!finding.reason.empty() && finding.severity == Severity::error)
    entry.details.insert(entry.details.begin() + 1, "AWS's reason: " + finding.reason);
  return entry;
}

void add_findings(doc::Document& document, const std::vector<WordedFinding>& findings) {
  constexpr std::size_t k_findings_shown = 25;
  document.add(doc::Heading{"Findings"});
  if (findings.empty()) document.add(doc::Paragraph{"None, under the assumptions below."});
  doc::List list;
  list.entries.resize(findings.size());
  for (std::size_t i = 0; i < std::min(findings.size(), k_findings_shown + 1); ++i)
    list.entries[i] = finding_entry(findings[i]);
  add_list(document, std::move(list), "finding", k_findings_shown);
}

void add_one_time(doc::Document& document, const std::vector<OneTime>& costs, const Currency& currency) {
  if (costs.empty()) return;
  document.add(doc::Heading{"One-time costs, outside the month"});
  doc::Table table{{{"What"}, {"Cost", true}}};
  for (const OneTime& cost : costs)
    table.rows.push_back({cost.name + (cost.at_least ? " (at least: its capacity throttles)" : ""),
                          show(cost.cost, currency)});
  add_table(document, std::move(table), "cost");
}

void add_notes(doc::Document& document, const char* heading, const std::vector<std::string>& notes) {
  constexpr std::size_t k_notes_shown = 40;
  if (notes.empty()) return;
  document.add(doc::Heading{heading});
  doc::List list;
  for (const std::string& note : notes) list.entries.push_back({.text = note});
  add_list(document, std::move(list), "line", k_notes_shown);
}

void add_assumptions(doc::Document& document, const std::vector<std::string>& assumptions,
                     const std::string& price_date) {
  add_notes(document, "Assumptions", assumptions);
  document.add(doc::Paragraph{fmt::format("Prices as of {}.", price_date)});
}

}  // namespace ddbcap
