#include "analysis/explain.hpp"

#include "input/diagnostics.hpp"

namespace ddbcap {
namespace {

// An item type at a time is how units are counted; a table or index at a time is how they are billed.
using Sums = std::map<std::tuple<std::size_t, int, int, Dimension>, Contribution>;

PatternSteps::Charge charge_of(const Study& study, std::size_t place, const Contribution& part) {
  const Table& table = study.workload->tables[place];
  const TableResult& result = study.tables[place];
  const PatternDemand& demand = study.demand.patterns[part.pattern];
  const Replica& site = table.replicas[part.replica];
  const Units units{part.per_month + part.one_time};
  const Dollars price =
      study.prices.of_throughput(site, Mode::on_demand, part.dimension, table.bills_replicated(part.target));
  PatternSteps::Charge charge{table.target_name(part.target),
                              site.region,
                              table.is_global(),
                              part.dimension,
                              units / (demand.requests_per_month() + demand.one_time_requests()),
                              units,
                              price * 1e6,
                              price * units.value};
  if (result.configured->mode == Mode::provisioned)
    charge.of_capacity = result.cost_of(part, table) + result.one_time_cost_of(part, table);
  return charge;
}

}  // namespace

std::vector<PatternSteps> explain_patterns(const Study& study, const std::string& name) {
  const Workload& workload = *study.workload;
  std::vector<Sums> sums(workload.patterns.size());
  for (std::size_t t = 0; t < study.tables.size(); ++t) {
    for (const Contribution& part : study.tables[t].contributions) {
      if (part.pattern < 0) continue;
      const auto [sum, is_new] =
          sums[part.pattern].try_emplace({t, part.replica, part.target, part.dimension}, part);
      if (is_new) continue;
      sum->second.per_month += part.per_month;
      sum->second.one_time += part.one_time;
    }
  }
  std::vector<PatternSteps> all;
  for (int p = 0; p < std::ssize(workload.patterns); ++p) {
    if (!name.empty() && workload.patterns[p].name != name) continue;
    const PatternDemand& demand = study.demand.patterns[p];
    PatternSteps& steps = all.emplace_back(
        PatternSteps{p,
                     meter(workload.patterns[p], workload, study.demand.contents, true).steps,
                     {demand.level * demand.shape->peak}});
    for (const auto& [key, part] : sums[p]) steps.charges.push_back(charge_of(study, std::get<0>(key), part));
  }
  if (all.empty() && !name.empty())
    throw InputError({}, "the workload has no pattern " + quote(name),
                     suggest(name, names_of(workload.patterns)));
  return all;
}

std::vector<std::pair<std::string, ReadWrite<Units>>> units_by_target(const Study& study, int pattern) {
  std::map<std::pair<int, int>, ReadWrite<Units>> sums;
  for (const Draw& draw : study.demand.patterns[pattern].metered.draws) {
    for (const Dimension d : k_dimensions) sums[{draw.table, draw.target}][d] += draw.units[d];
  }
  std::vector<std::pair<std::string, ReadWrite<Units>>> named;
  named.reserve(sums.size());
  for (const auto& [target, sum] : sums)
    named.emplace_back(study.workload->tables[target.first].target_name(target.second), sum);
  return named;
}

}  // namespace ddbcap
