#include "render/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/text.hpp"

namespace ddbcap::doc {
namespace {

// Beyond these, the arithmetic of ticks would overflow.
constexpr double k_largest = 1e300;
constexpr double k_smallest = 1e-300;

// Where `values` is highest from `first` up to `end`; `end` if it has no finite value there.
std::size_t peak_of(const std::vector<double>& values, std::size_t first, std::size_t end) {
  std::size_t peak = end;
  for (std::size_t i = first; i < std::min(end, values.size()); ++i) {
    if (std::isfinite(values[i]) && (peak == end || values[i] > values[peak])) peak = i;
  }
  return peak;
}

}  // namespace

std::size_t length_of(const LineChart& chart) {
  std::size_t length = 0;
  for (const LineChart::Line& line : chart.lines) length = std::max(length, line.values.size());
  return length;
}

LineChart resampled(const LineChart& chart, std::size_t length) {
  LineChart result{
      .title = chart.title, .x_unit = chart.x_unit, .y_unit = chart.y_unit, .flag_name = chart.flag_name};
  const std::size_t given = length_of(chart);
  if (given == 0 || length == 0) return result;
  for (const LineChart::Line& line : chart.lines) result.lines.push_back({line.name});
  for (std::size_t position = 0; position < length; ++position) {
    const std::size_t first = position * given / length;
    const std::size_t end = std::max(first + 1, (position + 1) * given / length);
    for (std::size_t line = 0; line < chart.lines.size(); ++line) {
      const std::vector<double>& values = chart.lines[line].values;
      const std::size_t peak = peak_of(values, first, end);
      result.lines[line].values.push_back(peak < end ? values[peak]
                                                     : std::numeric_limits<double>::quiet_NaN());
    }
    bool flagged = false;
    for (std::size_t i = first; i < std::min(end, chart.flagged.size()); ++i)
      flagged = flagged || chart.flagged[i];
    result.flagged.push_back(flagged);
    // The label says when the value shown was reached.
    const std::size_t labelled = std::min(peak_of(chart.lines.front().values, first, end), end - 1);
    result.x_labels.push_back(labelled < chart.x_labels.size() ? chart.x_labels[labelled] : "");
  }
  for (const LineChart::Mark& mark : chart.marks) {
    if (mark.index >= given || !std::isfinite(mark.value)) continue;
    result.marks.push_back({((mark.index + 1) * length - 1) / given, mark.value, mark.text});
  }
  return result;
}

void Extent::include(double value) {
  if (!std::isfinite(value)) return;
  low = std::min(low, std::max(value, -k_largest));
  high = std::max(high, std::min(value, k_largest));
}

Extent extent_of(const LineChart& chart) {
  Extent extent;
  for (const LineChart::Line& line : chart.lines) {
    for (const double value : line.values) extent.include(value);
  }
  for (const LineChart::Mark& mark : chart.marks) extent.include(mark.value);
  return extent;
}

Axis::Axis(Extent extent, int most_steps) {
  const double least_step = (extent.high - extent.low) / most_steps;
  if (least_step < k_smallest) return;
  // Keeps a value that is on a tick, but for rounding error, from taking one more.
  constexpr double k_slack = 1e-9;
  const double decade = std::pow(10.0, std::floor(std::log10(least_step)));
  for (const double multiple : {1.0, 2.0, 2.5, 5.0, 10.0}) {
    m_step = multiple * decade;
    if (m_step >= least_step * (1 - k_slack)) break;
  }
  m_first = static_cast<int>(std::floor(extent.low / m_step + k_slack));
  m_steps = static_cast<int>(std::ceil(extent.high / m_step - k_slack)) - m_first;
}

double Axis::fraction(double value) const {
  return std::clamp((value / m_step - m_first) / m_steps, 0.0, 1.0);
}

std::string tick_label(double value) {
  const double size = std::abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return fmt::format("{:.2g}", value);
  return size >= 1e3 && size < 1e6 ? show_number(value / 1e3) + "k" : show_count(value);
}

}  // namespace ddbcap::doc
