#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/table.hpp"
#include "traffic/calendar.hpp"

namespace ddbcap {

// The share of traffic on the hottest value, before sharding.
double hottest_share(const Spread& spread);

// Why DynamoDB cannot spread one key's items over several partitions.
enum class Unsplittable { can_split, no_sort_key, sort_unknown, sort_increasing, local_index, one_item };

// The load on the hottest value of one spread entry, in one dimension.
struct HotKey {
  std::string entry;
  std::string value;  // where the shares name it
  Dimension dimension = Dimension::read;
  Load load;       // on one shard
  Load item_load;  // on its hottest item
  Peak peak;
  int shards = 1;
  std::optional<Duration> rotates;
  Unsplittable unsplittable = Unsplittable::can_split;
  std::map<int, double> patterns;  // to the peak of their part of the load; -1 is measured traffic
  Location at;
};

// Traffic that reaches particular keys of one table or GSI.
struct KeyedTraffic {
  int pattern = -1;
  const Spreads* of_pattern = nullptr;
  const ItemType* item = nullptr;
  Dimension dimension = Dimension::read;
  const Shape* shape = nullptr;
  double weight = 0;
};

struct KeyLoads {
  std::vector<HotKey> hottest;
  ReadWrite<double> unknown;  // the peak of the traffic whose spread is not given
  std::vector<int> unknown_patterns;
  std::string unknown_entry;
};

KeyLoads key_loads(const Table& table, int target, const std::vector<KeyedTraffic>& traffic,
                   const Calendar& calendar);

// Whether a peak is past what one partition serves.
bool passes_partition(double peak, Dimension dimension);

}  // namespace ddbcap
