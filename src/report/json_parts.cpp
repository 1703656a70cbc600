#include "report/json_parts.hpp"

#include <fmt/format.h>

#include "analysis/explain.hpp"

namespace ddbcap {
namespace {

// A number only where it is written back letter for letter, so that a saved workload reads as it did.
Json json_of_scalar(const Node& node) {
  if (node.quoted || node.text.empty()) return node.text;
  if (node.text == "true" || node.text == "false") return node.text == "true";
  if (node.text.size() > 24 || node.text.find_first_not_of("-0123456789.") != std::string::npos)
    return node.text;
  Json number = Json::parse(node.text, nullptr, false);
  return number.is_number() && number.dump() == node.text ? number : Json(node.text);
}

Json whole(double units) {
  return units < 1e18 ? Json(static_cast<std::int64_t>(units)) : Json(units);
}

Json json_of(const ReservationUse& use) {
  const Reservation& one = use.reservation;
  return {{"region", one.region},
          {"dimension", name_of(one.dimension)},
          {"units", whole(one.units)},
          {"upfront", use.upfront.value},
          {"term", fmt::format("{}y", one.years)},
          {"monthly", use.monthly.value},
          {"unused_share", use.used.rest().value}};
}

}  // namespace

Json json_of(const Node& node) {
  if (node.is_null()) return nullptr;
  if (node.is_scalar()) return json_of_scalar(node);
  if (node.is_list()) return json_list(node.children, [](const Node& child) { return json_of(child); });
  Json object = object_for(node.children.size() + 1);
  for (const Node& child : node.children) append(object, child.key, json_of(child));
  return object;
}

Json json_of(const Finding& finding) {
  Json json = object_of({{"id", finding.id},
                         {"severity", name_of(finding.severity)},
                         {"target", finding.target},
                         {"patterns", finding.patterns},
                         {"message", finding.message},
                         {"fix", finding.fix},
                         {"file", finding.at.path()},
                         {"line", finding.at.line()}});
  if (!finding.reason.empty()) append(json, "reason", finding.reason);
  if (!finding.key) return json;
  append(json, "dimension", name_of(finding.key->dimension));
  append(json, "load", finding.key->load);
  append(json, "limit", finding.key->limit);
  append(json, "shards", finding.key->shards);
  return json;
}

Json json_of(const std::vector<Finding>& findings) {
  return json_list(findings, [](const Finding& finding) { return json_of(finding); });
}

Json json_of(const std::vector<WaivedFinding>& waived) {
  return json_list(waived, [](const WaivedFinding& one) {
    return object_of({{"id", one.finding.id}, {"target", one.finding.target}, {"reason", one.reason}});
  });
}

Json json_of(const std::vector<OneTime>& costs) {
  return json_list(costs, [](const OneTime& cost) {
    return object_of({{"name", cost.name}, {"cost", cost.cost.value}});
  });
}

Json json_of(const std::vector<Setting>& settings) {
  return json_list(settings, [](const Setting& setting) { return setting.text(); });
}

Json json_of(const Policy& policy, Json start) {
  append(start, "min", whole(policy.min));
  append(start, "max", whole(policy.max));
  append(start, "target_utilization", policy.target ? Json(policy.target->value) : Json());
  append(start, "schedule",
         json_list(policy.schedule, [](const ScheduledAction& action) { return json_of(to_node(action)); }));
  return start;
}

Json json_of(const Option& option, const Workload& workload) {
  Json modes = object_for(option.tables.size());
  Json policies = Json::array();
  for (std::size_t t = 0; t < option.tables.size(); ++t) {
    append(modes, workload.tables[t].name, name_of(option.tables[t]->mode));
    for (const LaneResult& lane : option.tables[t]->lanes) {
      if (!lane.policy) continue;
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
                      {"charge", one.charge},
                      {"quantity", one.quantity},
                      {"unit", one.unit},
                      {"unit_price", one.unit_price.value},
                      {"cost", one.cost.value}});
  };
  return object_of({{"total", option.bill.total.value},
                    {"throughput", option.bill.throughput.value},
                    {"throttled_share", option.throttled_share.value},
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
          {"inputs",
           json_list(uncertainty->inputs,
                     [](const auto& one) {
                       return Json{{"name", one.name}, {"low", one.low.value}, {"high", one.high.value}};
                     })},
          {"least_regret", name_of(uncertainty->regrets.front().option)},
          {"regrets", json_list(uncertainty->regrets, [](const auto& one) {
             return Json{{"option", name_of(one.option)}, {"regret", one.worst.value}};
           })}};
}

Json json_of_assumptions(const std::vector<std::string>& assumptions) {
  return json_list(assumptions, [](const std::string& text) { return object_of({{"text", text}}); });
}

Json json_of_pattern(const Estimate& estimate, int pattern) {
  const Workload& workload = estimate.workload();
  const PatternDemand& demand = estimate.study.demand.patterns[pattern];
  const auto sums = units_by_target(estimate.study, pattern);
  Json units = object_for(sums.size());
  for (const auto& [target, sum] : sums) {
    append(units, target, object_of({{"read", sum.read.value}, {"write", sum.write.value}}));
  }
  return object_of({{"name", workload.patterns[pattern].name},
                    {"requests_per_month", demand.requests_per_month()},
                    {"units", std::move(units)}},
                   1);
}

}  // namespace ddbcap
