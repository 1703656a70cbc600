#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/shared/journeys.hpp"
#include "plan/option.hpp"

namespace ddbcap {

// The figures between a workload and its bill, which `explain` puts into words.

struct PatternSteps {
  // What the pattern takes from one table or index in one region.
  struct Charge {
    std::string target;
    std::string region;
    bool is_global = false;
    Dimension dimension = Dimension::read;
    Units per_request;
    Units in_all;
    Dollars per_million;  // on-demand
    Dollars on_demand;
    std::optional<Dollars> of_capacity;  // where the table is provisioned
  };

  int pattern = 0;
  std::vector<std::string> metering;
  std::vector<Rate> peaks;  // of each of its streams
  std::vector<Charge> charges;
};

struct Explanation {
  std::unique_ptr<Evaluator> evaluator;
  Option configured;
  bool is_whole = true;  // and not of one pattern alone
  std::vector<PatternSteps> patterns;
  std::vector<RunFigures> journeys;
  Modes proposed;

  const Evaluation& evaluation() const { return configured.scenario->evaluation; }
  const Workload& workload() const { return configured.scenario->workload(); }
};

// Of one pattern or journey, or of all where `pattern` is empty. Throws InputError on an unknown one. It
// refers to the workload and the book.
Explanation explain(const Loaded& loaded, const PriceBook& book, const std::string& pattern,
                    const Progress& progress = {});

}  // namespace ddbcap
