#pragma once

#include "analysis/design_changes.hpp"
#include "analysis/risk.hpp"
#include "analysis/uncertainty.hpp"

namespace ddbcap {

// A workload with settings applied, and what it then costs.
struct Plan {
  std::vector<Setting> settings;
  std::unique_ptr<Loaded> loaded;
  std::unique_ptr<Study> study;
  Option option;
  Share risk;  // the highest, over its tables, of throttling in a month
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

struct Optimization {
  std::unique_ptr<Study> current;
  Dollars current_total;
  Share current_throttled;
  std::vector<Advice> actions;  // the largest saving first
  Plan plan;
  Plan committed_plan;
  Dollars one_year_total;   // of the committed plan, with no commitment longer than a year
  Dollars loss_if_halved;   // what the new commitments then cost, above having none
  Dollars design_together;  // the saving of all design changes that go together
  std::vector<TableRisk> risks;
  std::optional<Uncertainty> uncertainty;
  std::vector<std::string> assumptions;
};

Optimization optimize(const Loaded& loaded, const PriceBook& book, const Progress& progress = {});

}  // namespace ddbcap
