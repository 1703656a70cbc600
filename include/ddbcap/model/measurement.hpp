#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ddbcap {

// A measured series on an even grid, with its gaps filled.
struct Measurement {
  std::int64_t start = 0;     // minutes since 1970, UTC
  int period = 1;             // minutes per value
  std::vector<float> values;  // per second, each the mean of its period
  // How the file was read, where that moves a result: gaps, repeats, a coarse period, an assumed zone.
  std::vector<std::string> notes;
  // Throttled events recorded beside the series. Above zero, the series understates demand.
  double throttle_events = 0;

  int minutes() const { return period * static_cast<int>(values.size()); }
  bool operator==(const Measurement&) const = default;
};

}  // namespace ddbcap
