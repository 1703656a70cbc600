#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plan/commit.hpp"
#include "plan/uncertainty.hpp"

namespace ddbcap {

// A remedy, and what it does to the bill when it is taken alone.
struct Advice {
  Remedy remedy;
  Dollars saving;
  Dollars total;  // of the month, once it is taken
};

// What one table pays for and does not need. A table's entries are priced one on top of another, so all add
// up.
struct Waste {
  RemedyId id;
  int table = 0;
  std::string target;
  Dollars saving;
};

struct TableRisk {
  struct Point {
    RiskPoint point;
    Dollars cost;
  };
  struct Lane {
    std::string name;
    int months = 0;
    std::vector<Point> points;
  };

  std::string table;
  Share risk;
  bool in_plan = false;
  std::vector<Lane> lanes;
};

// The plan, taken as far as it goes.
struct OptimizedPlan {
  std::unique_ptr<Evaluator> evaluator;
  std::unique_ptr<Planner> planner;
  ScenarioPtr written;
  Plan estimated;  // as `estimate` shows it
  Plan plan;
  Committed committed;
};

// It refers to the workload and the book. `now` is an instant, which decides the waivers in force.
OptimizedPlan optimize_plan(const Loaded& loaded, const PriceBook& book, std::int64_t now,
                            const Progress& progress = {});

struct Optimization : OptimizedPlan {
  Option today;
  Option planned;
  std::vector<Stage> stages;
  std::vector<std::string> adds;  // to the plan of `estimate`
  std::vector<Advice> actions;    // the largest saving first
  Dollars design_together;        // the saving of all design changes that go together
  std::vector<std::string>
      unmeasured;            // tables that keep their capacity, since not all of their traffic is known
  std::vector<Waste> waste;  // the largest first
  std::vector<std::string> unpriced;
  std::vector<TableRisk> risks;
  std::optional<Uncertainty> uncertainty;
  std::vector<std::string> assumptions;
};

Optimization optimize(const Loaded& loaded, const PriceBook& book, std::int64_t now,
                      const Progress& progress = {});

// The chance that a month has some throttling, for the table where it is highest.
struct PlanRisk {
  std::optional<Share> share;        // only where every table's is known
  std::vector<std::string> unknown;  // a sentence for each cause
};

PlanRisk risk_of(const Option& option, const Plan& plan);

}  // namespace ddbcap
