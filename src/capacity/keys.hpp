#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "capacity/key_shares.hpp"

namespace ddbcap {

// Why DynamoDB cannot spread one key's items over several partitions.
enum class Unsplittable { can_split, no_sort_key, sort_unknown, sort_increasing, local_index, one_item };

// The load on one value of a spread entry, in one dimension.
struct HotKey {
  std::string entry;
  std::string value;  // where the shares name it
  Dimension dimension = Dimension::read;
  Load load;       // on one shard
  Load item_load;  // on its hottest item, at the least
  Peak peak;
  double spike = 0;      // its highest second
  double split_for = 0;  // the load that it has served before, unless the table is new
  int shards = 1;
  std::optional<Duration> rotates;
  Unsplittable unsplittable = Unsplittable::can_split;
  // The peak on its hottest item. The two differ where the entry of the sort key, named here, is not given.
  double least_on_item = 0;
  double most_on_item = 0;
  std::string sort_entry;
  std::optional<double> few_items;  // where it is their number, and no entry, that makes it so hot
  std::map<int, double> patterns;   // to the peak of their part of the load; -1 is measured traffic
  Location at;

  // What it must be able to take. A short job can be slowed down, but a short event cannot.
  double demand() const { return load.has_short_event() ? spike : peak.ever; }
  // What it serves without waiting for a split.
  double ready_for(bool is_new) const;
};

struct KeyLoads {
  // The hottest value of each entry and dimension, and each other value that is past the target.
  std::vector<HotKey> hottest;
  ReadWrite<double> undescribed;  // the peak of the traffic whose spread is not given
  ReadWrite<double> unknown;      // the most that one key can take with that traffic
  std::vector<int> unknown_patterns;
  std::set<std::string> unknown_entries;
  // Of the table itself: the types that have an item past the target before any sharding, or may have.
  // An empty name stands for measured traffic.
  std::set<std::string> hot_types;
};

struct KeySettings {
  Share utilization;  // of a partition's limit, past which a key is hot
  double scale = 1;   // what the traffic was multiplied by. No key has been split for that.
  std::optional<ReadWrite<double>> served_on_key;  // where that is not the usual peak
};

KeyLoads key_loads(const Table& table, int target, const std::vector<KeyedTraffic>& traffic,
                   const Peaks& peaks, KeySettings settings);

// Whether a peak is past a ceiling, or past what one partition serves.
bool is_past(double peak, double ceiling);
bool passes_partition(double peak, Dimension dimension);

}  // namespace ddbcap
