#include "plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "plan/cures.hpp"
#include "plan/edits.hpp"
#include "plan/guesses.hpp"
#include "plan/switching.hpp"

namespace ddbcap {
namespace {

bool same_edits(const std::vector<Edit>& a, const std::vector<Edit>& b) {
  return std::ranges::equal(
      a, b, [](const Edit& x, const Edit& y) { return x.keys == y.keys && same_content(x.value, y.value); });
}

std::vector<Remedy> switches_of(const Scenario& scenario, const std::vector<Choice>& choices,
                                const std::set<int>* only = nullptr) {
  std::vector<Remedy> remedies;
  for (const Choice& choice : choices) {
    if (only != nullptr && !only->contains(choice.chosen.place)) continue;
    if (std::optional<Remedy> remedy = switch_to(scenario, choice)) remedies.push_back(std::move(*remedy));
  }
  return remedies;
}

}  // namespace

const char* describe(When when) {
  constexpr std::array k_names{"now", "next", "once measured", "once proven"};
  return k_names[std::to_underlying(when)];
}

std::vector<Finding> Planner::blocking(const Scenario& scenario) const {
  std::vector<Finding> findings;
  std::ranges::copy_if(scenario.findings, std::back_inserter(findings), [&](const Finding& finding) {
    return finding.blocks_launch() && !m_waivers.accepts(finding);
  });
  return findings;
}

// A later remedy for the same thing takes the earlier one's place. False where none brings anything new.
bool Planner::take(Stage& stage, std::vector<Remedy> remedies) const {
  std::map<std::tuple<RemedyId, int, std::string>, std::size_t> places;
  for (const Remedy& taken : stage.remedies)
    places.emplace(std::tuple(taken.id, taken.table, taken.subject), places.size());
  std::vector<Edit> edits;
  for (Remedy& remedy : remedies) {
    const auto [place, is_new] =
        places.emplace(std::tuple(remedy.id, remedy.table, remedy.subject), stage.remedies.size());
    Remedy& taken = is_new ? stage.remedies.emplace_back() : stage.remedies[place->second];
    std::vector<Edit> all = followed_by(taken.edits, remedy.edits);
    if (!is_new && same_edits(all, taken.edits)) continue;
    append(edits, remedy.edits);
    taken = std::move(remedy);
    taken.edits = std::move(all);
  }
  stage.scenario = changed(stage.scenario, edits, m_evaluator);
  return !edits.empty();
}

// Provisioned capacity that fails is replaced by the plan's choice, so that it is changed only once.
std::vector<Remedy> Planner::capacity_cures(const ScenarioPtr& scenario,
                                            const std::vector<Finding>& findings) const {
  std::set<int> failing;
  for (const Finding& finding : findings) {
    if (blames_capacity(finding)) failing.insert(finding.table);
  }
  return failing.empty() ? std::vector<Remedy>{}
                         : switches_of(*scenario, choose_settings(scenario, m_evaluator), &failing);
}

// Each round evaluates again, since one cure can uncover the next limit.
void Planner::cure(Stage& stage) const {
  constexpr int k_most_rounds = 12;
  for (int round = 0; round < k_most_rounds; ++round) {
    std::vector<Finding> findings = blocking(*stage.scenario);
    std::erase_if(findings, [](const Finding& finding) { return finding.is_question(); });
    if (take(stage, design_cures(stage.scenario, findings, m_evaluator))) continue;
    if (take(stage, capacity_cures(stage.scenario, findings))) continue;
    if (!take(stage, limit_cures(*stage.scenario, findings, m_evaluator))) return;
  }
}

Stage Planner::launch_after(Stage required) const {
  Stage launch = std::move(required);
  const std::set<int> waiting = waiting_tables(launch.scenario->evaluation);
  if (waiting.empty()) return launch;
  take(launch, switches_of(*launch.scenario, choose_settings(launch.scenario, m_evaluator), &waiting));
  cure(launch);
  take(launch, high_guess_cures(*launch.scenario, m_evaluator));
  return launch;
}

Stage Planner::switched(const ScenarioPtr& from, const std::vector<Choice>& choices) const {
  Stage stage{from};
  if (take(stage, switches_of(*from, choices))) cure(stage);
  return stage;
}

Plan Planner::plan(const ScenarioPtr& written) const {
  Plan plan{.required = {written}};
  cure(plan.required);
  std::ranges::partition_copy(blocking(*plan.required.scenario), std::back_inserter(plan.questions),
                              std::back_inserter(plan.incurable), &Finding::is_question);
  plan.launch = launch_after(plan.required);
  return going_further(std::move(plan), {});
}

Plan Planner::going_further(Plan plan, Reach reach) const {
  std::vector<Choice> choices = choose_settings(plan.launch.scenario, m_evaluator, reach);
  const auto is_same = [](const Choice& a, const Choice& b) {
    return a.chosen.scenario == b.chosen.scenario && a.chosen.mode->setup() == b.chosen.mode->setup();
  };
  const bool adds_nothing = std::ranges::equal(choices, plan.choices, is_same);
  plan.choices = std::move(choices);
  if (adds_nothing) return plan;

  Stage next = switched(plan.launch.scenario, plan.choices);
  plan.stages.clear();
  if (!plan.launch.remedies.empty()) {
    plan.stages.push_back(plan.launch);
    next.when = When::next;
  }
  if (plan.stages.empty() || !next.remedies.empty()) plan.stages.push_back(std::move(next));
  return plan;
}

std::optional<Stage> Planner::once_measured(const ScenarioPtr& from, Reach reach) const {
  const std::set<int> waiting = waiting_tables(from->evaluation);
  if (waiting.empty()) return std::nullopt;
  std::vector<Remedy> measuring;
  for (const int place : waiting) {
    const Table& table = from->workload().tables[place];
    measuring.push_back(
        {RemedyId::measure,
         place,
         table.name,
         table.at,
         fmt::format("Measure {} for two weeks, put its real rates in place of the guesses, and plan again. "
                     "What follows is priced at the likely rates.",
                     table.name),
         "",
         {{keys_of(table, 0, {"new"}), flag_value(false)}},
         "",
         Lead::launch_day});
  }
  Stage stage{from, {}, When::once_measured};
  take(stage, std::move(measuring));
  if (take(stage,
           switches_of(*stage.scenario, choose_settings(stage.scenario, m_evaluator, reach), &waiting)))
    cure(stage);
  return stage;
}

}  // namespace ddbcap
