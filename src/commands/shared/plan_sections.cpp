#include "commands/shared/plan_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "commands/shared/sections.hpp"
#include "commands/shared/settings_tables.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// A step in few words. The figures of a setting stand in the stage's tables.
std::string in_brief(const Remedy& remedy, const Scenario& after) {
  if (remedy.prewarm) {
    return fmt::format("Pre-warm {}, for about {} once.", remedy.target,
                       show(remedy.prewarm->cost, after.workload().pricing.currency));
  }
  if (remedy.id == RemedyId::auto_scaling)
    return fmt::format("Change the auto scaling of {}.", remedy.target);
  if (remedy.id == RemedyId::mode || remedy.id == RemedyId::table_class ||
      (remedy.id == RemedyId::throttling && remedy.subject.empty())) {
    const bool is_infrequent =
        after.workload().tables[remedy.table].home().table_class == TableClass::standard_ia;
    return fmt::format("Run {} {}{}.", remedy.target,
                       name_of(after.evaluation.tables[remedy.table].configured->mode()),
                       is_infrequent ? " in the standard-ia class" : "");
  }
  return remedy.id == RemedyId::measure ? remedy.text : remedy.target + ": " + remedy.text;
}

// Where they are too many to show, changes of design come first, and then the dearest tables, as in the
// settings.
std::vector<const Remedy*> steps_in_order(const Stage& stage) {
  std::vector<const Remedy*> steps(stage.remedies.size());
  std::ranges::transform(stage.remedies, steps.begin(), [](const Remedy& one) { return &one; });
  if (steps.size() <= k_rows_shown) return steps;
  std::ranges::stable_sort(steps, std::greater(), [&](const Remedy* one) {
    const bool is_general = one->table < 0;
    return std::pair(is_general || kind_of(one->id) == RemedyKind::design,
                     is_general ? Dollars{} : stage.scenario->evaluation.tables[one->table].list_cost());
  });
  return steps;
}

void add_steps(doc::Document& document, const Stage& stage, const Catches& said_elsewhere) {
  constexpr std::size_t k_most_with_catches = 4;
  doc::List steps;
  doc::List purchases;
  for (const Remedy* step : steps_in_order(stage)) {
    const Remedy& remedy = *step;
    if (kind_of(remedy.id) != RemedyKind::commitment) {
      steps.entries.push_back({.text = in_brief(remedy, *stage.scenario)});
      if (!remedy.caveat.empty() && !said_elsewhere.contains(remedy.caveat) &&
          steps.entries.size() <= k_most_with_catches)
        steps.entries.back().details.push_back("Catch: " + remedy.caveat);
      continue;
    }
    purchases.entries = {
        {.text = remedy.text},
        {.text =
             "Buy only after the settings above have served a month of real traffic, at the planned level."},
        {.label = "Catch", .text = remedy.caveat}};
    if (remedy.id == RemedyId::reserve)
      purchases.entries.front().text +=
          " The monthly cost includes what is paid upfront, spread over the term.";
  }
  if (stage.remedies.empty()) steps.entries.push_back({.text = "Keep the settings as they are."});
  add_list(document, std::move(steps), "step", k_rows_shown);
  document.add(std::move(purchases));
}

}  // namespace

const char* title_of(OptionKind kind) {
  constexpr std::array k_titles{"As configured",     "On-demand",    "Provisioned", "Reserved, 1 year",
                                "Reserved, 3 years", "Savings Plan", "Recommended"};
  return k_titles[static_cast<int>(kind)];
}

void add_stages(doc::Document& document, const std::vector<Stage>& stages, const Currency& currency,
                const Catches& said_elsewhere) {
  document.add(doc::Heading{"The plan, in stages"});
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const Stage& stage = stages[i];
    document.add(doc::Heading{fmt::format("Stage {}, {}: {} a month", i + 1, describe(stage.when),
                                          show(stage.scenario->evaluation.total(), currency)),
                              true});
    add_steps(document, stage, said_elsewhere);
    add_settings(document, stage, i > 0 ? &stages[i - 1] : nullptr);
  }
}

void add_uncertainty(doc::Document& document, const std::optional<Uncertainty>& uncertainty,
                     const Currency& currency) {
  if (!uncertainty) return;
  document.add(doc::Heading{"If the guesses are off"});
  std::string text = fmt::format(
      "As configured, the month is as likely to cost more than {} as less. There is one chance in ten that "
      "it costs under {}, and one in ten that it costs over {}.",
      show(uncertainty->p50, currency), show(uncertainty->p10, currency), show(uncertainty->p90, currency));
  if (uncertainty->over_budget)
    text += fmt::format(" The chance of breaking the budget is {}.", show_percent(*uncertainty->over_budget));
  document.add(doc::Paragraph{
      text + fmt::format(" The option that overpays least when the guesses are wrong is \"{}\".",
                         title_of(uncertainty->regrets.front().option))});
  doc::Table inputs{
      {{"Guessed rate"}, {"Change in the month at its low", true}, {"Change at its high", true}}};
  for (const auto& input : uncertainty->inputs)
    inputs.rows.push_back({input.name, show_change(input.low, currency), show_change(input.high, currency)});
  add_table(document, std::move(inputs), "input", 5);
  doc::Table regrets{{{"Option"}, {"Most that it costs a month above the best one", true}}, {}, 0};
  for (const auto& regret : uncertainty->regrets)
    regrets.rows.push_back({title_of(regret.option), show(regret.worst, currency)});
  document.add(std::move(regrets));
}

}  // namespace ddbcap
