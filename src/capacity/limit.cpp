#include "capacity/limit.hpp"

#include <fmt/format.h>

namespace ddbcap {

std::string throttling_reason(Limit limit, bool is_index, Dimension dimension) {
  // AWS names no reason for outrunning on-demand growth. It is partitions that run out, so KeyRange is
  // likely.
  const char* suffix = "KeyRangeThroughputExceeded";
  if (limit == Limit::quota) suffix = "AccountLimitExceeded";
  if (limit == Limit::maximum) suffix = "MaxOnDemandThroughputExceeded";
  if (limit == Limit::provisioned) suffix = "ProvisionedThroughputExceeded";
  return fmt::format("{}{}{}", is_index ? "Index" : "Table", dimension == Dimension::read ? "Read" : "Write",
                     suffix);
}

const char* describe(Limit limit) {
  switch (limit) {
    case Limit::key:
      return "one key's partition";
    case Limit::quota:
      return "the table quota";
    case Limit::maximum:
      return "the on-demand maximum";
    case Limit::growth:
      return "on-demand growth";
    case Limit::provisioned:
      return "provisioned capacity";
    case Limit::index:
      break;
  }
  return "a GSI that falls behind";
}

}  // namespace ddbcap
