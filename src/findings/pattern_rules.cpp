#include <algorithm>

#include "findings/rules.hpp"
#include "input/diagnostics.hpp"

namespace ddbcap {
namespace {

// A misspelt attribute would silently spare an index its writes.
void find_unknown_attributes(const TableView& view, const Pattern& pattern, const Action& action,
                             std::vector<Finding>& findings) {
  std::vector<std::string> known;
  for (const Index& index : view.table().indexes) {
    for (const auto& names : {index.key.attributes(), index.projected})
      known.insert(known.end(), names.begin(), names.end());
  }
  bool listed = true;
  for (const ItemCount& items : action.items) {
    const std::vector<std::string> names = names_of(view.table().items[items.type].profile.attributes);
    listed &= !names.empty();
    known.insert(known.end(), names.begin(), names.end());
  }
  for (const auto* names : {&action.changes, &action.adds, &action.removes}) {
    for (const std::string& name : *names) {
      if (holds(known, name)) continue;
      const std::string near = nearest(name, known, name.size() > 4 ? 1 : 0);
      if (near.empty() && (!listed || names != &action.changes)) continue;
      Finding& finding = findings.emplace_back(
          view.finding(FindingId::attribute_unknown, facts::AttributeUnknown{name, near}));
      finding.subject = pattern.name + " " + name;
      finding.at = action.at;
      finding.patterns = {pattern.name};
    }
  }
}

bool is_only_in_jobs(const TableView& view, const Pattern& pattern) {
  const Demand& demand = view.evaluation.demand;
  return std::ranges::all_of(
      demand.patterns[&pattern - view.workload().patterns.data()].streams, [&](int stream) {
        return view.workload().caller(demand.streams[stream].caller).level.run.has_value();
      });
}

void find_in_action(const TableView& view, const Pattern& pattern, const Action& action,
                    std::vector<Finding>& findings) {
  const Table& table = view.table();
  const auto add = [&](FindingId id, facts::Any facts) -> Finding& {
    Finding& finding = findings.emplace_back(view.finding(id, std::move(facts), action.target));
    finding.subject = pattern.name;
    finding.at = pattern.at;
    finding.patterns = {pattern.name};
    return finding;
  };
  if (action.verb == Verb::scan && (action.items.empty() || pattern.recorded)) {
    const std::optional<Bytes> size =
        action.items.empty() ? std::optional(view.contents().targets[action.target].size) : std::nullopt;
    add(FindingId::scan, facts::Scan{size}).severity =
        is_only_in_jobs(view, pattern) ? Severity::note : Severity::warning;
  }
  if (action.returned < 0.5) add(FindingId::filter_waste, facts::FilterWaste{action.returned});
  if (action.condition_failures > 0 && action.size_after &&
      action.size_after->mean() >
          action.size_before.value_or(table.items[action.items[0].type].profile.size).mean())
    add(FindingId::failed_write_size, facts::FailedWriteSize{});
  if (pattern.transactional && table.strong_replication)
    add(FindingId::unsupported, facts::Unsupported{facts::Unsupported::What::transaction});
  if (action.changes_known && !table.indexes.empty())
    find_unknown_attributes(view, pattern, action, findings);
}

}  // namespace

void find_pattern_problems(const TableView& view, std::vector<Finding>& findings) {
  const Table& table = view.table();
  Finding unknown = view.finding(FindingId::index_writes_unknown, facts::ChangesUnknown{});
  for (const int p : view.patterns()) {
    const Pattern& pattern = view.workload().patterns[p];
    for (const Action& action : pattern.actions) {
      if (action.table == view.place) find_in_action(view, pattern, action, findings);
    }
    if (!view.evaluation.demand.patterns[p].metered->index_writes_assumed || table.indexes.empty()) continue;
    if (unknown.patterns.empty()) unknown.at = pattern.at;
    unknown.patterns.push_back(pattern.name);
  }
  if (!unknown.patterns.empty()) findings.push_back(std::move(unknown));
  for (int target = 1; target < table.targets() && table.measured.write; ++target) {
    const Share share = assumed_share_of_measured(*table.index(target));
    if (share > 0)
      findings.push_back(
          view.finding(FindingId::index_writes_unknown, facts::IndexUnmeasured{share}, target));
  }
  // Where patterns lack only their rates, `unpriced-call` says so.
  if (!view.result().has_traffic && view.patterns().empty())
    findings.push_back(view.finding(FindingId::no_traffic, facts::NoTraffic{}));
}

}  // namespace ddbcap
