#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "commands/estimate/charts.hpp"
#include "commands/estimate/demand_charts.hpp"
#include "commands/estimate/sections.hpp"
#include "commands/review/inputs.hpp"
#include "commands/review/report.hpp"
#include "commands/review/verdict.hpp"
#include "commands/shared/journeys.hpp"
#include "commands/shared/plan_sections.hpp"
#include "commands/shared/sections.hpp"
#include "commands/shared/time_words.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// A row for each different outcome, which names the settings that have it.
void add_surge_rows(doc::Table& table, const SurgeOutcome& surge, const Estimate& estimate) {
  const Timeline& timeline = estimate.workload().timeline;
  const std::string planned = fmt::format("stage {} of the plan", estimate.plan.stages.size());
  using Figures = std::pair<std::string, std::string>;
  const std::array ways{
      std::pair("as configured", &surge.configured), std::pair("on-demand", &surge.on_demand),
      std::pair("provisioned", &surge.provisioned), std::pair(planned.c_str(), &surge.planned)};
  std::vector<std::pair<Figures, std::vector<std::string>>> outcomes;
  for (const auto& [name, mode] : ways) {
    Figures figures{mode->minutes > 0 ? show_number(mode->minutes) : "none", show_throttling(mode->share())};
    if (surge.is_brief && mode->minutes == 0) figures = {"too brief to show", "see the findings"};
    const auto same = std::ranges::find_if(outcomes, [&](const auto& one) { return one.first == figures; });
    (same == outcomes.end() ? outcomes.emplace_back(figures, std::vector<std::string>{}) : *same)
        .second.emplace_back(name);
  }
  std::string name =
      fmt::format("{} ({})", surge.name, show_occasion(timeline, surge.start, surge.every, surge.any_time));
  for (const auto& [figures, names] : outcomes)
    table.rows.push_back(
        {std::exchange(name, ""), fmt::to_string(fmt::join(names, ", ")), figures.first, figures.second});
}

void add_surges(doc::Document& document, const Review& review) {
  if (review.surges.empty()) return;
  std::vector<SurgeOutcome> surges = review.surges;
  if (surges.size() > k_rows_shown) {
    std::ranges::stable_sort(surges, std::greater(), [](const SurgeOutcome& one) {
      return std::pair(one.planned.throttled, one.configured.throttled);
    });
    surges.resize(k_rows_shown);
  }
  doc::Table table{{{"Event or job"},
                    {"Table settings"},
                    {"Minutes with throttling", true},
                    {"Share of units throttled", true}}};
  for (const SurgeOutcome& surge : surges) add_surge_rows(table, surge, review.estimate);
  document.add(doc::Heading{"Throttling in each event"});
  document.add(std::move(table));
  add_left_out(document, review.surges.size() - surges.size(), "event");
  document.add(
      doc::Paragraph{"The share is of all units asked of the event's tables while it lasts. One that repeats "
                     "is shown at its worst "
                     "time. \"On-demand\" and \"provisioned\" run every table in that mode, without the "
                     "plan's other steps."});
}

void add_partitions(doc::Document& document, const Review& review) {
  const Workload& workload = review.estimate.workload();
  std::set<std::string> without_traffic;
  for (std::size_t t = 0; t < workload.tables.size(); ++t) {
    if (!review.estimate.evaluation().tables[t].has_traffic) without_traffic.insert(workload.tables[t].name);
  }
  doc::Table table{{{"Table or index"},
                    {"Peak read units/s", true},
                    {"Peak write units/s", true},
                    {"Size", true},
                    {"Partitions, at least", true}}};
  for (const PartitionCount& one : review.partitions) {
    const auto peak = [&](Dimension d) {
      return without_traffic.contains(table_in(one.target)) ? "unknown" : show_number(one.peak[d]);
    };
    table.rows.push_back({one.target, peak(Dimension::read), peak(Dimension::write),
                          one.size.value > 0 ? show(one.size) : "unknown", show_number(one.partitions)});
  }
  document.add(doc::Heading{"Partitions"});
  add_table(document, std::move(table), "row");
}

}  // namespace

doc::Document review_document(const Review& review) {
  const Estimate& estimate = review.estimate;
  const Workload& workload = estimate.workload();
  doc::Document document{workload.name + ": DynamoDB launch review", "ddbcap:review " + workload.name};
  add_verdict(document, review);
  Catches in_checklist;
  for (const ChecklistStep& step : review.checklist.steps) in_checklist.insert(step.remedy.caveat);
  add_plan(document, estimate, in_checklist);
  add_checklist(document, review.checklist);
  add_inputs(document, estimate);
  add_journeys(document, journey_figures(estimate.evaluation()), estimate.workload().pricing.currency);
  add_surges(document, review);
  add_demand_charts(document, estimate, true);
  add_findings(document, review.findings.findings);
  add_key_chart(document, estimate);
  std::vector<std::string> waivers = review.findings.notes;
  for (const WaivedFinding& one : review.findings.waived) waivers.push_back(one.text());
  add_notes(document, "Waivers", waivers);

  document.add(doc::Fold{"Cost, partitions and assumptions", true});
  document.add(doc::Heading{"Cost"});
  add_options(document, estimate);
  add_break_even_chart(document, estimate);
  add_uncertainty(document, review.uncertainty, workload.pricing.currency);
  add_costs(document, estimate);
  add_one_time(document, estimate.one_time, workload.pricing.currency);
  add_partitions(document, review);
  add_assumptions(document, estimate.assumptions, estimate.price_date);
  return document;
}

}  // namespace ddbcap
