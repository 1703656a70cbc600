#include "evaluate/evaluator.hpp"

#include <algorithm>
#include <map>

#include "evaluate/outlook.hpp"
#include "evaluate/services.hpp"
#include "evaluate/short_jobs.hpp"

namespace ddbcap {
namespace {

// Calls visit(replica, target, dimension) in the order of a table's lanes.
template <class Visit>
void each_lane(const Table& table, Visit visit) {
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    for (int target = 0; target < table.targets(); ++target) {
      if (!table.has_capacity(target)) continue;
      for (const Dimension d : k_dimensions) visit(replica, target, d);
    }
  }
}

std::vector<Usage> alarms_of(const std::vector<LaneResult>& lanes) {
  std::vector<Usage> all;
  for (const LaneResult& lane : lanes) {
    if (lane.policy == nullptr || !lane.policy->target) continue;
    const Usage& own = lane.usage;
    if (all.empty() || all.back().target != own.target || all.back().region != own.region)
      all.push_back(
          {.target = own.target, .region = own.region, .item = {Charge::autoscaling_alarms}, .at = own.at});
    all.back().quantity.usual += service::k_alarms_per_scaled_dimension;
  }
  return all;
}

// By what brings them: each one-time job, and the single events that lie after the month.
std::vector<OneTime> costs_outside_month(const Evaluation& evaluation, int place) {
  const Table& table = evaluation.workload->tables[place];
  const TableResult& result = evaluation.tables[place];
  std::map<std::string, OneTime> costs;
  for (const Contribution& part : result.demand.contributions) {
    if (part.units.one_time <= 0 && part.units.later <= 0) continue;
    const Dollars added = evaluation.cost_outside_month(place, part);
    if (part.units.one_time <= 0 && added.value <= 0) continue;
    const std::string name = part.units.one_time > 0 ? contributor_name(*evaluation.workload, part.caller)
                                                     : "events after the first month";
    OneTime& cost = costs[name];
    cost.name = name;
    cost.at_least |= result.lane_of(part, table).by_limit[Limit::provisioned].units > 0;
    cost.cost += added;
  }
  std::vector<OneTime> all;
  all.reserve(costs.size());
  for (auto& entry : costs) all.push_back(std::move(entry.second));
  return all;
}

}  // namespace

Evaluator::Evaluator(const PriceBook& book, Progress progress)
    : m_book(&book), m_progress(std::move(progress)), m_shapes(std::make_shared<ShapeStore>()) {}

Evaluator::Evaluator(const Evaluator* parent)
    : m_book(parent->m_book),
      m_shapes(parent->m_shapes),
      m_proposals(&parent->m_proposals),
      m_runs(&parent->m_runs) {}

std::size_t Evaluator::Inputs::hash() const {
  std::size_t hash = timeline.month_index;
  for (const Lane& lane : lanes) {
    mix_hash(hash, lane.granted);
    mix_hash(hash, lane.given ? lane.given->min : lane.maximum.value_or(0));
    for (const Load::Term& term : lane.load) {
      mix_hash(hash, term.shape);
      mix_hash(hash, term.weight);
    }
  }
  for (const Policies& policies : setup.replicas) {
    for (const ReadWrite<Policy>& both : policies)
      mix_hash(hash, both.read.min + both.write.min * both.write.max);
  }
  return hash;
}

Evaluator::Inputs Evaluator::search_inputs(const Workload& workload, const Table& table,
                                           const TableLoad& load, Proposing proposing) {
  Inputs inputs{workload.timeline, workload.planning, workload.pricing.bill_peak, load.size(), {}, proposing};
  inputs.planning.account_quota = {};
  for (int target = 0; target < table.targets(); ++target)
    inputs.has_capacity.push_back(table.has_capacity(target));
  each_lane(table, [&](int replica, int target, Dimension d) {
    Inputs::Lane& lane = inputs.lanes.emplace_back(
        Inputs::Lane{load[replica][target].load[d].terms(), table.target_is_new(target)});
    if (proposing == Proposing::missing) lane.given = table.replicas[replica].capacity[target].policy[d];
  });
  return inputs;
}

Evaluator::Inputs Evaluator::simulation_inputs(const Workload& workload, const Table& table,
                                               const TableLoad& load, const TableSetup& setup) {
  Inputs inputs = search_inputs(workload, table, load, Proposing::all);
  inputs.setup = setup;
  auto lane = inputs.lanes.begin();
  each_lane(table, [&](int replica, int target, Dimension d) {
    for (const HotKey& key : load[replica][target].keys.hottest) {
      if (key.dimension == d && passes_partition(key.peak.ever, d))
        lane->hot_keys.push_back(
            {key.load.terms(), key.item_load.terms(), key.unsplittable, key.rotates, key.split_for});
    }
    if (setup.mode() == Mode::on_demand) {
      lane->granted = throughput_granted(table, replica, target, Mode::on_demand)[d];
      lane->maximum = table.replicas[replica].capacity[target].max_units[d];
      if (const auto& served = table.replicas[replica].served; !served.empty())
        lane->served = served[target].in_all[d];
    }
    ++lane;
  });
  return inputs;
}

std::shared_ptr<const ModeResult> Evaluator::run(const Evaluation& evaluation, int place,
                                                 std::shared_ptr<const Proposal> proposal) {
  const Workload& workload = *evaluation.workload;
  const Table& table = workload.tables[place];
  const TableLoad& load = evaluation.tables[place].demand.load;
  ModeResult result{std::move(proposal)};
  const TableSetup& setup = result.setup();
  const auto runs = m_runs.get(simulation_inputs(workload, table, load, setup),
                               [&] { return simulate_table(workload, table, load, setup); });
  result.lanes.reserve(runs->size());
  for (const LaneRun& run : *runs) {
    const Replica& site = table.replicas[run.replica];
    const TargetLoad& asked = load[run.replica][run.target];
    LaneResult& lane =
        result.lanes.emplace_back(LaneResult{run, asked.units[run.dimension], asked.peak[run.dimension]});
    if (setup.mode() == Mode::provisioned)
      lane.policy = &setup.replicas[run.replica][run.target][run.dimension];
    lane.usage = {table.target_name(run.target),
                  site.region,
                  site.table_class,
                  {throughput_charge(setup.mode(), run.dimension, table.bills_replicated(run.target))},
                  lane.policy ? run.capacity_hours : lane.units,
                  run.use,
                  site.at};
    lane.cost = evaluation.prices.cost(lane.usage);
    result.cost += lane.cost;
    result.demanded += run.demanded;
    result.throttled += run.throttling.units;
  }
  result.alarms = alarms_of(result.lanes);
  for (const Usage& alarms : result.alarms) result.cost += evaluation.prices.cost(alarms);
  return std::make_shared<const ModeResult>(std::move(result));
}

std::shared_ptr<const ModeResult> Evaluator::on_demand(const Evaluation& evaluation, int table) {
  static const auto without_policies = std::make_shared<const Proposal>();
  const std::shared_ptr<const ModeResult>& configured = evaluation.tables[table].configured;
  return configured && configured->mode() == Mode::on_demand ? configured
                                                             : run(evaluation, table, without_policies);
}

std::shared_ptr<const ModeResult> Evaluator::proposed(const Evaluation& evaluation, int table,
                                                      Proposing proposing) {
  const Workload& workload = *evaluation.workload;
  const Table& written = workload.tables[table];
  if (written.has_index(IndexType::vector)) return on_demand(evaluation, table);
  const TableLoad& load = evaluation.tables[table].demand.load;
  const auto is_given = [](const Capacity& capacity) {
    return capacity.policy.read || capacity.policy.write;
  };
  const bool any_given = std::ranges::any_of(
      written.replicas, [&](const Replica& site) { return std::ranges::any_of(site.capacity, is_given); });
  // These come to the same as proposing all, and so share its work.
  if (proposing == Proposing::missing && !any_given) proposing = Proposing::all;
  if (proposing == Proposing::measured && lanes_to_draw(load, workload.timeline) == 0)
    proposing = Proposing::all;
  const Outlook outlook = outlook_of(evaluation, table);
  Inputs inputs = search_inputs(workload, written, load, proposing);
  inputs.growth = outlook.growth;
  for (const Load* high : loads_of(outlook.high)) inputs.high_loads.push_back(high->terms());
  return run(evaluation, table, m_proposals.get(std::move(inputs), [&] {
    return propose_policies(workload, written, load, proposing, outlook);
  }));
}

std::shared_ptr<const std::vector<LaneRun>> Evaluator::run_if_new(const Evaluation& evaluation, int place) {
  const Workload& workload = *evaluation.workload;
  const TableResult& result = evaluation.tables[place];
  const TableLoad& load = result.demand.load;
  // On-demand whose usual peak passes what it starts with needs no simulation to tell.
  const auto is_in_doubt = [&](const LaneResult& lane) {
    if (lane.policy == nullptr)
      return is_past(lane.peak.ever, lane.granted) && !is_past(lane.peak.usual, lane.granted);
    return passes_partition(lane.peak.usual, lane.dimension) && is_past(lane.peak.ever, lane.policy->first());
  };
  if (workload.timeline.purpose != Purpose::estimate || has_been_in_use(workload.tables[place]).has_value() ||
      std::ranges::none_of(result.configured->lanes, is_in_doubt))
    return nullptr;
  Table table = workload.tables[place];
  table.is_new = true;
  const TableSetup& setup = result.configured->setup();
  return m_runs.get(simulation_inputs(workload, table, load, setup),
                    [&] { return simulate_table(workload, table, load, setup); });
}

void Evaluator::evaluate_table(Evaluation& evaluation, int place) {
  const Workload& workload = *evaluation.workload;
  TableResult& result = evaluation.tables[place];
  result.demand = demand_on_table(workload, evaluation.demand, *m_shapes, place);
  const auto has_level = [&](int stream) {
    return workload.caller(evaluation.demand.streams[stream].caller).level.is_given;
  };
  result.has_traffic = !result.demand.contributions.empty() ||
                       std::ranges::any_of(evaluation.demand.streams_of[place], has_level);
  result.lacks_rates = !std::ranges::all_of(evaluation.demand.streams_of[place], has_level);
  const bool is_on_demand = workload.tables[place].home().mode == Mode::on_demand;
  result.configured =
      is_on_demand ? on_demand(evaluation, place) : proposed(evaluation, place, Proposing::missing);
  result.one_time = costs_outside_month(evaluation, place);
  ServiceCharges services = service_charges(evaluation, place);
  result.services = std::move(services.monthly);
  for (const Usage& usage : result.services) result.services_cost += evaluation.prices.cost(usage);
  result.one_time.insert(result.one_time.end(), services.one_time.begin(), services.one_time.end());
  result.spikes = spikes_of(evaluation, place);
  result.short_jobs = short_jobs_of(evaluation, place);
  result.if_new = run_if_new(evaluation, place);
}

Evaluation Evaluator::evaluate(const Workload& workload) {
  Evaluation evaluation{&workload, Prices(*m_book, workload.pricing), m_shapes,
                        demand_of(workload, *m_shapes), std::vector<TableResult>(workload.tables.size())};
  for_each_index(evaluation.tables.size(), m_progress, "Simulating tables",
                 [&](std::size_t place) { evaluate_table(evaluation, static_cast<int>(place)); });
  return evaluation;
}

}  // namespace ddbcap
