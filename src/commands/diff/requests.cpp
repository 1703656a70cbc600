#include "commands/diff/requests.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "commands/diff/pattern_wording.hpp"
#include "evaluate/headroom.hpp"
#include "model/parallel.hpp"

namespace ddbcap {
namespace {

RequestChange::Side side_of(const Evaluation& evaluation, int pattern) {
  RequestChange::Side side;
  for (const Draw& draw : evaluation.demand.patterns[pattern].metered.draws) {
    for (const Dimension d : k_dimensions) side.units[d] += draw.units[d].value;
  }
  return side;
}

std::optional<Share> utilization_of(const Evaluation& evaluation, int place, const RequestChange& request) {
  const Pattern& pattern = evaluation.workload->patterns[place];
  std::optional<Share> fullest;
  for (const Draw& draw : evaluation.demand.patterns[place].metered.draws) {
    const Table& table = evaluation.workload->tables[draw.table];
    for (const Dimension d : k_dimensions) {
      const LaneResult& lane = evaluation.tables[draw.table].configured->lane(
          replica_of(pattern, table), table.capacity_owner(draw.target), d);
      const double capacity = lane.capacity_hours.total() * k_hour.count();
      if (request.differs(d) && draw.units[d].value > 0 && lane.policy != nullptr && capacity > 0)
        fullest = Share(std::max<double>(fullest.value_or(Share()), lane.units.total() / capacity));
    }
  }
  return fullest;
}

// `changed` holds each request whose units differ, with its pattern's place on this side.
void add_room(const Evaluation& evaluation, const std::vector<std::pair<RequestChange*, int>>& changed,
              std::optional<RequestChange::Side> RequestChange::* which) {
  std::map<int, std::optional<Headroom>> by_table;
  for (const auto& request : changed) {
    for (const Action& action : evaluation.workload->patterns[request.second].actions) by_table[action.table];
  }
  std::vector<int> tables;
  tables.reserve(by_table.size());
  for (const auto& entry : by_table) tables.push_back(entry.first);
  for_each_index(tables.size(),
                 [&](std::size_t i) { by_table.at(tables[i]) = find_table_headroom(evaluation, tables[i]); });
  for (const auto& [request, place] : changed) {
    RequestChange::Side& side = *(request->*which);
    side.utilization = utilization_of(evaluation, place, *request);
    for (const Action& action : evaluation.workload->patterns[place].actions) {
      if (const std::optional<Headroom>& room = by_table.at(action.table))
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

void add_tables(const Workload& workload, int pattern, std::vector<std::string>& names) {
  for (const Action& action : workload.patterns[pattern].actions) {
    if (!holds(names, workload.tables[action.table].name))
      names.push_back(workload.tables[action.table].name);
  }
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
  const std::vector<Pattern>& old = before.workload->patterns;
  const std::vector<Pattern>& now = after.workload->patterns;
  std::unordered_map<std::string_view, int> unmatched;
  for (int place = 0; place < std::ssize(old); ++place) unmatched.emplace(old[place].name, place);
  std::vector<RequestChange> requests;
  requests.reserve(now.size() + old.size());
  std::vector<std::pair<RequestChange*, int>> changed_before;
  std::vector<std::pair<RequestChange*, int>> changed_after;
  for (int place = 0; place < std::ssize(now); ++place) {
    RequestChange& request =
        requests.emplace_back(RequestChange{now[place].name, now[place].at, {}, side_of(after, place)});
    add_tables(*after.workload, place, request.tables);
    const auto was = unmatched.extract(request.name);
    if (was.empty()) continue;
    request.before = side_of(at_new_traffic, was.mapped());
    if (!request.differs()) continue;
    add_tables(*before.workload, was.mapped(), request.tables);
    request.why = explain_pattern_change(at_new_traffic, was.mapped(), after, place, CauseKind::design);
    changed_before.emplace_back(&request, was.mapped());
    changed_after.emplace_back(&request, place);
  }
  for (int place = 0; place < std::ssize(old); ++place) {
    if (unmatched.contains(old[place].name))
      requests.push_back({old[place].name, after.workload->at, side_of(before, place)});
  }
  add_room(before, changed_before, &RequestChange::before);
  add_room(after, changed_after, &RequestChange::after);
  std::ranges::stable_sort(requests, std::greater(), rise_of);
  return requests;
}

}  // namespace ddbcap
