#include "commands/diff/requests.hpp"

#include <algorithm>
#include <map>

#include "commands/diff/journey_wording.hpp"
#include "commands/diff/pattern_wording.hpp"
#include "evaluate/headroom.hpp"
#include "evaluate/run_units.hpp"
#include "model/parallel.hpp"

namespace ddbcap {
namespace {

RequestChange::Side side_of(const Evaluation& evaluation, int caller) {
  const ReadWrite<Units> units = units_in_all(evaluation, caller);
  return {{units.read.value, units.write.value}};
}

// A recorded pattern's mean would move with every test that is added, so it is compared in the journeys that
// make it on both sides, as often as they did before.
void compare_in_same_journeys(const Evaluation& before, int old, const Evaluation& after, int now,
                              RequestChange& request) {
  std::map<std::string_view, const Stream*> old_streams;
  for (const int place : before.demand.patterns[old].streams) {
    const Stream& stream = before.demand.streams[place];
    old_streams[before.workload->caller(stream.caller).name] = &stream;
  }
  ReadWrite<double> was;
  ReadWrite<double> is;
  double times = 0;
  for (const int place : after.demand.patterns[now].streams) {
    const Stream& stream = after.demand.streams[place];
    const auto found = old_streams.find(after.workload->caller(stream.caller).name);
    if (found == old_streams.end()) continue;
    times += found->second->times;
    for (const Dimension d : k_dimensions) {
      was[d] += units_in_all(*found->second->metered)[d].value * found->second->times;
      is[d] += units_in_all(*stream.metered)[d].value * found->second->times;
    }
  }
  if (times > 0) request.after = RequestChange::Side{{is.read / times, is.write / times}};
  request.before = times > 0 ? RequestChange::Side{{was.read / times, was.write / times}} : request.after;
}

// A journey's calls, or all the requests of a pattern.
std::vector<const Stream*> streams_behind(const Evaluation& evaluation, int caller) {
  std::vector<const Stream*> streams;
  if (evaluation.workload->journey_of(caller)) {
    for (const Stream& stream : streams_from(evaluation.demand, caller)) streams.push_back(&stream);
  } else {
    for (const int place : evaluation.demand.patterns[caller].streams)
      streams.push_back(&evaluation.demand.streams[place]);
  }
  return streams;
}

std::vector<int> tables_behind(const Evaluation& evaluation, int caller) {
  std::vector<int> tables;
  for (const Stream* stream : streams_behind(evaluation, caller)) {
    for (const Action& action : stream->request->actions) {
      if (!std::ranges::contains(tables, action.table)) tables.push_back(action.table);
    }
  }
  return tables;
}

std::optional<Share> utilization_of(const Evaluation& evaluation, int caller, const RequestChange& request) {
  std::optional<Share> fullest;
  for (const Stream* stream : streams_behind(evaluation, caller)) {
    for (const Draw& draw : stream->metered->draws) {
      const Table& table = evaluation.workload->tables[draw.table];
      for (const Dimension d : k_dimensions) {
        const LaneResult& lane = evaluation.tables[draw.table].configured->lane(
            replica_of(*stream->request, table), table.capacity_owner(draw.target), d);
        const double capacity = lane.capacity_hours.total() * k_hour.count();
        if (request.differs(d) && draw.units[d].value > 0 && lane.policy != nullptr && capacity > 0 &&
            evaluation.tables[draw.table].has_traffic)
          fullest = Share(std::max<double>(fullest.value_or(Share()), lane.units.total() / capacity));
      }
    }
  }
  return fullest;
}

// `changed` holds each request whose units differ, with its caller's place on this side.
void add_room(const Evaluation& evaluation, const std::vector<std::pair<RequestChange*, int>>& changed,
              std::optional<RequestChange::Side> RequestChange::* which) {
  std::map<int, std::optional<Headroom>> by_table;
  for (const auto& request : changed) {
    for (const int table : tables_behind(evaluation, request.second)) by_table[table];
  }
  std::vector<int> tables;
  tables.reserve(by_table.size());
  for (const auto& entry : by_table) tables.push_back(entry.first);
  for_each_index(tables.size(),
                 [&](std::size_t i) { by_table.at(tables[i]) = find_table_headroom(evaluation, tables[i]); });
  for (const auto& [request, place] : changed) {
    RequestChange::Side& side = *(request->*which);
    side.utilization = utilization_of(evaluation, place, *request);
    for (const int table : tables_behind(evaluation, place)) {
      if (const std::optional<Headroom>& room = by_table.at(table))
        side.headroom = std::min(side.headroom.value_or(room->multiple), room->multiple);
    }
  }
}

double rise_of(const RequestChange& request) {
  if (!request.before || !request.after || !request.differs()) return -1;
  double rise = -0.5;
  for (const Dimension d : k_dimensions) {
    if (is_more_than(request.after->units[d], request.before->units[d]))
      rise = std::max(rise, request.after->units[d] / std::max(request.before->units[d], 1e-9));
  }
  return rise;
}

void add_tables(const Evaluation& evaluation, int caller, std::vector<std::string>& names) {
  for (const int table : tables_behind(evaluation, caller)) {
    if (!holds(names, evaluation.workload->tables[table].name))
      names.push_back(evaluation.workload->tables[table].name);
  }
}

RequestChange request_of(const Evaluation& evaluation, int place) {
  const Caller& caller = evaluation.workload->caller(place);
  RequestChange request{
      .name = caller.name,
      .at = caller.at,
      .after = side_of(evaluation, place),
      .is_journey = evaluation.workload->journey_of(place) != nullptr,
      .lacks_rate = !caller.level.is_given && !streams_from(evaluation.demand, place).empty()};
  add_tables(evaluation, place, request.tables);
  return request;
}

}  // namespace

bool is_more_than(double units, double limit) {
  return units > limit * (1 + 1e-9) + 1e-9;
}

bool RequestChange::differs(Dimension dimension) const {
  if (!before || !after) return true;
  return is_more_than(after->units[dimension], before->units[dimension]) ||
         is_more_than(before->units[dimension], after->units[dimension]);
}

std::vector<RequestChange> compare_requests(const Evaluation& before, const Evaluation& at_new_traffic,
                                            const Evaluation& after) {
  const Workload& old = *before.workload;
  const Workload& now = *after.workload;
  std::map<std::pair<bool, std::string_view>, int> unmatched;  // by whether it is a journey, and name
  for (int place = 0; place < old.callers(); ++place)
    unmatched[{old.journey_of(place) != nullptr, old.caller(place).name}] = place;
  std::vector<RequestChange> requests;
  requests.reserve(now.callers() + old.callers());
  std::vector<std::pair<RequestChange*, int>> changed_before;
  std::vector<std::pair<RequestChange*, int>> changed_after;
  for (int place = 0; place < now.callers(); ++place) {
    RequestChange& request = requests.emplace_back(request_of(after, place));
    const auto was = unmatched.extract({request.is_journey, request.name});
    if (was.empty()) continue;
    request.before = side_of(at_new_traffic, was.mapped());
    if (!request.is_journey && now.patterns[place].recorded &&
        !(now.patterns[place].stands_alone() && old.patterns[was.mapped()].stands_alone()))
      compare_in_same_journeys(at_new_traffic, was.mapped(), after, place, request);
    if (!request.differs()) continue;
    request.lost_its_tests = request.is_journey && old.journey_of(was.mapped())->is_recorded &&
                             !now.journey_of(place)->is_recorded;
    add_tables(before, was.mapped(), request.tables);
    request.why = explain_caller_change(at_new_traffic, was.mapped(), after, place, CauseKind::design);
    if (request.is_journey)
      request.changed_calls = explain_changed_calls(at_new_traffic, was.mapped(), after, place);
    changed_before.emplace_back(&request, was.mapped());
    changed_after.emplace_back(&request, place);
  }
  for (int place = 0; place < old.callers(); ++place) {
    const bool is_journey = old.journey_of(place) != nullptr;
    if (unmatched.contains({is_journey, old.caller(place).name}))
      requests.push_back({.name = old.caller(place).name,
                          .at = now.at,
                          .before = side_of(before, place),
                          .is_journey = is_journey});
  }
  add_room(before, changed_before, &RequestChange::before);
  add_room(after, changed_after, &RequestChange::after);
  std::ranges::stable_sort(requests, std::greater(), [](const RequestChange& one) {
    return std::pair(one.is_journey && one.differs(), rise_of(one));
  });
  return requests;
}

}  // namespace ddbcap
