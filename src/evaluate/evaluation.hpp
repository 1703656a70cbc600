#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "evaluate/simulation.hpp"
#include "evaluate/table_demand.hpp"
#include "policy/propose.hpp"
#include "pricing/pool.hpp"

// What a workload comes to, as numbers.
namespace ddbcap {

struct LaneResult : LaneRun {
  Monthly units;
  Peak peak;
  const Policy* policy = nullptr;  // none for on-demand
  Usage usage;
  Dollars cost;  // of the month, at list prices
};

// A table, with its indexes and replicas, run in one way.
struct ModeResult {
  std::shared_ptr<const Proposal> proposal;  // the setup, whether it was given or searched for
  std::vector<LaneResult> lanes;
  std::vector<Usage> alarms;  // that auto scaling makes, for each table or GSI in each region
  Dollars cost;               // of the lanes and the alarms
  double demanded = 0;
  double throttled = 0;

  const TableSetup& setup() const { return proposal->setup; }
  Mode mode() const { return setup().mode(); }
  Share throttled_share() const { return Share(demanded > 0 ? throttled / demanded : 0); }
  // Of the lanes that throttle too much.
  double excess_throttled(const Planning& planning) const;
  bool fails_at(Limit limit, const Planning& planning) const;
  const LaneResult& lane(int replica, int target, Dimension dimension) const;
};

// A cost outside the month.
struct OneTime {
  std::string name;
  Dollars cost;
  bool at_least = false;  // part of the job throttles, and is not paid for
};

// The worst that a job shorter than a minute does at its real rate, against a limit that no burst lifts.
struct ShortJob {
  int caller = 0;
  int target = 0;
  Dimension dimension = Dimension::read;
  std::string key;  // the spread entry, where the limit is one key's
  double peak = 0;
  double most = 1;
};

// The highest second of a lane that has a short job or event, against the lowest limit that no burst lifts.
struct Spike {
  int replica = 0;
  int target = 0;
  Dimension dimension = Dimension::read;
  Limit limit = Limit::growth;  // `provisioned` stands for the partitions that the capacity has brought
  double peak = 0;
  double most = 1;
};

struct TableResult {
  TableDemand demand;
  std::shared_ptr<const ModeResult> configured;
  std::vector<Usage> services;  // every charge but throughput
  Dollars services_cost;
  std::vector<OneTime> one_time;
  std::vector<ShortJob> short_jobs;
  std::vector<Spike> spikes;
  // Where nothing tells whether the table is new, and only a simulation shows whether that matters.
  std::shared_ptr<const std::vector<LaneRun>> if_new;
  bool has_traffic = false;  // a pattern or a measurement says what it serves
  bool lacks_rates = false;  // some recorded calls to it have none

  // What it is billed for when it is run in that way.
  void add_usage(const ModeResult& mode, std::vector<const Usage*>& usage) const;
  Dollars list_cost() const { return configured->cost + services_cost; }
  const LaneResult& lane_of(const Contribution& part, const Table& table) const;
  // The part of the configured month that a contribution brings, by its share of its lane's units.
  Dollars cost_of(const Contribution& part, const Table& table) const;
};

// It refers to the workload and the book, which must outlive it.
struct Evaluation {
  const Workload* workload;
  Prices prices;
  std::shared_ptr<ShapeStore> shapes;
  Demand demand;
  std::vector<TableResult> tables;

  // As configured.
  std::vector<const Usage*> usage() const;
  Dollars total() const;
  Dollars list_cost() const;  // before commitments and the free tier
  std::vector<OneTime> one_time() const;
  // The part of a contribution's cost that lies outside the month.
  Dollars cost_outside_month(int table, const Contribution& part) const;
};

}  // namespace ddbcap
