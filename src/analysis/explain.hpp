#pragma once

#include "analysis/study.hpp"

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
  Rate peak;
  std::vector<Charge> charges;
};

// Of one pattern, or of all where `name` is empty. Throws InputError on an unknown one.
std::vector<PatternSteps> explain_patterns(const Study& study, const std::string& name);

// The mean units that one request takes from each table and index, by name.
std::vector<std::pair<std::string, ReadWrite<Units>>> units_by_target(const Study& study, int pattern);

}  // namespace ddbcap
