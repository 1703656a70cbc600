#include "commands/shared/plan_json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/shared/journeys.hpp"
#include "commands/shared/json_parts.hpp"

namespace ddbcap {
namespace {

Json json_of(const ReservationUse& use) {
  const Reservation& one = use.reservation;
  return {{"region", one.region},
          {"dimension", name_of(one.dimension)},
          {"units", json_of_units(one.units)},
          {"upfront", use.upfront.value},
          {"term", fmt::format("{}y", one.years)},
          {"monthly", use.monthly.value},
          {"unused_share", use.used.rest().value}};
}

// Of the reads or writes that throttle for longest.
double throttled_minutes(const Option& option) {
  double most = 0;
  for (const auto& table : option.tables) {
    for (const LaneResult& lane : table->lanes) most = std::max(most, lane.throttling.minutes);
  }
  return most;
}

}  // namespace

Json json_of(const Option& option) {
  const Workload& workload = option.scenario->workload();
  Json modes = object_for(option.tables.size());
  Json policies = Json::array();
  for (std::size_t t = 0; t < option.tables.size(); ++t) {
    append(modes, workload.tables[t].name, name_of(option.tables[t]->mode()));
    for (const LaneResult& lane : option.tables[t]->lanes) {
      if (lane.policy == nullptr) continue;
      policies.push_back(json_of(*lane.policy, object_of({{"target", lane.usage.target},
                                                          {"region", lane.usage.region},
                                                          {"dimension", name_of(lane.dimension)}},
                                                         4)));
    }
  }
  Json reservations = Json::array();
  Json owned = Json::array();
  const std::size_t held = option.bill.reservations.size() - option.purchases.size();
  for (std::size_t i = 0; i < held; ++i) owned.push_back(json_of(option.bill.reservations[i]));
  for (const Purchase& purchase : option.purchases) {
    reservations.push_back(json_of(purchase.use));
    reservations.back().update({{"saving", purchase.saving.value},
                                {"payback_months", purchase.payback_months},
                                {"traffic_may_fall", purchase.may_fall.value}});
  }
  const auto line = [](const Line& one) {
    return object_of({{"target", one.target},
                      {"region", one.region},
                      {"charge", name_of(one.item)},
                      {"quantity", one.quantity},
                      {"unit", one.unit},
                      {"unit_price", one.unit_price.value},
                      {"cost", one.cost.value}});
  };
  return object_of({{"total", option.bill.total.value},
                    {"usual_total", option.usual_total.value},
                    {"throughput", option.bill.throughput.value},
                    {"throttled_share", option.throttled_share.value},
                    {"throttled_minutes", throttled_minutes(option)},
                    {"lines", json_list(option.bill.lines, line)},
                    {"modes", std::move(modes)},
                    {"policies", std::move(policies)},
                    {"reservations", std::move(reservations)},
                    {"owned_reservations", std::move(owned)},
                    {"savings_plan", object_of({{"per_hour", option.bill.plan_per_hour.value},
                                                {"unused", option.bill.plan_unused.value}})}},
                   4);
}

Json json_of(const std::optional<Uncertainty>& uncertainty) {
  if (!uncertainty) return nullptr;
  return {{"p10", uncertainty->p10.value},
          {"p50", uncertainty->p50.value},
          {"p90", uncertainty->p90.value},
          {"over_budget", uncertainty->over_budget ? Json(uncertainty->over_budget->value) : Json()},
          {"inputs", json_list(uncertainty->inputs,
                               [](const auto& one) {
                                 return Json{
                                     {"name", one.name}, {"low", one.low.value}, {"high", one.high.value}};
                               })},
          {"least_regret", name_of(uncertainty->regrets.front().option)},
          {"regrets", json_list(uncertainty->regrets, [](const auto& one) {
             return Json{{"option", name_of(one.option)}, {"regret", one.worst.value}};
           })}};
}

Json json_of(const std::vector<Stage>& stages) {
  const auto step = [](const Remedy& remedy) {
    return object_of({{"id", name_of(remedy.id)}, {"target", remedy.target}, {"text", remedy.text}});
  };
  return json_list(stages, [&](const Stage& stage) {
    return object_of({{"when", describe(stage.when)},
                      {"total", stage.scenario->evaluation.total().value},
                      {"steps", json_list(stage.remedies, step)},
                      {"set", json_of(stage.scenario->edits)}});
  });
}

Json json_of_pattern(const Evaluation& evaluation, int pattern) {
  const Workload& workload = *evaluation.workload;
  const PatternDemand& demand = evaluation.demand.patterns[pattern];
  return object_of(
      {{"name", workload.patterns[pattern].name},
       {"requests_per_month", is_rated(evaluation, pattern) ? Json(demand.requests.total()) : Json()},
       {"units", json_of(units_by_target(evaluation, pattern))},
       {"cost_per_million", cost_per_million(evaluation, pattern).value}},
      1);
}

}  // namespace ddbcap
