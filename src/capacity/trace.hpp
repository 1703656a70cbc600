#pragma once

#include <vector>

#include "traffic/series.hpp"

namespace ddbcap {

// Demand, in units a second, with the summaries that let a simulation pass over quiet minutes.
class Trace {
public:
  static constexpr int k_block = 8;
  struct Block {
    float peak;
    float sum;
    float alarm_high;  // the highest level that two minutes running both reach
    float alarm_low;   // the lowest level that fifteen minutes running all stay within
  };

  explicit Trace(Series demand);

  const Series& demand() const { return m_demand; }
  float recent_peak(int minute) const;  // of the fifteen minutes that end with it
  const std::vector<Block>& blocks() const { return m_blocks; }
  double peak() const { return m_peak; }
  double mean() const { return m_mean; }

private:
  Series m_demand;
  std::vector<Block> m_blocks;
  double m_peak;
  double m_mean;
};

}  // namespace ddbcap
