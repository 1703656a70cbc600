#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "analysis/study.hpp"

namespace ddbcap {
namespace {

Throttling summarize(const Series& shortage, const Timeline& timeline) {
  const auto throttles = [](float units) { return units > 0; };
  const auto minutes = static_cast<int>(std::ranges::count_if(shortage, throttles));
  return {sum_of(shortage, timeline.minutes) * 60,
          shortage.size() == 1 ? minutes * timeline.minutes : minutes,
          static_cast<int>(std::ranges::find_if(shortage, throttles) - shortage.begin())};
}

// Regular traffic is scaled to the month, and a single event counts once.
Series month_of_hours(const Series& regular, const Series& with_events, const Timeline& timeline) {
  Series hours;
  add_scaled(hours, regular, 1 - 1 / timeline.to_month());
  add_scaled(hours, with_events, 1 / timeline.to_month());
  raise_to(hours, {0});
  return hours;
}

// Gathers one mode's lanes, a replica at a time.
class ModeBuilder {
public:
  ModeBuilder(const TableContext& context, Mode mode)
      : m_context(context), m_timeline(context.workload.timeline), m_result{mode} {}

  void add_on_demand(int replica, const ReplicaModel& model) {
    for (const LaneRun& run : model.run_on_demand()) {
      const Load& load = load_of(replica, run);
      LaneResult& lane = add_lane(replica, run);
      lane.warm = model.warm(run.target, run.dimension);
      lane.usage.quantity = lane.units_per_month;
      lane.usage.hourly = hourly_means(
          load.same(View::billed, View::checked) ? *run.demand : load.expand(View::billed), m_timeline);
      if (scales_events(load)) {
        lane.usage.hourly = month_of_hours(hourly_means(load.expand(View::regular), m_timeline),
                                           lane.usage.hourly, m_timeline);
      }
      lane.one_time_cost = m_context.prices.of(lane.usage) * load.one_time();
    }
  }

  void add_provisioned(int replica, ReplicaModel& model, const Policies& policies) {
    const bool peak = m_context.workload.pricing.bill_peak;
    const double hours = m_timeline.month_hours();
    std::map<std::pair<int, View>, ReadWrite<Course>> simulated;
    for (const LaneRun& run : model.run_provisioned(policies)) {
      const ReadWrite<Load>& loads = m_context.load.replicas[replica][run.target].load;
      const auto under = [&](View view) -> const Course& {
        const auto [found, is_new] = simulated.try_emplace({run.target, view});
        if (is_new) found->second = model.courses(run.target, policies[run.target], view);
        return found->second[run.dimension];
      };
      LaneResult& lane = add_lane(replica, run);
      lane.policy = policies[run.target][run.dimension];
      lane.capacity_peak = run.course.peak();
      lane.hourly_capacity = run.course.hourly(m_timeline, true);

      const bool has_jobs =
          !loads.read.same(View::billed, View::checked) || !loads.write.same(View::billed, View::checked);
      const Course& billed = has_jobs ? under(View::billed) : run.course;
      double mean = billed.billed_mean(m_timeline, peak);
      const double for_jobs = (run.course.billed_mean(m_timeline, peak) - mean) * m_timeline.minutes / 60;
      lane.one_time_cost = m_context.prices.of(lane.usage) * std::max(0.0, for_jobs);
      lane.usage.hourly = billed.hourly(m_timeline, peak);
      if (scales_events(loads[run.dimension])) {
        const Course& regular = under(View::regular);
        mean =
            std::max(0.0, std::lerp(regular.billed_mean(m_timeline, peak), mean, 1 / m_timeline.to_month()));
        lane.usage.hourly = month_of_hours(regular.hourly(m_timeline, peak), lane.usage.hourly, m_timeline);
      }
      lane.capacity_mean = mean;
      lane.usage.quantity = mean * hours;
    }
  }

  std::shared_ptr<const ModeResult> finish() {
    for (LaneResult& lane : m_result.lanes) {
      lane.cost = m_context.prices.cost(lane.usage);
      m_result.cost += lane.cost;
      m_result.demanded += lane.demanded;
      m_result.throttled += lane.throttling.units;
    }
    return std::make_shared<const ModeResult>(std::move(m_result));
  }

private:
  const Load& load_of(int replica, const LaneRun& run) const {
    return m_context.load.replicas[replica][run.target].load[run.dimension];
  }
  bool scales_events(const Load& load) const {
    return m_timeline.to_month() != 1 && !load.same(View::regular, View::billed);
  }

  LaneResult& add_lane(int replica, const LaneRun& run) {
    const Table& table = m_context.table;
    const Replica& site = table.replicas[replica];
    const Load& load = load_of(replica, run);
    std::array<Throttling, k_limits.size()> by_limit;
    for (std::size_t i = 0; i < by_limit.size(); ++i) by_limit[i] = summarize(run.shortages[i], m_timeline);
    return m_result.lanes.emplace_back(LaneResult{
        .replica = replica,
        .target = run.target,
        .dimension = run.dimension,
        .units_per_month = load.per_month(),
        .one_time_units = load.one_time(),
        .demanded = sum_of(*run.demand, m_timeline.minutes) * 60,
        .mean = load.per_month() / m_timeline.month().count(),
        .peak = load.terms().size() == 1 ? load.peak(View::checked) : peak_of(*run.demand),
        .regular_peak = load.peak(View::seen),
        .throttling = summarize(run.shortage, m_timeline),
        .by_limit = by_limit,
        .hourly_peak = hourly_peaks(*run.demand, m_timeline),
        .hourly_shortage = hourly_peaks(run.shortage, m_timeline),
        .usage = {
            .target = table.target_name(run.target),
            .region = site.region,
            .table_class = site.table_class,
            .charge = throughput_charge(m_result.mode, run.dimension, table.bills_replicated(run.target)),
            .at = site.at}});
  }

  const TableContext& m_context;
  const Timeline& m_timeline;
  ModeResult m_result;
};

std::vector<Policies> propose_for_replicas(std::deque<ReplicaModel>& models, const Planning& planning) {
  std::vector<Policies> replicas;
  replicas.reserve(models.size());
  for (ReplicaModel& model : models) replicas.push_back(model.policies(false));
  // A write policy found for another replica can, by ill luck, throttle here. A higher minimum always ends
  // that.
  for (bool raised = models.size() > 1; raised;) {
    share_write_policies(replicas);
    raised = false;
    for (std::size_t r = 0; r < models.size() && planning.throttle_tolerance == 0; ++r) {
      for (const LaneRun& run : models[r].run_provisioned(replicas[r])) {
        Policy& policy = replicas[r][run.target][run.dimension];
        if (run.course.throttled.empty() || policy.min >= policy.max) continue;
        policy.min = std::min(policy.max, std::ceil(policy.min * 1.05));
        raised = true;
      }
    }
  }
  return replicas;
}

}  // namespace

void study_modes(const TableContext& context, Scope scope) {
  const Table& table = context.table;
  const bool is_on_demand = table.home().mode == Mode::on_demand;
  const bool has_policies = std::ranges::any_of(table.replicas, [](const Replica& replica) {
    return std::ranges::any_of(replica.capacity, [](const Capacity& capacity) {
      return capacity.policy.read || capacity.policy.write;
    });
  });
  const bool wants_on_demand = is_on_demand || scope == Scope::options;
  const bool wants_proposal =
      (scope == Scope::options || (!is_on_demand && !has_policies)) && !table.has_index(IndexType::vector);
  ModeBuilder on_demand(context, Mode::on_demand);
  ModeBuilder proposed(context, Mode::provisioned);
  ModeBuilder written(context, Mode::provisioned);
  std::deque<ReplicaModel> models;
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    models.emplace_back(context.workload, table, replica, context.load.replicas[replica],
                        ReplicaModel::Multiple{});
  }
  const std::vector<Policies> proposal =
      wants_proposal ? propose_for_replicas(models, context.workload.planning) : std::vector<Policies>{};
  for (int replica = 0; replica < std::ssize(models); ++replica) {
    ReplicaModel& model = models[replica];
    if (wants_on_demand) on_demand.add_on_demand(replica, model);
    if (wants_proposal) proposed.add_provisioned(replica, model, proposal[replica]);
    if (has_policies) written.add_provisioned(replica, model, model.policies(true));
  }
  TableResult& result = context.result;
  if (wants_on_demand) result.on_demand = on_demand.finish();
  result.provisioned = wants_proposal ? proposed.finish() : result.on_demand;
  result.configured = is_on_demand ? result.on_demand : result.provisioned;
  if (has_policies) result.configured = written.finish();
}

}  // namespace ddbcap
