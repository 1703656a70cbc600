#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "commands/bill/report.hpp"
#include "commands/shared/sections.hpp"
#include "input/clock.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::string period_of(const Billed& billed) {
  auto months = billed.months | std::views::values |
                std::views::filter([](const BilledMonth& month) { return month.hours_read() > 0; });
  if (months.empty()) return "";
  return fmt::format(" in {} from {} to {}", show_plural(billed.hours(), "hour"),
                     show_date(*months.front().used_from * 60), show_date(months.back().used_until * 60 - 1));
}

std::string headline_of(const BillSummary& summary) {
  if (summary.charges.empty()) return "The bill has no costs of DynamoDB before tax and credits.";
  std::string text = fmt::format("DynamoDB cost {}{}, before tax and credits.", show(summary.total.amortized),
                                 period_of(summary.billed));
  if (show(summary.total.cash) != show(summary.total.amortized))
    text += fmt::format(" That is with commitments spread over their terms. As cash it was {}.",
                        show(summary.total.cash));
  return text;
}

// Its rows add up to the total, also where some are left out.
void add_costs(doc::Document& document, const std::string& title,
               std::vector<std::pair<std::string, BilledAmount>> rows, const BillSummary& summary) {
  if (rows.empty()) return;
  std::ranges::stable_sort(rows, std::greater(),
                           [](const auto& row) { return std::abs(row.second.amortized.value); });
  if (rows.size() > k_rows_shown + 1) {
    BilledAmount rest;
    for (const auto& row : rows | std::views::drop(k_rows_shown)) rest += row.second;
    rows[k_rows_shown] = {
        fmt::format("{} more", show_number(static_cast<double>(rows.size() - k_rows_shown))), rest};
    rows.resize(k_rows_shown + 1);
  }
  doc::Table table{{{title}, {"Cost", true}, {"Share", true}, {"As cash", true}}};
  doc::BarChart chart{title + ": cost", "USD"};
  const bool cash_differs = std::ranges::any_of(
      rows, [](const auto& row) { return show(row.second.cash) != show(row.second.amortized); });
  for (const auto& [name, amount] : rows) {
    const bool has_share = summary.total.amortized >= k_half_cent && amount.amortized.value >= 0;
    table.rows.push_back({name, show(amount.amortized),
                          has_share ? show_percent(amount.amortized / summary.total.amortized) : "",
                          cash_differs ? show(amount.cash) : ""});
    if (amount.amortized.value > 0)
      chart.bars.push_back({name, amount.amortized.value, show(amount.amortized)});
  }
  document.add(without_empty_columns(std::move(table)));
  if (chart.bars.size() > 1) document.add(std::move(chart));
}

std::vector<std::pair<std::string, BilledAmount>> by_charge(const BillSummary& summary) {
  std::map<std::string, BilledAmount> charges;
  for (const auto& [key, amount] : summary.charges)
    charges[key.usage_type.empty() ? key.charge : key.usage_type] += amount;
  return {charges.begin(), charges.end()};
}

void add_trend(doc::Document& document, const Billed& billed) {
  doc::LineChart chart{.title = "Cost by day",
                       .x_unit = "day",
                       .y_unit = "USD",
                       .lines = {{"amortized"}},
                       .in_terminal = true};
  for (const BilledMonth& month : billed.months | std::views::values) {
    for (std::int64_t hour = month.used_from.value_or(month.used_until) / 24 * 24; hour < month.used_until;
         hour += 24) {
      chart.x_labels.push_back(show_date(hour * 60));
      chart.lines.front().values.push_back(std::max(0.0, month.daily[(hour - month.first_hour) / 24].value));
    }
  }
  const std::vector<double>& days = chart.lines.front().values;
  if (days.size() > 1 && std::ranges::max(days) >= k_half_cent.value) document.add(std::move(chart));
}

void add_reservations(doc::Document& document, const BillSummary& summary) {
  doc::Table owned{{{"Owned"}, {"Units", true}, {"Expires"}, {"Unused", true}}};
  for (const OwnedReservation& one : summary.owned)
    owned.rows.push_back({fmt::format("{}s in {}", name_of(one.dimension), one.region),
                          show_number(one.units), one.until ? show_date(*one.until) : "not given",
                          show(one.unused)});
  doc::Table coverage{{{"Provisioned capacity"}, {"Unit-hours", true}, {"Reserved", true}}};
  for (const auto& [place, use] : summary.coverage) {
    if (use.all > 0)
      coverage.rows.push_back({fmt::format("{}s in {}", name_of(place.second), place.first),
                               show_count(use.all), show_percent(use.reserved / use.all)});
  }
  doc::Table purchases{
      {{"Best further purchase"}, {"Term"}, {"Units", true}, {"Upfront", true}, {"Saves a month", true}}};
  for (const auto& [added, upfront, saving] : summary.advice.purchases)
    purchases.rows.push_back({fmt::format("{}s in {}", name_of(added.dimension), added.region),
                              show_plural(added.years, "year"), show_number(added.units), show(upfront),
                              show(saving)});
  if (owned.rows.empty() && coverage.rows.empty()) return;
  document.add(doc::Heading{"Reserved capacity"});
  add_table(document, std::move(owned), "reservation");
  add_table(document, std::move(coverage), "row");
  if (purchases.rows.empty()) return;
  add_table(document, std::move(purchases), "purchase");
  document.add(
      doc::Paragraph{"The two terms are alternatives. Each takes the capacity of the bill's last 31 days to "
                     "last through its term."});
}

void add_bill_actions(doc::Document& document, const BillSummary& summary) {
  const std::vector<BillAction>& actions = summary.advice.actions;
  if (actions.empty()) return;
  document.add(doc::Heading{"What another mode or class saves in a month"});
  doc::List list{.numbered = true};
  std::set<std::string> said;
  for (const BillAction& action : actions) {
    doc::Entry& entry =
        list.entries.emplace_back("saves " + show(action.saving), doc::Tone::good,
                                  fmt::format("{}: {}", summary.label_of(action.table), action.text));
    if (said.insert(action.caveat).second) entry.details.push_back("Catch: " + action.caveat);
  }
  add_list(document, std::move(list), "action", k_rows_shown);
}

std::vector<std::string> outside_total(const BillSummary& summary) {
  std::vector<std::string> lines;
  if (summary.tax.value != 0) lines.push_back("Tax: " + show(summary.tax));
  if (summary.credits.value != 0) lines.push_back("Credits and refunds: " + show(summary.credits));
  for (const auto& [service, cost] : summary.related)
    lines.push_back(fmt::format("{}, which AWS bills as another service: {}", service, show(cost)));
  return lines;
}

}  // namespace

doc::Document bill_document(const BillSummary& summary) {
  doc::Document document{"The DynamoDB bill", "ddbcap:bill"};
  document.add(doc::Paragraph{headline_of(summary), doc::Tone::plain, true});
  add_costs(document, summary.by.title(), summary.groups, summary);
  if (summary.by.word() != "charge") add_costs(document, "Charge", by_charge(summary), summary);
  add_trend(document, summary.billed);
  add_notes(document, "Not in the total", outside_total(summary));
  add_reservations(document, summary);
  add_bill_actions(document, summary);
  document.add(doc::Fold{"Limits and notes"});
  add_notes(document, "What this bill cannot show", summary.advice.limits);
  add_notes(document, "Notes", summary.billed.notes);
  return document;
}

}  // namespace ddbcap
