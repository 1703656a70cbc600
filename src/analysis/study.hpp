#pragma once

#include <memory>
#include <set>
#include <vector>

#include "analysis/finding.hpp"
#include "analysis/replica_model.hpp"
#include "model/parallel.hpp"
#include "pricing/bill.hpp"

// The first step of an evaluation: each table by itself.
namespace ddbcap {

// Units are summed over the timeline.
struct Throttling {
  double units = 0;
  int minutes = 0;
  int first_minute = 0;
};

// What is kept of a LaneRun.
struct LaneResult {
  int replica = 0;
  int target = 0;
  Dimension dimension = Dimension::read;
  double units_per_month = 0;
  double one_time_units = 0;
  double demanded = 0;  // over the timeline
  double mean = 0;      // a second, over the month
  double peak = 0;
  double regular_peak = 0;
  double warm = 0;  // on-demand
  std::optional<Policy> policy;
  double capacity_mean = 0;  // as it is billed
  double capacity_peak = 0;
  Throttling throttling;
  std::array<Throttling, k_limits.size()> by_limit;
  Series hourly_peak;
  Series hourly_capacity;
  Series hourly_shortage;
  Usage usage;
  Dollars cost;           // at list prices
  Dollars one_time_cost;  // of jobs that do not repeat

  const Throttling& by(Limit limit) const { return by_limit[static_cast<int>(limit)]; }
};

// A table, with its indexes and replicas, in one billing mode.
struct ModeResult {
  Mode mode = Mode::on_demand;
  std::vector<LaneResult> lanes;
  Dollars cost;
  double demanded = 0;
  double throttled = 0;

  Share throttled_share() const { return Share(demanded > 0 ? throttled / demanded : 0); }
  Policies policies(int replica, int targets) const;
};

struct OneTime {
  std::string name;
  Dollars cost;
  bool at_least = false;  // part of the job throttles, and is not paid for
};

struct KeySummary {
  int replica = 0;
  int target = 0;
  std::string label;
  Dimension dimension = Dimension::read;
  double peak = 0;
  double of_limit = 0;
  Severity severity = Severity::note;  // a warning near the limit, and an error past it
};

struct TableResult {
  std::shared_ptr<const ModeResult> configured;
  std::shared_ptr<const ModeResult> on_demand;  // these two only where the options are studied
  std::shared_ptr<const ModeResult> provisioned;
  std::vector<Usage> services;  // every charge but throughput
  Dollars services_cost;
  std::vector<Contribution> contributions;
  std::vector<KeySummary> keys;
  std::vector<OneTime> one_time;
  std::vector<Finding> findings;
  std::set<std::string> assumptions;

  bool has_traffic = false;  // a pattern or a measurement says what it serves

  // What it is billed for in one of its modes.
  void add_usage(const ModeResult& mode, std::vector<const Usage*>& usage) const;
  Dollars list_cost() const { return configured->cost + services_cost; }
  const LaneResult& lane_of(const Contribution& part, const Table& table) const;
  // The part of the configured cost that a contribution brings, by its share of its lane's units.
  Dollars cost_of(const Contribution& part, const Table& table) const;
  Dollars one_time_cost_of(const Contribution& part, const Table& table) const;
};

enum class Scope { configured, options };

// It refers to the workload and the book, which must outlive it.
struct Study {
  const Workload* workload;
  Prices prices;
  Demand demand;
  std::vector<TableResult> tables;

  // The second step: everything pooled, with each table in the mode given for it.
  Pool pool(const std::vector<const ModeResult*>& modes) const;
  std::vector<const ModeResult*> configured_modes() const;
  Bill configured_bill() const { return pool(configured_modes()).bill(workload->commitments); }
  Dollars list_cost() const;  // as configured, before commitments and the free tier
  // An hourly figure of the configured provisioned lanes, summed as the account's quotas count it.
  std::map<std::pair<std::string, Dimension>, Series> provisioned_by_region(Series LaneResult::*hourly) const;

  // The tables' findings and the account's, the worst first.
  std::vector<Finding> findings() const;
};

Study study_workload(const Workload& workload, const PriceBook& book, Scope scope,
                     const Progress& progress = {});

// The same at an earlier study's prices, with the curves that it has laid out. Tables that are `unchanged`,
// by their place, keep their results.
Study restudy(const Workload& workload, const Study& earlier, Scope scope = Scope::configured,
              const std::vector<bool>& unchanged = {});

// What the rules for charges and findings look at.
struct TableContext {
  const Workload& workload;
  const Prices& prices;
  const Demand& demand;
  int place;
  const Table& table;
  const TableLoad& load;
  TableResult& result;

  const Contents& contents() const { return demand.contents[place]; }
  void assume(std::string text) const { result.assumptions.insert(std::move(text)); }
  void report(Finding finding) const { result.findings.push_back(std::move(finding)); }
};

void study_modes(const TableContext& context, Scope scope);
void charge_services(const TableContext& context);
void find_key_problems(const TableContext& context);
void find_capacity_problems(const TableContext& context);
void find_short_jobs(const TableContext& context);
void find_pattern_problems(const TableContext& context);
void find_design_problems(const TableContext& context);
void find_account_problems(const Study& study, std::vector<Finding>& findings);

// The quota to ask for: the need with room to spare, in round thousands.
double quota_for(double need);

// What filling a new GSI takes at the most.
Dollars backfill_cost(const Prices& prices, const Table& table, const Contents& contents, int target);

}  // namespace ddbcap
