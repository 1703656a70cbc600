#pragma once

#include <memory>
#include <vector>

#include "plan/scenario.hpp"

// The one choice of each table's mode, policies and class.
namespace ddbcap {

// One way to run a table.
struct Candidate {
  ScenarioPtr scenario;  // which has it in its class
  int place = 0;
  std::shared_ptr<const ModeResult> mode;
  bool keeps_capacity = false;
  bool holds = true;  // on-demand always does, since its limits have cures

  const TableResult& result() const { return scenario->evaluation.tables[place]; }
  TableClass table_class() const { return scenario->workload().tables[place].home().table_class; }
  Dollars cost() const { return mode->cost + result().services_cost; }
};

struct Choice {
  enum class Why {
    cheapest,
    already_paid,
    needs_on_demand,
    no_traffic,
    partly_measured,
    lacks_rates,
    waits_for_measurement
  };

  Candidate chosen;
  Why why = Why::cheapest;
  bool failed_before = false;        // its provisioned capacity did not hold
  bool short_at_high_guess = false;  // it holds only if the guesses are not high
  // What it was chosen among, in the class that it had.
  std::shared_ptr<const ModeResult> on_demand;
  std::shared_ptr<const ModeResult> proposed;
  std::shared_ptr<const ModeResult> measured;  // where those were tried
};

// How far a choice may go beyond mode and policies.
struct Reach {
  bool table_class = false;
  bool measured = false;     // runs measured traffic as high as its drawn months allow
  bool commitments = false;  // counts on buying the best ones
};

// What `optimize` adds to the plan before it commits.
constexpr Reach k_furthest{.table_class = true, .measured = true};

// For each table, the cheapest way that holds. What is configured stays unless something is cheaper.
std::vector<Choice> choose_settings(const ScenarioPtr& scenario, Evaluator& evaluator, Reach reach = {});

}  // namespace ddbcap
