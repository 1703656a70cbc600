#include "commands/shared/plan_sections.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/shared/sections.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// A setting in few words. Its figures stand elsewhere in each report.
std::string in_brief(const Remedy& remedy, const Scenario& after) {
  if (remedy.prewarm) {
    return fmt::format("Pre-warm {} to {} read and {} write units, for about {} once.", remedy.target,
                       show_number(remedy.prewarm->units.read), show_number(remedy.prewarm->units.write),
                       show(remedy.prewarm->cost, after.workload().pricing.currency));
  }
  if (remedy.id == RemedyId::auto_scaling)
    return fmt::format("Change the auto scaling of {}.", remedy.target);
  if (remedy.id == RemedyId::mode || (remedy.id == RemedyId::throttling && remedy.subject.empty())) {
    const bool is_provisioned = after.evaluation.tables[remedy.table].configured->mode() == Mode::provisioned;
    const bool is_infrequent =
        after.workload().tables[remedy.table].home().table_class == TableClass::standard_ia;
    return fmt::format("Run {} {}{}.", remedy.target,
                       is_provisioned ? "provisioned, on the plan's policies" : "on-demand",
                       is_infrequent ? ", in the standard-ia class" : "");
  }
  const bool names_its_target = remedy.id == RemedyId::table_class || remedy.id == RemedyId::measure ||
                                kind_of(remedy.id) == RemedyKind::commitment;
  return names_its_target ? remedy.text : remedy.target + ": " + remedy.text;
}

}  // namespace

const char* title_of(OptionKind kind) {
  constexpr std::array k_titles{"As configured",     "On-demand",    "Provisioned", "Reserved, 1 year",
                                "Reserved, 3 years", "Savings Plan", "Recommended"};
  return k_titles[static_cast<int>(kind)];
}

void add_stages(doc::Document& document, const std::vector<Stage>& stages, const Currency& currency) {
  if (std::ranges::all_of(stages, [](const Stage& stage) { return stage.remedies.empty(); })) return;
  document.add(doc::Heading{"The plan, in stages"});
  doc::List list{.numbered = true};
  for (const Stage& stage : stages) {
    doc::Entry entry{describe(stage.when), doc::Tone::plain,
                     show(stage.scenario->evaluation.total(), currency) + " a month"};
    const std::size_t shown = stage.remedies.size() > k_rows_shown + 1 ? k_rows_shown : stage.remedies.size();
    for (std::size_t i = 0; i < shown; ++i)
      entry.details.push_back(in_brief(stage.remedies[i], *stage.scenario));
    if (shown < stage.remedies.size())
      entry.details.push_back(
          fmt::format("And {} more steps; --format json has them all.", stage.remedies.size() - shown));
    if (stage.remedies.empty()) entry.details.emplace_back("Change nothing.");
    list.entries.push_back(std::move(entry));
  }
  document.add(std::move(list));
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

}  // namespace ddbcap
