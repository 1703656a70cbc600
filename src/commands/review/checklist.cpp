#include "commands/review/checklist.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "plan/edits.hpp"
#include "plan/guesses.hpp"
#include "plan/on_demand.hpp"
#include "plan/sharding.hpp"

namespace ddbcap {
namespace {

// Adds the steps that a launch can do without.
class Adviser {
public:
  Adviser(const Estimate& estimate, Checklist& list)
      : m_estimate(estimate),
        m_cured(estimate.plan.required.scenario),
        m_workload(m_cured->workload()),
        m_list(list) {}

  void advise() {
    std::vector<Finding> standing = m_cured->findings;
    std::erase_if(standing, [&](const Finding& one) {
      return one.blocks_launch() || m_estimate.planner->waivers().accepts(one);
    });
    for (Remedy& remedy : shard_hot_keys(m_cured, standing, *m_estimate.evaluator)) add(std::move(remedy));
    warm_if_new(standing);
    add_rest_of_plan();

    std::set<int> keys_at_risk;
    for (const Finding& finding : m_estimate.written->findings) {
      if (finding.id == FindingId::hot_key || finding.id == FindingId::key_spread_unknown)
        keys_at_risk.insert(finding.table);
    }
    std::optional<Guessed> high;
    if (m_workload.has_guesses()) high.emplace(m_workload, 1, *m_estimate.evaluator);
    for (int place = 0; place < std::ssize(m_workload.tables); ++place) {
      const ModeResult& likely = *m_cured->evaluation.tables[place].configured;
      if (likely.demanded <= 0) continue;
      // A maximum has no burst, so one that suits the minutes would throttle a job that takes seconds.
      if (likely.mode() == Mode::on_demand && m_cured->evaluation.tables[place].short_jobs.empty())
        guard(place, likely, high ? *high->evaluation.tables[place].configured : likely);
      add_alarms(place, keys_at_risk.contains(place));
    }
  }

private:
  void add(Remedy remedy) { m_list.steps.push_back({std::move(remedy), false}); }

  // It changes neither the month's cost nor the verdict, so it is applied with the required steps.
  void add_guard(Remedy remedy) {
    append(m_list.edits, remedy.edits);
    add(std::move(remedy));
  }

  void warm_if_new(const std::vector<Finding>& findings) {
    std::set<std::string_view> warmed;
    for (const Finding& finding : findings) {
      const auto* lane = std::get_if<facts::MayBeNew>(&finding.facts);
      if (lane == nullptr || !warmed.insert(finding.target).second) continue;
      const Warmth warmth = warmth_if_new(*m_cured->evaluation.tables[finding.table].configured,
                                          lane->lane.target, m_workload.planning);
      add_guard(prewarm(*m_cured, finding.table, lane->lane.target, warmth, false));
    }
  }

  // The launch's own steps, and then each change of mode. Finer changes are left to the plan's stages.
  void add_rest_of_plan() {
    const std::vector<Remedy>& launch = m_estimate.plan.launch.remedies;
    for (const Remedy& remedy : std::span(launch).subspan(m_estimate.plan.required.remedies.size()))
      add(remedy);
    for (const Stage& stage : std::span(m_estimate.stages).subspan(launch.empty() ? 0 : 1)) {
      for (Remedy remedy : stage.remedies) {
        if (remedy.id != RemedyId::mode && remedy.id != RemedyId::measure) continue;
        if (remedy.id == RemedyId::mode)
          remedy.text =
              "It is cheaper in the other mode, once real traffic confirms the curve. " + remedy.text;
        remedy.lead = Lead::launch_day;
        add(std::move(remedy));
      }
    }
  }

  void guard(int place, const ModeResult& likely, const ModeResult& high) {
    const Table& table = m_workload.tables[place];
    for (int target = 0; target < table.targets(); ++target) {
      if (!table.has_capacity(target)) continue;
      Remedy both{RemedyId::guard, place, table.target_name(target), table.target_at(target),
                  "Guard the bill."};
      both.lead = Lead::night_before;
      for (const Dimension d : k_dimensions) {
        const LaneResult& lane = likely.lane(0, target, d);
        if (lane.peak.ever <= 0 || table.home().capacity[target].max_units[d]) continue;
        const Remedy one = set_maximum(*m_cured, place, lane, high);
        both.text += " " + one.text;
        append(both.edits, one.edits);
      }
      if (!both.edits.empty()) add_guard(std::move(both));
    }
  }

  void add_alarms(int place, bool keys_at_risk) {
    const Table& table = m_workload.tables[place];
    add({.id = RemedyId::alarms,
         .table = place,
         .target = table.name,
         .at = table.at,
         .text = fmt::format("Alarm on ReadThrottleEvents and WriteThrottleEvents, for the table and each "
                             "GSI{}. `ddbcap emit` writes the alarms.",
                             keys_at_risk ? ", and turn on Contributor Insights to see the hot keys" : ""),
         .lead = Lead::launch_day});
  }

  const Estimate& m_estimate;
  const ScenarioPtr& m_cured;
  const Workload& m_workload;
  Checklist& m_list;
};

}  // namespace

bool has_demand(const Evaluation& evaluation) {
  return std::ranges::any_of(evaluation.tables,
                             [](const TableResult& table) { return table.configured->demanded > 0; });
}

Checklist make_checklist(const Estimate& estimate) {
  const Plan& plan = estimate.plan;
  const ScenarioPtr& cured = plan.required.scenario;
  Checklist list{.edits = cured->edits,
                 .incurable = worded(cured, plan.incurable, *estimate.evaluator),
                 .leads_to_go = plan.incurable.empty() && has_demand(cured->evaluation),
                 .total_after = cured->evaluation.total()};
  // The launch may ask more of a required step, such as warmth for the high guesses.
  for (const Remedy& remedy : std::span(plan.launch.remedies).first(plan.required.remedies.size()))
    list.steps.push_back({remedy, true});
  Adviser(estimate, list).advise();
  std::ranges::stable_sort(list.steps, {}, [](const ChecklistStep& step) { return step.remedy.lead; });
  return list;
}

}  // namespace ddbcap
