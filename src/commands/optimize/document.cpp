#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands/optimize/report.hpp"
#include "commands/optimize/waste.hpp"
#include "commands/shared/journeys.hpp"
#include "commands/shared/plan_sections.hpp"
#include "commands/shared/sections.hpp"
#include "model/text.hpp"
#include "pricing/choose_book.hpp"

namespace ddbcap {
namespace {

void add_actions(doc::Document& document, const Optimization& result, RemedyKind kind, const char* heading) {
  // `emit workload` writes what is in the plan, so only design changes need their long commands.
  const std::size_t longest_command = kind == RemedyKind::design ? 400 : 160;
  const Currency& currency = result.written->workload().pricing.currency;
  doc::List list{.numbered = true};
  for (const Advice& action : result.actions) {
    if (kind_of(action.remedy.id) != kind) continue;
    const bool saves = action.saving.value > 0;
    doc::Entry entry{fmt::format("{} {}", saves ? "saves" : "costs",
                                 show(Dollars{std::abs(action.saving.value)}, currency)),
                     saves ? doc::Tone::good : doc::Tone::warning,
                     fmt::format("{} on {} ({})", name_of(action.remedy.id), action.remedy.target,
                                 show_place(action.remedy.at)),
                     {action.remedy.text}};
    if (!action.remedy.caveat.empty()) entry.details.push_back("Catch: " + action.remedy.caveat);
    const std::string command = "ddbcap estimate WORKLOAD " + show_settings(action.remedy.edits);
    if (command.size() <= longest_command) {
      entry.commands.push_back(command);
    } else if (kind == RemedyKind::design) {
      entry.details.emplace_back("Its --set arguments are many; --format json has them.");
    }
    list.entries.push_back(std::move(entry));
  }
  if (!list.entries.empty()) document.add(doc::Heading{heading});
  add_list(document, std::move(list), "action", 2 * k_rows_shown);
}

void add_risk(doc::Document& document, const Optimization& result) {
  constexpr std::size_t k_lanes_shown = 3;
  const Currency& currency = result.written->workload().pricing.currency;
  add_notes(document, "Risk that is not known", risk_of(result.planned, result.plan).unknown);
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
      doc::Paragraph{"Risk is the share of months, drawn from the measured days, that have any throttling. "
                     "It says nothing of "
                     "surges unlike those in the measured days. \"If late\" has every change of capacity "
                     "land a minute later. "
                     "planning.throttle_risk moves the choice."});
  for (const TableRisk::Lane* lane : lanes) {
    doc::Table table{{{fmt::format("{} ({} months)", lane->name, lane->months)},
                      {"Per month", true},
                      {"Risk", true},
                      {"If late", true}}};
    doc::BarChart chart{lane->name + ": cost at each risk", currency.code + " a month"};
    for (const auto& [point, cost] : lane->points) {
      if (point.chosen) table.marked_row = static_cast<int>(table.rows.size());
      const auto risk = [](Share share) { return share > 0 ? show_percent(share) : "none drawn"; };
      table.rows.push_back(
          {describe(point.policy), show(cost, currency), risk(point.risk), risk(point.risk_if_late)});
      chart.bars.push_back({"risk " + risk(point.risk), currency.amount(cost), show(cost, currency),
                            point.chosen ? doc::Tone::good : doc::Tone::plain});
    }
    document.add(std::move(table));
    document.add(std::move(chart));
  }
}

const char* why_dearer(const Optimization& result) {
  if (!result.plan.required.remedies.empty()) return " That is more, because today's settings throttle.";
  if (!result.plan.launch.remedies.empty()) return " That is more, until its new tables are measured.";
  if (std::ranges::any_of(result.plan.choices, &Choice::short_at_high_guess))
    return " That is more, so that it holds at the high guesses.";
  return " That is more, so that it holds on other months than the measured one.";
}

void add_answer(doc::Document& document, const Optimization& result) {
  const auto money = [&](Dollars amount) {
    return show(amount, result.written->workload().pricing.currency);
  };
  const Dollars today = result.today.bill.total;
  const Dollars plan = result.planned.bill.total;
  const Dollars committed = result.committed.option.bill.total;
  const std::vector<Remedy>& required = result.plan.required.remedies;
  const bool redesigns =
      std::ranges::any_of(required, [](const Remedy& one) { return kind_of(one.id) == RemedyKind::design; });
  std::string lead =
      fmt::format("{} the month from {} to {}.", redesigns ? "The plan takes" : "Settings alone take",
                  money(today), money(plan));
  if (money(plan) == money(today)) lead = fmt::format("The plan keeps the month at {}.", money(plan));
  if (result.plan.recommended()->edits.empty())
    lead = fmt::format("No change of settings beats today's {} a month.", money(plan));
  if (plan > today + k_half_cent) lead += why_dearer(result);
  if (committed < plan - k_half_cent) lead += fmt::format(" With commitments it is {}.", money(committed));
  lead += unread_sentence(result.plan.recommended()->workload().unread);
  if (!result.unmeasured.empty())
    lead += fmt::format(" The traffic of {} is not all known, so no waste of capacity can show there.",
                        show_list(result.unmeasured));
  const std::vector<Finding>& incurable = result.plan.incurable;
  if (!incurable.empty())
    lead += fmt::format(" No setting cures {} on {}: see `ddbcap review`.", name_of(incurable.front().id),
                        incurable.front().target);
  const std::vector<Finding>& left = result.plan.recommended()->findings;
  if (const auto tight = std::ranges::find(left, FindingId::near_maximum, &Finding::id); tight != left.end())
    lead += fmt::format(
        " Raise the auto scaling maximum of {}: it is near the peak, and costs nothing until it is used.",
        tight->target);
  const std::vector<Finding>& questions = result.plan.questions;
  if (!questions.empty())
    lead += fmt::format(
        " Whether it is safe for {} turns on what the workload does not say: see `ddbcap review`.",
        questions.front().target);
  document.add(
      doc::Paragraph{lead, incurable.empty() && questions.empty() ? doc::Tone::good : doc::Tone::bad, true});

  const Dollars estimated = result.estimated.recommended()->evaluation.total();
  if (result.adds.empty()) return;
  document.add(doc::Paragraph{fmt::format("`ddbcap estimate` recommends {} a month. This adds {}.",
                                          money(estimated), show_list(result.adds))});
}

}  // namespace

doc::Document optimize_document(const Optimization& result, const std::optional<Grouping>& by,
                                bool fits_screen) {
  const Workload& workload = result.written->workload();
  const auto money = [&](Dollars amount) { return show(amount, workload.pricing.currency); };
  const Dollars plan = result.planned.bill.total;
  const Dollars committed = result.committed.option.bill.total;
  doc::Document document{workload.name + ": how to cut the DynamoDB bill",
                         "ddbcap:optimize " + workload.name};
  add_answer(document, result);
  const bool is_account = result.written->loaded->stands_in && workload.tables.size() > 1;
  if (is_account || by || workload.tables.size() > k_rows_shown) add_waste(document, result, by);
  if (fits_screen && is_account && workload.tables.size() > k_rows_shown) {
    document.add(
        doc::Paragraph{"Each table's settings, their risk and the assumptions are in --format html and json. "
                       "`ddbcap emit changes` lists what to change."});
    return document;
  }

  doc::Table table{{{"Plan"}, {"Per month", true}, {"Change", true}, {"Throttled", true}}, {}, 1};
  doc::BarChart chart{"The plans side by side", workload.pricing.currency.code + " a month"};
  const auto row = [&](const char* name, Dollars total, Share throttled) {
    table.rows.push_back({name, money(total),
                          show_change(total - result.today.bill.total, workload.pricing.currency),
                          show_throttling(throttled)});
    chart.bars.push_back({name, workload.pricing.currency.amount(total), money(total)});
  };
  row("Today", result.today.bill.total, result.today.throttled_share);
  row("No new commitment", plan, result.planned.throttled_share);
  if (result.committed.one_year_total > committed + k_half_cent)
    row("Committed for one year", result.committed.one_year_total, result.committed.option.throttled_share);
  row("Best commitments", committed, result.committed.option.throttled_share);
  document.add(std::move(table));
  document.add(std::move(chart));

  Catches in_actions;
  for (const Advice& action : result.actions) in_actions.insert(action.remedy.caveat);
  add_stages(document, result.stages, workload.pricing.currency, in_actions);
  add_actions(document, result, RemedyKind::setting, "What each table's settings save");
  if (!result.plan.recommended()->edits.empty()) {
    document.add(doc::Paragraph{
        "`ddbcap emit changes WORKLOAD --option plan` lists what to change in your code and "
        "in AWS. `ddbcap emit workload WORKLOAD --option plan` writes the plan as a workload."});
  }
  add_actions(document, result, RemedyKind::design, "Design changes, each priced alone on today's settings");
  if (std::ranges::count(result.actions, RemedyKind::design,
                         [](const Advice& one) { return kind_of(one.remedy.id); }) > 1) {
    document.add(
        doc::Paragraph{fmt::format("These overlap with one another and with the plan. Those that go together "
                                   "save {} a month on today's settings.",
                                   money(result.design_together))});
  }
  add_notes(document, "Changes that could not be priced", result.unpriced);
  document.add(doc::Fold{"Risk and assumptions"});
  add_risk(document, result);
  add_uncertainty(document, result.uncertainty, workload.pricing.currency);
  add_journeys(document, journey_figures(result.written->evaluation), workload.pricing.currency);
  add_assumptions(document, result.assumptions,
                  price_date(result.written->evaluation.prices.book(), regions_of(workload)));
  return document;
}

}  // namespace ddbcap
