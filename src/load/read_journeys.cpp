#include <unordered_map>

#include "load/document.hpp"
#include "load/reader.hpp"

namespace ddbcap {
namespace {

using PatternPlaces = std::unordered_map<std::string_view, int>;

Call read_call(const Node& entry, const Journey& journey, const PatternPlaces& places,
               const Workload& workload) {
  const auto place = places.find(entry.key);
  if (place == places.end())
    throw InputError(entry.key_at, "there is no pattern " + quote(entry.key),
                     suggest(entry.key, names_of(workload.patterns)));
  Call call{place->second, parse_count(entry)};
  const std::shared_ptr<const Recorded>& recorded = workload.patterns[call.pattern].recorded;
  if (recorded && recorded->uses.contains(journey.name)) call.recorded = recorded->uses.at(journey.name);
  return call;
}

Journey read_journey(const Node& node, const PatternPlaces& places, const Reading& reading) {
  if (is_from_setting(node) && !node.find("calls")) {
    throw InputError(node.key_at, "there is no journey " + quote(node.key) + ", or it lacks its calls",
                     suggest(node.key, names_of(reading.workload.journeys)));
  }
  Fields fields = reading.fields(node, "journey");
  Journey journey;
  const std::optional<std::string_view> recorded = fields.word("recorded");
  journey.is_recorded = recorded.has_value();
  journey.is_incomplete = recorded == "incomplete";
  read_caller(fields, journey, !journey.is_recorded, reading);
  fields.require("calls", "{PATTERN: 1}, or name a recording of it under `sources`");
  for (const Node& entry : fields.entries("calls")) {
    reading.diagnostics.attempt(
        [&] { journey.calls.push_back(read_call(entry, journey, places, reading.workload)); });
  }
  for (const Call& call : journey.calls) {
    if (call.recorded) journey.recorded_runs = call.recorded->runs;
  }
  if (journey.region.empty() || reading.diagnostics.count() > 0) return journey;
  for (const Call& call : journey.calls)
    validate_region(reading.workload.as_called(journey, call), node["region"].at, reading.workload,
                    reading.diagnostics);
  return journey;
}

}  // namespace

void read_journeys(std::span<const Node> nodes, const Reading& reading) {
  if (nodes.empty()) return;
  Workload& workload = reading.workload;
  PatternPlaces places;
  for (int place = 0; place < std::ssize(workload.patterns); ++place)
    places.emplace(workload.patterns[place].name, place);
  for (const Node& node : nodes) workload.journeys.push_back(read_journey(node, places, reading));
}

}  // namespace ddbcap
