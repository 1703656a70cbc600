#include <fmt/format.h>

#include <algorithm>

#include "analysis/study.hpp"
#include "input/diagnostics.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// A misspelt attribute would silently spare an index its writes.
void find_unknown_attributes(const TableContext& context, const Pattern& pattern, const Action& action) {
  std::vector<std::string> known;
  for (const Index& index : context.table.indexes) {
    for (const auto& names : {index.key.attributes(), index.projected})
      known.insert(known.end(), names.begin(), names.end());
  }
  bool listed = true;
  for (const ItemCount& items : action.items) {
    const std::vector<std::string> names = names_of(context.table.items[items.type].profile.attributes);
    listed &= !names.empty();
    known.insert(known.end(), names.begin(), names.end());
  }
  for (const auto* names : {&action.changes, &action.adds, &action.removes}) {
    for (const std::string& name : *names) {
      if (std::ranges::find(known, name) != known.end()) continue;
      const std::string near = nearest(name, known, name.size() > 4 ? 1 : 0);
      if (near.empty() && (!listed || names != &action.changes)) continue;
      context.report({.id = "attribute-unknown",
                      .severity = Severity::warning,
                      .target = context.table.name,
                      .subject = pattern.name + " " + name,
                      .at = action.at,
                      .message = fmt::format(
                          "{} writes {}, which no index or item type names, so it moves no index key.",
                          pattern.name, quote(name)),
                      .fix = near.empty() ? "Check the spelling, or add it to the item's attributes."
                                          : "Did you mean " + quote(near) + "?",
                      .patterns = {pattern.name}});
    }
  }
}

void find_in_action(const TableContext& context, const Pattern& pattern, const Action& action) {
  const auto report = [&](const char* id, Severity severity, std::string message, const char* fix) {
    context.report({.id = id,
                    .severity = severity,
                    .target = context.table.target_name(action.target),
                    .subject = pattern.name,
                    .at = pattern.at,
                    .message = std::move(message),
                    .fix = fix,
                    .patterns = {pattern.name}});
  };
  if (action.verb == Verb::scan && action.items.empty()) {
    const std::string reads = fmt::format("{} reads all {} each time.", pattern.name,
                                          show(context.contents().targets[action.target].size));
    if (pattern.run)
      report("scan", Severity::note, reads,
             "Query an index that holds only what is wanted, or export the table.");
    if (!pattern.run) {
      report("scan", Severity::warning,
             reads + " It is given a rate, so it is spread evenly and its real peak is unknown.",
             "Give it a `run` with its start and duration, or replace it with a Query.");
    }
  }

  if (action.returned < 0.5) {
    report("filter-waste", Severity::note,
           fmt::format("{} pays for every item that it evaluates, and its filter keeps {}.", pattern.name,
                       show_percent(action.returned)),
           "Move the condition into the key, or into a sparse index.");
  }
  if (action.condition_failures > 0 && action.size_after &&
      action.size_after->mean() >
          action.size_before.value_or(context.table.items[action.items[0].type].profile.size).mean()) {
    report("failed-write-size", Severity::note,
           fmt::format("AWS's pages disagree on what a failed write of a larger item costs. {} is charged "
                       "for the larger size.",
                       pattern.name),
           "Measure it with CloudWatch if the difference matters.");
  }
  if (pattern.transactional && context.table.strong_replication) {
    report("unsupported", Severity::warning,
           pattern.name + " is a transaction, which strongly consistent global tables do not support.",
           "Use single writes with conditions.");
  }
  if (action.changes_known && !context.table.indexes.empty())
    find_unknown_attributes(context, pattern, action);
}

}  // namespace

void find_pattern_problems(const TableContext& context) {
  std::vector<std::string> unknown;
  Location first;
  for (const int p : context.demand.patterns_of[context.place]) {
    const Pattern& pattern = context.workload.patterns[p];
    for (const Action& action : pattern.actions) {
      if (action.table == context.place) find_in_action(context, pattern, action);
    }
    if (pattern.transactional && is_write(pattern.actions[0].verb) && context.table.is_global()) {
      context.assume("A transaction on a global table costs double where it is made, and single elsewhere.");
    }
    if (!context.demand.patterns[p].metered.index_writes_assumed || context.table.indexes.empty()) continue;
    if (unknown.empty()) first = pattern.at;
    unknown.push_back(pattern.name);
  }
  if (!unknown.empty()) {
    context.report({.id = "index-writes-unknown",
                    .severity = Severity::warning,
                    .target = context.table.name,
                    .at = first,
                    .message = fmt::format("What {} changes is not given, so each index is assumed to take "
                                           "one write. It may take none, or two where its key changes.",
                                           show_list(unknown)),
                    .fix = "Add `changes`, `adds` or `removes`.",
                    .patterns = unknown});
  }
  for (int target = 1; target < context.table.targets() && context.table.measured.write; ++target) {
    const Share share = assumed_share_of_measured(*context.table.index(target));
    if (share == 0) continue;
    context.report(
        {.id = "index-writes-unknown",
         .severity = Severity::warning,
         .target = context.table.target_name(target),
         .at = context.table.target_at(target),
         .message = fmt::format(
             "Its writes are not measured, so it is assumed to take {} of the table's measured write units.",
             show_percent(share)),
         .fix = "Give the index its own measured.write."});
  }
  if (!context.result.has_traffic) {
    context.report({.id = "no-traffic",
                    .severity = Severity::warning,
                    .target = context.table.name,
                    .at = context.table.at,
                    .message = "No traffic is given, so only its capacity and storage are priced, and "
                               "nothing is known to be safe.",
                    .fix = "Add patterns, or `measured`."});
  }
}

}  // namespace ddbcap
