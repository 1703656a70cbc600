#include "model/policy.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace ddbcap {

std::string describe(const Policy& policy) {
  if (policy.is_fixed()) return show_number(policy.first()) + " fixed";
  if (policy.min == policy.max && policy.schedule.empty()) return show_number(policy.min) + " throughout";
  return fmt::format("{} to {}{}{}", show_number(policy.min), show_number(policy.max),
                     policy.target ? " at " + show_percent(*policy.target) : "",
                     policy.schedule.empty() ? "" : fmt::format(", {} scheduled", policy.schedule.size()));
}

}  // namespace ddbcap
