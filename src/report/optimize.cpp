#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/text.hpp"
#include "report/sections.hpp"

namespace ddbcap {
namespace {

void add_actions(doc::Document& document, const Optimization& result, Advice::Kind kind,
                 const char* heading) {
  constexpr std::size_t k_longest_command = 2000;
  const Currency& currency = result.current->workload->pricing.currency;
  doc::List list{.numbered = true};
  for (const Advice& action : result.actions) {
    if (action.kind != kind) continue;
    const bool saves = action.saving.value > 0;
    doc::Entry entry{fmt::format("{} {}", saves ? "saves" : "costs",
                                 show(Dollars{std::abs(action.saving.value)}, currency)),
                     saves ? doc::Tone::good : doc::Tone::warning,
                     fmt::format("{} on {} ({})", action.id, action.target, show_place(action.at)),
                     {action.text}};
    if (!action.caveat.empty()) entry.details.push_back("Catch: " + action.caveat);
    entry.commands.push_back("ddbcap estimate WORKLOAD " + show_settings(action.settings));
    if (entry.commands.back().size() > k_longest_command) {
      entry.commands.clear();
      entry.details.emplace_back("Its --set arguments are many; --format json has them.");
    }
    list.entries.push_back(std::move(entry));
  }
  if (!list.entries.empty()) document.add(doc::Heading{heading});
  add_list(document, std::move(list), "action", 2 * k_rows_shown);
}

void add_risk(doc::Document& document, const Optimization& result) {
  constexpr std::size_t k_lanes_shown = 3;
  const Currency& currency = result.current->workload->pricing.currency;
  std::vector<const TableRisk::Lane*> lanes;
  for (const TableRisk& table : result.risks) {
    for (const TableRisk::Lane& lane : table.lanes) lanes.push_back(&lane);
  }
  if (lanes.empty()) return;
  std::ranges::stable_sort(lanes, std::greater(),
                           [](const TableRisk::Lane* lane) { return lane->points.front().cost; });
  lanes.resize(std::min(lanes.size(), k_lanes_shown));
  document.add(doc::Heading{"Cost against risk, when provisioned"});
  document.add(
      doc::Paragraph{"Risk is the share of stressed months with any throttling; \"if late\" has every change "
                     "land a minute later. planning.throttle_risk moves the choice."});
  for (const TableRisk::Lane* lane : lanes) {
    doc::Table table{{{fmt::format("{} ({} months)", lane->name, lane->months)},
                      {"Per month", true},
                      {"Risk", true},
                      {"If late", true}}};
    doc::BarChart chart{lane->name + ": cost at each risk", currency.code + " a month"};
    for (const auto& [point, cost] : lane->points) {
      if (point.chosen) table.marked_row = static_cast<int>(table.rows.size());
      const auto risk = [](Share share) { return share > 0 ? show_percent(share) : "none seen"; };
      table.rows.push_back(
          {describe(point.policy), show(cost, currency), risk(point.risk), risk(point.risk_if_late)});
      chart.bars.push_back({"risk " + risk(point.risk), currency.amount(cost), show(cost, currency),
                            point.chosen ? doc::Tone::good : doc::Tone::plain});
    }
    document.add(std::move(table));
    document.add(std::move(chart));
  }
}

}  // namespace

doc::Document optimize_document(const Optimization& result) {
  const Workload& workload = *result.current->workload;
  const auto money = [&](Dollars amount) { return show(amount, workload.pricing.currency); };
  const Dollars plan = result.plan.option.bill.total;
  const Dollars committed = result.committed_plan.option.bill.total;
  doc::Document document{workload.name + ": how to cut the DynamoDB bill",
                         "ddbcap:optimize " + workload.name};
  std::string lead = result.plan.settings.empty()
                         ? fmt::format("No change of settings beats today's {} a month.", money(plan))
                         : fmt::format("Settings alone take the month from {} to {}.",
                                       money(result.current_total), money(plan));
  if (plan > result.current_total + k_half_cent) lead += " That is more, because today's settings throttle.";
  if (committed < plan - k_half_cent) lead += fmt::format(" With commitments it is {}.", money(committed));
  document.add(doc::Paragraph{lead, doc::Tone::good, true});

  doc::Table table{{{"Plan"}, {"Per month", true}, {"Change", true}, {"Throttled", true}}, {}, 1};
  doc::BarChart chart{"The plans side by side", workload.pricing.currency.code + " a month"};
  const auto row = [&](const char* name, Dollars total, Share throttled) {
    table.rows.push_back({name, money(total),
                          show_change(total - result.current_total, workload.pricing.currency),
                          show_throttling(throttled)});
    chart.bars.push_back({name, workload.pricing.currency.amount(total), money(total)});
  };
  row("Today", result.current_total, result.current_throttled);
  row("No new commitment", plan, result.plan.option.throttled_share);
  if (result.one_year_total > committed + k_half_cent)
    row("Committed for one year", result.one_year_total, result.committed_plan.option.throttled_share);
  row("Best commitments", committed, result.committed_plan.option.throttled_share);
  document.add(std::move(table));
  document.add(std::move(chart));

  add_actions(document, result, Advice::Kind::setting, "Settings, applied in the plan");
  add_actions(document, result, Advice::Kind::commitment, "Commitments");
  add_actions(document, result, Advice::Kind::design,
              "Design changes, each priced alone on today's settings");
  if (std::ranges::count(result.actions, Advice::Kind::design, &Advice::kind) > 1) {
    document.add(
        doc::Paragraph{fmt::format("These overlap with one another and with the plan. Those that go together "
                                   "save {} a month on today's settings.",
                                   money(result.design_together))});
  }
  document.add(doc::Fold{"Risk and assumptions"});
  add_risk(document, result);
  add_uncertainty(document, result.uncertainty, workload.pricing.currency);
  add_assumptions(document, result.assumptions,
                  price_date(result.current->prices.book(), regions_of(workload)));
  return document;
}

}  // namespace ddbcap
