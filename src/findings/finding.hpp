#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "capacity/keys.hpp"
#include "capacity/limit.hpp"
#include "evaluate/simulation.hpp"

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
};
struct SpreadUnknown {
  std::string entry;
  Dimension dimension;
  double peak;
};
struct ItemCollection {
  std::string entry;  // empty where the spread is not given
  Bytes size;
  std::optional<double> months_left;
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
  double usual_peak;
  double granted;
  double warm_needed;
};
struct TableQuota {
  Lane lane;
  double need;
};
struct AccountQuota {
  Dimension dimension;
  double need;
};
struct TooManyIndexes {};
struct Backfill {
  double entries = 0;
  std::optional<double> hours;
  double spare = 0;
  std::optional<double> capacity;  // where it is provisioned
  double usual_peak = 0;
};
struct Understated {
  Dimension dimension;
  double events;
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
struct Unsupported {
  enum class What { strong_replication, transaction, export_without_pitr, local_entry, global_bulk_put };
  What what;
  std::string name;  // the region, or the item type
  std::string index;
};
struct Scan {
  Bytes size;
};
struct ShortJob {
  Duration duration;
  std::string target;
  std::string key;
  Dimension dimension;
  double peak;
  double most;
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

using Any =
    std::variant<HotKey, SpreadUnknown, ItemCollection, Throttles, MayBeNew, TableQuota, AccountQuota,
                 TooManyIndexes, Backfill, Understated, StorageUnknown, ChangesUnknown, IndexUnmeasured,
                 AttributeUnknown, NoTraffic, Unsupported, Scan, ShortJob, ScheduleConflict, FilterWaste,
                 SizeStep, FailedWriteSize, DaxPayoff, BadDay, HighGuess>;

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
  // A key that DynamoDB can split is only a warning, but a launch still throttles while it waits for that.
  bool blocks_launch() const {
    return severity == Severity::error || (hot_key() != nullptr && hot_key()->throttles);
  }
};

}  // namespace ddbcap
