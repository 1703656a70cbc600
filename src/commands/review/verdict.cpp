#include "commands/review/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/shared/sections.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::string show_binding(const Headroom& headroom) {
  return fmt::format("{}s on {} reach the limit of {}", name_of(headroom.dimension), headroom.target,
                     headroom.limit);
}

// How the planned traffic stands to a multiple of it that is under 1.
std::string show_excess(double multiple) {
  if (multiple > 0.95) return "a little more than";
  if (multiple < 0.01) return "over 100 times";
  return show_number(round_half_up(1 / multiple, 1)) + " times";
}

bool lasts_seconds(const Finding& finding) {
  const bool is_brief = finding.id == FindingId::short_job || finding.id == FindingId::short_event ||
                        (finding.hot_key() != nullptr && finding.hot_key()->is_brief);
  return is_brief && finding.blocks_launch();
}

double count_steps(const Checklist& checklist, bool questions) {
  return static_cast<double>(std::ranges::count_if(checklist.steps, [&](const ChecklistStep& step) {
    return step.required && (step.remedy.id == RemedyId::question) == questions;
  }));
}

std::string lead_of_verdict(const Review& review) {
  const std::string word = review.go ? "GO." : "NO-GO.";
  if (!review.headroom) return word + " No traffic is given, so nothing is known to be safe.";
  const Headroom& headroom = *review.headroom;
  if (headroom.multiple < 1) {
    return fmt::format("{}{} The planned traffic is {} what it can serve: {}.", word,
                       review.go ? " Only waivers make it one." : "", show_excess(headroom.multiple),
                       show_binding(headroom));
  }
  if (review.go && headroom.multiple < 1.005)
    return fmt::format("GO, with no headroom: with any more traffic, {}.", show_binding(headroom));
  if (review.go) {
    return fmt::format("GO. The headroom is {} times the planned traffic: at that level, {}.",
                       show_number(headroom.multiple), show_binding(headroom));
  }
  const auto cause = std::ranges::find_if(review.findings.findings, [](const Finding& finding) {
    return finding.blocks_launch() && !finding.is_question();
  });
  if (cause != review.findings.findings.end())
    return fmt::format("NO-GO. The cause is {} on {}: {}", name_of(cause->id), cause->target, cause->message);
  return fmt::format("NO-GO. Whether it is safe turns on {} that the workload does not answer.",
                     show_plural(count_steps(review.checklist, true), "question"));
}

// What may leave less headroom than the verdict gives.
void add_doubts(doc::Document& document, const Review& review) {
  if (review.go && review.sudden_headroom) {
    document.add(doc::Paragraph{
        fmt::format("That holds for traffic that grows. If it comes all at once, the headroom is {} times: "
                    "at that level, {}.",
                    show_number(review.sudden_headroom->multiple), show_binding(*review.sudden_headroom))});
  }
  if (review.go && review.unchecked_headroom) {
    document.add(doc::Paragraph{
        fmt::format(
            "How traffic falls on the keys of {} is not given, so they are not checked. At the worst, one "
            "of them throttles at {} times the planned traffic.{}",
            review.unchecked_headroom->target, show_number(review.unchecked_headroom->multiple),
            std::ranges::any_of(review.estimate.workload().patterns, &Pattern::transactional)
                ? " Transactions on one item conflict far sooner, and only a `spread` lets that be checked."
                : ""),
        doc::Tone::warning});
  }
  if (std::ranges::any_of(review.findings.findings, lasts_seconds)) {
    document.add(
        doc::Paragraph{"A limit is passed for only seconds. The throttling below is counted by the minute, "
                       "and leaves that out.",
                       doc::Tone::warning});
  }
  std::vector<std::string> idle;
  for (const Finding& finding : review.findings.findings) {
    if (finding.id == FindingId::no_traffic) idle.push_back(finding.target);
  }
  if (review.headroom && !idle.empty()) {
    document.add(
        doc::Paragraph{fmt::format("No traffic is given for {}, so nothing is known of it.", show_list(idle)),
                       doc::Tone::warning});
  }
}

void add_way_to_go(doc::Document& document, const Review& review) {
  const Checklist& checklist = review.checklist;
  const double questions = count_steps(checklist, true);
  const double cures = count_steps(checklist, false);
  const std::string cost = show(checklist.total_after, review.estimate.workload().pricing.currency);
  if (checklist.leads_to_go) {
    document.add(doc::Paragraph{fmt::format(
        "With the checklist's {}, it is a go, at {} a month.{}",
        show_plural(questions + cures, "required step"), cost,
        questions > 0 ? " The cures hold whatever the answers are, and an answer may make them cheaper."
                      : "")});
  } else if (questions > 0) {
    document.add(doc::Paragraph{fmt::format(
        "Answer the checklist's {} in the workload, and review it again.{}",
        show_plural(questions, "question"),
        cures > 0 ? fmt::format(" On what it says so far, it also needs {}, and then costs {} a month.",
                                show_plural(cures, "other step"), cost)
                  : "")});
  }
  if (checklist.incurable.empty()) return;
  document.add(doc::Paragraph{"The checklist does not make it a go. No setting can cure this:"});
  doc::List incurable;
  std::ranges::transform(checklist.incurable, std::back_inserter(incurable.entries), finding_entry);
  add_list(document, std::move(incurable), "finding", k_rows_shown);
}

doc::Entry entry_of_step(const ChecklistStep& step) {
  constexpr std::size_t k_longest_settings = 200;
  const Remedy& remedy = step.remedy;
  doc::Entry entry{step.required ? "required" : "advised",
                   step.required ? doc::Tone::bad : doc::Tone::plain,
                   fmt::format("{}, {}", remedy.target, describe(remedy.lead)),
                   {remedy.text},
                   remedy.commands};
  if (!remedy.caveat.empty()) entry.details.push_back("Catch: " + remedy.caveat);
  for (const Answer& answer : step.answers) {
    std::vector<std::string> lines;
    std::ranges::transform(answer.edits, std::back_inserter(lines), to_setting);
    entry.details.push_back(fmt::format("{}: {}", answer.meaning, fmt::join(lines, ", ")));
  }
  if (!step.answers.empty())
    entry.details.emplace_back("Write the true answer into the workload, or try one with --set.");
  if (remedy.edits.empty()) return entry;
  const std::string settings = show_settings(remedy.edits);
  const bool is_policy = remedy.id == RemedyId::mode || remedy.id == RemedyId::throttling;
  if (settings.size() <= k_longest_settings || !(is_policy || step.is_recommended)) {
    entry.commands.push_back("ddbcap review WORKLOAD " + settings);
  } else if (step.is_recommended) {
    entry.details.emplace_back(
        "Its settings are long. This writes them, with the rest of the plan, as a workload:");
    entry.commands.emplace_back("ddbcap emit workload WORKLOAD");
  } else {
    entry.details.emplace_back("Its settings are long; --format json has them.");
  }
  return entry;
}

}  // namespace

void add_verdict(doc::Document& document, const Review& review) {
  document.add(doc::Paragraph{lead_of_verdict(review), review.go ? doc::Tone::good : doc::Tone::bad, true});
  if (review.headroom && !review.headroom->reason.empty() && (review.go || review.headroom->multiple < 1))
    document.add(doc::Paragraph{"At that limit, AWS's reason is " + review.headroom->reason + "."});
  add_doubts(document, review);
  if (!review.go) add_way_to_go(document, review);
}

void add_checklist(doc::Document& document, const Checklist& checklist) {
  if (checklist.steps.empty()) return;
  document.add(doc::Heading{"Checklist"});
  // Where there are many, those that the launch needs must not be the ones that are cut.
  const bool crowded = checklist.steps.size() > 3 * k_rows_shown;
  doc::List list{.numbered = true};
  for (const bool required : {true, false}) {
    for (const ChecklistStep& step : checklist.steps) {
      if (crowded ? step.required == required : required) list.entries.push_back(entry_of_step(step));
    }
  }
  add_list(document, std::move(list), "step", 3 * k_rows_shown);
}

}  // namespace ddbcap
