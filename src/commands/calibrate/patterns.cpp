#include "commands/calibrate/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "input/diagnostics.hpp"
#include "load/document.hpp"
#include "metering/rules.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void explain_index_write(Calibration::Row& row) {
  row.cause = row.observed > row.predicted
                  ? "The write changes the index's key, or more items are in the index."
                  : "The write leaves the index alone more often than written.";
  if (row.predicted == 0) row.cause = "The write touches an index that the workload says it does not.";
  row.fix = row.observed > row.predicted ? "List the index's key under `changes`"
                                         : "List what it really changes under `changes`";
  if (row.predicted > row.observed && row.observed > 0)
    row.fix +=
        fmt::format(", or put {} of the items in the index", show_percent(row.observed / row.predicted));
}

void explain(Calibration::Row& row, const Pattern& pattern, const Workload& workload) {
  const Action& action = pattern.actions.front();
  const bool writes = is_write(action.verb);
  if (row.predicted <= 0 || action.items.empty()) {
    row.cause = row.predicted <= 0 ? "The pattern does not reach this in the workload."
                                   : "The table holds more or less than written.";
    row.fix = row.predicted <= 0 ? "Check its table and index"
                                 : "Multiply the counts by " + show_number(row.observed / row.predicted);
    return;
  }
  const double ratio = row.observed / row.predicted;
  const double factor = pattern.transactional ? k_transaction_factor : 1;
  const ItemCount& items = action.items.front();
  const ItemType& item = workload.tables[action.table].items[items.type];
  if (!writes && !pattern.transactional && std::abs(ratio - (action.strong ? 0.5 : 2)) < 0.02) {
    row.cause = action.strong ? "Half the prediction: the read is likely eventual."
                              : "Twice the prediction: the read is likely strong.";
    const Edit edit{{"patterns", pattern.name, "consistency"},
                    Node::scalar(action.strong ? "eventual" : "strong")};
    row.fix = "--set " + shell_word(to_setting(edit));
  } else if (action.verb == Verb::query || action.verb == Verb::scan || pattern.grouped) {
    row.cause = fmt::format("Each call takes {} items, or {} ones, than written.",
                            ratio > 1 ? "more" : "fewer", ratio > 1 ? "larger" : "smaller");
    row.fix = fmt::format("Make it about {} {} items a call, not {}", show_number(items.count.mean() * ratio),
                          item.name, show_number(items.count.mean()));
  } else {
    const double units = row.observed / factor / (writes || action.strong ? 1 : k_eventual_factor);
    const Bytes step = writes ? service::k_write_unit : service::k_read_unit;
    row.cause = fmt::format("{} is {} than its {}.", item.name, ratio > 1 ? "larger" : "smaller",
                            show(Bytes{item.profile.size.mean()}));
    if (units < 1) {
      row.cause = "Less than any one item takes: the calls may be another operation, or another pattern's.";
      row.fix = "Check the pattern's op, and how the results are tagged";
      return;
    }
    const double whole = std::max(1.0, std::floor(units + 0.01));
    row.fix = units - whole < 0.01 ? fmt::format("Give it a size above {} and at most {}",
                                                 show(step * (whole - 1)), show(step * whole))
                                   : fmt::format("Put {} of its sizes just above {}, and the rest just below",
                                                 show_percent(units - whole), show(step * whole));
  }
}

// By the name that AWS gives each table and index.
std::map<std::string, Calibration::Row> side_by_side(const Evaluation& evaluation, const Pattern& call,
                                                     const ConsumedByPattern& results, Dimension d) {
  std::map<std::string, Calibration::Row> by_target;
  const Table& first = evaluation.workload->tables[call.actions.front().table];
  for (const Draw& draw : meter(call, *evaluation.workload, evaluation.demand.contents).draws) {
    const Table& table = evaluation.workload->tables[draw.table];
    const int target = results.by_index ? draw.target : 0;
    Calibration::Row& row =
        by_target[table.deployed_name + (target == 0 ? "" : "/" + table.index(target)->name)];
    row.target = table.target_name(target);
    row.predicted += draw.units[d].value;
  }
  for (const auto& [given, sum] : results.targets) {
    std::string key = given.empty() || given.front() == '/' ? first.deployed_name + given : given;
    if (!results.by_index) key = table_in(key);
    const auto same = std::ranges::find_if(
        by_target, [&](const auto& entry) { return entry.first == key || entry.second.target == key; });
    Calibration::Row& row = same == by_target.end() ? by_target[key] : same->second;
    if (row.target.empty()) row.target = key;
    row.observed += sum / results.requests;
  }
  return by_target;
}

}  // namespace

void calibrate_patterns(const Evaluation& evaluation,
                        const std::map<std::string, ConsumedByPattern>& observed, std::set<int>& seen,
                        Calibration& result) {
  const Workload& workload = *evaluation.workload;
  std::map<std::string_view, const Pattern*> patterns;
  for (const Pattern& pattern : workload.patterns) patterns[pattern.name] = &pattern;
  std::set<std::string> tables;
  for (const Table& table : workload.tables) tables.insert({table.name, table.deployed_name});
  for (const auto& [name, results] : observed) {
    if (!patterns.contains(name)) {
      result.unknown.push_back(name);
      if (const std::string near = nearest(name, names_of(workload.patterns)); !near.empty())
        result.notes.push_back(
            fmt::format("{} ({}) may be a misspelling of {}.", name, show_place(results.at), near));
      continue;
    }
    seen.insert(static_cast<int>(patterns.at(name) - workload.patterns.data()));
    for (const auto& [table, at] : results.tables) {
      if (tables.contains(table)) continue;
      throw InputError(at, "the workload has no table " + quote(table),
                       "give that name as the source_name of the table that is meant");
    }
    // A result is one call that succeeded and reached the table.
    Pattern call = *patterns.at(name);
    std::tie(call.fan_out, call.retries, call.replays) = std::tuple(1, 0, 0);
    call.cases.clear();
    for (Action& action : call.actions)
      std::tie(action.condition_failures, action.cache_hits) = std::pair(Share(), std::nullopt);
    const Dimension d = is_write(call.actions.front().verb) ? Dimension::write : Dimension::read;

    for (auto& [key, row] : side_by_side(evaluation, call, results, d)) {
      if (row.predicted == 0 && row.observed == 0) continue;
      row.subject = name;
      row.dimension = d;
      row.samples = results.requests;
      if (!row.matches()) {
        const bool is_index_write = d == Dimension::write && !tables.contains(row.target);
        is_index_write ? explain_index_write(row) : explain(row, call, workload);
      }
      result.patterns.push_back(std::move(row));
    }
  }
}

}  // namespace ddbcap
