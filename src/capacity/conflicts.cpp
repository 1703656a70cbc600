#include "capacity/conflicts.hpp"

#include <algorithm>
#include <map>

namespace ddbcap {
namespace {

using SharesByType = std::map<std::string, std::vector<KeyShare>>;

SharesByType shares_by_type(const Table& table, const std::vector<KeyedTraffic>& traffic) {
  SharesByType types;
  for (KeyShare& share : key_shares(table, 0, traffic)) {
    if (share.hottest > 0) types[share.traffic->item->name].push_back(std::move(share));
  }
  return types;
}

// The named value whose hottest item is held the most. Inserts under a sort key hold no item twice.
std::string most_held_value(const std::vector<KeyShare>& shares, const Peaks& peaks) {
  std::map<std::string, Load> named;
  Load unnamed;
  for (const KeyShare& share : shares) {
    if (!share.names_values) {
      unnamed.add(*share.traffic->shape, share.most_on_item(""));
      continue;
    }
    for (const auto& entry : share.partition->shares)
      named[entry.first].add(*share.traffic->shape, share.most_on_item(entry.first));
  }
  // Under one a second, no transaction is long enough for the choice to matter.
  const std::vector<std::string> values = hot_values(named, unnamed, 1, peaks);
  return values.empty() ? "" : values.front();
}

HeldItem held_item(const std::vector<KeyShare>& holding, const std::vector<KeyShare>& meeting,
                   const Peaks& peaks) {
  HeldItem item{holding.front().traffic->item->name, holding.front().entry, most_held_value(holding, peaks)};
  Load least;
  Load most;
  Load others;
  for (const KeyShare& share : holding) {
    if (share.most_on_item(item.value) <= 0) continue;
    least.add(*share.traffic->shape, share.least_on_item(item.value));
    most.add(*share.traffic->shape, share.most_on_item(item.value));
    item.shards = std::max(item.shards, share.shards);
    item.sort_entry = share.sort_entry;
    if (item.patterns.empty() || item.patterns.back() != share.traffic->pattern)
      item.patterns.push_back(share.traffic->pattern);
  }
  for (const KeyShare& share : meeting) others.add(*share.traffic->shape, share.least_on_item(item.value));
  item.transactions = peaks.by_second(least).ever;
  item.most_transactions = peaks.by_second(most).ever;
  item.others = peaks.by_second(others).ever;
  return item;
}

}  // namespace

// Past a third, retries feed the conflicts. Less is too much where it mostly hits requests that expect none.
Share HeldItem::failing_share() const {
  return others > transactions ? k_conflicts_warned : Share(1.0 / 3);
}

std::vector<HeldItem> held_items(const Table& table, const ItemRequests& requests, const Peaks& peaks) {
  std::vector<HeldItem> items;
  if (requests.holding.empty()) return items;
  SharesByType meeting = shares_by_type(table, requests.meeting);
  for (const auto& [type, holding] : shares_by_type(table, requests.holding)) {
    HeldItem item = held_item(holding, meeting[type], peaks);
    if (item.most_transactions > 0) items.push_back(std::move(item));
  }
  return items;
}

// Erlang's loss formula for one server, which holds however the time varies around its mean.
Share conflict_share(double transactions, Duration held_for) {
  const double offered = transactions * held_for.count();
  return Share(offered / (1 + offered));
}

double transactions_at(Share conflicts, Duration held_for) {
  return conflicts / conflicts.rest() / held_for.count();
}

}  // namespace ddbcap
