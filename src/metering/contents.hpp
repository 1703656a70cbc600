#pragma once

#include <vector>

#include "model/workload.hpp"

namespace ddbcap {

// Items that come and go in a month.
struct ItemFlow {
  double inserts = 0;
  double deletes = 0;
  double once = 0;  // inserts less deletes of jobs that do not repeat

  double growth() const { return std::max(0.0, inserts - deletes); }
};

// What a table holds, as the month's mean.
struct Contents {
  enum class Basis { counted, steady_under_ttl, starts_empty };
  struct Type {
    double count = 0;
    Basis basis = Basis::counted;
    ItemFlow flow;
    double expiries = 0;  // in a month

    bool unknown() const { return basis == Basis::starts_empty || (basis != Basis::counted && count == 0); }
  };

  std::vector<Type> types;
  std::vector<Stored> targets;  // the table, then each index; without the per-item overhead
  bool from_description = false;
  bool unknown = false;  // nothing says how much is stored, so the figures are a floor

  // What PITR, backups and exports copy: the table and its LSIs.
  Bytes backed_up(const Table& table) const;
  Bytes all() const;
};

Contents contents_of(const Table& table, const std::vector<ItemFlow>& flows, const Workload& workload);

Bytes item_overhead(const Table& table, int target);
Bytes billed_size(const Table& table, int target, const Stored& stored);

// The least number of partitions that hold this much and serve this many units a second.
double partitions_for(Bytes size, ReadWrite<double> throughput);

// The most that a table or GSI is known to have been given: provisioned, warmed, or granted on-demand.
ReadWrite<double> throughput_granted(const Table& table, int replica, int target, Mode mode);

}  // namespace ddbcap
