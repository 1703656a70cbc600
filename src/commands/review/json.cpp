#include <cmath>

#include "commands/estimate/json.hpp"
#include "commands/review/report.hpp"
#include "commands/shared/json_parts.hpp"
#include "commands/shared/plan_json.hpp"

namespace ddbcap {
namespace {

Json json_of(const std::optional<Headroom>& headroom) {
  if (!headroom) return nullptr;
  return {{"multiple", headroom->multiple},
          {"target", headroom->target},
          {"region", headroom->region},
          {"dimension", name_of(headroom->dimension)},
          {"limit", headroom->limit},
          {"reason", headroom->reason.empty() ? Json() : Json(headroom->reason)}};
}

Json json_of(const SurgeOutcome::InMode& mode) {
  return {{"throttled_minutes", mode.minutes},
          {"throttled_share", mode.share().value},
          {"reason", mode.reason.empty() ? Json() : Json(mode.reason)}};
}

Json json_of_step(const ChecklistStep& step) {
  const Remedy& remedy = step.remedy;
  Json json = object_of({{"id", name_of(remedy.id)},
                         {"when", describe(remedy.lead)},
                         {"target", remedy.target},
                         {"required", step.required},
                         {"text", remedy.text},
                         {"catch", remedy.caveat},
                         {"commands", remedy.commands},
                         {"set", json_of(remedy.edits)}});
  if (step.headroom) append(json, "headroom", *step.headroom);
  if (step.answers.empty()) return json;
  append(json, "answers", json_list(step.answers, [](const Answer& answer) {
           return object_of({{"meaning", answer.meaning}, {"set", json_of(answer.edits)}});
         }));
  return json;
}

Json json_of_prewarming(const Checklist& checklist) {
  Json list = Json::array();
  for (const ChecklistStep& step : checklist.steps) {
    const std::optional<Prewarm>& one = step.remedy.prewarm;
    if (!one) continue;
    list.push_back({{"target", step.remedy.target},
                    {"read", std::llround(one->units.read)},
                    {"write", std::llround(one->units.write)},
                    {"cost", one->cost.value}});
  }
  return list;
}

}  // namespace

void write_json(std::ostream& out, const Review& review) {
  const Checklist& checklist = review.checklist;
  Json json = json_of(review.estimate);
  append(json, "verdict", review.go ? "go" : "no-go");
  append(json, "headroom", review.headroom ? Json(review.headroom->multiple) : Json());
  append(json, "first_limit", json_of(review.headroom));
  append(json, "sudden_limit", json_of(review.sudden_headroom));
  append(json, "unchecked_limit", json_of(review.unchecked_headroom));
  append(json, "events", json_list(review.surges, [&](const SurgeOutcome& one) {
           return Json{
               {"name", one.name},
               {"start_minute", one.start - static_cast<double>(review.estimate.workload().timeline.start)},
               {"any_time", one.any_time},
               {"configured", json_of(one.configured)},
               {"planned", json_of(one.planned)},
               {"on_demand", json_of(one.on_demand)},
               {"provisioned", json_of(one.provisioned)}};
         }));
  append(json, "prewarm", json_of_prewarming(checklist));
  append(json, "checklist", json_list(checklist.steps, json_of_step));
  append(json, "after_checklist",
         {{"verdict", checklist.leads_to_go ? "go" : "no-go"},
          {"total", checklist.total_after.value},
          {"set", json_of(checklist.edits)},
          {"incurable", json_of(checklist.incurable)},
          {"unanswered", json_of(checklist.unanswered)}});
  append(json, "partitions", json_list(review.partitions, [](const PartitionCount& one) {
           return object_of({{"target", one.target}, {"at_least", one.partitions}});
         }));
  append(json, "waived", json_of(review.findings.waived));
  append(json, "uncertainty", json_of(review.uncertainty));
  write_with_workload(out, std::move(json), *review.estimate.written->loaded);
}

}  // namespace ddbcap
