#pragma once

#include <string>
#include <vector>

#include "capacity/key_shares.hpp"

// A write transaction holds each of its items for a while. Whatever writes one meanwhile, or reads it in a
// transaction, is refused.
namespace ddbcap {

// Requests a second to single items of a table, in one region.
struct ItemRequests {
  std::vector<KeyedTraffic> holding;  // of write transactions
  std::vector<KeyedTraffic> meeting;  // plain writes, and reads in transactions
};

// The item of one type that is in the most write transactions. The rates are a second, at their peaks.
struct HeldItem {
  std::string type;
  std::string entry;
  std::string value;  // where the shares name it
  int shards = 1;
  double transactions = 0;
  double others = 0;  // the other requests that they get in the way of
  // More than `transactions` where the entry of the sort key, named here, is not given.
  double most_transactions = 0;
  std::string sort_entry;
  std::vector<int> patterns;

  // The share of conflicts past which it fails.
  Share failing_share() const;
};

std::vector<HeldItem> held_items(const Table& table, const ItemRequests& requests, const Peaks& peaks);

// The share of requests that find the item held, where they come at random and none waits.
Share conflict_share(double transactions, Duration held_for);
// The transactions a second at which that share is reached.
double transactions_at(Share conflicts, Duration held_for);

// Past this, retries slow the application down.
constexpr Share k_conflicts_warned{0.1};

}  // namespace ddbcap
