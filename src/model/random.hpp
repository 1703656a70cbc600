#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <string_view>

namespace ddbcap {

// FNV-1a: unlike std::hash, the same on every platform.
constexpr std::uint64_t stable_hash(std::string_view text, std::uint64_t hash = 14695981039346656037ULL) {
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 1099511628211ULL;
  return hash;
}

// Draws seeded by a name, so that adding one input moves no other. The standard fixes the engine's
// output but not that of its distributions, so those are avoided.
class Random {
public:
  explicit Random(std::string_view name, std::uint64_t variant = 0) : m_engine(stable_hash(name) + variant) {}

  double uniform() { return static_cast<double>(m_engine() >> 11) * 0x1p-53; }
  double between(double low, double high) { return low + (high - low) * uniform(); }
  int below(int bound) { return static_cast<int>(uniform() * bound); }

  // Near normal, with mean 0 and deviation 1: the sum of four uniform draws.
  double normal() {
    const std::uint64_t bits = m_engine();
    const std::uint64_t sum = (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
    return (static_cast<double>(sum) / 0xffff - 2) * std::numbers::sqrt3;
  }

private:
  std::mt19937_64 m_engine;
};

}  // namespace ddbcap
