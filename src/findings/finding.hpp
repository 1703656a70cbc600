#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "capacity/keys.hpp"
#include "capacity/limit.hpp"
#include "evaluate/evaluation.hpp"

namespace ddbcap {

// What a rule found, as numbers and names. wording.cpp has one function for each.
namespace facts {

struct Lane {
  int replica = 0;
  int target = 0;
  Dimension dimension = Dimension::read;
};

struct HotKey {
  Lane lane;
  std::string entry;
  std::string value;
  double load = 0;
  Unsplittable unsplittable = Unsplittable::can_split;
  int shards = 1;  // that bring every use of the entry under the target utilization
  bool throttles = false;
  bool is_brief = false;  // the load is that of a short event
  double ready = 0;       // what it serves without waiting for a split
  std::optional<double> few_items;
};
struct SpreadUnknown {
  std::vector<std::string> entries;  // an empty one stands for a key that is not named
  Dimension dimension;
  double peak;
  double on_key;  // the most that one key can then take
};
// Whether a hot key is one item.
struct ItemUnknown {
  std::string entry;
  std::string value;
  std::string sort_entry;
  std::optional<Dimension> dimension;  // none where the load is of transactions
  double load = 0;
};
struct Conflict {
  int replica = 0;
  HeldItem item;
  Share share;
  int shards = 1;
};
struct ItemCollection {
  std::string entry;  // empty where the spread is not given
  Bytes size;
  std::optional<double> months_left;
  std::vector<std::string> unknown;  // the entries that are not given
};
struct Throttles {
  Lane lane;
  Limit limit;
  Throttling throttling;
  double demanded = 0;
  double peak = 0;
  double warm = 0;
  double warm_needed = 0;
  bool is_fixed = false;
  bool is_capped = false;
  bool starts_low = false;  // a new table or index throttles from its first capacity
};
struct MayBeNew {
  Lane lane;
  Limit limit;  // that a new table would run into
  double peak;
  double granted;
  double warm_needed = 0;
};
struct TableQuota {
  Lane lane;
  double need;
};
struct AccountQuota {
  Dimension dimension;
  double need;
};
struct TooManyIndexes {
  bool is_refused;  // nothing shows that the table exists, and so that the quota has been raised
};
struct VectorQuota {
  Lane lane;
  Bytes peak;
};
struct Backfill {
  double entries = 0;
  double units = 0;
  std::optional<Duration> time;  // none where nothing is spare
  double spare = 0;
  std::optional<double> capacity;  // where it is provisioned
  double usual_peak = 0;
  int target = 0;
  bool starves = false;  // its capacity is under the peak
};
struct Understated {
  Dimension dimension;
  double events;
};
struct SeriesIncomplete {
  Dimension dimension;
  Share filled;
  bool is_partial;
};
// A month of the capacity that the metrics show, and of that which the configuration gives.
struct CapacityDiffers {
  Dollars recorded;
  Dollars configured;
};
struct NearMaximum {
  Dimension dimension;
  double maximum;
  double peak;
};
struct StorageUnknown {
  std::vector<std::string> types;
};
struct ChangesUnknown {};
struct IndexUnmeasured {
  Share share;
};
struct AttributeUnknown {
  std::string name;
  std::string nearest;
};
struct NoTraffic {};
struct IndexEmpty {
  int target = 0;
  // What it would add to the month if every item were in it. Not known without item types.
  std::optional<Dollars> cost;
  Dollars throughput_cost;
};
struct Unsupported {
  enum class What {
    strong_replication,
    strong_region,
    other_partition,
    transaction,
    export_without_pitr,
    local_entry,
    global_bulk_put,
    low_warm_throughput,
    many_scheduled_actions
  };
  What what;
  std::string name;  // the regions, or the item type
  std::string index;
  Lane lane;
};
struct Scan {
  std::optional<Bytes> size;  // none where only the tests' table is known
};
struct Unpriced {
  int caller = 0;
};
struct UnpricedScan {
  int item = 0;  // a type that it reads
};
struct GetPerResult {
  std::string journey;  // empty outside any
  std::string query;
};
struct UnlimitedQuery {
  double items = 0;
};
struct ConstantKey {
  std::string attribute;
};
struct RepeatedRead {
  std::string journey;
  double times = 0;
};
struct ShortJob {
  Duration duration;
  std::string target;
  std::string key;
  Dimension dimension;
  double peak;
  double most;
  Duration longest;  // a minute, or the time between its runs
  int caller = 0;
};
struct ShortEvent {
  Spike spike;
  std::vector<std::string> events;
};
struct DecreasesRefused {
  Lane lane;
  Dollars cost;  // a month
  Dollars of;
};
struct StreamReaders {
  int replica;
  int readers;
};
struct ScheduleConflict {
  Dimension dimension;
  std::string time;
  bool crosses;
};
struct FilterWaste {
  Share returned;
};
struct SizeStep {
  int item = 0;
  Dimension dimension = Dimension::read;
  Share share;
  Bytes excess;
};
struct FailedWriteSize {};
struct DaxPayoff {
  int replica;
  Dollars nodes;
  double needed;  // hit rates
  double given;
};
struct BadDay {
  std::string region;
  std::string failed;  // the region whose reads land here; empty where only the cache is cold
  double peak = 0;
  double usual = 0;
  double ready = 0;
  double hottest_key = 0;
  bool is_provisioned = false;
};
struct HighGuess {
  Share share;
};

using Any = std::variant<HotKey, SpreadUnknown, ItemCollection, Throttles, MayBeNew, TableQuota, AccountQuota,
                         TooManyIndexes, Backfill, Understated, StorageUnknown, ChangesUnknown,
                         IndexUnmeasured, AttributeUnknown, NoTraffic, Unsupported, Scan, ShortJob,
                         ScheduleConflict, FilterWaste, SizeStep, FailedWriteSize, DaxPayoff, BadDay,
                         HighGuess, ItemUnknown, Conflict, VectorQuota, ShortEvent, DecreasesRefused,
                         StreamReaders, NearMaximum, IndexEmpty, Unread, SeriesIncomplete, CapacityDiffers,
                         Unpriced, UnpricedScan, GetPerResult, UnlimitedQuery, ConstantKey, RepeatedRead>;

}  // namespace facts

struct Finding {
  FindingId id = FindingId::hot_key;
  facts::Any facts;
  Severity severity = info_of(id).worst;
  int table = -1;  // none for the account
  std::string target;
  std::string subject;   // tells apart findings of one id and target, from one workload to the next
  double magnitude = 0;  // larger is worse
  Location at;
  std::vector<std::string> patterns;

  // The same from one workload to the next. It refers to the finding.
  using Identity = std::tuple<FindingId, std::string_view, std::string_view>;
  Identity identity() const { return {id, target, subject}; }

  const facts::HotKey* hot_key() const { return std::get_if<facts::HotKey>(&facts); }
  // What sharding would cure it: a spread entry, and the count.
  std::optional<std::pair<std::string, int>> shards() const;
  // The verdict turns on something that the workload does not say. Only its author can cure that.
  bool is_question() const;
  bool blocks_launch() const;
};

}  // namespace ddbcap
