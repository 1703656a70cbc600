#include "commands/explain/explain.hpp"

#include <map>

#include "input/diagnostics.hpp"
#include "traffic/calendar.hpp"

namespace ddbcap {
namespace {

// An item type at a time is how units are counted; a table or index at a time is how they are billed.
using Sums = std::map<std::tuple<std::size_t, int, int, Dimension>, Contribution>;

PatternSteps::Charge charge_of(const Evaluation& evaluation, std::size_t place, const Contribution& part) {
  const Table& table = evaluation.workload->tables[place];
  const TableResult& result = evaluation.tables[place];
  const PatternDemand& demand = evaluation.demand.patterns[part.pattern];
  const Replica& site = table.replicas[part.replica];
  const Units units{part.units.total() + part.units.outside_month()};
  const Dollars price = evaluation.prices.of_throughput(site, Mode::on_demand, part.dimension,
                                                        table.bills_replicated(part.target));
  PatternSteps::Charge charge{table.target_name(part.target),
                              site.region,
                              table.is_global(),
                              part.dimension,
                              units / (demand.requests.total() + demand.requests.outside_month()),
                              units,
                              price * 1e6,
                              price * units.value};
  if (result.configured->mode() == Mode::provisioned)
    charge.of_capacity =
        result.cost_of(part, table) + evaluation.cost_outside_month(static_cast<int>(place), part);
  return charge;
}

std::vector<PatternSteps> explain_patterns(const Evaluation& evaluation, const std::string& name) {
  const Workload& workload = *evaluation.workload;
  std::vector<Sums> sums(workload.patterns.size());
  for (std::size_t t = 0; t < evaluation.tables.size(); ++t) {
    for (const Contribution& part : evaluation.tables[t].demand.contributions) {
      if (part.pattern < 0) continue;
      const auto [sum, is_new] =
          sums[part.pattern].try_emplace({t, part.replica, part.target, part.dimension}, part);
      if (!is_new) sum->second.units += part.units;
    }
  }
  std::vector<PatternSteps> all;
  std::map<const Shape*, double> peaks;
  for (int p = 0; p < std::ssize(workload.patterns); ++p) {
    if (!name.empty() && workload.patterns[p].name != name) continue;
    const PatternDemand& demand = evaluation.demand.patterns[p];
    const auto [peak, is_new] = peaks.try_emplace(demand.shape);
    if (is_new) peak->second = peak_of(*demand.shape, workload.timeline);
    PatternSteps& steps = all.emplace_back(
        PatternSteps{p,
                     meter(workload.patterns[p], workload, evaluation.demand.contents, true).steps,
                     {demand.level * peak->second}});
    for (const auto& [key, part] : sums[p])
      steps.charges.push_back(charge_of(evaluation, std::get<0>(key), part));
  }
  if (all.empty() && !name.empty())
    throw InputError({}, "the workload has no pattern " + quote(name),
                     suggest(name, names_of(workload.patterns)));
  return all;
}

}  // namespace

Explanation explain(const Loaded& loaded, const PriceBook& book, const std::string& pattern,
                    const Progress& progress) {
  auto evaluator = std::make_unique<Evaluator>(book, progress);
  const ScenarioPtr written = scenario_of(loaded, *evaluator);
  Modes proposed(pattern.empty() ? loaded.workload.tables.size() : 0);
  for_each_index(proposed.size(), [&](std::size_t t) {
    proposed[t] = evaluator->proposed(written->evaluation, static_cast<int>(t));
  });
  return {std::move(evaluator), price_option(written, configured_modes(*written)), pattern.empty(),
          explain_patterns(written->evaluation, pattern), std::move(proposed)};
}

}  // namespace ddbcap
