#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "model/text.hpp"
#include "render/chart.hpp"
#include "render/document.hpp"
#include "render/markup.hpp"

namespace ddbcap::doc {
namespace {

// GitHub refuses a comment above 65,536 characters, and a job may add a few lines of its own.
constexpr std::size_t k_most_bytes = 59'999;
constexpr std::size_t k_longest_text = 2'000;
constexpr std::size_t k_fewest_rows = 5;
constexpr std::size_t k_all = std::numeric_limits<std::size_t>::max();
constexpr int k_command_width = 88;
constexpr int k_plot_width = 80;

// So that no one name can crowd out the report.
std::string inline_text(std::string_view text, Within within = Within::markdown) {
  if (text.size() <= k_longest_text) return markdown_text(text, within);
  std::size_t end = k_longest_text;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) --end;  // inside a character
  return markdown_text(text.substr(0, end), within) + "… (cut)";
}

std::string bold(const std::string& markdown) {
  return markdown.empty() ? "" : "**" + markdown + "**";
}

// Percent-encodes all that could end the comment or the line.
std::string marker_comment(std::string_view marker) {
  std::string text;
  for (const char c : marker.substr(0, k_longest_text)) {
    const bool doubled = (c == '-' || c == ':') && text.ends_with(c);
    const bool plain = absl::ascii_isalnum(c) || std::string_view(" -_.,:/=+").contains(c);
    text += plain && !doubled ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return marker.empty() ? "" : "<!-- " + text + " -->\n";
}

std::string fenced(const std::string& body, const char* language, const std::string& indent) {
  std::size_t longest_run = 2;
  std::size_t run = 0;
  for (const char c : body) {
    run = c == '`' ? run + 1 : 0;
    longest_run = std::max(longest_run, run);
  }
  return fmt::format("{0}{1}{2}\n{3}{0}{1}\n", indent, std::string(longest_run + 1, '`'), language, body);
}

// The empty line ends the HTML, so that the fence is read as Markdown.
std::string folded_commands(const Entry& entry, const std::string& indent) {
  std::string body;
  for (const std::string& command : entry.commands) {
    for (const std::string& line : wrap_command(command, k_command_width)) body += indent + line + "\n";
  }
  return fmt::format("{0}<details><summary>{1}</summary>\n\n{2}{0}</details>\n", indent,
                     summary_of_commands(entry), fenced(body, "sh", indent));
}

// A block as Markdown, in the pieces by which it can be cut.
struct Part {
  std::string head;
  std::vector<std::string> rows;
  bool opens_fold = false;
  bool detail = false;
};

struct MarkdownBlocks {
  Part operator()(const Heading& heading) const {
    return {(heading.minor ? "#### " : "### ") + inline_text(heading.text) + "\n"};
  }

  Part operator()(const Paragraph& paragraph) const {
    const std::string text = inline_text(paragraph.text);
    return {text.empty() ? "" : (paragraph.lead ? bold(text) : text) + "\n"};
  }

  Part operator()(const Table& table) const {
    if (table.columns.empty() || table.rows.empty()) return {};
    std::string titles = "|";
    std::string rule = "|";
    for (const Table::Column& column : table.columns) {
      titles += " " + inline_text(column.title) + " |";
      rule += column.numeric ? " ---: |" : " --- |";
    }
    Part part{titles + "\n" + rule + "\n"};
    for (int row = 0; row < std::ssize(table.rows); ++row) {
      std::string line = "|";
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const std::string cell = inline_text(cell_of(table.rows[row], column));
        line += " " + (row == table.marked_row ? bold(cell) : cell) + " |";
      }
      part.rows.push_back(line + "\n");
    }
    return part;
  }

  Part operator()(const List& list) const {
    Part part;
    for (const Entry& entry : list.entries) {
      std::string text = list.numbered ? fmt::format("{}. ", part.rows.size() + 1) : "- ";
      const std::string indent(text.size(), ' ');
      text += bold(inline_text(label_of(entry)));
      if (!entry.label.empty() && !entry.text.empty()) text += " ";
      text += inline_text(entry.text) + "\n";
      for (const std::string& detail : entry.details) {
        // An empty item would underline the line above it as a heading.
        if (const std::string line = inline_text(detail); !line.empty())
          text += fmt::format("{}- {}\n", indent, line);
      }
      if (!entry.commands.empty()) text += folded_commands(entry, indent);
      part.rows.push_back(std::move(text));
    }
    return part;
  }

  Part operator()(const Fold& fold) const {
    return {.head = "<details>\n<summary>" + inline_text(fold.summary, Within::html) + "</summary>\n",
            .opens_fold = true};
  }

  Part operator()(const LineChart& chart) const {
    const std::string plot = chart.in_terminal ? terminal_plot(chart, k_plot_width, false) : "";
    return {plot.empty() ? "" : fenced(plot, "text", "")};
  }

  Part operator()(const BarChart& /*chart*/) const { return {}; }
};

// How much is kept.
struct Allowance {
  std::size_t detail_rows = k_all;
  std::size_t main_rows = k_all;
  std::size_t parts = k_all;
};

std::string assemble(const std::string& opening, const std::vector<Part>& parts, const Allowance& allowance) {
  constexpr const char* k_close_fold = "\n</details>\n";
  std::string text = opening;
  bool in_fold = false;
  bool rows_cut = false;
  const std::size_t kept_parts = std::min(parts.size(), allowance.parts);
  for (std::size_t i = 0; i < kept_parts && text.size() <= k_most_bytes; ++i) {
    const Part& part = parts[i];
    if (part.opens_fold && in_fold) text += k_close_fold;
    in_fold = part.detail;
    text += (text.empty() ? "" : "\n") + part.head;
    const std::size_t kept =
        std::min(part.rows.size(), part.detail ? allowance.detail_rows : allowance.main_rows);
    for (std::size_t row = 0; row < kept; ++row) text += part.rows[row];
    if (kept == part.rows.size()) continue;
    text += fmt::format("\n_{} more cut._\n", show_number(static_cast<double>(part.rows.size() - kept)));
    rows_cut = true;
  }
  if (in_fold) text += k_close_fold;
  if (kept_parts == parts.size() && !rows_cut) return text;
  const std::string what = kept_parts == parts.size() ? "the rows counted above are"
                                                      : fmt::format("its last {} of {} parts are",
                                                                    parts.size() - kept_parts, parts.size());
  return text +
         fmt::format(
             "\n_This report was cut to fit in a comment: {} left out. `--format html` has all of it._\n",
             what);
}

}  // namespace

std::string to_markdown(const Document& document) {
  std::string opening = marker_comment(document.marker);
  if (!document.title.empty()) opening += "## " + inline_text(document.title) + "\n";
  std::vector<Part> parts;
  std::size_t main_parts = 0;
  for (const Block& block : document.blocks) {
    Part part = std::visit(MarkdownBlocks{}, block);
    if (part.head.empty() && part.rows.empty()) continue;
    part.detail = part.opens_fold || main_parts < parts.size();
    if (!part.detail) ++main_parts;
    parts.push_back(std::move(part));
  }

  // What gives way, in order, and how far.
  const std::initializer_list<std::pair<std::size_t Allowance::*, std::size_t>> cuts = {
      {&Allowance::detail_rows, k_fewest_rows},
      {&Allowance::parts, main_parts},
      {&Allowance::main_rows, 1},
      {&Allowance::parts, 0}};
  Allowance allowance;
  std::string text = assemble(opening, parts, allowance);
  for (const auto& [amount, least] : cuts) {
    if (text.size() <= k_most_bytes) break;
    std::size_t low = least;
    std::size_t high = std::min(allowance.*amount, k_most_bytes);  // each row and part takes a byte or more
    while (low < high) {
      allowance.*amount = (low + high + 1) / 2;
      if (assemble(opening, parts, allowance).size() <= k_most_bytes) {
        low = allowance.*amount;
      } else {
        high = allowance.*amount - 1;
      }
    }
    allowance.*amount = low;
    text = assemble(opening, parts, allowance);
  }
  return text;
}

}  // namespace ddbcap::doc
