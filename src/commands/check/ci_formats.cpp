#include "commands/check/ci_formats.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "commands/shared/sections.hpp"
#include "model/text.hpp"
#include "render/markup.hpp"

namespace ddbcap {
namespace {

std::string annotation(const char* level, const Location& at, const std::string& title,
                       const std::string& message,
                       const std::function<std::string(const std::string&)>& path_of) {
  const auto escaped = [](const std::string& text, bool is_property) {
    // Older runners also take ##[command] from anywhere in a line.
    const std::string data =
        absl::StrReplaceAll(printable(text), {{"%", "%25"}, {"##[", "## ["}, {"::", ": :"}});
    return is_property ? absl::StrReplaceAll(data, {{":", "%3A"}, {",", "%2C"}}) : data;
  };
  const bool in_file = at.file && !at.file->is_flag();
  const std::string place =
      in_file ? fmt::format("file={},line={},", escaped(path_of(at.path()), true), at.line()) : "";
  return fmt::format("::{} {}title={}::{}\n", level, place, escaped("ddbcap " + title, true),
                     escaped(message, false));
}

std::string xml(const std::string& text) {
  return absl::StrReplaceAll(doc::html_text(text), {{"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}});
}

std::string summary(const Check& check) {
  const Diff& diff = check.diff;
  if (!diff.has_month)
    return fmt::format("{} has no rates, so only its units are known.{}", check.path,
                       unread_sentence(diff.unread));
  std::string once;
  for (const OneTime& cost : diff.one_time)
    once += fmt::format(" Once, {}: {}.", cost.name, show(cost.cost, diff.currency));
  return fmt::format("{} costs {} a month{}.{}{}", check.path, show(diff.after, diff.currency),
                     diff.has_base ? " (" + show_change(diff.change(), diff.currency) + ")" : "", once,
                     unread_sentence(diff.unread) + unrated_sentence(diff.without_rates));
}

// GitLab drops all but one of the cases that share a name.
std::string junit_cases(const Check& check, std::size_t& count) {
  std::string cases;
  std::map<std::string, int> times;
  const auto add = [&](std::string name, const std::string& body) {
    if (const int time = ++times[name]; time > 1) name += fmt::format(" ({})", time);
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", xml(check.path),
                         xml(name), body);
    ++count;
  };
  for (const BudgetRule rule : {BudgetRule::monthly, BudgetRule::increase, BudgetRule::unit_increase,
                                BudgetRule::units, BudgetRule::finding}) {
    const std::size_t before = count;
    for (const Violation& one : check.violations) {
      if (one.rule != rule) continue;
      add(fmt::format("{}{}{}", name_of(rule), one.target.empty() ? "" : " " + one.target,
                      one.what.empty() ? "" : ": " + one.what),
          fmt::format("<failure message=\"{}\">{}</failure>", xml(one.message), xml(show_place(one.at))));
    }
    if (count == before)
      add(name_of(rule),
          check.rules_held.contains(rule) ? "" : "<skipped message=\"no such limit is held\"/>");
  }
  return cases;
}

}  // namespace

std::string to_github(const std::vector<Check>& checks,
                      const std::function<std::string(const std::string&)>& path_of) {
  constexpr std::size_t k_causes_shown = 5;
  std::string text;
  for (const Check& check : checks) {
    const Diff& diff = check.diff;
    for (const LimitEdit& edit : diff.limit_edits)
      text += annotation("warning", edit.at, "budget edited", edit.text, path_of);
    for (const Violation& one : check.violations)
      text += annotation("error", one.at, name_of(one.rule), one.message, path_of);
    for (const FindingChange& change : diff.finding_changes) {
      const WordedFinding& finding = change.finding;
      if (change.state == FindingChange::State::gone || finding.severity != Severity::warning) continue;
      text += annotation("warning", finding.at, name_of(finding.id), finding.message + " " + finding.fix,
                         path_of);
    }
    for (std::size_t i = 0; i < std::min(diff.causes.size(), k_causes_shown) && diff.has_base; ++i) {
      text += annotation("notice", diff.causes[i].at, "cost",
                         fmt::format("{} a month: {}", show_change(diff.causes[i].change, diff.currency),
                                     diff.causes[i].why),
                         path_of);
    }
    for (std::size_t i = 0; i < std::min(diff.requests.size(), k_causes_shown); ++i) {
      if (!diff.requests[i].why.empty())
        text += annotation("notice", diff.requests[i].at, "units", diff.requests[i].why, path_of);
    }
    std::string notes = summary(check);
    for (const std::string& note : check.notes) notes += " " + note;
    text += annotation("notice", {}, check.violations.empty() ? "passed" : "failed", notes, path_of);
  }
  return text;
}

std::string to_junit(const std::vector<Check>& checks) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ddbcap\">\n";
  for (const Check& check : checks) {
    std::size_t count = 0;
    const std::string cases = junit_cases(check, count);
    std::string output;
    for (const LimitEdit& edit : check.diff.limit_edits) output += xml(edit.text) + "\n";
    output += xml(summary(check));
    for (const RequestChange& request : check.diff.requests)
      output += request.why.empty() ? "" : "\n" + xml(request.why);
    for (const Cause& cause : check.diff.causes)
      output += "\n" + xml(show_change(cause.change, check.diff.currency) + ": " + cause.why);
    for (const std::string& note : check.notes) output += "\n" + xml(note);
    text += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\">\n{}    "
        "<system-out>{}</system-out>\n  </testsuite>\n",
        xml(check.path), count, check.violations.size(), cases, output);
  }
  return text + "</testsuites>\n";
}

}  // namespace ddbcap
