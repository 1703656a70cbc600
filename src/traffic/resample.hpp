#pragma once

#include "model/random.hpp"
#include "traffic/series.hpp"

namespace ddbcap {

// Makes other months of the same service from one measured series: its calm days in another order, with
// its surges drawn again, moved, and a little larger or smaller.
class Resampler {
public:
  Resampler(const Series& series, const Window& window, const std::string& zone);

  Series draw(Random& random) const;
  // The series without the surges that come at no fixed time.
  Series calm() const { return on_window(m_calm); }

private:
  struct MeasuredSurge {
    Series extra;  // in each minute, as a multiple of the level beneath it
    float level;
  };

  double fitted_growth() const;
  Series on_window(Series by_clock) const;
  void find_surges(const Series& measured, const Series& expected);
  Series shuffled_days(Random& random) const;

  // Days are lined up by the local clock. Its minute for each of the window's; empty if it never changes.
  std::vector<int> m_clock;
  Series m_calm;
  std::vector<MeasuredSurge> m_surges;
  double m_growth = 1;  // the power of the level beneath it by which a surge grows, from 0 to 1
  float m_floor = 0;    // the least level that a surge is measured against
  int m_quietest = 0;   // the minute of the day at which days are joined
};

}  // namespace ddbcap
