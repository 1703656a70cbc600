#include "input/diagnostics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

#include "input/quantity.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::string excerpt(const Location& at) {
  constexpr int k_context = 60;
  std::string_view before = at.line_before();
  const std::string_view after = at.line_text().substr(before.size());
  const int excess = display_width(before) - k_context;
  if (excess > 0) before.remove_prefix(fit_width(before, excess).size());
  const std::string lead = (excess > 0 ? "..." : "") + printable(before);
  return fmt::format("{:>5} | {}{}\n      | {:>{}}\n", at.line(), lead,
                     printable(fit_width(after, k_context * 2)), "^", display_width(lead) + 1);
}

std::string render(const Diagnostic& diagnostic) {
  const Location& at = diagnostic.at;
  std::string text =
      at.file ? fmt::format("{}:{}:{}", printable(at.path()), at.line(), display_width(at.line_before()) + 1)
              : "ddbcap";
  const std::string part = at.part();
  text += fmt::format(": error: {}{}\n", part.empty() ? "" : "in " + printable(part) + ": ",
                      printable(diagnostic.cause));
  if (at.file && at.file->quotable()) text += excerpt(at);
  if (!diagnostic.remedy.empty()) text += fmt::format("  fix: {}\n", printable(diagnostic.remedy));
  return text;
}

// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, previous);
    std::swap(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

InputError::InputError(std::vector<Diagnostic> diagnostics) : m_diagnostics(std::move(diagnostics)) {
  const auto place = [](const Diagnostic& d) { return std::tuple(!d.at.file, d.at.path(), d.at.offset); };
  std::ranges::stable_sort(m_diagnostics, {}, place);
  // An anchor used twice would repeat its mistakes.
  const auto repeats = std::ranges::unique(m_diagnostics, [&](const Diagnostic& a, const Diagnostic& b) {
    return place(a) == place(b) && a.cause == b.cause;
  });
  m_diagnostics.erase(repeats.begin(), repeats.end());
  for (const Diagnostic& diagnostic : m_diagnostics) m_text += render(diagnostic);
}

InputError::InputError(Location at, std::string cause, std::string remedy)
    : InputError(std::vector<Diagnostic>{{std::move(at), std::move(cause), std::move(remedy)}}) {}

void Diagnostics::add(Location at, std::string cause, std::string remedy) {
  if (count() < limit::k_errors_shown) {
    m_diagnostics.push_back({std::move(at), std::move(cause), std::move(remedy)});
    return;
  }
  if (count() == limit::k_errors_shown) {
    m_diagnostics.push_back(
        {{}, fmt::format("stopped after {} errors", count()), "mend these and run again"});
  }
  throw_if_any();
}

void Diagnostics::add(const InputError& error) {
  for (const Diagnostic& diagnostic : error.diagnostics())
    add(diagnostic.at, diagnostic.cause, diagnostic.remedy);
}

void Diagnostics::throw_if_any() const {
  if (!m_diagnostics.empty()) throw InputError(m_diagnostics);
}

std::string nearest(std::string_view word, const std::vector<std::string>& valid,
                    std::optional<std::size_t> most_edits) {
  constexpr std::size_t k_compared = 64;
  const std::string folded = fold(word.substr(0, k_compared));
  std::string best;
  std::size_t best_distance = 1 + most_edits.value_or(1 + folded.size() / 4);
  for (const std::string& candidate : valid) {
    const std::string other = fold(std::string_view(candidate).substr(0, k_compared));
    std::size_t distance = edit_distance(folded, other);
    const bool shares_start = std::min(folded.size(), other.size()) >= 3 &&
                              (other.starts_with(folded) || folded.starts_with(other));
    if (shares_start && !most_edits) distance = std::min(distance, 1 + folded.size() / 4);
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string suggest(std::string_view word, const std::vector<std::string>& valid) {
  constexpr std::size_t k_listed = 40;
  if (const std::string near = nearest(word, valid); !near.empty())
    return "did you mean " + quote(near) + "?";
  if (valid.empty()) return "define it first; there is none to choose from";
  return fmt::format("use one of: {}{}",
                     fmt::join(std::span(valid).first(std::min(valid.size(), k_listed)), ", "),
                     valid.size() > k_listed ? ", ..." : "");
}

std::string quote(std::string_view text) {
  const std::string_view shown = fit_width(text.substr(0, 1000), 120);
  return fmt::format("'{}{}'", shown, shown.size() < text.size() ? "..." : "");
}

}  // namespace ddbcap
