#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evaluate/run_units.hpp"
#include "render/document.hpp"
#include "render/json.hpp"

// What every report says of the journeys.
namespace ddbcap {

// Of one run of a journey, or one request of a pattern.
struct RunFigures {
  std::string name;
  std::vector<std::pair<std::string, double>> calls;  // by pattern
  TargetUnits units;
  Dollars per_million;
  std::optional<Dollars> month;  // none without a rate
  bool is_recorded = false;
  bool is_incomplete = false;

  ReadWrite<Units> units_in_all() const;
};

std::vector<RunFigures> journey_figures(const Evaluation& evaluation);
std::vector<RunFigures> pattern_figures(const Evaluation& evaluation);

void add_journeys(doc::Document& document, const std::vector<RunFigures>& journeys, const Currency& currency);
doc::Table table_of_runs(const char* title, const std::vector<RunFigures>& all, const Currency& currency);
Json json_of(const std::vector<RunFigures>& journeys);
Json json_of(const TargetUnits& units);

}  // namespace ddbcap
