#include "policy/room.hpp"

#include <algorithm>
#include <cmath>

#include "capacity/autoscaling.hpp"

namespace ddbcap {
namespace {

double second_digit_of(double units) {
  double step = 1;
  while (std::isfinite(units) && units >= step * 100) step *= 10;
  return step;
}

}  // namespace

double round_up(double units) {
  const double step = second_digit_of(units);
  return capacity_for(units, step) * step;
}

double round_down(double units) {
  const double step = second_digit_of(units);
  return std::max(1.0, std::floor(units / step) * step);
}

double roomy_maximum(const Policy& policy, double peak, double planned, double quota) {
  constexpr double k_times_the_peak = 5;
  constexpr double k_least = 100;
  double needed = std::max({capacity_for(peak, *policy.target), policy.min, policy.initial.value_or(0)});
  for (const ScheduledAction& action : policy.schedule) needed = std::max(needed, *action.min);
  const double wanted = std::max(planned * k_times_the_peak, k_least);
  const double step = second_digit_of(wanted) * 10;
  const double roomy = std::max(capacity_for(wanted, step) * step, round_up(needed));
  return std::min(roomy, needed <= quota ? quota : round_up(needed));
}

}  // namespace ddbcap
