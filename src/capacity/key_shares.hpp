#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "capacity/peaks.hpp"
#include "model/table.hpp"

// How traffic falls on the values of a key, as far as the workload says.
namespace ddbcap {

// The share of traffic on the hottest value, before sharding.
double hottest_share(const Spread& spread);

// Traffic that reaches particular keys of one table or GSI.
struct KeyedTraffic {
  int pattern = -1;
  const Spreads* of_pattern = nullptr;
  const ItemType* item = nullptr;
  Dimension dimension = Dimension::read;
  const Shape* shape = nullptr;
  double weight = 0;
  std::optional<double> few_items;  // all that it can reach, where those are few
  Share on_stored;                  // the part that names an item that is there, and so may name it again
  Share most_on_key{1};             // without a spread, as far as a measurement rules out more
};

// Traffic with the entries that describe its keys.
struct KeyShare {
  const KeyedTraffic* traffic = nullptr;
  std::string entry;
  const Spread* partition = nullptr;  // none where no entry gives shares
  std::string sort_entry;             // empty without a sort key
  const Spread* sort = nullptr;
  int shards = 1;
  double given = 0;           // the hottest value's share, by the entry alone
  double hottest = 0;         // where it is not known, the least that it can be
  double hottest_sorted = 0;  // the share of a key's traffic on its hottest item; the same
  bool is_known = false;
  bool names_values = false;

  // Whether it is the small number of its items, and no entry, that makes its key so hot.
  bool is_crowded() const { return hottest > given; }
  // The weight on one shard of a value. Traffic that names no values gives its hottest, whatever is asked.
  double on_key(const std::string& value) const;
  // The least that the hottest item of that shard takes, and the most where the sort key is not described.
  double least_on_item(const std::string& value) const;
  double most_on_item(const std::string& value) const;
};

std::vector<KeyShare> key_shares(const Table& table, int target, const std::vector<KeyedTraffic>& traffic);

// The load on one shard of each value that the shares name.
std::map<std::string, Load> loads_by_value(const std::vector<KeyShare>& shares);

// The value whose load peaks highest on top of `base`. Without a base, each other that passes `level`
// follows. Among values that are all under `level`, the first may not be the very highest.
std::vector<std::string> hot_values(const std::map<std::string, Load>& loads, const Load& base, double level,
                                    const Peaks& peaks);

}  // namespace ddbcap
