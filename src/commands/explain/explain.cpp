#include "commands/explain/explain.hpp"

#include <map>
#include <ranges>
#include <set>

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

std::vector<PatternSteps> explain_patterns(const Evaluation& evaluation, const std::set<std::string>& names) {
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
    if (!names.empty() && !names.contains(workload.patterns[p].name)) continue;
    PatternSteps& steps = all.emplace_back(
        PatternSteps{p, meter(workload.patterns[p], workload, evaluation.demand.contents, true).steps});
    for (const int place : evaluation.demand.patterns[p].streams) {
      const Stream& stream = evaluation.demand.streams[place];
      const auto [peak, is_new] = peaks.try_emplace(stream.shape);
      if (is_new) peak->second = peak_of(*stream.shape, workload.timeline);
      steps.peaks.push_back({stream.level * peak->second});
    }
    for (const auto& [key, part] : sums[p])
      steps.charges.push_back(charge_of(evaluation, std::get<0>(key), part));
  }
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
  std::vector<RunFigures> journeys = journey_figures(written->evaluation);
  std::set<std::string> names;
  if (!pattern.empty()) {
    std::vector<std::string> known = names_of(loaded.workload.patterns);
    known.append_range(names_of(journeys));
    if (!holds(known, pattern))
      throw InputError({}, "the workload has no pattern " + quote(pattern), suggest(pattern, known));
    std::erase_if(journeys, [&](const RunFigures& journey) { return journey.name != pattern; });
    names.insert(pattern);
    for (const RunFigures& journey : journeys) names.insert_range(journey.calls | std::views::keys);
  }
  return {std::move(evaluator), price_option(written, configured_modes(*written)),
          pattern.empty(),      explain_patterns(written->evaluation, names),
          std::move(journeys),  std::move(proposed)};
}

}  // namespace ddbcap
