#pragma once

#include "plan/option.hpp"
#include "plan/plan.hpp"

// What to buy.
namespace ddbcap {

// The usual months ahead, with the tables run in these modes. It refers to the scenario.
Term term_of(const Scenario& scenario, const Modes& modes, Evaluator& evaluator);

struct Committed {
  Stage stage;             // without remedies where nothing is worth buying
  Option option;           // of the first month
  Dollars one_year_total;  // with no commitment longer than a year
  Dollars loss_if_halved;  // what the new commitments then cost, above having none
  Dollars term_saving;     // in the mean month of their terms
  bool declines = false;
};

// The best commitments on top of `from`, with modes and classes chosen again for them. Nothing is bought for
// a table that waits for measurement, or whose traffic is not given.
Committed commit(const ScenarioPtr& from, const Planner& planner, Reach reach);

// All stages in order of time: the plan's, `committed`, which is `commit` on its recommended settings, and
// then the measuring of the tables that wait for it, with what is bought for those.
std::vector<Stage> all_stages(const Plan& plan, const Committed& committed, const Planner& planner,
                              Reach reach);

}  // namespace ddbcap
