#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plan/remedy.hpp"
#include "plan/scenario.hpp"

namespace ddbcap {

// `remedy.table` is a place in the part that was advised on.
struct PricedRemedy {
  Remedy remedy;
  Dollars saving;
};

struct DesignAdvice {
  std::vector<PricedRemedy> changes;  // each made alone, the largest saving first
  Dollars together;                   // savings overlap, so this is less than their sum
  std::vector<std::string> unpriced;  // a sentence for each change that could not be evaluated
};

// What a changed part takes off the whole bill.
using SavingOf = std::function<Dollars(const Scenario&)>;

// The design changes that pay, or cure a hot key, and add no risk. `by_settings` is the part's list cost on
// the plan's settings, which a second table must beat.
DesignAdvice advise_design(const ScenarioPtr& part, Dollars by_settings, const SavingOf& saving_of,
                           Evaluator& evaluator);

}  // namespace ddbcap
