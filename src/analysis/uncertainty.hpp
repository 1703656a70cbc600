#pragma once

#include "analysis/estimate.hpp"

namespace ddbcap {

// What rates that are guesses do to the configured bill.
struct Uncertainty {
  struct Input {
    std::string name;
    Dollars low;  // the change in the bill at its low and its high value
    Dollars high;
  };
  struct Regret {
    OptionKind option;
    Dollars worst;  // the most that it costs above the best choice, at the 10th, 50th or 90th percentile
  };

  Dollars p10, p50, p90;
  std::optional<Share> over_budget;
  std::vector<Input> inputs;    // the widest first
  std::vector<Regret> regrets;  // the least first
};

// Nothing where no rate is a guess.
std::optional<Uncertainty> weigh_guesses(const Estimate& likely);

// With every guess at one position, from -1 (low) through 0 (likely) to 1 (high).
Workload at_position(const Workload& likely, double position);

}  // namespace ddbcap
