#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "commands/estimate/charts.hpp"
#include "commands/estimate/demand_charts.hpp"
#include "commands/estimate/report.hpp"
#include "commands/estimate/sections.hpp"
#include "commands/shared/journeys.hpp"
#include "commands/shared/sections.hpp"
#include "model/text.hpp"
#include "pricing/choose_book.hpp"

namespace ddbcap {
namespace {

doc::Paragraph answer(const Estimate& estimate) {
  const Currency& currency = estimate.workload().pricing.currency;
  const Option& configured = *estimate.option(OptionKind::configured);
  const Option& recommended = *estimate.option(OptionKind::recommended);
  const auto provisioned =
      static_cast<std::size_t>(std::ranges::count(estimate.choices, Mode::provisioned, &TableChoice::mode));
  std::string mode = provisioned == 0 ? "on-demand" : "provisioned";
  if (provisioned > 0 && provisioned < estimate.choices.size())
    mode = fmt::format("{} of {} tables provisioned", provisioned, estimate.choices.size());

  doc::Paragraph lead{fmt::format("{} a month as configured", show(configured.bill.total, currency)),
                      doc::Tone::good, true};
  if (configured.throttled_share > 0)
    lead.text += fmt::format(", with {} of its units throttled", show_percent(configured.throttled_share));
  lead.text += fmt::format(". Recommended: {}{}, at {}", mode,
                           estimate.plan.required.remedies.empty() ? "" : " with the plan's cures",
                           show(recommended.bill.total, currency));
  const Dollars change = recommended.bill.total - configured.bill.total;
  lead.text +=
      std::abs(change.value) < k_half_cent.value ? "." : fmt::format(" ({}).", show_change(change, currency));
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::warning, Severity::error}) {
    const auto count = std::ranges::count(estimate.findings, severity, &WordedFinding::severity);
    if (count == 0) continue;
    counts.insert(counts.begin(), show_plural(static_cast<double>(count), name_of(severity)));
    lead.tone = tone_of(severity);
  }
  if (!counts.empty()) lead.text += fmt::format(" Findings: {}.", show_list(counts));
  lead.text += unread_sentence(estimate.workload().unread) +
               unrated_sentence(callers_without_rates(estimate.workload()));
  std::vector<std::string> unknown;
  for (std::size_t t = 0; t < estimate.evaluation().tables.size(); ++t) {
    if (!estimate.evaluation().tables[t].has_traffic) unknown.push_back(estimate.workload().tables[t].name);
  }
  if (!unknown.empty())
    lead.text +=
        fmt::format(" No traffic is given for {}, so the options' costs are floors.", show_list(unknown));
  return lead;
}

void add_modes(doc::Document& document, const Estimate& estimate) {
  const Currency& currency = estimate.workload().pricing.currency;
  const std::vector<TableResult>& tables = estimate.evaluation().tables;
  std::vector<std::size_t> order(tables.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t t) {
    return std::pair(tables[t].configured->throttled > 0, tables[t].list_cost());
  });

  document.add(doc::Heading{"Recommendation"});
  doc::Table modes{{{"Table"},
                    {"Mode"},
                    {"On-demand, a month", true},
                    {"Provisioned, a month", true},
                    {"Capacity used", true},
                    {"Break-even use", true}}};
  doc::List reasons;
  for (const std::size_t t : order) {
    const Table& table = estimate.workload().tables[t];
    const TableChoice& choice = estimate.choices[t];
    const Choice& among = estimate.plan.choices[t];
    const bool possible = among.proposed->mode() == Mode::provisioned;
    modes.rows.push_back({table.name, name_of(choice.mode), show(among.on_demand->cost, currency),
                          possible ? show(among.proposed->cost, currency) : "n/a",
                          possible ? show_percent(choice.utilization) : "n/a",
                          show_percent(choice.break_even)});
    if (reasons.entries.size() < k_rows_shown)
      reasons.entries.push_back(
          {.text = fmt::format("{}: {}. {}", table.name, name_of(choice.mode), choice.reason)});
  }
  add_table(document, std::move(modes), "table");
  document.add(std::move(reasons));
  add_break_even_chart(document, estimate);
}

void add_commitments(doc::Document& document, const Estimate& estimate) {
  const Currency& currency = estimate.workload().pricing.currency;
  const Bill& configured = estimate.option(OptionKind::configured)->bill;
  std::vector<std::string> notes;
  notes.reserve(configured.reservations.size());
  for (const ReservationUse& use : configured.reservations) {
    notes.push_back(fmt::format("Of the {} {} units reserved in {}, {} go unused as configured: {} a month.",
                                show_number(use.reservation.units), name_of(use.reservation.dimension),
                                use.reservation.region, show_percent(use.used.rest()),
                                show(use.unused(), currency)));
  }
  if (configured.plan_per_hour.value > 0)
    notes.push_back(fmt::format("Of the Savings Plan, {} a month goes unused as configured.",
                                show(configured.plan_unused, currency)));
  if (const auto& plan = estimate.option(OptionKind::savings_plan);
      plan && plan->bill.plan_per_hour > configured.plan_per_hour) {
    notes.push_back(fmt::format("The best Savings Plan for the recommended modes is ${} an hour, for a year.",
                                show_fixed(plan->bill.plan_per_hour.value, 3)));
  }
  doc::Table table{{{"Reservation, if all is provisioned"},
                    {"Upfront", true},
                    {"Saves a month", true},
                    {"Pays back in", true},
                    {"Traffic may fall by", true}}};
  for (const OptionKind kind : {OptionKind::reserved_1y, OptionKind::reserved_3y}) {
    if (!estimate.option(kind)) continue;
    for (const Purchase& purchase : estimate.option(kind)->purchases) {
      const Reservation& one = purchase.use.reservation;
      table.rows.push_back({fmt::format("{} {}, {}y{}", show_number(one.units),
                                        one.dimension == Dimension::read ? "RCU" : "WCU", one.years,
                                        one.region == estimate.workload().region ? "" : ", " + one.region),
                            show(purchase.use.upfront, currency), show(purchase.saving, currency),
                            show_fixed(purchase.payback_months, 1) + " months",
                            show_percent(purchase.may_fall)});
    }
  }
  if (!table.rows.empty())
    notes.emplace_back(
        "A reservation is sized on the usual month, and its saving is the mean over its term. It loses money "
        "if traffic falls by more than the share shown. The terms are alternatives.");
  if (!notes.empty() && estimate.stages.back().when == When::once_measured)
    notes.emplace_back("Buy nothing for a new table until it has been measured.");
  if (notes.empty()) return;
  document.add(doc::Heading{"Commitments"});
  add_table(document, std::move(table), "reservation");
  doc::List list;
  for (std::string& note : notes) list.entries.push_back({.text = std::move(note)});
  document.add(std::move(list));
}

void add_units_alone(doc::Document& document, const Estimate& estimate) {
  const Workload& workload = estimate.workload();
  const Currency& currency = workload.pricing.currency;
  document.add(
      doc::Paragraph{"No rates are given, so the month's cost is not known. To price it, give the journeys "
                     "rates in the workload that `ddbcap init` writes." +
                         unread_sentence(workload.unread),
                     workload.unread.empty() ? doc::Tone::plain : doc::Tone::bad, true});
  add_journeys(document, journey_figures(estimate.evaluation()), currency);
  document.add(doc::Heading{"Patterns, for one call"});
  add_table(document, table_of_runs("Pattern", pattern_figures(estimate.evaluation()), currency), "pattern",
            4 * k_rows_shown);
  add_findings(document, estimate.findings);
  add_assumptions(document, estimate.assumptions, estimate.price_date);
}

}  // namespace

doc::Document estimate_document(const Estimate& estimate) {
  const Workload& workload = estimate.workload();
  doc::Document document{
      fmt::format("{}: DynamoDB estimate for {}", workload.name, show_list(regions_of(workload))),
      "ddbcap:estimate " + workload.name};
  if (has_no_month(estimate.evaluation())) {
    add_units_alone(document, estimate);
    return document;
  }
  document.add(answer(estimate));
  add_options(document, estimate);
  add_modes(document, estimate);
  add_plan(document, estimate);
  add_journeys(document, journey_figures(estimate.evaluation()), workload.pricing.currency);
  add_findings(document, estimate.findings);
  add_key_chart(document, estimate);
  document.add(doc::Fold{"Costs, commitments and assumptions"});
  add_demand_charts(document, estimate, false);
  add_costs(document, estimate);
  add_commitments(document, estimate);
  add_one_time(document, estimate.one_time, workload.pricing.currency);
  add_assumptions(document, estimate.assumptions, estimate.price_date);
  return document;
}

}  // namespace ddbcap
