#pragma once

#include <memory>
#include <string>
#include <vector>

#include "plan/option.hpp"
#include "plan/remedy.hpp"

namespace ddbcap {

// The option that `emit` is asked for. It refers to the workload and the book.
struct Chosen {
  std::unique_ptr<Evaluator> evaluator;
  std::string name;
  ScenarioPtr written;
  Option option;
  ScenarioPtr planned;        // with the option's settings made, and its quotas granted
  std::vector<Remedy> steps;  // the plan's, for an option that follows it, and the quotas to ask for
  std::vector<Finding> incurable;
  std::vector<Finding> questions;
  bool lacks_prewarming = false;        // which only the plan has among its edits
  std::shared_ptr<const Loaded> today;  // the workload with the settings that its files give its tables

  const Workload& workload() const { return option.scenario->workload(); }
  // The warm throughput that the option asks of a table or GSI.
  ReadWrite<double> warm(int place, int target) const;
};

// One of estimate's options, or optimize's "plan" or "committed-plan". Throws InputError where it is not
// sold. `now` is an instant, which decides the waivers in force.
Chosen choose_option(const Loaded& loaded, const PriceBook& book, const std::string& name, std::int64_t now,
                     const Progress& progress = {});

// What the option counts on, apart from the tables' settings.
std::vector<std::string> needs_of(const Chosen& chosen);

}  // namespace ddbcap
