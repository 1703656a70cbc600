#include "commands/review/checklist.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "evaluate/vector_peaks.hpp"
#include "input/quantity.hpp"
#include "model/text.hpp"
#include "plan/edits.hpp"
#include "plan/guesses.hpp"
#include "plan/on_demand.hpp"
#include "plan/sharding.hpp"

namespace ddbcap {
namespace {

// A step's edits were made for the workload as the cures before it left it. Where they build on those, as a
// maximum does on a switch to on-demand, these are put in front, so that the step runs by itself.
Remedy standing_alone(Remedy step, std::span<const Remedy> earlier) {
  const auto touches = [&](const char* key) {
    return std::ranges::any_of(step.edits, [&](const Edit& edit) { return holds(edit.keys, key); });
  };
  const auto is_needed = [&](const Remedy& cure, const Edit& edit) {
    if (cure.id == RemedyId::item_collection) return touches("indexes");
    if (edit.keys.back() == "replicas") return touches("replicas");
    return edit.keys.back() == "capacity" && touches("capacity");
  };
  std::vector<Edit> needed;
  for (const Remedy& cure : earlier) {
    if (cure.table != step.table) continue;
    for (const Edit& edit : cure.edits) {
      if (is_needed(cure, edit)) needed = followed_by(std::move(needed), {edit});
    }
  }
  step.edits = followed_by(std::move(needed), step.edits);
  return step;
}

// Steps are listed by their lead, so two that set the same capacity both give the value that it ends with.
void agree_on_capacity(Checklist& list) {
  std::map<Keys, const Node*> last;
  for (const Edit& edit : list.edits) {
    if (edit.keys.back() == "capacity") last[edit.keys] = &edit.value;
  }
  for (ChecklistStep& step : list.steps) {
    for (Edit& edit : step.remedy.edits) {
      if (const auto found = last.find(edit.keys); found != last.end()) edit.value = *found->second;
    }
  }
}

// A switch of mode, with what its stage does so that it holds.
Remedy whole_switch(const Remedy& mode, const Stage& stage) {
  Remedy step = mode;
  step.text =
      "The plan has it in the other mode, which is cheaper. If you doubt the traffic, measure it first. " +
      mode.text;
  step.edits.clear();
  for (const Remedy& other : stage.remedies) {
    if (other.table != mode.table && other.table >= 0) continue;
    step.edits = followed_by(std::move(step.edits), other.edits);
    if (&other == &mode || other.id == RemedyId::measure) continue;
    step.text += fmt::format(" Before that, for {}: {}", other.target, other.text);
    step.commands.insert(step.commands.end(), other.commands.begin(), other.commands.end());
  }
  return step;
}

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
      return one.blocks_launch() || m_estimate.planner->waivers().accepts(one) || is_sharded_already(one);
    });
    for (Remedy& remedy : shard_hot_keys(m_cured, standing, *m_estimate.evaluator)) add(std::move(remedy));
    warm_if_new();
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
      // A maximum has no burst, so one that suits the minutes would throttle what takes seconds.
      if (likely.mode() == Mode::on_demand && m_cured->evaluation.tables[place].spikes.empty()) {
        for (int target = 0; target < m_workload.tables[place].targets(); ++target) {
          if (m_workload.tables[place].has_capacity(target))
            guard(place, target, high ? *high->evaluation.tables[place].configured : likely);
        }
      }
      add_alarms(place, keys_at_risk.contains(place));
    }
  }

private:
  ChecklistStep& add(Remedy remedy) {
    return m_list.steps.emplace_back(
        ChecklistStep{standing_alone(std::move(remedy), m_estimate.plan.required.remedies), false});
  }

  // A key gets one count of shards.
  bool is_sharded_already(const Finding& finding) const {
    const auto cure = finding.shards();
    return cure && std::ranges::any_of(m_estimate.plan.required.remedies, [&](const Remedy& taken) {
             return taken.id == RemedyId::hot_key && taken.table == finding.table &&
                    taken.subject == cure->first;
           });
  }

  void warm_if_new() {
    std::set<std::string_view> warmed;
    for (const Finding& finding : m_estimate.plan.questions) {
      const auto* lane = std::get_if<facts::MayBeNew>(&finding.facts);
      if (lane == nullptr || lane->limit != Limit::growth || !warmed.insert(finding.target).second) continue;
      const Warmth warmth = warmth_if_new(at_real_rates(m_cured->evaluation.tables[finding.table]),
                                          lane->lane.target, m_workload.planning);
      add(prewarm(*m_cured, finding.table, lane->lane.target, warmth, false));
    }
  }

  // The launch's own steps, and then each change of mode. Finer changes are left to the plan's stages.
  void add_rest_of_plan() {
    const std::span<const Remedy> launch = m_estimate.plan.launch.remedies;
    for (std::size_t i = m_estimate.plan.required.remedies.size(); i < launch.size(); ++i)
      m_list.steps.push_back({standing_alone(launch[i], launch.first(i)), false, true});
    for (const Stage& stage : std::span(m_estimate.stages).subspan(launch.empty() ? 0 : 1)) {
      for (const Remedy& remedy : stage.remedies) {
        if (remedy.id != RemedyId::mode && remedy.id != RemedyId::measure) continue;
        Remedy step =
            standing_alone(remedy.id == RemedyId::mode ? whole_switch(remedy, stage) : remedy, launch);
        step.lead = Lead::launch_day;
        m_list.steps.push_back({std::move(step), false, stage.when != When::once_measured});
      }
    }
  }

  // It changes neither the month's cost nor the verdict, so it is applied with the required steps.
  void guard(int place, int target, const ModeResult& high) {
    const Table& table = m_workload.tables[place];
    const ModeResult& likely = *m_cured->evaluation.tables[place].configured;
    Remedy both{RemedyId::guard, place, table.target_name(target), table.target_at(target),
                "Guard the bill."};
    both.lead = Lead::night_before;
    double headroom = limit::k_number;
    for (const Dimension d : k_dimensions) {
      const LaneResult& lane = likely.lane(0, target, d);
      // A maximum would hold a backfill up.
      const bool is_filled = d == Dimension::write && target > 0 && table.index(target)->is_new;
      if (lane.peak.ever <= 0 || table.home().capacity[target].max_units[d] || is_filled) continue;
      const Remedy one = set_maximum(*m_cured, place, lane, high);
      both.text += " " + one.text;
      append(both.edits, one.edits);
      // A write maximum holds in every region.
      for (int replica = 0; replica < (d == Dimension::write ? std::ssize(table.replicas) : 1); ++replica)
        headroom = std::min(headroom,
                            parse_count(one.edits.back().value) / likely.lane(replica, target, d).peak.ever);
    }
    if (both.edits.empty()) return;
    both.caveat =
        fmt::format("It caps the headroom at {} times the planned traffic: anything more throttles.",
                    show_number(headroom));
    append(m_list.edits, both.edits);
    add(std::move(both)).headroom = headroom;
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
  for (int place = 0; place < std::ssize(evaluation.tables); ++place) {
    const auto is_used = [](const VectorPeak& peak) { return peak.bytes.value > 0; };
    if (evaluation.tables[place].configured->demanded > 0 ||
        std::ranges::any_of(vector_peaks(evaluation, place), is_used))
      return true;
  }
  return false;
}

Checklist make_checklist(const Estimate& estimate) {
  const Plan& plan = estimate.plan;
  const ScenarioPtr& cured = plan.required.scenario;
  Checklist list{
      .edits = cured->edits,
      .incurable = worded(cured, plan.incurable, *estimate.evaluator),
      .unanswered = worded(cured, plan.questions, *estimate.evaluator),
      .leads_to_go = plan.incurable.empty() && plan.questions.empty() && has_demand(cured->evaluation),
      .total_after = cured->evaluation.total()};
  // A cure may settle a question for the worst answer, or uncover another.
  std::vector<Finding> findings = estimate.written->findings;
  std::erase_if(findings, [&](const Finding& one) { return estimate.planner->waivers().accepts(one); });
  findings.insert(findings.end(), plan.questions.begin(), plan.questions.end());
  for (Question& question : questions_of(findings, estimate.workload()))
    list.steps.push_back({.remedy = std::move(question.step), .answers = std::move(question.answers)});
  // The launch may ask more of a required step, such as warmth for the high guesses.
  const std::span<const Remedy> launch = plan.launch.remedies;
  for (std::size_t i = 0; i < plan.required.remedies.size(); ++i)
    list.steps.push_back({standing_alone(launch[i], launch.first(i)), true, true});
  agree_on_capacity(list);
  Adviser(estimate, list).advise();
  std::ranges::stable_sort(list.steps, {}, [](const ChecklistStep& step) { return step.remedy.lead; });
  return list;
}

}  // namespace ddbcap
