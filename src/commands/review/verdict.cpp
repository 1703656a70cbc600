#include "commands/review/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/shared/sections.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::string show_binding(const Headroom& headroom) {
  return fmt::format("{}s on {} reach the limit of {}", name_of(headroom.dimension), headroom.target,
                     headroom.is_account ? "the account quota" : describe(headroom.limit));
}

}  // namespace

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

}  // namespace ddbcap
