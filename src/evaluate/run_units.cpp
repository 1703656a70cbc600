#include "evaluate/run_units.hpp"

#include <algorithm>

namespace ddbcap {
namespace {

// Calls visit(request, draw, times) for each draw of one request or run.
template <class Visit>
void each_draw_of_run(const Evaluation& evaluation, int caller, Visit visit) {
  if (evaluation.workload->journey_of(caller) == nullptr) {
    for (const Draw& draw : evaluation.demand.patterns[caller].metered->draws)
      visit(evaluation.workload->patterns[caller], draw, 1.0);
    return;
  }
  for (const Stream& stream : streams_from(evaluation.demand, caller)) {
    for (const Draw& draw : stream.metered->draws) visit(*stream.request, draw, stream.times);
  }
}

}  // namespace

TargetUnits units_by_target(const Evaluation& evaluation, int caller) {
  std::map<std::pair<int, int>, ReadWrite<Units>> sums;
  each_draw_of_run(evaluation, caller, [&](const Pattern& /*request*/, const Draw& draw, double times) {
    for (const Dimension d : k_dimensions) sums[{draw.table, draw.target}][d] += draw.units[d] * times;
  });
  TargetUnits named;
  named.reserve(sums.size());
  for (const auto& [target, sum] : sums)
    named.emplace_back(evaluation.workload->tables[target.first].target_name(target.second), sum);
  return named;
}

ReadWrite<Units> units_in_all(const Evaluation& evaluation, int caller) {
  ReadWrite<Units> sum;
  each_draw_of_run(evaluation, caller, [&](const Pattern& /*request*/, const Draw& draw, double times) {
    for (const Dimension d : k_dimensions) sum[d] += draw.units[d] * times;
  });
  return sum;
}

ReadWrite<Units> units_in_all(const Metered& metered) {
  ReadWrite<Units> sum;
  for (const Draw& draw : metered.draws) {
    for (const Dimension d : k_dimensions) sum[d] += draw.units[d];
  }
  return sum;
}

Dollars cost_per_million(const Evaluation& evaluation, int caller) {
  Dollars cost;
  each_draw_of_run(evaluation, caller, [&](const Pattern& request, const Draw& draw, double times) {
    const Table& table = evaluation.workload->tables[draw.table];
    const int origin = replica_of(request, table);
    const auto add = [&](int replica, Dimension d, Units units) {
      if (units.value <= 0) return;
      cost += evaluation.prices.of_throughput(table.replicas[replica], Mode::on_demand, d,
                                              table.bills_replicated(draw.target)) *
              (units.value * times);
    };
    add(origin, Dimension::read, draw.units.read);
    for (int replica = 0; replica < std::ssize(table.replicas); ++replica)
      add(replica, Dimension::write, replica == origin ? draw.units.write : draw.replicated);
    const auto add_vectors = [&](int replica, Charge charge, Bytes bytes) {
      const Replica& site = table.replicas[replica];
      if (bytes.value > 0)
        cost += evaluation.prices.of(site.region, site.table_class, {charge}, site.at) *
                (bytes / k_gigabyte * times);
    };
    add_vectors(origin, Charge::vector_search, draw.vector_bytes.read);
    for (int replica = 0; replica < std::ssize(table.replicas); ++replica)
      add_vectors(replica, Charge::vector_write,
                  replica == origin ? draw.vector_bytes.write : draw.replicated_vector_bytes);
  });
  return cost * 1e6;
}

std::vector<std::optional<Dollars>> costs_by_caller(const Evaluation& evaluation) {
  const Workload& workload = *evaluation.workload;
  std::vector<std::optional<Dollars>> costs(workload.callers());
  for (int caller = 0; caller < workload.callers(); ++caller) {
    if (workload.caller(caller).level.is_given) costs[caller].emplace();
  }
  for (std::size_t t = 0; t < evaluation.tables.size(); ++t) {
    for (const Contribution& part : evaluation.tables[t].demand.contributions) {
      if (part.caller >= 0) *costs[part.caller] += evaluation.tables[t].cost_of(part, workload.tables[t]);
    }
  }
  return costs;
}

bool is_rated(const Evaluation& evaluation, int pattern) {
  return std::ranges::any_of(evaluation.demand.patterns[pattern].streams, [&](int stream) {
    return evaluation.workload->caller(evaluation.demand.streams[stream].caller).level.is_given;
  });
}

std::vector<std::string> callers_without_rates(const Workload& workload) {
  std::vector<std::string> names;
  for (const Journey& journey : workload.journeys) {
    if (!journey.level.is_given && !journey.calls.empty()) names.push_back(journey.name);
  }
  for (const Pattern& pattern : workload.patterns) {
    if (!pattern.level.is_given && pattern.stands_alone()) names.push_back(pattern.name);
  }
  return names;
}

bool is_only_recorded(const Workload& workload) {
  const auto has_level = [](const Caller& caller) { return caller.level.is_given; };
  const auto is_measured = [](const Table& table) {
    const auto has_series = [](const Measured& series) { return series.read || series.write; };
    return has_series(table.measured) || std::ranges::any_of(table.indexes, has_series, &Index::measured);
  };
  return std::ranges::any_of(workload.patterns,
                             [](const Pattern& pattern) { return pattern.recorded != nullptr; }) &&
         std::ranges::none_of(workload.patterns, has_level) &&
         std::ranges::none_of(workload.journeys, has_level) &&
         std::ranges::none_of(workload.tables, is_measured);
}

bool has_no_month(const Evaluation& evaluation) {
  return is_only_recorded(*evaluation.workload) && evaluation.total() < k_half_cent;
}

}  // namespace ddbcap
