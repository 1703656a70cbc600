#include "commands/emit/chosen.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/estimate/estimate.hpp"
#include "findings/sizing.hpp"
#include "findings/wording.hpp"
#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "plan/commit.hpp"

namespace ddbcap {
namespace {

Option as_configured(const ScenarioPtr& scenario) {
  return price_option(scenario, configured_modes(*scenario));
}

Option in_one_mode(const ScenarioPtr& written, OptionKind kind, Evaluator& evaluator) {
  Modes modes(written->workload().tables.size());
  for_each_index(modes.size(), [&](std::size_t t) {
    const auto place = static_cast<int>(t);
    modes[t] = kind == OptionKind::on_demand ? evaluator.on_demand(written->evaluation, place)
                                             : evaluator.proposed(written->evaluation, place);
  });
  return price_option(written, std::move(modes));
}

void take_steps(const Plan& plan, Chosen& chosen) {
  for (const Stage& stage : plan.stages)
    chosen.steps.insert(chosen.steps.end(), stage.remedies.begin(), stage.remedies.end());
  chosen.incurable = plan.incurable;
}

}  // namespace

ReadWrite<double> Chosen::warm(int place, int target) const {
  const ModeResult& mode = *option.tables[place];
  const Planning& planning = workload().planning;
  const auto outgrows = [&](const LaneResult& lane) {
    return lane.target == target && lane.fails_at(Limit::growth, planning);
  };
  if (lacks_prewarming && std::ranges::any_of(mode.lanes, outgrows))
    return warmth_of(mode, target, planning).needed;
  return workload().tables[place].target_warm(target);
}

Chosen choose_option(const Loaded& loaded, const PriceBook& book, const std::string& name, std::int64_t now,
                     const Progress& progress) {
  Chosen chosen{std::make_unique<Evaluator>(book, progress), name};
  Evaluator& evaluator = *chosen.evaluator;
  chosen.written = scenario_of(loaded, evaluator);
  chosen.today = chosen.written->loaded;
  // A file may be valid only with its settings, which are then all that is known of today.
  Diagnostics().attempt([&] {
    if (std::optional<Loaded> before = before_settings(loaded))
      chosen.today = std::make_shared<const Loaded>(std::move(*before));
  });
  const auto is = [&](OptionKind kind) { return fold(name) == fold(name_of(kind)); };
  if (is(OptionKind::configured)) {
    chosen.option = as_configured(chosen.written);
    return chosen;
  }
  for (const OptionKind kind : {OptionKind::on_demand, OptionKind::provisioned}) {
    if (!is(kind)) continue;
    chosen.option = in_one_mode(chosen.written, kind, evaluator);
    chosen.lacks_prewarming = true;
    return chosen;
  }

  const Planner planner(evaluator, loaded.workload, now);
  Plan plan = planner.plan(chosen.written);
  const auto* const kind = std::ranges::find_if(k_option_kinds, is);
  if (kind == k_option_kinds.end()) plan = planner.going_further(std::move(plan), k_furthest);
  if (name == "committed-plan") {
    chosen.option = as_configured(commit(plan.recommended(), planner, k_furthest).stage.scenario);
  } else if (name == "plan" || is(OptionKind::recommended)) {
    chosen.option = as_configured(plan.recommended());
  } else if (auto sold = price_options(chosen.written, plan, evaluator)[static_cast<int>(*kind)]) {
    chosen.option = std::move(*sold);
  } else {
    throw InputError({}, name + " is not sold in this workload's regions", "choose another --option");
  }
  chosen.lacks_prewarming = is(OptionKind::reserved_1y) || is(OptionKind::reserved_3y);
  if (!chosen.lacks_prewarming) take_steps(plan, chosen);
  return chosen;
}

std::vector<std::string> needs_of(const Chosen& chosen) {
  std::vector<std::string> needs;
  for (const Remedy& step : chosen.steps) {
    if (step.id == RemedyId::quota)
      needs.push_back(fmt::format("These settings count on a higher quota. {}: {}", step.target, step.text));
    if (kind_of(step.id) == RemedyKind::design)
      needs.push_back(
          fmt::format("These settings count on a change of design. {}: {}", step.target, step.text));
  }
  for (const Finding& finding : chosen.incurable) {
    needs.push_back(fmt::format("No setting cures this. {}: {}", finding.target,
                                wording_of(finding, chosen.workload()).message));
  }
  return needs;
}

}  // namespace ddbcap
