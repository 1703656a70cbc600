#pragma once

#include <algorithm>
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

struct Pattern {
  std::string name;
  std::string op;
  Location at;
  bool grouped = false;  // a batch or a transaction
  bool transactional = false;
  std::vector<Action> actions;

  Rate rate;
  bool rate_is_peak = false;
  std::optional<Guess> guess;
  std::optional<Run> run;
  std::optional<int> curve;  // in the workload's curves; flat without one

  std::string region;  // empty for the table's home
  double fan_out = 1;
  bool fan_out_given = false;
  double retries = 0;
  double replays = 0;
  Spreads spread;
  ReadWrite<std::optional<double>> unit_budget;  // the most that one request may take
};

// The replica that takes the pattern's requests.
inline int replica_of(const Pattern& pattern, const Table& table) {
  if (pattern.region.empty()) return 0;
  return static_cast<int>(std::ranges::find(table.replicas, pattern.region, &Replica::region) -
                          table.replicas.begin());
}

}  // namespace ddbcap
