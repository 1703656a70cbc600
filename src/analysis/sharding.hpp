#pragma once

#include "analysis/study.hpp"

namespace ddbcap {

// How to bring a hot key under the target utilization of a partition.
struct Sharding {
  int shards = 1;
  bool copies = false;  // reads are what is hot, so each item is written to every shard and read from one
  bool scatters_queries = false;
  bool scatters_gets = false;
  bool gets_know_shard = false;
  bool one_shard_reads = false;  // reading every shard would leave each of them as hot
  Dollars extra_cost;            // a month, at on-demand prices
  std::vector<Setting> settings;
};

Sharding plan_sharding(const TableContext& context, int replica, int target, const HotKey& key);

}  // namespace ddbcap
