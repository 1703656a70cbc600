#pragma once

#include <array>
#include <string>

#include "model/units.hpp"

namespace ddbcap {

// What turns a request away. `index` is a GSI that falls behind, and so throttles its table's writes.
enum class Limit { key, quota, maximum, growth, provisioned, index };
inline constexpr std::array k_limits{Limit::key,    Limit::quota,       Limit::maximum,
                                     Limit::growth, Limit::provisioned, Limit::index};

// One value for each limit.
template <class T>
struct ByLimit {
  std::array<T, k_limits.size()> values;

  T& operator[](Limit limit) { return values[static_cast<int>(limit)]; }
  const T& operator[](Limit limit) const { return values[static_cast<int>(limit)]; }
};

// AWS's name for it, such as IndexWriteKeyRangeThroughputExceeded.
std::string throttling_reason(Limit limit, bool is_index, Dimension dimension);
const char* describe(Limit limit);

}  // namespace ddbcap
