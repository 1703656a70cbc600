#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/estimate/estimate.hpp"

namespace ddbcap {

// An event, job or rise. Of one that repeats, it is the worst time.
struct SurgeOutcome {
  struct InMode {
    int minutes = 0;
    double throttled = 0;
    double demanded = 0;
    std::string reason;

    Share share() const { return Share(demanded > 0 ? throttled / demanded : 0); }
  };

  std::string name;
  double start = 0;  // an instant
  bool any_time = false;
  std::optional<double> every;
  bool is_brief = false;  // it lasts seconds, which no minute shows
  InMode configured, on_demand, provisioned;
  InMode planned;  // on the recommended settings
};

std::vector<SurgeOutcome> surge_outcomes(const Estimate& estimate);

}  // namespace ddbcap
