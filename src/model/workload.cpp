#include "model/workload.hpp"

#include <tuple>
#include <utility>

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
  const auto is_guessed = [](const Caller& one) { return one.level.guess.has_value(); };
  return std::ranges::any_of(patterns, is_guessed) || std::ranges::any_of(journeys, is_guessed);
}

const Journey* Workload::journey_of(int caller) const {
  return caller < std::ssize(patterns) ? nullptr : &journeys[caller - patterns.size()];
}

const Caller& Workload::caller(int place) const {
  if (const Journey* journey = journey_of(place)) return *journey;
  return patterns[place];
}

Caller& Workload::caller(int place) {
  return const_cast<Caller&>(std::as_const(*this).caller(place));
}

Pattern Workload::as_called(const Journey& journey, const Call& call) const {
  Pattern pattern = patterns[call.pattern];
  if (!journey.region.empty()) pattern.region = journey.region;
  if (call.recorded) pattern.cases = call.recorded->cases;
  return pattern;
}

}  // namespace ddbcap
