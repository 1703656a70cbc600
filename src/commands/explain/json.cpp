#include "commands/explain/report.hpp"
#include "commands/shared/plan_json.hpp"

namespace ddbcap {

std::string to_json(const Explanation& explanation) {
  Json patterns = json_list(explanation.patterns, [&](const PatternSteps& figures) {
    Json json = json_of_pattern(explanation.evaluation(), figures.pattern);
    append(json, "steps", figures.metering);
    return json;
  });
  return dumped(json_start(
      {{"patterns", std::move(patterns)},
       {"journeys", json_of(explanation.journeys)},
       {"configured", has_no_month(explanation.evaluation()) ? Json() : json_of(explanation.configured)}}));
}

}  // namespace ddbcap
