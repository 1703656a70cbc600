#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/location.hpp"
#include "model/units.hpp"

namespace ddbcap {

// `proposed` is provisioned, on whatever policy ddbcap proposes.
enum class Mode { on_demand, provisioned, proposed };

constexpr const char* name_of(Mode mode) {
  return mode == Mode::on_demand ? "on-demand" : "provisioned";
}

struct ScheduledAction {
  std::string cron;  // one of these two
  std::string at;
  std::string timezone = "UTC";
  std::optional<double> min;
  std::optional<double> max;
  std::string from;  // in UTC; empty for always
  std::string until;

  bool fires_once() const { return cron.empty(); }
  const std::string& time() const { return fires_once() ? at : cron; }
  bool operator==(const ScheduledAction&) const = default;
};

// Provisioned capacity of one dimension. Fixed capacity has min equal to max and no target.
struct Policy {
  double min = 1;
  double max = 1;
  std::optional<Share> target;
  std::vector<ScheduledAction> schedule;
  std::optional<double> initial;
  Duration scale_in_cooldown{};
  Duration scale_out_cooldown{};
  bool disable_scale_in = false;

  bool is_fixed() const { return !target && schedule.empty(); }
  // The capacity that it is created with.
  double first() const { return std::clamp(initial.value_or(min), min, max); }
  bool operator==(const Policy&) const = default;
};

// "5 to 400 at 70%, 2 scheduled"
std::string describe(const Policy& policy);

using Policies = std::vector<ReadWrite<Policy>>;  // of a table and then each index

// The capacity settings of a table or GSI in one region.
struct Capacity {
  ReadWrite<std::optional<Policy>> policy;     // provisioned; where absent, the proposed one
  ReadWrite<std::optional<double>> max_units;  // on-demand
  Location at;
};

}  // namespace ddbcap
