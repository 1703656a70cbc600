#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/option.hpp"

namespace ddbcap {

// One for each OptionKind; nothing where it is not sold.
using Options = std::array<std::optional<Option>, k_option_kinds.size()>;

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
std::optional<Uncertainty> weigh_guesses(const Options& options, Evaluator& evaluator);

}  // namespace ddbcap
