#include "model/policy.hpp"

#include <fmt/format.h>

#include <limits>

#include "model/text.hpp"

namespace ddbcap {

std::string describe(const Policy& policy) {
  if (policy.is_fixed()) return show_number(policy.first()) + " fixed";
  if (policy.min == policy.max && policy.schedule.empty()) return show_number(policy.min) + " throughout";
  return fmt::format("{} to {}{}{}", show_number(policy.min), show_number(policy.max),
                     policy.target ? " at " + show_percent(*policy.target) : "",
                     policy.schedule.empty() ? "" : fmt::format(", {} scheduled", policy.schedule.size()));
}

std::vector<Bounds> bounds_over_time(const Policy& policy) {
  std::vector<Bounds> all{{std::numeric_limits<int>::min(), policy.min, policy.max}};
  for (const ScheduledAction& action : policy.schedule) {
    for (const int minute : action.minutes) all.push_back({.minute = minute, .action = &action});
  }
  std::ranges::stable_sort(all, {}, &Bounds::minute);
  for (std::size_t i = 1; i < all.size(); ++i) {
    // A bound that is not named gives way to the one that is.
    const ScheduledAction& action = *all[i].action;
    all[i].max = action.max.value_or(std::max(all[i - 1].max, action.min.value_or(0)));
    all[i].min = action.min.value_or(std::min(all[i - 1].min, all[i].max));
  }
  return all;
}

}  // namespace ddbcap
