// Places are percentages and text keeps its own size, so a chart fills any width and stays legible.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/text.hpp"
#include "render/chart.hpp"
#include "render/markup.hpp"

namespace ddbcap::doc {
namespace {

constexpr std::size_t k_most_points = 800;
constexpr int k_line_styles = 4;  // as in page.css
constexpr int k_units = 1000;     // across and down the box that is stretched over the plot

std::string percent(double fraction) {
  return fmt::format("{:.2f}%", fraction * 100);
}

std::string caption(const std::string& title, const std::string& unit) {
  return fmt::format("<figcaption>{} <span>{}</span></figcaption>\n", html_text(title), html_text(unit));
}

// One to a line, for the script to split. Printable text has no line breaks of its own.
template <class Values, class Show>
std::string listed(const Values& values, Show show) {
  std::string text;
  for (const auto& value : values) text += html_text(show(value)) + "\n";
  return text;
}

// The nearest index within `reach` whose label ends in the most zeros, such as 30% or a midnight.
std::size_t roundest_label(const std::vector<std::string>& labels, std::size_t near, std::size_t reach) {
  const auto zeros = [&](std::size_t index) {
    std::string_view label = cell_of(labels, index);
    label = label.substr(0, label.find_last_of("0123456789") + 1);
    return std::ranges::count(label.substr(label.find_last_of(" 123456789") + 1), '0');
  };
  std::size_t best = near;
  for (std::size_t distance = 1; distance <= std::min(reach, near); ++distance) {
    for (const std::size_t index : {near - distance, near + distance}) {
      if (zeros(index) > zeros(best)) best = index;
    }
  }
  return best;
}

// On two short lines where it needs them, such as a day above its time.
std::string x_label(std::string_view label) {
  constexpr int k_width = 10;
  const std::vector<std::string> lines = wrap(shorten(label, 2 * k_width), k_width);
  std::string svg = "<text y=\"18\">" + html_text(lines[0]) + "</text>";
  if (lines.size() > 1) svg += R"(<text class="below" y="32">)" + html_text(lines[1]) + "</text>";
  return svg;
}

class LineFigure {
public:
  explicit LineFigure(const LineChart& chart)
      : m_given(chart),
        m_length(std::min(length_of(chart), k_most_points)),
        m_chart(resampled(chart, m_length)),
        m_axis(extent_of(m_chart), 5) {}

  std::string html() const {
    return fmt::format(
        "<figure class=\"lines\" data-labels=\"{0}\">\n{1}{2}"
        "<div class=\"plot\" tabindex=\"0\"><svg role=\"img\" aria-label=\"{3}\">\n{4}{5}"
        "<svg viewBox=\"0 0 {6} {6}\" preserveAspectRatio=\"none\">\n{7}{8}</svg>\n{9}</svg></div>\n"
        "<p class=\"unit\">{10}</p>\n{11}{12}</figure>\n",
        listed(m_chart.x_labels, [](const std::string& label) { return label; }),
        caption(m_chart.title, m_chart.y_unit), legend(), html_text(m_chart.title), y_axis(),
        m_given.ticks.empty() ? x_axis() : ticks(), k_units, flags(), lines(), marks(),
        html_text(m_chart.x_unit), key_to_marks(),
        m_given.note.empty() ? "" : "<p class=\"note\">" + html_text(m_given.note) + "</p>\n");
  }

private:
  static double across(std::size_t index, std::size_t length) {
    return length > 1 ? static_cast<double>(index) / static_cast<double>(length - 1) : 0.5;
  }
  double down(double value) const { return 1 - m_axis.fraction(value); }

  // It also carries the values that the script shows under the pointer.
  std::string legend() const {
    std::string html = "<ul class=\"legend\">";
    for (std::size_t i = 0; i < m_chart.lines.size(); ++i) {
      const LineChart::Line& line = m_chart.lines[i];
      html += fmt::format(
          R"(<li class="s{}" data-values="{}">{}</li>)", i % k_line_styles,
          listed(line.values, [](double value) { return std::isnan(value) ? "" : show_number(value); }),
          html_text(line.name));
    }
    std::string flagged;
    for (const bool flag : m_chart.flagged) flagged += flag ? '1' : '0';
    if (flagged.contains('1')) {
      html +=
          fmt::format(R"(<li class="flag" data-flags="{}">{}</li>)", flagged, html_text(m_chart.flag_name));
    }
    return html + "</ul>\n";
  }

  std::string y_axis() const {
    std::string svg;
    for (int step = 0; step <= m_axis.steps(); ++step) {
      const double value = m_axis.tick(step);
      svg += fmt::format(
          "<line class=\"{0}\" x2=\"100%\" y1=\"{1}\" y2=\"{1}\"/><text class=\"end\" x=\"-8\" y=\"{1}\" "
          "dy=\"4\">{2}</text>\n",
          value == 0 ? "axis" : "grid", percent(down(value)), tick_label(value));
    }
    return svg;
  }

  // Five labels, of which a narrow screen shows the ends and the middle.
  std::string x_axis() const {
    const std::size_t length = length_of(m_given);
    const std::size_t steps = length > 4 ? 4 : length - 1;
    std::string svg;
    for (std::size_t step = 0; step <= steps; ++step) {
      const bool inner = step > 0 && step < steps;
      const std::size_t even = steps == 0 ? 0 : step * (length - 1) / steps;
      const std::size_t index = inner ? roundest_label(m_given.x_labels, even, length / 16) : even;
      const char* edge = step == 0 ? "start" : "end";
      svg += fmt::format("<svg class=\"{} {}\" x=\"{}\" y=\"100%\"><line class=\"axis\" y2=\"5\"/>{}</svg>\n",
                         inner ? "middle" : edge, inner && 2 * step != steps ? "wide" : "",
                         percent(across(index, length)), x_label(cell_of(m_given.x_labels, index)));
    }
    return svg;
  }

  // A label begins at its tick. A narrow screen shows those that have room there.
  std::string ticks() const {
    constexpr double k_narrow_character = 0.026;  // of the plot's width
    constexpr double k_wide_character = 0.013;
    const std::size_t length = length_of(m_given);
    std::string svg;
    double narrow_end = 0;
    for (const LineChart::Tick& tick : m_given.ticks) {
      const double x = across(tick.index, length);
      const int width = display_width(tick.text) + 1;
      if (tick.index >= length || x + width * k_wide_character > 1) continue;
      const bool on_narrow = x >= narrow_end && x + width * k_narrow_character <= 1;
      if (on_narrow) narrow_end = x + width * k_narrow_character;
      svg += fmt::format(
          "<line class=\"grid\" x1=\"{0}\" x2=\"{0}\" y2=\"100%\"/><svg class=\"{1}\" x=\"{0}\" y=\"100%\">"
          "<line class=\"axis\" y2=\"18\"/><text x=\"4\" y=\"17\">{2}</text></svg>\n",
          percent(x), on_narrow ? "tick" : "tick wide", html_text(tick.text));
    }
    return svg;
  }

  std::string lines() const {
    std::string svg;
    for (std::size_t i = 0; i < m_chart.lines.size(); ++i) {
      const std::vector<double>& values = m_chart.lines[i].values;
      std::string path;
      for (std::size_t at = 0; at < m_length; ++at) {
        if (std::isnan(values[at])) continue;
        const bool joined = at > 0 && !std::isnan(values[at - 1]);
        // h0 makes a dot of a value that has no neighbour.
        path += fmt::format("{}{:.1f} {:.0f}{}", joined ? "L" : "M", across(at, m_length) * k_units,
                            down(values[at]) * k_units, joined ? "" : "h0");
      }
      if (!path.empty()) svg += fmt::format("<path class=\"line s{}\" d=\"{}\"/>\n", i % k_line_styles, path);
    }
    return svg;
  }

  // A band over each run of flagged positions. Its outline keeps a single one in sight at any width.
  std::string flags() const {
    std::string path;
    for (std::size_t first = 0; first < m_length; ++first) {
      if (!m_chart.flagged[first]) continue;
      std::size_t last = first;
      while (last + 1 < m_length && m_chart.flagged[last + 1]) ++last;
      path += fmt::format("M{:.1f} 0V{}H{:.1f}V0Z", across(first, m_length) * k_units, k_units,
                          across(last, m_length) * k_units);
      first = last;
    }
    return path.empty() ? "" : R"(<path class="flag" d=")" + path + "\"/>\n";
  }

  // Each label has a row of its own at the top, so none can cover another. A narrow screen shows numbers.
  std::string marks() const {
    constexpr int k_row_height = 18;
    std::string leaders;
    std::string labels;
    for (std::size_t i = 0; i < m_chart.marks.size(); ++i) {
      const LineChart::Mark& mark = m_chart.marks[i];
      const double x = across(mark.index, m_length);
      const std::size_t row = i % 8 * k_row_height;
      leaders += fmt::format("<line class=\"leader wide\" x1=\"{0}\" x2=\"{0}\" y1=\"{1}\" y2=\"100%\"/>\n",
                             percent(x), row + 4);
      labels += fmt::format(
          "<text class=\"mark wide {0}\" x=\"{1}\" dx=\"{2}\" y=\"{3}\">{4}</text><circle class=\"dot wide\" "
          "cx=\"{1}\" cy=\"{5}\" r=\"4.5\"/>"
          "<g class=\"narrow\"><circle class=\"dot\" cx=\"{1}\" cy=\"{5}\" r=\"9\"/>"
          "<text class=\"numeral middle\" x=\"{1}\" y=\"{5}\" dy=\"4\">{6}</text></g>\n",
          x > 0.5 ? "end" : "start", percent(x), x > 0.5 ? -6 : 6, row + 15,
          html_text(shorten(mark.text, 44)), percent(down(mark.value)), i + 1);
    }
    return leaders + labels;
  }

  std::string key_to_marks() const {
    std::string items;
    for (const LineChart::Mark& mark : m_chart.marks) items += "<li>" + html_text(mark.text) + "</li>";
    return items.empty() ? "" : "<ol class=\"key narrow\">" + items + "</ol>\n";
  }

  const LineChart& m_given;
  std::size_t m_length;
  LineChart m_chart;
  Axis m_axis;
};

std::string upright(const char* kind, double fraction) {
  return fmt::format(R"(<line class="{0}" x1="{1}" x2="{1}" y2="100%"/>)", kind, percent(fraction));
}

}  // namespace

std::string html_figure(const LineChart& chart) {
  return length_of(chart) == 0 ? "" : LineFigure(chart).html();
}

std::string html_figure(const BarChart& chart) {
  if (chart.bars.empty()) return "";
  const bool has_limit = chart.limit && std::isfinite(*chart.limit);
  Extent extent;
  for (const BarChart::Bar& bar : chart.bars) extent.include(bar.value);
  if (has_limit) extent.include(*chart.limit);
  const Axis axis(extent, 5);

  std::string grid;
  std::string ticks;
  for (int step = 0; step <= axis.steps(); ++step) {
    const double value = axis.tick(step);
    grid += upright(value == 0 ? "axis" : "grid", axis.fraction(value));
    ticks += fmt::format(R"(<text class="middle" x="{}" y="15">{}</text>)", percent(axis.fraction(value)),
                         tick_label(value));
  }
  std::string html = "<figure class=\"bars\">\n" + caption(chart.title, "");
  if (has_limit) {
    html += fmt::format("<ul class=\"legend\"><li class=\"limit\">limit ({})</li></ul>\n",
                        show_number(*chart.limit));
  }
  html += "<div class=\"rows\">\n";
  for (const BarChart::Bar& bar : chart.bars) {
    const double zero = axis.fraction(0);
    const double end = std::isnan(bar.value) ? zero : axis.fraction(bar.value);
    const std::string figure =
        bar.text.empty() && std::isfinite(bar.value) ? show_number(bar.value) : bar.text;
    html += fmt::format(
        "<span class=\"name\">{0}</span><svg><title>{0}: {1}</title>{2}<rect class=\"{3}\" x=\"{4}\" "
        "width=\"{5}\" y=\"18%\" height=\"64%\" rx=\"2\"/>{6}</svg>"
        "<span class=\"value\">{1}</span>\n",
        html_text(bar.label), html_text(figure), grid, class_of(bar.tone), percent(std::min(zero, end)),
        percent(std::abs(end - zero)), has_limit ? upright("limit", axis.fraction(*chart.limit)) : "");
  }
  return html + fmt::format("<svg class=\"ticks\">{}</svg><p class=\"unit\">{}</p></div>\n</figure>\n", ticks,
                            html_text(chart.unit));
}

}  // namespace ddbcap::doc
