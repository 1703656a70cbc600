#include "ddbcap/analysis/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "ddbcap/input/clock.hpp"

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
    const double hours = m_timeline.month() / k_hour;
    for (const LaneRun& run : model.run_provisioned(policies)) {
      const ReadWrite<Load>& loads = m_context.load.replicas[replica][run.target].load;
      const auto under = [&](View view) {
        return model.courses(run.target, policies[run.target], view)[run.dimension];
      };
      LaneResult& lane = add_lane(replica, run);
      lane.policy = policies[run.target][run.dimension];
      lane.capacity_peak = run.course.peak();
      lane.hourly_capacity = run.course.hourly(m_timeline, true);

      const bool has_jobs =
          !loads.read.same(View::billed, View::checked) || !loads.write.same(View::billed, View::checked);
      const Course billed = has_jobs ? under(View::billed) : run.course;
      double mean = billed.billed_mean(m_timeline, peak);
      const double for_jobs = (run.course.billed_mean(m_timeline, peak) - mean) * m_timeline.minutes / 60;
      lane.one_time_cost = m_context.prices.of(lane.usage) * std::max(0.0, for_jobs);
      lane.usage.hourly = billed.hourly(m_timeline, peak);
      if (scales_events(loads[run.dimension])) {
        const Course regular = under(View::regular);
        mean =
            std::max(0.0, std::lerp(regular.billed_mean(m_timeline, peak), mean, 1 / m_timeline.to_month()));
        lane.usage.hourly = month_of_hours(regular.hourly(m_timeline, peak), lane.usage.hourly, m_timeline);
      }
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
        .demanded = sum_of(*run.demand, m_timeline.minutes) * 60,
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
            .charge = throughput_charge(m_result.mode, run.dimension, table.is_global() && run.target == 0),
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

void charge_one_time_jobs(const TableContext& context) {
  std::map<int, Dollars> costs;
  for (const Contribution& part : context.result.contributions) {
    if (part.one_time <= 0) continue;
    const LaneResult& lane = context.result.lane_of(part, context.table);
    costs[part.pattern] +=
        lane.one_time_cost *
        (part.one_time / context.load.replicas[part.replica][lane.target].load[part.dimension].one_time());
  }
  for (const auto& [pattern, cost] : costs)
    context.result.one_time.push_back({context.workload.patterns[pattern].name, cost});
}

TableResult study_table(const Study& study, int place, Scope scope) {
  const Workload& workload = *study.workload;
  TableLoad load = load_on_table(workload, study.demand, place);
  TableResult result{.contributions = std::move(load.contributions)};
  const TableContext context{workload, study.prices, study.demand, place, workload.tables[place],
                             load,     result};
  study_modes(context, scope);
  charge_one_time_jobs(context);
  charge_services(context);
  for (const Usage& usage : result.services) result.services_cost += study.prices.cost(usage);
  find_key_problems(context);
  find_capacity_problems(context);
  find_design_problems(context);
  return result;
}

}  // namespace

Policies ModeResult::policies(int replica, int targets) const {
  Policies all(targets);
  for (const LaneResult& lane : lanes) {
    if (lane.replica == replica && lane.policy) all[lane.target][lane.dimension] = *lane.policy;
  }
  return all;
}

const LaneResult& TableResult::lane_of(const Contribution& part, const Table& table) const {
  return *std::ranges::find_if(configured->lanes, [&](const LaneResult& lane) {
    return lane.replica == part.replica && lane.target == table.capacity_owner(part.target) &&
           lane.dimension == part.dimension;
  });
}

Dollars TableResult::cost_of(const Contribution& part, const Table& table) const {
  const LaneResult& lane = lane_of(part, table);
  return part.per_month > 0 ? lane.cost * (part.per_month / lane.units_per_month) : Dollars{};
}

Dollars TableContext::on_demand_price(int replica, Dimension dimension) const {
  const Replica& site = table.replicas[replica];
  return prices.of(site.region, site.table_class, throughput_charge(Mode::on_demand, dimension, false),
                   site.at);
}

Pool Study::pool(const std::vector<const ModeResult*>& modes) const {
  std::vector<const Usage*> usage;
  for (std::size_t t = 0; t < tables.size(); ++t) {
    for (const LaneResult& lane : modes[t]->lanes) usage.push_back(&lane.usage);
    for (const Usage& service : tables[t].services) usage.push_back(&service);
  }
  return {std::move(usage), prices, *workload};
}

std::vector<const ModeResult*> Study::configured_modes() const {
  std::vector<const ModeResult*> modes;
  modes.reserve(tables.size());
  for (const TableResult& table : tables) modes.push_back(table.configured.get());
  return modes;
}

std::vector<Finding> Study::findings() const {
  std::vector<Finding> all;
  for (const TableResult& table : tables) all.insert(all.end(), table.findings.begin(), table.findings.end());
  find_account_problems(*this, all);
  sort_findings(all);
  return all;
}

Study study_workload(const Workload& workload, const PriceBook& book, Scope scope, const Progress& progress) {
  Study study{&workload, Prices(book, workload.pricing), demand_of(workload),
              std::vector<TableResult>(workload.tables.size())};
  for_each_index(study.tables.size(), progress, "Simulating tables",
                 [&](std::size_t t) { study.tables[t] = study_table(study, static_cast<int>(t), scope); });
  return study;
}

std::vector<std::string> keys_of(const Table& table, int target, std::initializer_list<std::string> more) {
  std::vector<std::string> keys{"tables", table.name};
  if (target > 0) keys.insert(keys.end(), {"indexes", table.index(target)->name});
  keys.insert(keys.end(), more);
  return keys;
}

std::string show_minute(const Timeline& timeline, double minute) {
  const std::int64_t instant = timeline.start + static_cast<std::int64_t>(minute);
  const CivilTime time = to_civil(instant);
  const std::int64_t first_day = (timeline.start + k_minutes_per_day - 1) / k_minutes_per_day;
  const std::int64_t day = instant / k_minutes_per_day - first_day + 1;
  return fmt::format("{} {:02}:{:02} UTC",
                     timeline.measured || day < 1 ? show_date(instant) : fmt::format("day {}", day),
                     time.hour, time.minute);
}

const std::vector<std::string>& finding_ids() {
  static const std::vector<std::string> ids{
      "hot-key",    "key-spread-unknown", "item-collection",    "throttling",      "needs-prewarm",
      "quota",      "backfill",           "demand-understated", "storage-unknown", "index-writes-unknown",
      "scan",       "filter-waste",       "size-step",          "no-traffic",      "attribute-unknown",
      "dax-payoff", "unsupported",        "failed-write-size",  "short-job",       "cold-cache",
      "failover"};
  return ids;
}

void sort_findings(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
}

}  // namespace ddbcap
