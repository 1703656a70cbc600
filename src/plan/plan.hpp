#pragma once

#include <vector>

#include "findings/waivers.hpp"
#include "plan/choice.hpp"
#include "plan/remedy.hpp"

namespace ddbcap {

enum class When { now, next, once_measured, once_proven };

const char* describe(When when);

// Remedies that are taken together, and the workload once they and all before them are.
struct Stage {
  ScenarioPtr scenario;
  std::vector<Remedy> remedies;
  When when = When::now;
};

// What to do with a workload. `estimate`, `review`, `optimize` and `emit` all show it.
struct Plan {
  Stage required;                  // what a launch cannot do without; the first stage begins with these
  std::vector<Finding> incurable;  // what still blocks it afterwards
  std::vector<Finding> questions;  // what does so too, but only because the workload does not say
  Stage launch;                    // those, and the start of the tables that wait for measurement
  std::vector<Choice> choices;     // made after the launch's remedies
  std::vector<Stage> stages;       // in order of time, up to the recommended settings

  const ScenarioPtr& recommended() const { return stages.back().scenario; }
};

// It refers to the evaluator and the workload. `now` is an instant, and decides which waivers are in force.
class Planner {
public:
  Planner(Evaluator& evaluator, const Workload& written, std::int64_t now)
      : m_evaluator(evaluator), m_waivers(written, now) {}

  // Cures come first, and then the choice of each table's settings.
  Plan plan(const ScenarioPtr& written) const;
  // The same launch, with a choice that may go further.
  Plan going_further(Plan plan, Reach reach) const;
  // What follows once the tables that wait for measurement have had it. Nothing where none waits.
  std::optional<Stage> once_measured(const ScenarioPtr& from, Reach reach = {}) const;
  // Makes the choices, which were made in `from`, and cures what they uncover.
  Stage switched(const ScenarioPtr& from, const std::vector<Choice>& choices) const;

  Evaluator& evaluator() const { return m_evaluator; }
  const Waivers& waivers() const { return m_waivers; }

private:
  std::vector<Finding> blocking(const Scenario& scenario) const;
  bool take(Stage& stage, std::vector<Remedy> remedies) const;
  std::vector<Remedy> capacity_cures(const ScenarioPtr& scenario, const std::vector<Finding>& findings) const;
  void cure(Stage& stage) const;
  Stage launch_after(Stage required) const;

  Evaluator& m_evaluator;
  Waivers m_waivers;
};

}  // namespace ddbcap
