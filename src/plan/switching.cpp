#include "plan/switching.hpp"

#include <fmt/format.h>

#include "capacity/schedule.hpp"
#include "model/text.hpp"
#include "plan/edits.hpp"
#include "plan/late_surges.hpp"

namespace ddbcap {
namespace {

// The user's scheduled actions that are yet to come and are no part of the usual month.
std::vector<std::string> later_actions(const ModeResult& mode, const Timeline& timeline) {
  std::vector<std::string> actions;
  for (const LaneResult& lane : mode.lanes) {
    if (lane.policy == nullptr || lane.policy->schedule.empty()) continue;
    const Schedule schedule(*lane.policy, timeline);
    for (int i = 0; i < std::ssize(lane.policy->schedule); ++i) {
      const std::string time = quote(lane.policy->schedule[i].time());
      if (!schedule.is_usual(i) && schedule.next_time(i) && !holds(actions, time)) actions.push_back(time);
    }
  }
  return actions;
}

std::string switch_text(const Table& table, const Choice& choice, bool new_class) {
  const ModeResult& mode = *choice.chosen.mode;
  std::string text =
      fmt::format("Run {} {}{}.", table.name, name_of(mode.mode()),
                  new_class ? fmt::format(", in the {} class", name_of(choice.chosen.table_class())) : "");
  if (choice.why == Choice::Why::waits_for_measurement) text += " It is new, and its rates are guesses.";
  if (choice.short_at_high_guess && !choice.failed_before)
    text += " Today's capacity throttles at the high guesses.";
  if (choice.chosen.keeps_capacity) return text;
  for (const LaneResult& lane : mode.lanes) {
    if (lane.policy == nullptr || lane.demanded == 0 ||
        (lane.replica > 0 && lane.dimension == Dimension::write))
      continue;
    text += fmt::format(" {} {}s{}: {}.", lane.usage.target, name_of(lane.dimension),
                        lane.dimension == Dimension::read ? table.where(lane.replica) : "",
                        describe(*lane.policy));
  }
  if (mode.mode() == Mode::on_demand || table.home().mode != Mode::on_demand) return text;
  return text + fmt::format(" Start it at {} read and {} write units.",
                            show_number(first_capacity(mode.lane(0, 0, Dimension::read))),
                            show_number(first_capacity(mode.lane(0, 0, Dimension::write))));
}

std::string risk_catch(const Scenario& scenario, const Candidate& chosen) {
  const Proposal& proposal = *chosen.mode->proposal;
  const Evidence evidence = weakest_evidence(chosen.result().demand.load, scenario.workload().timeline);
  if (evidence < Evidence::enough)
    return fmt::format("Its risk of throttling is unknown, since {}.", why_risk_is_unknown(evidence));
  if (proposal.lanes.empty())
    return "It holds on the days that were measured. `ddbcap optimize` finds its risk on others.";
  if (proposal.risk > 0)
    return fmt::format("About {} of months like the measured days have some throttling.",
                       show_percent(proposal.risk));
  return "It held in every month drawn from the measured days. A surge unlike any in them may still "
         "throttle.";
}

std::string late_catch(const LateSurge& surge) {
  if (surge.throttled <= 0)
    return "It also holds if a job or event comes after the time that is scheduled for it.";
  return fmt::format(
      "Its schedule counts on {0} being on time. If that comes {1} late, {2} of the {3}s on {4} throttle "
      "while it "
      "runs. If it may, give it `start: any`.",
      surge.name, show(surge.late), show_percent(surge.throttled), name_of(surge.dimension), surge.target);
}

std::vector<std::string> capacity_catches(const Scenario& scenario, const Candidate& chosen) {
  const ModeResult& before = *scenario.evaluation.tables[chosen.place].configured;
  const ModeResult& after = *chosen.mode;
  std::vector<std::string> catches;
  if (after.mode() == Mode::on_demand) {
    catches.emplace_back("Nothing caps the bill unless you set a maximum.");
  } else {
    catches.push_back(risk_catch(scenario, chosen));
    if (const auto late = worst_when_late(scenario.evaluation, chosen.place, after.setup()))
      catches.push_back(late_catch(*late));
  }
  if (after.mode() != before.mode()) {
    catches.push_back(fmt::format("A table may switch to on-demand {} times in 24 hours.",
                                  service::k_switches_to_on_demand));
  }
  if (after.mode() == Mode::on_demand) return catches;
  const std::vector<std::string> late =
      repeating_after(scenario.workload(), scenario.workload().timeline.this_month());
  if (!late.empty())
    catches.push_back(
        fmt::format("It counts on what has not begun, so it may cost more until then: {}.", show_list(late)));
  const std::vector<Curve>& curves = scenario.workload().curves;
  if (std::ranges::any_of(curves, [](const Curve& curve) { return curve.growth < 1; }))
    catches.emplace_back("Its minimums are for today's traffic. Plan again as that declines.");
  const auto is_scheduled = [](const LaneResult& lane) {
    return lane.policy != nullptr && !lane.policy->schedule.empty();
  };
  if (std::ranges::any_of(before.lanes, is_scheduled)) catches.emplace_back("It replaces your schedule.");
  if (const std::vector<std::string> later = later_actions(before, scenario.workload().timeline);
      !later.empty())
    catches.push_back(fmt::format("Carry over {}, if that is for traffic that the workload does not declare.",
                                  show_list(later)));
  if (scenario.workload().tables[chosen.place].is_global())
    catches.emplace_back("Each region has capacity for its own reads, and none for a failover.");
  return catches;
}

}  // namespace

double first_capacity(const LaneResult& lane) {
  const Policy& policy = *lane.policy;
  if (policy.initial || !policy.target) return policy.first();
  return std::clamp(capacity_for(lane.peak.usual, *policy.target), policy.min, policy.max);
}

std::optional<Remedy> switch_to(const Scenario& scenario, const Choice& choice) {
  const Candidate& chosen = choice.chosen;
  const Table& table = scenario.workload().tables[chosen.place];
  const bool new_class = chosen.scenario.get() != &scenario;
  if (chosen.keeps_capacity && !new_class) return std::nullopt;

  Remedy remedy{RemedyId::auto_scaling, chosen.place, table.name, table.at,
                switch_text(table, choice, new_class)};
  remedy.lead = Lead::night_before;
  if (new_class) remedy.id = RemedyId::table_class;
  if (chosen.mode->mode() != scenario.evaluation.tables[chosen.place].configured->mode())
    remedy.id = RemedyId::mode;
  if (choice.failed_before) remedy.id = RemedyId::throttling;

  std::vector<std::string> catches;
  if (!chosen.keeps_capacity) {
    remedy.edits = running_as(*scenario.loaded, chosen.place, chosen.mode->setup());
    catches = capacity_catches(scenario, chosen);
  }
  if (new_class) {
    append(remedy.edits, in_class(*scenario.loaded, chosen.place, chosen.table_class()));
    catches.emplace_back("The class may change twice in 30 days, and Standard-IA cannot be reserved.");
  }
  remedy.caveat = fmt::to_string(fmt::join(catches, " "));
  return remedy;
}

}  // namespace ddbcap
