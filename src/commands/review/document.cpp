#include <fmt/format.h>

#include <algorithm>

#include "commands/estimate/charts.hpp"
#include "commands/estimate/sections.hpp"
#include "commands/review/report.hpp"
#include "commands/review/verdict.hpp"
#include "commands/shared/plan_sections.hpp"
#include "commands/shared/sections.hpp"
#include "input/clock.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void add_surges(doc::Document& document, const Review& review) {
  if (review.surges.empty()) return;
  document.add(doc::Heading{"Throttling in each event"});
  const auto cell = [](const SurgeOutcome::InMode& mode) {
    return mode.minutes == 0
               ? "none"
               : fmt::format("{} min, {}", show_number(mode.minutes), show_percent(mode.share()));
  };
  doc::Table table{{{"Event"}, {"As configured", true}, {"On-demand", true}, {"Provisioned", true}}};
  for (const SurgeOutcome& surge : review.surges) {
    table.rows.push_back({fmt::format("{} ({})", surge.name,
                                      show_instant(review.estimate.workload().timeline,
                                                   static_cast<std::int64_t>(surge.start))),
                          cell(surge.configured), cell(surge.on_demand), cell(surge.provisioned)});
  }
  add_table(document, std::move(table), "event", 2 * k_rows_shown);
}

}  // namespace

doc::Document review_document(const Review& review) {
  const Estimate& estimate = review.estimate;
  const Workload& workload = estimate.workload();
  doc::Document document{workload.name + ": DynamoDB launch review", "ddbcap:review " + workload.name};
  add_verdict(document, review);
  add_surges(document, review);
  add_checklist(document, review.checklist);
  add_plan(document, estimate);
  add_demand_charts(document, estimate, true);
  add_findings(document, review.findings.findings);
  add_key_chart(document, estimate);
  std::vector<std::string> waivers = review.findings.notes;
  for (const WaivedFinding& one : review.findings.waived) waivers.push_back(one.text());
  add_notes(document, "Waivers", waivers);

  document.add(doc::Fold{"Cost, partitions and assumptions"});
  document.add(doc::Heading{"Cost"});
  add_options(document, estimate);
  add_break_even_chart(document, estimate);
  add_uncertainty(document, review.uncertainty, workload.pricing.currency);
  add_costs(document, estimate);
  add_one_time(document, estimate.one_time, workload.pricing.currency);
  document.add(doc::Heading{"Partitions"});
  doc::Table partitions{{{"Table or index"},
                         {"Peak reads", true},
                         {"Peak writes", true},
                         {"Size", true},
                         {"Least partitions", true}}};
  for (const PartitionCount& one : review.partitions) {
    partitions.rows.push_back({one.target, show_number(one.peak.read), show_number(one.peak.write),
                               one.size.value > 0 ? show(one.size) : "unknown", show_number(one.partitions)});
  }
  add_table(document, std::move(partitions), "row");
  add_assumptions(document, estimate.assumptions, estimate.price_date);
  return document;
}

}  // namespace ddbcap
