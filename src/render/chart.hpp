#pragma once

#include <string>

#include "render/document.hpp"

// What the terminal's plot and the page's charts share.
namespace ddbcap::doc {

// The positions along the x axis: as many as the longest line has values.
std::size_t length_of(const LineChart& chart);

// The chart on `length` positions, each with the highest value of the stretch that it stands for, and flagged
// if any of that stretch is. Every list has that length, and a missing or infinite value is NaN.
LineChart resampled(const LineChart& chart, std::size_t length);

// The lowest and highest finite values met, zero among them.
struct Extent {
  double low = 0;
  double high = 0;

  void include(double value);
};

Extent extent_of(const LineChart& chart);

// Round ticks that cover an extent.
class Axis {
public:
  Axis(Extent extent, int most_steps);

  int steps() const { return m_steps; }
  double tick(int step) const { return (m_first + step) * m_step; }
  double fraction(double value) const;  // of the way from the first tick to the last

private:
  double m_step = 1;
  int m_first = 0;
  int m_steps = 1;
};

// At most about six characters: 250, 2.5k, 40M.
std::string tick_label(double value);

// Lines of at most `width` columns. Empty for a chart that has no values.
std::string terminal_plot(const LineChart& chart, int width, bool colour);

// A <figure>. Empty for a chart that has no values.
std::string html_figure(const LineChart& chart);
std::string html_figure(const BarChart& chart);

}  // namespace ddbcap::doc
