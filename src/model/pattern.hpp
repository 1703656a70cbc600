#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/distribution.hpp"
#include "model/table.hpp"

namespace ddbcap {

// What is done to items. A batch, a transaction or a PartiQL statement is made of these.
enum class Verb { get, query, scan, search, put, update, remove, check };

constexpr bool is_write(Verb verb) {
  return verb >= Verb::put;
}

struct ItemCount {
  int type = 0;  // in the table's items
  Distribution count{1};
};

// What a write does to an item's entry in an index.
enum class EntryChange { none, enters, leaves, rewritten, moved };

// The sizes that a recording saw. They stand in place of what the item types and indexes would give.
struct Seen {
  struct Entry {
    EntryChange change = EntryChange::none;
    std::optional<Bytes> before;  // both are absent where the entry is the whole item
    std::optional<Bytes> after;
  };

  std::optional<Bytes> read;        // of the item, or of all that a Query or Scan evaluated
  std::map<int, Entry> entries;     // by target
  std::map<int, Share> membership;  // in each index that the tests did not have as it is now
};

struct Action {
  Verb verb = Verb::get;
  Location at;
  int table = 0;
  int target = 0;
  std::vector<ItemCount> items;  // empty for a Scan of everything
  bool strong = false;
  // Whether the workload says which attributes the write touches. Empty lists then mean none.
  bool changes_known = false;
  std::vector<std::string> changes;
  std::vector<std::string> adds;
  std::vector<std::string> removes;
  Share overwrites;
  std::optional<Distribution> size_before;
  std::optional<Distribution> size_after;
  Share condition_failures;
  Share misses;
  Share returned{1};
  std::optional<Share> cache_hits;
  bool fetch = false;
  int segments = 1;
  Bytes searched;
  double times = 1;  // in each call
  std::shared_ptr<const Seen> seen;

  double mean_items() const {
    double sum = 0;
    for (const ItemCount& one : items) sum += one.count.mean();
    return sum;
  }
};

struct Guess {
  Rate low;
  Rate high;
};

// A job: so many requests, spread evenly. The start is an instant, and the rest are minutes.
struct Run {
  double start = 0;
  double duration = 1;
  std::optional<double> every;
  double requests = 1;
  std::string timezone = "UTC";
  bool any_time = false;  // it may come at any time, and is only priced at its start

  // Traffic is laid out by the minute, so the runs of a job that repeats more often are taken together.
  double runs_together() const { return 1 / std::min(every.value_or(1), 1.0); }
  bool operator==(const Run&) const = default;
};

// How often something is done, and when.
struct Level {
  bool is_given = false;
  Rate rate;
  bool rate_is_peak = false;
  std::optional<Guess> guess;
  std::optional<Run> run;
  std::optional<int> curve;  // in the workload's curves; flat without one
};

// What a pattern and a journey have in common.
struct Caller {
  std::string name;
  Location at;
  Level level;
  std::string region;                            // empty for the table's home
  ReadWrite<std::optional<double>> unit_budget;  // the most that one request or run may take
};

// How a recording saw a pattern used, in one journey or outside any.
struct RecordedUse {
  std::vector<Action> cases;  // one for each way that its calls went; none where the workload overrides them
  double repeated_reads = 0;  // in each run, of an item that the run had already read
  double runs = 0;            // of the journey
  std::string after_query;    // the Query for whose results it is called one by one
};

// What a recording tells of a pattern, beside its actions.
struct Recorded {
  std::map<std::string, std::shared_ptr<const RecordedUse>> uses;  // by journey; "" is outside any
  bool lacks_limit = false;
  bool is_overridden = false;
  bool scans_unknown_size = false;                 // it reads a whole table, and only the tests' is known
  std::vector<std::pair<int, int>> constant_keys;  // a table and a target
};

struct Pattern : Caller {
  std::string op;
  bool grouped = false;  // a batch or a transaction
  bool transactional = false;
  std::vector<Action> actions;
  double fan_out = 1;
  bool fan_out_given = false;
  double retries = 0;
  double replays = 0;
  Spreads spread;
  std::shared_ptr<const Recorded> recorded;
  std::vector<Action> cases;  // as recorded, of which `actions` is the mean

  const std::vector<Action>& metered_actions() const { return cases.empty() ? actions : cases; }
  // It is made by itself, and not only by journeys.
  bool stands_alone() const { return level.is_given || (recorded && recorded->uses.contains("")); }
};

struct Call {
  int pattern = 0;
  double times = 1;  // in each run
  std::shared_ptr<const RecordedUse> recorded;
};

// One thing that a user or a caller does.
struct Journey : Caller {
  std::vector<Call> calls;
  bool is_recorded = false;
  double recorded_runs = 0;
  bool is_incomplete = false;  // it makes calls that could not be metered
};

// The replica that takes the pattern's requests.
inline int replica_of(const Pattern& pattern, const Table& table) {
  if (pattern.region.empty()) return 0;
  return static_cast<int>(std::ranges::find(table.replicas, pattern.region, &Replica::region) -
                          table.replicas.begin());
}

}  // namespace ddbcap
