#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "plan/uncertainty.hpp"

namespace ddbcap {

struct NamedCost {
  std::string name;
  Dollars cost;
  ReadWrite<Rate> units;
};

// The plan's choice for one table, with the figures behind it.
struct TableChoice {
  Mode mode = Mode::on_demand;
  Share utilization;  // of the proposed capacity, reads and writes weighted by price
  Share break_even;
  std::string reason;
  Dollars at_full_use;

  Dollars provisioned_at(Share used) const { return at_full_use / used; }
};

struct Estimate {
  std::unique_ptr<Evaluator> evaluator;
  std::unique_ptr<Planner> planner;
  ScenarioPtr written;
  Plan plan;
  std::vector<Stage> stages;  // the plan's, what follows measurement, and any commitments added
  // What `optimize` reaches without commitments. Nothing where that takes its long search of measured
  // traffic.
  std::optional<Dollars> optimized;

  Options options;
  ReadWrite<Share> break_even;
  std::vector<TableChoice> choices;
  std::vector<NamedCost> by_pattern;  // of the configured option at list prices, the dearest first
  std::vector<NamedCost> by_target;
  std::vector<NamedCost> by_charge;
  std::vector<WordedFinding> findings;
  std::vector<OneTime> one_time;
  std::vector<std::string> assumptions;
  std::string price_date;

  const std::optional<Option>& option(OptionKind kind) const { return options[static_cast<int>(kind)]; }
  const Workload& workload() const { return written->workload(); }
  const Evaluation& evaluation() const { return written->evaluation; }
};

// The result refers to the workload and the book, which must outlive it. `now` is an instant, which decides
// the waivers in force. Throws InputError on a missing price.
Estimate estimate(const Loaded& loaded, const PriceBook& book, std::int64_t now,
                  const Progress& progress = {});

// Adds the stages that commit money. They take another choice of settings, which an estimate alone saves.
void add_commitment_stages(Estimate& estimate);

// Every option, for a plan of the workload as it is written.
Options price_options(const ScenarioPtr& written, const Plan& plan, Evaluator& evaluator);

}  // namespace ddbcap
