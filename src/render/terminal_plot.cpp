#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "model/text.hpp"
#include "render/chart.hpp"
#include "render/markup.hpp"

namespace ddbcap::doc {
namespace {

constexpr int k_rows = 8;
constexpr int k_label_width = 8;
constexpr int k_margin = k_label_width + 2;
constexpr std::array<std::string_view, 9> k_eighths{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
constexpr std::string_view k_line = "─";
constexpr std::string_view k_tick = "┬";
constexpr std::string_view k_low_line = "_";
constexpr std::string_view k_flag = "^";

// A round top whose half is round too, and close enough to the peak that few of the rows go unused.
double top_above(double peak) {
  const Axis axis({0, peak}, 10);
  return axis.tick(axis.steps() + (axis.steps() > 1 ? axis.steps() % 2 : 0));
}

class Plot {
public:
  Plot(const LineChart& chart, int columns, Pen pen)
      : m_chart(resampled(chart, columns)), m_columns(columns), m_pen(pen) {
    m_chart.lines.resize(std::min<std::size_t>(m_chart.lines.size(), 2));
    m_chart.marks.clear();
    m_top = top_above(extent_of(m_chart).high);
    for (int column = 0; column < columns; ++column) {
      m_line_is_level &= eighths(1, column) == eighths(1, 0);
      m_line_is_clear |= !hides_top(column);
    }
    for (const LineChart::Tick& tick : chart.ticks) {
      const std::size_t column = tick.index * columns / length_of(chart);
      const std::string text = printable(tick.text);
      const bool is_clear = m_tick_labels.empty() || std::cmp_greater(column, display_width(m_tick_labels));
      if (!is_clear || std::cmp_greater(column + display_width(text), columns)) continue;
      m_ticks.insert(static_cast<int>(column));
      m_tick_labels = pad_right(m_tick_labels, static_cast<int>(column)) + text;
    }
  }

  // Of the ticks that have room. Each begins under its own.
  const std::string& tick_labels() const { return m_tick_labels; }

  // Row 0 is the lowest. A label gives the value at the top of its row.
  std::string row(int row) const {
    const bool labelled = (row + 1) % (k_rows / 2) == 0;
    std::string cells;
    std::size_t end = 0;
    for (int column = 0; column < m_columns; ++column) {
      const std::string drawn = cell(column, row);
      cells += drawn;
      if (drawn != " ") end = cells.size();
    }
    return margin(labelled ? tick_label(m_top * (row + 1) / k_rows) : "", labelled ? "┤" : "│") +
           cells.substr(0, end) + "\n";
  }

  std::string axis() const {
    std::string rule = "└";
    std::string flags;
    for (int column = 0; column < m_columns; ++column) {
      rule += m_ticks.contains(column) ? k_tick : k_line;
      flags += m_chart.flagged[column] ? k_flag : " ";
    }
    flags.erase(flags.find_last_not_of(' ') + 1);
    return margin("0", rule) + "\n" +
           (flags.empty() ? "" : std::string(k_margin, ' ') + m_pen.bold(flags, Tone::bad) + "\n");
  }

  std::string legend() const {
    std::string text(k_margin, ' ');
    int used = 0;
    const auto add = [&](const std::string& symbol, const std::string& name) {
      const std::string shown = shorten(name, m_columns - 2);
      const int width = 2 + display_width(shown);
      const bool fits = used + 3 + width <= m_columns;
      if (used > 0) text += fits ? "   " : "\n" + std::string(k_margin, ' ');
      used = used > 0 && fits ? used + 3 + width : width;
      text += symbol + " " + shown;
    };
    add(m_pen.accent(k_eighths.back()), m_chart.lines[0].name);
    if (m_chart.lines.size() > 1) add(std::string(k_line), m_chart.lines[1].name);
    if (std::ranges::contains(m_chart.flagged, true)) {
      add(m_pen.bold(k_flag, Tone::bad), m_chart.flag_name);
    }
    return text + "\n";
  }

private:
  std::string margin(const std::string& label, const std::string& rule) const {
    return m_pen.faint(pad_left(shorten(label, k_label_width), k_label_width) + " " + rule);
  }

  // Rounded up, so that no load is drawn as none. Negative where the line has no value.
  int eighths(std::size_t line, int column) const {
    if (line >= m_chart.lines.size() || std::isnan(m_chart.lines[line].values[column])) return -1;
    const double share = std::clamp(m_chart.lines[line].values[column] / m_top, 0.0, 1.0);
    return static_cast<int>(std::ceil(share * k_rows * 8 * (1 - 1e-9)));
  }

  bool hides_top(int column) const {
    return eighths(0, column) > 0 && row_of(eighths(0, column)) == row_of(eighths(1, column));
  }

  // Where the second line would hide the top of a column, it moves a row to its own side of it. A level one
  // would then seem to change, so it passes behind, as long as it shows elsewhere.
  std::string cell(int column, int row) const {
    const int bar = eighths(0, column);
    const int line = eighths(1, column);
    const int level = row_of(line);
    const bool passes_behind = hides_top(column) && m_line_is_level && m_line_is_clear;
    const int moved = std::clamp(line >= bar ? level + 1 : level - 1, 0, k_rows - 1);
    const int line_row = hides_top(column) ? moved : level;
    if (line >= 0 && !passes_behind && row == line_row)
      return std::string(line_row > level ? k_low_line : k_line);
    const int filled = std::clamp(bar - row * 8, 0, 8);
    return filled == 0 ? " " : m_pen.accent(k_eighths[filled]);
  }

  static int row_of(int eighths) { return std::max(eighths - 1, 0) / 8; }

  LineChart m_chart;
  int m_columns;
  Pen m_pen;
  double m_top = 1;
  bool m_line_is_level = true;
  bool m_line_is_clear = false;  // of the top of some column
  std::set<int> m_ticks;         // their columns
  std::string m_tick_labels;
};

std::string x_labels(const LineChart& chart, int columns) {
  const std::size_t length = length_of(chart);
  const auto label = [&](std::size_t index) {
    return shorten(cell_of(chart.x_labels, index), columns / 3 - 1);
  };
  std::string text = label(0);
  if (length > 2)
    text = pad_right(text, (columns - display_width(label(length / 2))) / 2) + label(length / 2);
  if (length > 1) text += pad_left(label(length - 1), columns - display_width(text));
  return text.erase(text.find_last_not_of(' ') + 1);
}

}  // namespace

std::string terminal_plot(const LineChart& chart, int width, bool colour) {
  if (length_of(chart) == 0) return "";
  const Pen pen{colour};
  const int columns = width - k_margin;
  const Plot plot(chart, columns, pen);
  std::string text;
  for (const std::string& line :
       wrap(chart.y_unit.empty() ? chart.title : fmt::format("{} ({})", chart.title, chart.y_unit),
            width - 2)) {
    if (!line.empty()) text += "  " + line + "\n";
  }
  for (int row = k_rows - 1; row >= 0; --row) text += plot.row(row);
  text += plot.axis();
  const std::string labels = chart.ticks.empty() ? x_labels(chart, columns) : plot.tick_labels();
  if (!labels.empty()) text += std::string(k_margin, ' ') + pen.faint(labels) + "\n";
  text += plot.legend();
  for (const std::string& line : wrap(chart.note, columns)) {
    if (!line.empty()) text += std::string(k_margin, ' ') + line + "\n";
  }
  return text;
}

}  // namespace ddbcap::doc
