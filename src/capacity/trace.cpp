#include "capacity/trace.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <numeric>
#include <span>

#include "model/limits.hpp"
#include "model/wide_loops.hpp"

namespace ddbcap {
namespace {

constexpr auto larger = [](float a, float b) { return a > b ? a : b; };
constexpr auto smaller = [](float a, float b) { return a < b ? a : b; };

// Blocks are summed up a few at a time, so that the steps between stay in the processor's cache.
constexpr std::size_t k_blocks_at_once = 128;
constexpr std::size_t k_look_back = service::k_scale_in_minutes - 1;
using Chunk = std::array<float, k_blocks_at_once * Trace::k_block + k_look_back>;
using ByBlock = std::array<float, k_blocks_at_once>;

template <class Combine>
ByBlock by_block(const float* minutes, std::size_t blocks, Combine combine) {
  static_assert(Trace::k_block == 8);
  std::array<float, 4 * k_blocks_at_once> twos;
  std::array<float, 2 * k_blocks_at_once> fours;
  ByBlock eights{};
  for (std::size_t i = 0; i < 4 * blocks; ++i) twos[i] = combine(minutes[2 * i], minutes[2 * i + 1]);
  for (std::size_t i = 0; i < 2 * blocks; ++i) fours[i] = combine(twos[2 * i], twos[2 * i + 1]);
  for (std::size_t i = 0; i < blocks; ++i) eights[i] = combine(fours[2 * i], fours[2 * i + 1]);
  return eights;
}

// The highest of the last fifteen minutes, by widening the window 2, 4, 8, 15.
void find_recent_peaks(const float* minutes, std::size_t count, Chunk& peaks) {
  static_assert(service::k_scale_in_minutes == 15);
  const float* earliest = minutes - k_look_back;
  Chunk wider;
  for (std::size_t t = 0; t < count + 13; ++t) wider[t] = larger(earliest[t], earliest[t + 1]);
  for (std::size_t t = 0; t < count + 11; ++t) peaks[t] = larger(wider[t], wider[t + 2]);
  for (std::size_t t = 0; t < count + 7; ++t) wider[t] = larger(peaks[t], peaks[t + 4]);
  for (std::size_t t = 0; t < count; ++t) peaks[t] = larger(wider[t], wider[t + 7]);
}

DDBCAP_WIDE_LOOPS void sum_up(const float* minutes, std::span<Trace::Block> blocks) {
  const std::size_t count = blocks.size() * Trace::k_block;
  const ByBlock peaks = by_block(minutes, blocks.size(), larger);
  const ByBlock sums = by_block(minutes, blocks.size(), std::plus());
  Chunk levels;
  const float* before = minutes - 1;
  for (std::size_t t = 0; t < count; ++t) levels[t] = smaller(minutes[t], before[t]);
  const ByBlock highs = by_block(levels.data(), blocks.size(), larger);
  find_recent_peaks(minutes, count, levels);
  const ByBlock lows = by_block(levels.data(), blocks.size(), smaller);
  for (std::size_t b = 0; b < blocks.size(); ++b) blocks[b] = {peaks[b], sums[b], highs[b], lows[b]};
}

}  // namespace

Trace::Trace(Series demand)
    : m_demand(std::move(demand)),
      m_peak(peak_of(m_demand)),
      m_mean(mean_of(m_demand, static_cast<int>(m_demand.size()))) {
  if (m_demand.size() == 1) return;
  // Blocks with too little before them, and a last one that is not whole, are never passed over.
  constexpr float k_loud = std::numeric_limits<float>::infinity();
  constexpr std::size_t k_first = (k_look_back + k_block - 1) / k_block;
  const std::size_t whole = m_demand.size() / k_block;
  m_blocks.assign(whole + 1, {k_loud, 0, k_loud, 0});
  for (std::size_t b = k_first; b < whole; b += k_blocks_at_once)
    sum_up(&m_demand[b * k_block], std::span(m_blocks).subspan(b, std::min(k_blocks_at_once, whole - b)));
}

float Trace::recent_peak(int minute) const {
  const auto end = m_demand.begin() + minute + 1;
  return std::accumulate(end - std::min<int>(minute + 1, service::k_scale_in_minutes), end, 0.0F, larger);
}

}  // namespace ddbcap
