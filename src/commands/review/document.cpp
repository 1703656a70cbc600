#include <fmt/format.h>

#include <algorithm>

#include "commands/estimate/charts.hpp"
#include "commands/estimate/sections.hpp"
#include "commands/review/report.hpp"
#include "commands/shared/plan_sections.hpp"
#include "commands/shared/sections.hpp"
#include "input/clock.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::string show_binding(const Headroom& headroom) {
  return fmt::format("{}s on {} reach the limit of {}", name_of(headroom.dimension), headroom.target,
                     headroom.is_account ? "the account quota" : describe(headroom.limit));
}

void add_verdict(doc::Document& document, const Review& review) {
  const auto required = std::ranges::count(review.checklist.steps, true, &ChecklistStep::required);
  std::string text = review.go ? "GO." : "NO-GO.";
  if (!review.headroom) {
    text += " No traffic is given, so nothing is known to be safe.";
  } else if (review.headroom->multiple < 1) {
    text += fmt::format(" It throttles from {} of the planned traffic, where {}.",
                        show_percent(review.headroom->multiple), show_binding(*review.headroom));
  } else {
    const auto cause = std::ranges::find_if(review.findings.findings, &WordedFinding::blocks_launch);
    if (cause != review.findings.findings.end())
      text += fmt::format(" The cause is {} on {}.", name_of(cause->id), cause->target);
    text += fmt::format(" {} headroom is {} times the planned traffic; then {}.",
                        review.go ? "The" : "Apart from that, the", show_number(review.headroom->multiple),
                        show_binding(*review.headroom));
  }
  document.add(doc::Paragraph{text, review.go ? doc::Tone::good : doc::Tone::bad, true});
  if (review.headroom) document.add(doc::Paragraph{"AWS's reason: " + review.headroom->reason});
  if (review.sudden_headroom) {
    document.add(doc::Paragraph{fmt::format(
        "That holds for traffic that grows. If it comes all at once, the headroom is {} times; then {}.",
        show_number(review.sudden_headroom->multiple), show_binding(*review.sudden_headroom))});
  }
  std::vector<std::string> unknown;
  for (const Finding& finding : review.findings.findings) {
    if (finding.id == FindingId::key_spread_unknown || finding.id == FindingId::no_traffic)
      unknown.push_back(finding.target);
  }
  if (!unknown.empty())
    document.add(doc::Paragraph{
        fmt::format("Hot keys could not be checked on {}, so less may be safe.", show_list(unknown)),
        doc::Tone::warning});
  if (review.go) return;
  const Currency& currency = review.estimate.workload().pricing.currency;
  if (review.checklist.leads_to_go) {
    document.add(doc::Paragraph{fmt::format("With the checklist's {}, it is a go, at {} a month.",
                                            show_plural(static_cast<double>(required), "required step"),
                                            show(review.checklist.total_after, currency))});
  }
  if (review.checklist.incurable.empty()) return;
  document.add(doc::Paragraph{"The checklist does not make it a go. No setting can cure this:"});
  doc::List incurable;
  std::ranges::transform(review.checklist.incurable, std::back_inserter(incurable.entries), finding_entry);
  add_list(document, std::move(incurable), "finding", k_rows_shown);
}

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

void add_checklist(doc::Document& document, const Checklist& checklist) {
  if (checklist.steps.empty()) return;
  document.add(doc::Heading{"Checklist"});
  // Where there are many, those that the launch needs must not be the ones that are cut.
  const bool crowded = checklist.steps.size() > 3 * k_rows_shown;
  doc::List list{.numbered = true};
  for (const bool required : {true, false}) {
    for (const ChecklistStep& step : checklist.steps) {
      if (crowded ? step.required != required : !required) continue;
      doc::Entry entry{step.required ? "required" : "advised",
                       step.required ? doc::Tone::bad : doc::Tone::plain,
                       fmt::format("{}, {}", step.remedy.target, describe(step.remedy.lead)),
                       {step.remedy.text},
                       step.remedy.commands};
      if (!step.remedy.caveat.empty()) entry.details.push_back("Catch: " + step.remedy.caveat);
      if (!step.remedy.edits.empty())
        entry.commands.push_back("ddbcap review WORKLOAD " + show_settings(step.remedy.edits));
      list.entries.push_back(std::move(entry));
    }
  }
  add_list(document, std::move(list), "step", 3 * k_rows_shown);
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
