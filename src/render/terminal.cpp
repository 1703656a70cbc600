#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"
#include "render/chart.hpp"
#include "render/document.hpp"
#include "render/markup.hpp"

namespace ddbcap::doc {
namespace {

constexpr int k_width = 80;

// Each block as whole lines, or nothing.
struct TerminalBlocks {
  Pen pen;

  std::string operator()(const Heading& heading) const {
    return (*this)(Paragraph{heading.text, Tone::plain, true});
  }

  std::string operator()(const Paragraph& paragraph) const {
    if (paragraph.text.empty()) return "";
    std::string text;
    for (const std::string& line : wrap(paragraph.text, k_width)) {
      text += (paragraph.lead ? pen.bold(line, paragraph.tone) : pen.toned(line, paragraph.tone)) + "\n";
    }
    return text;
  }

  std::string operator()(const Table& table) const { return terminal_table(table, k_width, pen); }

  std::string operator()(const List& list) const {
    const bool spaced = std::ranges::any_of(
        list.entries, [](const Entry& entry) { return !entry.details.empty() || !entry.commands.empty(); });
    const int digits = display_width(std::to_string(list.entries.size()));
    std::string text;
    for (std::size_t i = 0; i < list.entries.size(); ++i) {
      if (spaced && i > 0) text += "\n";
      text += entry_lines(list.entries[i], list.numbered ? fmt::format("  {:>{}}. ", i + 1, digits) : "  - ");
    }
    return text;
  }

  std::string operator()(const LineChart& chart) const {
    return chart.in_terminal ? terminal_plot(chart, k_width, pen.colour) : "";
  }

  std::string operator()(const BarChart& /*chart*/) const { return ""; }
  std::string operator()(const Fold& /*fold*/) const { return ""; }

  std::string entry_lines(const Entry& entry, const std::string& bullet) const {
    const std::string indent(bullet.size(), ' ');
    const int room = k_width - display_width(indent);
    const std::string label = label_of(entry);
    // Counted without spaces, which wrapping drops.
    const std::string shown_label = printable(label);
    auto label_left = std::ssize(shown_label) - std::ranges::count(shown_label, ' ');
    const auto lines_of = [&](const std::string& words) {
      return entry.verbatim ? std::vector{printable(words)} : wrap(words, room);
    };
    std::string text;
    for (const std::string& line : lines_of(label + " " + entry.text)) {
      std::size_t end = 0;
      for (; end < line.size() && label_left > 0; ++end) label_left -= line[end] == ' ' ? 0 : 1;
      text += text.empty() ? bullet : indent;
      text += pen.bold(line.substr(0, end), entry.tone);
      text += pen.toned(line.substr(end), label.empty() ? entry.tone : Tone::plain) + "\n";
    }
    for (const std::string& detail : entry.details) {
      for (const std::string& line : lines_of(detail)) text += indent + line + "\n";
    }
    for (const std::string& command : entry.commands) {
      for (const std::string& line : wrap_command(command, room - 2)) {
        // A long word gives up its indent, if that keeps it within the margin.
        const std::string placed = fmt::format("{}  {}", indent, line);
        const std::size_t excess = std::max(0, display_width(placed) - k_width);
        text += pen.accent(placed.substr(excess <= placed.find_first_not_of(' ') ? excess : 0)) + "\n";
      }
    }
    return text;
  }

  std::string underlined(const std::string& title, char rule) const {
    int width = 0;
    for (const std::string& line : wrap(title, k_width)) width = std::max(width, display_width(line));
    return width == 0 ? "" : (*this)(Heading{title}) + pen.faint(std::string(width, rule)) + "\n";
  }
};

}  // namespace

std::string to_text(const Document& document, bool colour) {
  const TerminalBlocks blocks{Pen{colour}};
  std::string text = blocks.underlined(document.title, '=');
  bool under_heading = false;
  for (const Block& block : document.blocks) {
    const Heading* heading = std::get_if<Heading>(&block);
    const bool is_major = heading != nullptr && !heading->minor;
    const std::string lines = is_major ? blocks.underlined(heading->text, '-') : std::visit(blocks, block);
    if (lines.empty()) continue;
    if (!text.empty() && (is_major || !under_heading)) text += "\n";
    text += lines;
    under_heading = heading != nullptr;
  }
  return text;
}

}  // namespace ddbcap::doc
