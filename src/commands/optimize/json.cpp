#include "commands/optimize/report.hpp"
#include "commands/optimize/waste.hpp"
#include "commands/shared/journeys.hpp"
#include "commands/shared/json_parts.hpp"
#include "commands/shared/plan_json.hpp"

namespace ddbcap {
namespace {

Json json_of_plan(const Option& option, const Scenario& scenario, const Plan& plan) {
  Json json = json_of(option);
  const PlanRisk risk = risk_of(option, plan);
  append(json, "risk", risk.share ? Json(risk.share->value) : Json());
  append(json, "risk_unknown", risk.unknown);
  append(json, "set", json_of(scenario.edits));
  return json;
}

Json json_of(const TableRisk& table) {
  const auto point = [](const TableRisk::Point& one) {
    return json_of(one.point.policy, object_of({{"cost", one.cost.value},
                                                {"risk", one.point.risk.value},
                                                {"risk_if_late", one.point.risk_if_late.value},
                                                {"chosen", one.point.chosen}},
                                               4));
  };
  return object_of({{"table", table.table},
                    {"risk", table.risk.value},
                    {"in_plan", table.in_plan},
                    {"curves", json_list(table.lanes, [&](const TableRisk::Lane& lane) {
                       return object_of({{"name", lane.name},
                                         {"months", lane.months},
                                         {"points", json_list(lane.points, point)}});
                     })}});
}

}  // namespace

std::string to_json(const Optimization& result, const std::optional<Grouping>& by) {
  const auto action = [](const Advice& one) {
    return object_of({{"id", name_of(one.remedy.id)},
                      {"target", one.remedy.target},
                      {"saving", one.saving.value},
                      {"kind", name_of(kind_of(one.remedy.id))},
                      {"total", one.total.value},
                      {"text", one.remedy.text},
                      {"catch", one.remedy.caveat},
                      {"file", one.remedy.at.path()},
                      {"line", one.remedy.at.line()},
                      {"set", json_of(one.remedy.edits)}});
  };
  Json committed = json_of_plan(result.committed.option, *result.committed.stage.scenario, result.plan);
  append(committed, "loss_if_traffic_halves", result.committed.loss_if_halved.value);
  append(committed, "total_if_one_year", result.committed.one_year_total.value);
  append(committed, "term_saving", result.committed.term_saving.value);
  return dumped(
      json_start({{"current", result.today.bill.total.value},
                  {"estimate_total", result.estimated.recommended()->evaluation.total().value},
                  {"adds", result.adds},
                  {"stages", json_of(result.stages)},
                  {"actions", json_list(result.actions, action)},
                  {"waste", json_of_waste(result, by)},
                  {"unmeasured", result.unmeasured},
                  {"design_together", result.design_together.value},
                  {"plan", json_of_plan(result.planned, *result.plan.recommended(), result.plan)},
                  {"committed_plan", std::move(committed)},
                  {"journeys", json_of(journey_figures(result.written->evaluation))},
                  {"unpriced", result.unpriced},
                  {"risks", json_list(result.risks, [](const TableRisk& one) { return json_of(one); })},
                  {"uncertainty", json_of(result.uncertainty)},
                  {"assumptions", json_of_assumptions(result.assumptions)}}));
}

}  // namespace ddbcap
