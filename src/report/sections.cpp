#include "report/sections.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"

namespace ddbcap {
namespace {

template <class Block, class Part>
void add_shortened(doc::Document& document, Block block, std::vector<Part> Block::*member,
                   std::string_view noun, std::size_t most) {
  std::vector<Part>& parts = block.*member;
  if (parts.empty()) return;
  const std::size_t more = parts.size() > most + 1 ? parts.size() - most : 0;
  parts.resize(parts.size() - more);
  document.add(std::move(block));
  if (more == 0) return;
  document.add(
      doc::Paragraph{fmt::format("And {}; --format json has them all.",
                                 show_plural(static_cast<double>(more), fmt::format("more {}", noun)))});
}

void add_cost_table(doc::Document& document, const char* title, const std::vector<NamedCost>& costs,
                    const Estimate& estimate) {
  const Currency& currency = estimate.workload().pricing.currency;

  doc::Table table{{{title}, {"Read units/s", true}, {"Write units/s", true}, {"Per month", true}}};
  for (const NamedCost& cost : costs) {
    table.rows.push_back({cost.name, show_number(cost.units.read.value), show_number(cost.units.write.value),
                          show(cost.cost, currency)});
  }
  add_table(document, std::move(table), "row");
}

}  // namespace

const char* title_of(OptionKind kind) {
  constexpr std::array k_titles{"As configured",     "On-demand",    "Provisioned", "Reserved, 1 year",
                                "Reserved, 3 years", "Savings Plan", "Recommended"};
  return k_titles[static_cast<int>(kind)];
}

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

std::string show_settings(const std::vector<Setting>& settings) {
  std::string text;
  for (const Setting& setting : settings)
    text += (text.empty() ? "--set " : " --set ") + shell_word(setting.text());
  return text;
}

void add_table(doc::Document& document, doc::Table table, std::string_view noun, std::size_t most) {
  add_shortened(document, std::move(table), &doc::Table::rows, noun, most);
}

void add_list(doc::Document& document, doc::List list, std::string_view noun, std::size_t most) {
  add_shortened(document, std::move(list), &doc::List::entries, noun, most);
}

doc::Entry finding_entry(const Finding& finding) {
  doc::Entry entry{name_of(finding.severity),
                   tone_of(finding.severity),
                   fmt::format("{} on {} ({})", finding.id, finding.target, show_place(finding.at)),
                   {finding.message, "Fix: " + finding.fix}};
  if (!finding.reason.empty() && finding.severity == Severity::error)
    entry.details.insert(entry.details.begin() + 1, "AWS's reason: " + finding.reason);
  return entry;
}

void add_findings(doc::Document& document, const std::vector<Finding>& findings) {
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

void add_uncertainty(doc::Document& document, const std::optional<Uncertainty>& uncertainty,
                     const Currency& currency) {
  if (!uncertainty) return;
  document.add(doc::Heading{"If the guesses are off"});
  std::string text = fmt::format(
      "As configured, the month costs {} at the 10th percentile, {} at the 50th and {} at the 90th.",
      show(uncertainty->p10, currency), show(uncertainty->p50, currency), show(uncertainty->p90, currency));
  if (uncertainty->over_budget)
    text += fmt::format(" The chance of breaking the budget is {}.", show_percent(*uncertainty->over_budget));
  document.add(doc::Paragraph{text + fmt::format(" The choice with the least regret is: {}.",
                                                 title_of(uncertainty->regrets.front().option))});
  doc::Table inputs{{{"Guess"}, {"At its low", true}, {"At its high", true}}};
  for (const auto& input : uncertainty->inputs)
    inputs.rows.push_back({input.name, show_change(input.low, currency), show_change(input.high, currency)});
  add_table(document, std::move(inputs), "input", 5);
  doc::Table regrets{{{"Choice"}, {"Most paid above the best", true}}, {}, 0};
  for (const auto& regret : uncertainty->regrets)
    regrets.rows.push_back({title_of(regret.option), show(regret.worst, currency)});
  document.add(std::move(regrets));
}

void add_options(doc::Document& document, const Estimate& estimate) {
  const Currency& currency = estimate.workload().pricing.currency;
  doc::Table table{
      {{"Option"}, {"Per month", true}, {"Throughput", true}, {"Upfront", true}, {"Throttled", true}}};
  doc::BarChart chart{"The options side by side", currency.code + " a month"};
  for (const OptionKind kind : k_option_kinds) {
    const std::optional<Option>& option = estimate.option(kind);
    if (kind == OptionKind::recommended) table.marked_row = static_cast<int>(table.rows.size());
    if (!option) {
      table.rows.push_back({title_of(kind), "not sold", "", "", ""});
      continue;
    }
    const Dollars upfront = option->upfront();
    table.rows.push_back(
        {title_of(kind), show(option->bill.total, currency), show(option->bill.throughput, currency),
         upfront.value > 0 ? show(upfront, currency) : "", show_throttling(option->throttled_share)});
    doc::Tone tone = kind == OptionKind::recommended ? doc::Tone::good : doc::Tone::plain;
    if (option->throttled_share > 0) tone = doc::Tone::bad;
    chart.bars.push_back(
        {title_of(kind), currency.amount(option->bill.total),
         show(option->bill.total, currency) + (option->throttled_share > 0 ? ", throttles" : ""), tone});
  }
  document.add(std::move(table));
  document.add(std::move(chart));
}

void add_costs(doc::Document& document, const Estimate& estimate) {
  const Currency& currency = estimate.workload().pricing.currency;
  document.add(doc::Heading{estimate.workload().commitments.empty()
                                ? "Where the configured cost goes"
                                : "Where the configured cost goes, before commitments"});
  add_cost_table(document, "Pattern", estimate.by_pattern, estimate);
  doc::BarChart chart{"Cost by pattern", currency.code + " a month"};
  for (const NamedCost& cost :
       std::span(estimate.by_pattern).first(std::min(estimate.by_pattern.size(), k_rows_shown))) {
    chart.bars.push_back({cost.name, currency.amount(cost.cost), show(cost.cost, currency)});
  }
  if (!chart.bars.empty()) document.add(std::move(chart));
  add_cost_table(document, "Table or index", estimate.by_target, estimate);
  doc::Table charges{{{"Charge"}, {"Per month", true}}};
  for (const NamedCost& cost : estimate.by_charge)
    charges.rows.push_back({cost.name, show(cost.cost, currency)});
  add_table(document, std::move(charges), "charge", 2 * k_rows_shown);
}

}  // namespace ddbcap
