#include "model/workload.hpp"

#include <tuple>

namespace ddbcap {

bool Curve::same_shape(const Curve& other) const {
  const auto parts = [](const Curve& c) {
    return std::tie(c.timezone, c.daily, c.daily_steps, c.weekly, c.points, c.events, c.noise.value);
  };
  return parts(*this) == parts(other) && same_series(file, other.file);
}

Commitments Commitments::held_in(const Window& month) const {
  const auto has_expired = [&](const std::optional<std::int64_t>& until) {
    return until && *until < month.start + month.minutes / 2;
  };
  Commitments held = *this;
  std::erase_if(held.reserved, [&](const Reservation& one) { return has_expired(one.until); });
  if (has_expired(savings_plan_until)) held = {std::move(held.reserved)};
  return held;
}

const Curve* Workload::default_curve() const {
  const auto found = std::ranges::find(curves, "default", &Curve::name);
  return found == curves.end() ? nullptr : &*found;
}

bool Workload::has_guesses() const {
  return std::ranges::any_of(patterns, [](const Pattern& pattern) { return pattern.guess.has_value(); });
}

}  // namespace ddbcap
