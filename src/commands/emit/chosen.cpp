#include "commands/emit/chosen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/emit/quotas.hpp"
#include "commands/estimate/estimate.hpp"
#include "findings/sizing.hpp"
#include "findings/wording.hpp"
#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "plan/commit.hpp"
#include "plan/edits.hpp"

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
  chosen.questions = plan.questions;
}

// What the option does beyond its scenario.
std::vector<Edit> option_edits(const Chosen& chosen) {
  const Scenario& scenario = *chosen.option.scenario;
  std::vector<Edit> edits;
  for (int place = 0; place < std::ssize(chosen.option.tables); ++place) {
    const Table& table = scenario.workload().tables[place];
    const TableSetup& setup = chosen.option.tables[place]->setup();
    if (setup != scenario.evaluation.tables[place].configured->setup())
      append(edits, running_as(*scenario.loaded, place, setup));
    for (int target = 0; target < table.targets(); ++target) {
      const ReadWrite<double> warm = chosen.warm(place, target);
      if (warm == table.target_warm(target)) continue;
      edits.push_back({keys_of(table, target, {"warm_throughput"}),
                       map_value({{"read", number_value(warm.read)}, {"write", number_value(warm.write)}})});
    }
  }
  append(edits, committing_to(*scenario.loaded, chosen.option.commitments, true));
  return edits;
}

// True where it follows the plan.
bool pick_option(Chosen& chosen, std::int64_t now) {
  const std::string& name = chosen.name;
  Evaluator& evaluator = *chosen.evaluator;
  const auto is = [&](OptionKind kind) { return fold(name) == fold(name_of(kind)); };
  if (is(OptionKind::configured)) {
    chosen.option = as_configured(chosen.written);
    return false;
  }
  for (const OptionKind kind : {OptionKind::on_demand, OptionKind::provisioned}) {
    if (!is(kind)) continue;
    chosen.option = in_one_mode(chosen.written, kind, evaluator);
    chosen.lacks_prewarming = true;
    return false;
  }

  const Planner planner(evaluator, chosen.written->workload(), now);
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
  return !chosen.lacks_prewarming;
}

// A later request for the same quota takes an earlier one's place.
bool is_asked_again(const Remedy& step, const std::vector<Remedy>& steps) {
  return std::ranges::any_of(steps, [&](const Remedy& other) {
    return &other > &step && other.id == step.id && other.subject == step.subject &&
           other.target == step.target;
  });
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
  succeeds([&] {
    if (std::optional<Loaded> before = before_settings(loaded))
      chosen.today = std::make_shared<const Loaded>(std::move(*before));
  });
  const bool follows_plan = pick_option(chosen, now);
  chosen.planned = changed(chosen.option.scenario, option_edits(chosen), evaluator);
  const Waivers waivers(loaded.workload, now);
  ask_for_quotas(chosen, waivers);
  if (follows_plan) return chosen;
  for (const Finding& finding : chosen.planned->findings) {
    if (finding.is_question() && !waivers.accepts(finding)) chosen.questions.push_back(finding);
  }
  return chosen;
}

std::vector<std::string> needs_of(const Chosen& chosen) {
  std::vector<std::string> needs;
  for (const Remedy& step : chosen.steps) {
    if (step.id == RemedyId::quota && !is_asked_again(step, chosen.steps))
      needs.push_back(fmt::format("These settings count on a higher quota. {}: {}", step.target, step.text));
    if (kind_of(step.id) == RemedyKind::design)
      needs.push_back(
          fmt::format("These settings count on a change of design. {}: {}", step.target, step.text));
  }
  for (const Finding& finding : chosen.incurable) {
    needs.push_back(fmt::format("No setting cures this. {}: {}", finding.target,
                                wording_of(finding, chosen.workload()).message));
  }
  std::set<std::pair<FindingId, std::string>> asked;
  for (const Finding& finding : chosen.questions) {
    if (!asked.emplace(finding.id, finding.target).second) continue;
    needs.push_back(fmt::format("These settings count on the answer to a question of `ddbcap review`. {}: {}",
                                finding.target, wording_of(finding, chosen.workload()).message));
  }
  return needs;
}

}  // namespace ddbcap
