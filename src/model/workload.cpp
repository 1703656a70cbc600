#include "model/workload.hpp"

#include <tuple>

namespace ddbcap {

bool Curve::same_shape(const Curve& other) const {
  const auto parts = [](const Curve& c) {
    return std::tie(c.timezone, c.daily, c.daily_steps, c.weekly, c.points, c.events, c.noise.value);
  };
  // Noise is seeded by the name.
  return parts(*this) == parts(other) && same_series(file, other.file) && (noise == 0 || name == other.name);
}

bool Workload::has_guesses() const {
  return std::ranges::any_of(patterns, [](const Pattern& pattern) { return pattern.guess.has_value(); });
}

}  // namespace ddbcap
