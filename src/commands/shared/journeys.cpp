#include "commands/shared/journeys.hpp"

#include <algorithm>

#include "commands/shared/sections.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

RunFigures figures_of_run(const Evaluation& evaluation, int caller) {
  return {.name = evaluation.workload->caller(caller).name,
          .units = units_by_target(evaluation, caller),
          .per_million = cost_per_million(evaluation, caller)};
}

double calls_in(const RunFigures& run) {
  double calls = 0;
  for (const auto& call : run.calls) calls += call.second;
  return calls;
}

}  // namespace

ReadWrite<Units> RunFigures::units_in_all() const {
  ReadWrite<Units> sum;
  for (const auto& target : units) sum = {sum.read + target.second.read, sum.write + target.second.write};
  return sum;
}

std::vector<RunFigures> journey_figures(const Evaluation& evaluation) {
  const Workload& workload = *evaluation.workload;
  if (workload.journeys.empty()) return {};
  const std::vector<std::optional<Dollars>> costs = costs_by_caller(evaluation);
  std::vector<RunFigures> all;
  for (auto caller = static_cast<int>(workload.patterns.size()); caller < workload.callers(); ++caller) {
    const Journey& journey = *workload.journey_of(caller);
    RunFigures& run = all.emplace_back(figures_of_run(evaluation, caller));
    for (const Call& call : journey.calls)
      run.calls.emplace_back(workload.patterns[call.pattern].name, call.times);
    run.month = costs[caller];
    run.is_recorded = journey.is_recorded;
    run.is_incomplete = journey.is_incomplete;
  }
  return all;
}

std::vector<RunFigures> pattern_figures(const Evaluation& evaluation) {
  std::vector<RunFigures> all;
  all.reserve(evaluation.workload->patterns.size());
  for (int place = 0; place < std::ssize(evaluation.workload->patterns); ++place)
    all.push_back(figures_of_run(evaluation, place));
  return all;
}

doc::Table table_of_runs(const char* title, const std::vector<RunFigures>& all, const Currency& currency) {
  std::vector<const RunFigures*> order;
  order.reserve(all.size());
  for (const RunFigures& run : all) order.push_back(&run);
  std::ranges::stable_sort(order, std::greater(),
                           [](const RunFigures* run) { return std::pair(run->month, run->per_million); });
  const bool has_months = !order.empty() && order.front()->month.has_value();
  doc::Table table{{{title},
                    {"Calls", true},
                    {"Read units", true},
                    {"Write units", true},
                    {"A million", true},
                    {"Per month", true}}};
  for (const RunFigures* run : order) {
    const ReadWrite<Units> units = run->units_in_all();
    std::string month = has_months ? "no rate" : "";
    if (run->month) month = show(*run->month, currency);
    table.rows.push_back({run->name + (run->is_incomplete ? " (at least)" : ""),
                          run->calls.empty() ? "" : show_number(calls_in(*run)),
                          show_number(units.read.value), show_number(units.write.value),
                          show(run->per_million, currency), month});
  }
  return without_empty_columns(std::move(table));
}

void add_journeys(doc::Document& document, const std::vector<RunFigures>& journeys,
                  const Currency& currency) {
  if (journeys.empty()) return;
  document.add(doc::Heading{"Journeys"});
  document.add(
      doc::Paragraph{"Calls and units are those of one run, over all tables and indexes. A million runs are "
                     "priced on-demand."});
  add_table(document, table_of_runs("Journey", journeys, currency), "journey", 2 * k_rows_shown);
}

Json json_of(const TargetUnits& units) {
  Json json = object_for(units.size());
  for (const auto& [target, sum] : units)
    append(json, target, object_of({{"read", sum.read.value}, {"write", sum.write.value}}));
  return json;
}

Json json_of(const std::vector<RunFigures>& journeys) {
  return json_list(journeys, [](const RunFigures& run) {
    Json patterns = object_for(run.calls.size());
    for (const auto& [pattern, times] : run.calls) append(patterns, pattern, times);
    return object_of({{"name", run.name},
                      {"calls", calls_in(run)},
                      {"patterns", std::move(patterns)},
                      {"units", json_of(run.units)},
                      {"cost_per_million", run.per_million.value},
                      {"cost", run.month ? Json(run.month->value) : Json()},
                      {"recorded", run.is_recorded},
                      {"complete", !run.is_incomplete}});
  });
}

}  // namespace ddbcap
