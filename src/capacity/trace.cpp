#include "capacity/trace.hpp"

#include <algorithm>
#include <limits>

#include "model/limits.hpp"

namespace ddbcap {
namespace {

float larger(float a, float b) {
  return a > b ? a : b;
}

float smaller(float a, float b) {
  return a < b ? a : b;
}

// The highest of the last fifteen minutes, by widening the window 1, 2, 4, 8, 15.
Series window_peaks(const Series& demand) {
  Series peaks = demand;
  Series wider(demand.size());
  for (std::size_t width = 1; width < service::k_scale_in_minutes;) {
    const std::size_t shift = std::min(width, service::k_scale_in_minutes - width);
    std::copy_n(peaks.begin(), std::min(shift, peaks.size()), wider.begin());
    for (std::size_t t = shift; t < peaks.size(); ++t) wider[t] = larger(peaks[t], peaks[t - shift]);
    peaks.swap(wider);
    width += shift;
  }
  return peaks;
}

}  // namespace

Trace::Trace(Series demand)
    : m_demand(std::move(demand)),
      m_peak(peak_of(m_demand)),
      m_mean(mean_of(m_demand, static_cast<int>(m_demand.size()))) {
  if (m_demand.size() == 1) return;
  m_recent_peaks = window_peaks(m_demand);
  // The first block, and a last one that is not whole, are never passed over.
  constexpr float k_loud = std::numeric_limits<float>::infinity();
  m_blocks.assign(m_demand.size() / k_block + 1, {k_loud, 0, k_loud, 0});
  for (std::size_t b = 1; b + 1 < m_blocks.size(); ++b) {
    const float* minutes = &m_demand[b * k_block];
    const float* recent = &m_recent_peaks[b * k_block];
    Block block{0, 0, 0, k_loud};
    for (int t = 0; t < k_block; ++t) {
      block.peak = larger(block.peak, minutes[t]);
      block.sum += minutes[t];
      block.alarm_high = larger(block.alarm_high, smaller(minutes[t], minutes[t - 1]));
      block.alarm_low = smaller(block.alarm_low, recent[t]);
    }
    m_blocks[b] = block;
  }
}

}  // namespace ddbcap
