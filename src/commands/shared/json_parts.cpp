#include "commands/shared/json_parts.hpp"

#include "plan/edits.hpp"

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

}  // namespace

Json json_of_units(double units) {
  return units < 1e18 ? Json(static_cast<std::int64_t>(units)) : Json(units);
}

Json json_of(const Node& node) {
  if (node.is_null()) return nullptr;
  if (node.is_scalar()) return json_of_scalar(node);
  if (node.is_list()) return json_list(node.children, [](const Node& child) { return json_of(child); });
  Json object = object_for(node.children.size() + 1);
  for (const Node& child : node.children) append(object, child.key, json_of(child));
  return object;
}

Json json_of(const WordedFinding& finding) {
  Json json = object_of({{"id", name_of(finding.id)},
                         {"severity", name_of(finding.severity)},
                         {"target", finding.target},
                         {"patterns", finding.patterns},
                         {"message", finding.message},
                         {"fix", finding.fix},
                         {"file", finding.at.path()},
                         {"line", finding.at.line()}});
  if (!finding.reason.empty()) append(json, "reason", finding.reason);
  if (const auto* conflict = std::get_if<facts::Conflict>(&finding.facts))
    append(json, "conflict_share", conflict->share.value);
  if (const auto* lane = std::get_if<facts::DecreasesRefused>(&finding.facts))
    append(json, "cost", lane->cost.value);
  if (const auto* index = std::get_if<facts::IndexEmpty>(&finding.facts))
    append(json, "cost", index->cost ? Json(index->cost->value) : Json());
  const facts::HotKey* key = finding.hot_key();
  if (key == nullptr) return json;
  append(json, "dimension", name_of(key->lane.dimension));
  append(json, "load", key->load);
  append(json, "limit", service::k_partition_limit[key->lane.dimension]);
  append(json, "shards", key->shards);
  return json;
}

Json json_of(const std::vector<WordedFinding>& findings) {
  return json_list(findings, [](const WordedFinding& finding) { return json_of(finding); });
}

Json json_of(const std::vector<WaivedFinding>& waived) {
  return json_list(waived, [](const WaivedFinding& one) {
    return object_of(
        {{"id", name_of(one.finding.id)}, {"target", one.finding.target}, {"reason", one.reason}});
  });
}

Json json_of(const std::vector<OneTime>& costs) {
  return json_list(
      costs, [](const OneTime& cost) { return object_of({{"name", cost.name}, {"cost", cost.cost.value}}); });
}

Json json_of(const std::vector<Edit>& edits) {
  return json_list(edits, to_setting);
}

Json json_of(const Policy& policy, Json start) {
  append(start, "min", json_of_units(policy.min));
  append(start, "max", json_of_units(policy.max));
  append(start, "target_utilization", policy.target ? Json(policy.target->value) : Json());
  append(start, "schedule",
         json_list(policy.schedule, [](const ScheduledAction& action) { return json_of(value_of(action)); }));
  return start;
}

Json json_of_assumptions(const std::vector<std::string>& assumptions) {
  return json_list(assumptions, [](const std::string& text) { return object_of({{"text", text}}); });
}

}  // namespace ddbcap
