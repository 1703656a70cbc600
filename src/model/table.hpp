#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/charge.hpp"
#include "model/finding_id.hpp"
#include "model/item_profile.hpp"
#include "model/limits.hpp"
#include "model/location.hpp"
#include "model/measurement.hpp"
#include "model/policy.hpp"
#include "model/units.hpp"

namespace ddbcap {

struct KeySchema {
  std::vector<std::string> partition;  // one attribute; a GSI may have several
  std::vector<std::string> sort;

  std::vector<std::string> attributes() const;
  bool operator==(const KeySchema&) const = default;
};

// How live traffic falls on the values of one key.
struct Spread {
  std::optional<double> distinct;
  double zipf = 0;
  std::map<std::string, Share> shares;
  std::optional<Share> hottest;
  std::optional<double> peak_score;  // of Contributor Insights, from which `hottest` is worked out
  bool unique = false;
  int shards = 1;
  std::optional<Duration> rotates;
  bool increasing = false;
  Location at;

  bool gives_shares() const { return distinct || hottest || unique || !shares.empty(); }
};

using Spreads = std::map<std::string, Spread>;

struct ItemType {
  std::string name;
  Location at;
  ItemProfile profile;
  std::optional<double> count;
  std::optional<Duration> ttl;
  std::map<std::string, std::string> keys;  // key attribute to the spread entry that it holds
  Spreads spread;
  bool is_as_recorded = false;  // its sizes are those that tests gave it
  bool has_recorded_attributes = false;
};

// What DescribeTable says is stored, without the per-item overhead.
struct Stored {
  double count = 0;
  Bytes size;
};

using Measured = ReadWrite<std::shared_ptr<const Measurement>>;

enum class IndexType { global, local, vector };
enum class Projection { all, keys_only, include };

enum class Insights { off, all_keys, throttled_keys };

struct Index {
  std::string name;
  Location at;
  IndexType type = IndexType::global;
  KeySchema key;  // a vector index has its vector attribute here
  Projection projection = Projection::all;
  std::vector<std::string> projected;
  std::optional<Bytes> entry_size;
  std::optional<std::map<std::string, Share>> items;
  int dimensions = 0;
  std::optional<Stored> stored;
  Measured measured;
  ReadWrite<double> warm;
  bool is_new = false;
  std::optional<Insights> insights;  // where it differs from the table
  bool is_replaced = false;          // a change gives it another name, for which DynamoDB builds it again
  bool name_is_known = true;         // otherwise `name` stands in for one chosen at deployment
  bool is_as_recorded = false;       // its key and projection are those of the tests' table
};

enum class TableClass { standard, standard_ia };

struct Backups {
  Duration every;
  std::optional<Duration> keep;  // forever without it
  std::optional<Duration> cold_after;
  std::optional<Bytes> size;
  Location at;

  // What is left of the least time that cold storage bills, when one is deleted.
  Duration unused_cold_time() const {
    return keep && cold_after ? std::max(Duration{}, service::k_min_cold_storage - (*keep - *cold_after))
                              : Duration{};
  }
};

// An export, restore, import or bulk put: so many GB of one charge, once or regularly.
struct Transfer {
  Charge charge = Charge::import;
  std::optional<Bytes> size;
  std::optional<Duration> every;
  Location at;
};

struct StreamReaders {
  int lambda_triggers = 0;
  int pollers = 0;
  Duration poll_every{1};
  std::optional<int> shards;
};

struct Dax {
  std::string node;
  int nodes = 3;
  std::optional<Duration> runs;  // each month; all of it by default
  Location at;
};

// The most units a second that a table or GSI has served before.
struct Served {
  ReadWrite<double> in_all;
  ReadWrite<double> on_one_key;
};

// A table's settings in one region.
struct Replica {
  std::string region;
  Location at;
  TableClass table_class = TableClass::standard;
  Mode mode = Mode::on_demand;
  std::vector<Capacity> capacity;  // the table's, then one for each index
  bool pitr = false;
  std::vector<Backups> backups;
  std::vector<Transfer> transfers;
  std::optional<StreamReaders> stream;
  bool kinesis = false;
  std::optional<Dax> dax;
  Insights insights = Insights::off;
  std::vector<Served> served;  // by target; empty where it has served its usual month

  bool has_transfer(ChargeGroup group) const {
    return std::ranges::any_of(transfers,
                               [&](const Transfer& one) { return info_of(one.charge).group == group; });
  }
};

struct Waiver {
  std::string finding;
  std::string target;  // empty for any
  std::string reason;
  std::optional<std::int64_t> until;  // the first minute of its last day
  Location at;
};

struct Budget {
  std::optional<Dollars> monthly;
  std::optional<double> increase;
  std::optional<Dollars> increase_amount;
  std::optional<double> unit_increase;
  std::optional<Severity> fail_on;
  bool never_fails_on_findings = false;
  std::vector<Waiver> waivers;
  Location at;

  bool is_passed_by(Dollars month) const { return monthly && month >= *monthly + k_half_cent; }
};

struct Table {
  std::string name;
  std::string deployed_name;  // its name in AWS
  Location at;
  KeySchema key;
  std::map<std::string, std::string> key_types;  // attribute to S, N or B
  std::optional<std::string> ttl_attribute;
  std::vector<ItemType> items;
  std::vector<Index> indexes;
  Spreads spread;
  std::optional<Stored> stored;
  Measured measured;
  std::optional<bool> is_new;
  ReadWrite<double> warm;
  std::vector<Replica> replicas;  // the home region first
  bool strong_replication = false;
  std::string witness;
  Budget budget;
  std::string account;             // empty unless it is needed to tell the table from another
  bool name_is_known = true;       // otherwise `deployed_name` stands in for one chosen at deployment
  bool name_is_generated = false;  // by CloudFormation, which replaces the table if it is given one

  bool is_global() const { return replicas.size() > 1; }
  bool has_index(IndexType type) const;
  bool has_ttl() const;
  const Replica& home() const { return replicas.front(); }
  // " in eu-west-1" for a global table, and otherwise nothing.
  std::string where(int replica) const { return is_global() ? " in " + replicas[replica].region : ""; }

  // A target is the table itself (0) or one of its indexes (from 1).
  int targets() const { return 1 + static_cast<int>(indexes.size()); }
  const Index* index(int target) const { return target == 0 ? nullptr : &indexes[target - 1]; }
  std::string target_name(int target) const { return target == 0 ? name : name + "/" + index(target)->name; }
  const Location& target_at(int target) const { return target == 0 ? at : index(target)->at; }
  const KeySchema& target_key(int target) const { return target == 0 ? key : index(target)->key; }
  const Measured& target_measured(int target) const {
    return target == 0 ? measured : index(target)->measured;
  }
  const ReadWrite<double>& target_warm(int target) const { return target == 0 ? warm : index(target)->warm; }
  // It has served no traffic yet.
  bool target_is_new(int target) const {
    return is_new.value_or(false) || (target > 0 && index(target)->is_new);
  }
  // Only the table and its GSIs have capacity; an LSI draws on the table's.
  bool has_capacity(int target) const { return target == 0 || index(target)->type == IndexType::global; }
  Insights target_insights(const Replica& site, int target) const {
    return target == 0 ? site.insights : index(target)->insights.value_or(site.insights);
  }
  int capacity_owner(int target) const { return has_capacity(target) ? target : 0; }
  // A GSI's writes are billed as ordinary ones in every region.
  bool bills_replicated(int target) const { return is_global() && capacity_owner(target) == 0; }
};

// What DynamoDB allows in the name of a table or index.
bool is_name_character(char c);
bool is_valid_name(std::string_view name);
// In lower case, without a last full stop or the characters that no name may have.
std::string bare_spelling(std::string_view name);

// The name of the spread entry that describes these key attributes for an item type.
std::string spread_name(const std::vector<std::string>& attributes, const ItemType* item);

inline bool holds(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::contains(names, name);
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Named& one : all) names.push_back(one.name);
  return names;
}

// The entry of that name that is nearest to a request: the pattern's, the item type's or the table's.
const Spread* find_spread(const std::string& name, const Spreads& of_pattern, const ItemType* item,
                          const Table& table);

// How many shards each value of the entry is spread over. A nearer entry that gives none leaves them as they
// are.
int shards_of(const std::string& name, const Spreads& of_pattern, const ItemType* item, const Table& table);

const char* name_of(TableClass table_class);

// The TABLE of a target's name, which is TABLE or TABLE/INDEX.
inline std::string table_in(const std::string& target) {
  return target.substr(0, target.find('/'));
}

}  // namespace ddbcap
