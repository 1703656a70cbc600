#include <cmath>

#include "report/json_parts.hpp"

namespace ddbcap {
namespace {

Json json_of(const std::map<std::string, Dollars>& sums) {
  Json json = object_for(sums.size());
  for (const auto& [name, change] : sums) append(json, name, change.value);
  return json;
}

Json json_of(const Diff& diff) {
  std::map<std::string, Dollars> kinds;
  std::map<std::string, Dollars> tables;
  for (const CauseKind kind : {CauseKind::design, CauseKind::traffic, CauseKind::price})
    kinds[name_of(kind)] = diff.change_of(kind);
  for (const auto& [name, cost] : diff.tables) {
    if (std::abs(cost.change().value) > 1e-6) tables[name] = cost.change();
  }
  const auto cause = [](const Cause& one) {
    return object_of({{"kind", name_of(one.kind)},
                      {"subject", one.subject},
                      {"change", one.change.value},
                      {"why", one.why},
                      {"file", one.at.path()},
                      {"line", one.at.line()}});
  };
  const auto finding = [](const FindingChange& one) {
    Json json = json_of(one.finding);
    append(json, "state", name_of(one.state));
    return json;
  };
  return json_start({{"before", diff.before.value},
                     {"after", diff.after.value},
                     {"change", diff.change().value},
                     {"changed", diff.changed()},
                     {"causes", json_list(diff.causes, cause)},
                     {"by_kind", json_of(kinds)},
                     {"by_table", json_of(tables)},
                     {"by_target", json_of(diff.by_target)},
                     {"by_pattern", json_of(diff.by_pattern)},
                     {"findings", json_list(diff.finding_changes, finding)},
                     {"one_time", json_of(diff.one_time)},
                     {"notes", diff.notes},
                     {"price_date", diff.price_date}});
}

Json json_of(const Plan& plan) {
  Json json = json_of(plan.option, plan.loaded->workload);
  append(json, "risk", plan.risk.value);
  append(json, "set", json_of(plan.settings));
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

Json json_of(const std::vector<Calibration::Row>& rows) {
  return json_list(rows, [](const Calibration::Row& row) {
    return object_of({{"name", row.subject},
                      {"target", row.target},
                      {"dimension", row.measure},
                      {"predicted", row.predicted},
                      {"observed", row.observed},
                      {"error", row.error() ? Json(*row.error()) : Json()},
                      {"matches", row.matches()},
                      {"samples", row.samples},
                      {"cause", row.cause},
                      {"fix", row.fix}});
  });
}

}  // namespace

std::string to_json(const Diff& diff) {
  return dumped(json_of(diff));
}

std::string to_json(const std::vector<Check>& checks) {
  Json violations = Json::array();
  for (const Check& check : checks) {
    for (const Violation& one : check.violations) {
      violations.push_back(object_of({{"rule", one.rule},
                                      {"message", one.message},
                                      {"workload", check.path},
                                      {"target", one.target},
                                      {"file", one.at.path()},
                                      {"line", one.at.line()}}));
    }
  }
  const Diff diff = combined_diff(checks);
  const bool compared = checks.front().compared;
  const auto workload = [](const Check& check) {
    return object_of({{"path", check.path},
                      {"passed", check.violations.empty()},
                      {"total", check.diff.after.value},
                      {"change", check.compared ? Json(check.diff.change().value) : Json()},
                      {"new", check.compared && !check.diff.has_base},
                      {"notes", check.notes},
                      {"waived", json_of(check.waived)}});
  };
  const bool passed = violations.empty();
  return dumped(json_start({{"passed", passed},
                            {"changed", compared && diff.changed()},
                            {"violations", std::move(violations)},
                            {"workloads", json_list(checks, workload)},
                            {"diff", compared ? json_of(diff) : Json()}}));
}

std::string to_json(const Optimization& result) {
  const auto action = [](const Advice& one) {
    constexpr std::array k_kinds{"setting", "design", "commitment"};

    return object_of({{"id", one.id},
                      {"target", one.target},
                      {"saving", one.saving.value},
                      {"kind", k_kinds[static_cast<int>(one.kind)]},
                      {"total", one.total.value},
                      {"text", one.text},
                      {"catch", one.caveat},
                      {"file", one.at.path()},
                      {"line", one.at.line()},
                      {"set", json_of(one.settings)}});
  };
  Json committed = json_of(result.committed_plan);
  append(committed, "loss_if_traffic_halves", result.loss_if_halved.value);
  append(committed, "total_if_one_year", result.one_year_total.value);
  return dumped(
      json_start({{"current", result.current_total.value},
                  {"actions", json_list(result.actions, action)},
                  {"design_together", result.design_together.value},
                  {"plan", json_of(result.plan)},
                  {"committed_plan", std::move(committed)},
                  {"risks", json_list(result.risks, [](const TableRisk& one) { return json_of(one); })},
                  {"uncertainty", json_of(result.uncertainty)},
                  {"assumptions", json_of_assumptions(result.assumptions)}}));
}

std::string to_json(const Forecast& forecast) {
  int number = 0;
  const auto month = [&](const Forecast::Month& one) {
    return object_of({{"month", ++number},
                      {"total", one.total.value},
                      {"storage_gb", one.storage_gb},
                      {"throughput", one.throughput.value},
                      {"on_demand", one.on_demand.value},
                      {"recommended", one.recommended.value},
                      {"throttled_share", one.throttled_share.value}});
  };
  const auto turn = [](const Forecast::Turn& one) {
    return object_of({{"month", one.month}, {"id", one.id}, {"target", one.target}, {"text", one.text}});
  };
  return dumped(json_start({{"total", forecast.total.value},
                            {"months", json_list(forecast.months, month)},
                            {"changes", json_list(forecast.turns, turn)},
                            {"assumptions", json_of_assumptions(forecast.assumptions)},
                            {"price_date", forecast.price_date}}));
}

std::string to_json(const Calibration& calibration) {
  return dumped(json_start({{"targets", json_of(calibration.targets)},
                            {"patterns", json_of(calibration.patterns)},
                            {"provisioned", json_of(calibration.provisioned)},
                            {"notes", calibration.notes}}));
}

}  // namespace ddbcap
