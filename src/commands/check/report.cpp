#include "commands/check/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/diff/report.hpp"
#include "commands/shared/json_parts.hpp"
#include "commands/shared/sections.hpp"
#include "model/text.hpp"

namespace ddbcap {

doc::Document check_document(const std::vector<Check>& checks) {
  const Diff diff = combined_diff(checks);
  const bool several = checks.size() > 1;
  doc::List violations;
  doc::List spared;
  doc::Table workloads{{{"Workload"}, {"Result"}, {"Per month", true}, {"Change", true}}};
  std::vector<std::string> notes = diff.notes;
  for (const Check& check : checks) {
    const std::string prefix = several ? check.path + ": " : "";
    for (const Violation& one : check.violations)
      violations.entries.push_back(
          {name_of(one.rule), doc::Tone::bad, fmt::format("{} ({})", one.message, show_place(one.at))});
    for (const Violation& one : check.under_old_limits)
      spared.entries.push_back({name_of(one.rule), doc::Tone::warning, prefix + one.message});
    for (const std::string& note : check.notes)
      notes.push_back(note.starts_with(check.path) ? note : prefix + note);
    for (const WaivedFinding& one : check.waived) notes.push_back(prefix + one.text());
    const Diff& own = check.diff;
    const std::string change = own.has_base ? show_change(own.change(), own.currency) : "no base";
    workloads.rows.push_back({check.path, check.violations.empty() ? "passed" : "FAILED",
                              own.has_month ? show(own.after, own.currency) : "no rates",
                              own.has_month ? change : ""});
  }
  const bool passed = violations.entries.empty();
  doc::Document document{diff.name + ": DynamoDB cost check",
                         "ddbcap:check " + (several ? "workloads" : checks.front().path)};
  add_limit_edits(document, diff);
  if (!spared.entries.empty())
    document.add(doc::Paragraph{"Without those edits it would fail:", doc::Tone::warning});
  add_list(document, std::move(spared), "violation", k_rows_shown);
  const bool is_new = passed && !several && checks.front().compared && !diff.has_base;
  document.add(doc::Paragraph{
      fmt::format("{}. {}{}", passed ? "Passed" : "Failed",
                  is_new ? "The workload is new, so it has no rise to hold. " : "", diff_headline(diff)),
      passed ? doc::Tone::good : doc::Tone::bad, true});
  add_list(document, std::move(violations), "violation", 2 * k_rows_shown);
  if (several) add_table(document, std::move(workloads), "workload", 4 * k_rows_shown);
  if (std::ranges::any_of(checks, &Check::compared)) add_diff_causes(document, diff);
  document.add(doc::Fold{"Detail"});
  std::ranges::any_of(checks, &Check::compared) ? add_diff_detail(document, diff)
                                                : add_journeys(document, diff.journeys, diff.currency);
  add_notes(document, "Notes", notes);
  document.add(doc::Paragraph{fmt::format("Prices as of {}.", diff.price_date)});
  return document;
}

std::string to_json(const std::vector<Check>& checks) {
  Json violations = Json::array();
  for (const Check& check : checks) {
    for (const Violation& one : check.violations) {
      violations.push_back(object_of({{"rule", name_of(one.rule)},
                                      {"message", one.message},
                                      {"workload", check.path},
                                      {"target", one.target},
                                      {"file", one.at.path()},
                                      {"line", one.at.line()}}));
    }
  }
  const Diff diff = combined_diff(checks);
  const bool compared = std::ranges::any_of(checks, &Check::compared);
  const auto workload = [](const Check& check) {
    return object_of({{"path", check.path},
                      {"passed", check.violations.empty()},
                      {"total", json_of_month(check.diff, check.diff.after)},
                      {"change", check.compared ? json_of_month(check.diff, check.diff.change()) : Json()},
                      {"new", check.is_new},
                      {"notes", check.notes},
                      {"waived", json_of(check.waived)}});
  };
  const bool passed = violations.empty();
  return dumped(json_start({{"passed", passed},
                            {"changed", compared && diff.changed()},
                            {"violations", std::move(violations)},
                            {"workloads", json_list(checks, workload)},
                            {"diff", compared ? json_of(diff) : Json()}}));
}

}  // namespace ddbcap
