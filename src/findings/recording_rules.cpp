#include <algorithm>

#include "evaluate/run_units.hpp"
#include "findings/rules.hpp"

namespace ddbcap {
namespace {

Finding about_pattern(const TableView& view, const Pattern& pattern, FindingId id, facts::Any facts,
                      int target) {
  Finding finding = view.finding(id, std::move(facts), target);
  finding.subject = pattern.name;
  finding.at = pattern.at;
  finding.patterns = {pattern.name};
  return finding;
}

void find_in_uses(const TableView& view, const Pattern& pattern, std::vector<Finding>& findings) {
  for (const auto& [journey, use] : pattern.recorded->uses) {
    const auto add = [&](FindingId id, facts::Any facts) {
      findings.push_back(about_pattern(view, pattern, id, std::move(facts), 0));
      findings.back().subject += " " + journey;
    };
    if (!use->after_query.empty())
      add(FindingId::get_per_result, facts::GetPerResult{journey, use->after_query});
    if (use->repeated_reads > 0)
      add(FindingId::repeated_read, facts::RepeatedRead{journey, use->repeated_reads});
  }
}

void find_in_recorded(const TableView& view, const Pattern& pattern, std::vector<Finding>& findings) {
  for (const auto& [table, target] : pattern.recorded->constant_keys) {
    if (table != view.place) continue;
    const facts::ConstantKey key{spread_name(view.table().target_key(target).partition, nullptr)};
    findings.push_back(about_pattern(view, pattern, FindingId::constant_key, key, target));
  }
  const Action& first = pattern.actions.front();
  if (first.table != view.place) return;
  find_in_uses(view, pattern, findings);
  if (!pattern.recorded->lacks_limit || pattern.recorded->is_overridden) return;
  findings.push_back(about_pattern(view, pattern, FindingId::unlimited_query,
                                   facts::UnlimitedQuery{first.mean_items()}, first.target));
}

// A rate of 0/s says that only the tests make it.
bool is_run(const Evaluation& evaluation, int pattern) {
  return std::ranges::any_of(evaluation.demand.patterns[pattern].streams, [&](int stream) {
    const Level& level = evaluation.workload->caller(evaluation.demand.streams[stream].caller).level;
    return level.run || level.rate.value > 0;
  });
}

// Each caller is named once, on the table of its first call.
void find_unpriced_callers(const TableView& view, std::vector<Finding>& findings) {
  const Demand& demand = view.evaluation.demand;
  std::vector<int> callers;
  for (const int place : demand.streams_of[view.place]) {
    const Stream& stream = demand.streams[place];
    if (view.workload().caller(stream.caller).level.is_given) continue;
    if (&stream == streams_from(demand, stream.caller).data() &&
        stream.request->actions.front().table == view.place)
      callers.push_back(stream.caller);
  }
  // Where nothing has a rate, the report says that once.
  if (callers.empty() || has_no_month(view.evaluation)) return;
  for (const int place : callers) {
    const Caller& caller = view.workload().caller(place);
    Finding& finding = findings.emplace_back(view.finding(FindingId::unpriced_call, facts::Unpriced{place}));
    finding.subject = caller.name;
    finding.at = caller.at;
    finding.patterns = {caller.name};
  }
}

}  // namespace

void find_recorded_problems(const TableView& view, std::vector<Finding>& findings) {
  for (const int place : view.patterns()) {
    const Pattern& pattern = view.workload().patterns[place];
    if (!pattern.recorded) continue;
    find_in_recorded(view, pattern, findings);
    if (pattern.recorded->scans_unknown_size && is_run(view.evaluation, place)) {
      const facts::UnpricedScan scan{pattern.actions.front().items.front().type};
      findings.push_back(about_pattern(view, pattern, FindingId::unpriced_call, scan, 0));
    }
  }
  find_unpriced_callers(view, findings);
}

}  // namespace ddbcap
