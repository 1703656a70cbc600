#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ddbcap {

// A measured series on an even grid, with its gaps filled.
struct Measurement {
  std::int64_t start = 0;        // minutes since 1970, UTC
  int period = 1;                // minutes per value
  std::vector<float> values;     // per second, each the mean of its period
  std::string timezone = "UTC";  // the clock that its days follow
  // How the file was read, where that moves a result: gaps, repeats, a coarse period, an assumed zone.
  std::vector<std::string> notes;
  // Throttled events recorded beside the series. Above zero, the series understates demand.
  double throttle_events = 0;
  double filled_share = 0;                  // of its values, that are taken from their neighbours
  bool is_partial = false;                  // CloudWatch says that it left out points
  std::optional<double> recorded_capacity;  // the mean of the provisioned units beside it

  int minutes() const { return period * static_cast<int>(values.size()); }
  bool operator==(const Measurement&) const = default;
};

// The same values at the same times, however they were read. Either may be absent.
inline bool same_series(const std::shared_ptr<const Measurement>& a,
                        const std::shared_ptr<const Measurement>& b) {
  return a && b ? a->start == b->start && a->period == b->period && a->values == b->values : a == b;
}

}  // namespace ddbcap
