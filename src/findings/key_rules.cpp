#include <algorithm>
#include <map>

#include "findings/rules.hpp"
#include "metering/index_entry.hpp"

namespace ddbcap {
namespace {

// One count for the entry wherever it is a key, since its shards are part of the value.
int shards_needed(const TableView& view, const std::string& entry) {
  double shards = 1;
  for (const std::vector<TargetLoad>& replica : view.result().demand.load) {
    for (const TargetLoad& target : replica) {
      for (const HotKey& key : target.keys.hottest) {
        const double room =
            service::k_partition_limit[key.dimension] * view.workload().planning.utilization();
        if (key.entry == entry) shards = std::max(shards, capacity_for(key.peak.ever * key.shards, room));
      }
    }
  }
  return static_cast<int>(std::min(shards, limit::k_rate));
}

Finding hot_key_finding(const TableView& view, int replica, int target, const HotKey& key) {
  const bool is_over = passes_partition(key.peak.ever, key.dimension);
  const LaneResult& lane = view.result().configured->lane(replica, target, key.dimension);
  Finding finding =
      view.finding(FindingId::hot_key,
                   facts::HotKey{{replica, target, key.dimension},
                                 key.entry,
                                 key.value,
                                 key.peak.ever,
                                 key.unsplittable,
                                 shards_needed(view, key.entry),
                                 is_over && lane.fails_at(Limit::key, view.workload().planning)},
                   target);
  finding.severity =
      is_over && key.unsplittable != Unsplittable::can_split ? Severity::error : Severity::warning;
  finding.subject =
      key.entry + " " + name_of(key.dimension) + (replica > 0 ? view.table().where(replica) : "");
  finding.magnitude = key.peak.ever;
  finding.at = key.at;
  std::vector<std::pair<int, double>> causes(key.patterns.begin(), key.patterns.end());
  std::ranges::stable_sort(causes, std::greater(), &std::pair<int, double>::second);
  for (const auto& cause : causes) finding.patterns.push_back(contributor_name(view.workload(), cause.first));
  return finding;
}

void find_unknown_spread(const TableView& view, int target, std::vector<Finding>& findings) {
  std::optional<Finding> worst;
  double most_partitions = 1 - k_float_slack;
  for (const std::vector<TargetLoad>& replica : view.result().demand.load) {
    const KeyLoads& keys = replica[target].keys;
    for (const Dimension d : k_dimensions) {
      const double partitions = keys.unknown[d] / service::k_partition_limit[d];
      if (partitions <= most_partitions) continue;
      most_partitions = partitions;
      worst = view.finding(FindingId::key_spread_unknown,
                           facts::SpreadUnknown{keys.unknown_entry, d, keys.unknown[d]}, target);
      for (const int pattern : keys.unknown_patterns)
        worst->patterns.push_back(contributor_name(view.workload(), pattern));
    }
  }
  if (worst) findings.push_back(std::move(*worst));
}

struct Collection {
  Bytes now;
  Bytes monthly;
};

// What the hottest key of an entry holds of one item type, if stored items fall as traffic does.
void add_to_collection(const TableView& view, std::size_t place, const Spread& spread, int shards,
                       Collection& collection) {
  const Table& table = view.table();
  const Contents& contents = view.contents();
  const ItemType& item = table.items[place];
  const Bytes size{item.profile.size.mean()};
  Bytes each = size;
  for (const Index& index : table.indexes) {
    const IndexEntry local = index_entry(table, index, item);
    if (index.type == IndexType::local) each += local.size(size) * local.membership;
  }
  const double growth = contents.types[place].flow.growth();
  double count = contents.from_description
                     ? contents.targets[0].count / static_cast<double>(table.items.size())
                     : contents.types[place].count;
  if (spread.rotates)
    count = growth * (std::min(*spread.rotates, item.ttl.value_or(*spread.rotates)) /
                      view.workload().timeline.month());
  const Bytes on_key = each * (hottest_share(spread) / shards);
  collection.now += on_key * count;
  if (!spread.rotates && !item.ttl) collection.monthly += on_key * growth;
}

// With an LSI, all items of one partition key must fit in one partition.
void find_item_collections(const TableView& view, std::vector<Finding>& findings) {
  const Table& table = view.table();
  if (!table.has_index(IndexType::local)) return;
  std::map<std::string, Collection> collections;
  bool is_unknown = table.items.empty();
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    const std::string entry = spread_name(table.key.partition, &table.items[i]);
    const Spread* spread = find_spread(entry, {}, &table.items[i], table);
    is_unknown |= spread == nullptr || !spread->gives_shares();
    if (spread)
      add_to_collection(view, i, *spread, shards_of(entry, {}, &table.items[i], table), collections[entry]);
  }
  for (const auto& [entry, collection] : collections) {
    if (collection.now + collection.monthly * 12 <= service::k_partition_size) continue;
    facts::ItemCollection facts{entry, collection.now};
    if (collection.now <= service::k_partition_size)
      facts.months_left = (service::k_partition_size - collection.now) / collection.monthly;
    Finding& finding = findings.emplace_back(view.finding(FindingId::item_collection, facts));
    finding.severity = facts.months_left.value_or(0) < 1 ? Severity::error : Severity::warning;
    finding.subject = entry;
    finding.magnitude = collection.now.value;
  }
  if (const Bytes size = view.contents().backed_up(table); is_unknown && size > service::k_partition_size)
    findings.emplace_back(view.finding(FindingId::item_collection, facts::ItemCollection{"", size}))
        .severity = Severity::warning;
}

}  // namespace

Severity severity_of(const HotKey& key, const Planning& planning) {
  if (passes_partition(key.peak.ever, key.dimension)) return Severity::error;
  return passes_partition(key.peak.ever / planning.utilization(), key.dimension) ? Severity::warning
                                                                                 : Severity::note;
}

void find_key_problems(const TableView& view, std::vector<Finding>& findings) {
  const TableLoad& load = view.result().demand.load;
  for (int target = 0; target < view.table().targets(); ++target) {
    for (int replica = 0; replica < std::ssize(load); ++replica) {
      for (const HotKey& key : load[replica][target].keys.hottest) {
        if (severity_of(key, view.workload().planning) > Severity::note)
          findings.push_back(hot_key_finding(view, replica, target, key));
      }
    }
    find_unknown_spread(view, target, findings);
  }
  find_item_collections(view, findings);
}

}  // namespace ddbcap
