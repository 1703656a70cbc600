#pragma once

#include <memory>
#include <set>
#include <vector>

#include "ddbcap/analysis/finding.hpp"
#include "ddbcap/analysis/replica_model.hpp"
#include "ddbcap/model/parallel.hpp"
#include "ddbcap/pricing/bill.hpp"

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
  double demanded = 0;  // over the timeline
  double peak = 0;
  double regular_peak = 0;
  double warm = 0;  // on-demand
  std::optional<Policy> policy;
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
};

struct KeySummary {
  int replica = 0;
  int target = 0;
  std::string label;
  Dimension dimension = Dimension::read;
  double peak = 0;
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

  Dollars list_cost() const { return configured->cost + services_cost; }
  const LaneResult& lane_of(const Contribution& part, const Table& table) const;
  // The part of the configured cost that a contribution brings, by its share of its lane's units.
  Dollars cost_of(const Contribution& part, const Table& table) const;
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
  // The tables' findings and the account's, the worst first.
  std::vector<Finding> findings() const;
};

Study study_workload(const Workload& workload, const PriceBook& book, Scope scope,
                     const Progress& progress = {});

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
  Dollars on_demand_price(int replica, Dimension dimension) const;
  // " in eu-west-1" for a global table, and otherwise nothing.
  std::string where(int replica) const {
    return table.is_global() ? " in " + table.replicas[replica].region : "";
  }
};

void charge_services(const TableContext& context);
void find_key_problems(const TableContext& context);
void find_capacity_problems(const TableContext& context);
void find_design_problems(const TableContext& context);
void find_account_problems(const Study& study, std::vector<Finding>& findings);

// The keys that lead to a table's or an index's own settings.
std::vector<std::string> keys_of(const Table& table, int target,
                                 std::initializer_list<std::string> more = {});

// "day 12 10:00 UTC", or the date where the timeline is a measured one.
std::string show_minute(const Timeline& timeline, double minute);

// The quota to ask for: the need with room to spare, in round thousands.
double quota_for(double need);

// What filling a new GSI takes at the most.
Dollars backfill_cost(const Workload& workload, const Prices& prices, const Table& table,
                      const Contents& contents, int target);

}  // namespace ddbcap
