#include "commands/calibrate/recorded.hpp"

#include <fmt/format.h>

#include <map>

#include "evaluate/run_units.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::string show_calls(const Evaluation& recorded, int caller) {
  std::vector<std::string> calls;
  for (const Stream& stream : streams_from(recorded.demand, caller))
    calls.push_back(fmt::format("{} x {}", show_number(stream.times), stream.request->name));
  return show_list(calls);
}

void add_recorded_rows(const Evaluation& written, int own, const Evaluation& recorded, int caller,
                       Calibration& result) {
  const std::string& name = written.workload->caller(own).name;
  for (const Dimension d : k_dimensions) {
    Calibration::Row row{name, name, d, units_in_all(written, own)[d].value,
                         units_in_all(recorded, caller)[d].value};
    if (row.predicted == 0 && row.observed == 0) continue;
    if (!row.matches()) {
      row.cause = recorded.workload->journey_of(caller)
                      ? fmt::format("The tests make {}.", show_calls(recorded, caller))
                      : "The tests' items differ in size or number.";
      row.fix = "Write the calls and sizes that the tests show, or name the recording under `sources`";
    }
    (written.workload->journey_of(own) ? result.journeys : result.patterns).push_back(std::move(row));
  }
}

}  // namespace

void calibrate_recorded(const Evaluation& written, const Evaluation& recorded, std::set<int>& seen,
                        Calibration& result) {
  const Workload& workload = *written.workload;
  std::map<std::pair<bool, std::string_view>, int> places;  // by whether it is a journey, and name
  for (int own = 0; own < workload.callers(); ++own)
    places[{workload.journey_of(own) != nullptr, workload.caller(own).name}] = own;
  for (int caller = 0; caller < recorded.workload->callers(); ++caller) {
    const bool is_journey = recorded.workload->journey_of(caller) != nullptr;
    const std::string& name = recorded.workload->caller(caller).name;
    auto found = places.find({is_journey, name});
    if (found == places.end()) found = places.find({false, name});
    if (found == places.end()) {
      if (is_journey || recorded.workload->patterns[caller].stands_alone()) result.unknown.push_back(name);
      continue;
    }
    seen.insert(found->second);
    for (const Stream& stream : streams_from(written.demand, found->second)) {
      // One that an older recording gave has the name that this one would give it.
      if (!stream.request->recorded) seen.insert(stream.pattern);
    }
    add_recorded_rows(written, found->second, recorded, caller, result);
  }
  for (const Unread& one : recorded.workload->unread) {
    result.unknown.push_back(one.target + " (not read)");
    result.notes.push_back(one.cause);
  }
}

}  // namespace ddbcap
