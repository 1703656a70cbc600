#include "commands/estimate/sections.hpp"

#include <fmt/format.h>

#include <cmath>
#include <span>

#include "commands/shared/plan_sections.hpp"
#include "commands/shared/sections.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void add_cost_table(doc::Document& document, const char* title, const std::vector<NamedCost>& costs,
                    const Estimate& estimate) {
  const Currency& currency = estimate.workload().pricing.currency;

  doc::Table table{{{title}, {"Mean read units/s", true}, {"Mean write units/s", true}, {"Per month", true}}};
  table.rows.resize(costs.size());
  for (std::size_t i = 0; i < std::min(costs.size(), k_rows_shown + 1); ++i) {
    const NamedCost& cost = costs[i];
    table.rows[i] = {cost.name, show_number(cost.units.read.value), show_number(cost.units.write.value),
                     show(cost.cost, currency)};
  }
  add_table(document, std::move(table), "row");
}

}  // namespace

void add_options(doc::Document& document, const Estimate& estimate) {
  const Currency& currency = estimate.workload().pricing.currency;
  doc::Table table{{{"Option"},
                    {"Per month", true},
                    {"Of it, throughput", true},
                    {"Upfront", true},
                    {"Units throttled", true}}};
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
  const Option& configured = *estimate.option(OptionKind::configured);
  const Option& recommended = *estimate.option(OptionKind::recommended);
  if (std::abs((configured.bill.total - configured.usual_total).value) >= k_half_cent.value) {
    document.add(doc::Paragraph{
        fmt::format("These costs are for the first month, with its one-off events and changes of level. A "
                    "usual month, at "
                    "the level of the first day, costs {} as configured and {} as recommended.",
                    show(configured.usual_total, currency), show(recommended.usual_total, currency))});
  }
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

void add_plan(doc::Document& document, const Estimate& estimate, const Catches& said_elsewhere) {
  const Currency& currency = estimate.workload().pricing.currency;
  add_stages(document, estimate.stages, currency, said_elsewhere);
  if (!estimate.optimized) {
    document.add(
        doc::Paragraph{"These settings hold on the traffic that was measured. `ddbcap optimize` also tries "
                       "them on many months like it, and may come to other settings and another cost."});
    return;
  }
  const Dollars change = *estimate.optimized - estimate.option(OptionKind::recommended)->bill.total;
  if (std::abs(change.value) < k_half_cent.value) return;
  document.add(doc::Paragraph{fmt::format(
      "`ddbcap optimize` goes on to {} a month without commitments, in place of {}, {}.",
      show(*estimate.optimized, currency),
      show(estimate.option(OptionKind::recommended)->bill.total, currency),
      change.value < 0 ? "by choosing the table class or fitting auto scaling to measured traffic"
                       : "so that the settings also hold in months other than the measured one")});
}

}  // namespace ddbcap
