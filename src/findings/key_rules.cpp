#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "findings/rules.hpp"
#include "metering/index_entry.hpp"

namespace ddbcap {
namespace {

// The transactions a second that one item can take before their conflicts pass a share.
double transactions_for(const TableView& view, Share conflicts) {
  return transactions_at(conflicts, view.workload().planning.transaction_time);
}

// What the high guesses multiply a pattern by. Its callers may peak at different times, so the largest
// multiple counts.
double highest_multiple(const Demand& demand, int pattern) {
  double multiple = 1;
  for (const int place : demand.patterns[pattern].streams) {
    const Stream& stream = demand.streams[place];
    if (stream.level > 0) multiple = std::max(multiple, stream.high_level / stream.level);
  }
  return multiple;
}

// How many times its likely load a key takes with every guess at its high.
double at_high_guesses(const TableView& view, const HotKey& key) {
  double likely = 0;
  double high = 0;
  for (const auto& [pattern, part] : key.patterns) {
    likely += part;
    high += pattern < 0 ? part : part * highest_multiple(view.evaluation.demand, pattern);
  }
  return likely > 0 ? high / likely : 1;
}

// One count for the entry wherever it is a key, since its shards are part of the value. It is hard to change
// later, so the high guesses must fit too.
int shards_needed(const TableView& view, const std::string& entry) {
  double shards = 1;
  for (const std::vector<TargetLoad>& replica : view.result().demand.load) {
    for (const TargetLoad& target : replica) {
      for (const HotKey& key : target.keys.hottest) {
        const double room =
            service::k_partition_limit[key.dimension] * view.workload().planning.utilization();
        if (key.entry != entry) continue;
        const double whole = key.demand() * key.shards;
        shards = std::max(
            {shards, capacity_for(whole, room),
             capacity_for(whole * at_high_guesses(view, key), service::k_partition_limit[key.dimension])});
      }
    }
    for (const HeldItem& item : replica[0].held) {
      const double room = transactions_for(view, k_conflicts_warned);
      if (item.entry == entry) shards = std::max(shards, capacity_for(item.transactions * item.shards, room));
    }
  }
  return static_cast<int>(std::min(shards, limit::k_rate));
}

std::string in_replica(const TableView& view, int replica) {
  return replica > 0 ? view.table().where(replica) : "";
}

std::vector<std::string> causes_of(const TableView& view, const HotKey& key) {
  std::vector<std::pair<int, double>> causes(key.patterns.begin(), key.patterns.end());
  std::ranges::stable_sort(causes, std::greater(), &std::pair<int, double>::second);
  std::vector<std::string> names;
  names.reserve(causes.size());
  for (const auto& cause : causes) names.push_back(contributor_name(view.workload(), cause.first));
  return names;
}

Finding hot_key_finding(const TableView& view, int replica, int target, const HotKey& key) {
  const bool is_new = view.table().target_is_new(target) && view.workload().timeline.month_index == 0;
  const LaneResult& lane = view.result().configured->lane(replica, target, key.dimension);
  facts::HotKey facts{{replica, target, key.dimension}, key.entry, key.value, key.demand(), key.unsplittable};
  facts.is_brief = is_past(key.demand(), key.peak.ever);
  facts.ready = key.ready_for(is_new);
  facts.throttles = is_past(facts.load, facts.ready) &&
                    (facts.is_brief || lane.fails_at(Limit::key, view.workload().planning));
  facts.few_items = key.few_items;
  Finding finding = view.finding(FindingId::hot_key, facts, target);
  const bool is_stuck =
      passes_partition(facts.load, key.dimension) && key.unsplittable != Unsplittable::can_split;
  finding.severity = is_stuck ? Severity::error : Severity::warning;
  finding.subject = key.entry + " " + name_of(key.dimension) + in_replica(view, replica);
  finding.magnitude = facts.load;
  finding.at = key.at;
  finding.patterns = causes_of(view, key);
  return finding;
}

// One finding for each entry and dimension, about its worst value: not always the highest, which may be
// split.
void find_hot_keys(const TableView& view, int replica, int target, std::vector<Finding>& findings) {
  const auto rank = [](const Finding& one) {
    return std::tuple(one.severity, one.blocks_launch(), one.magnitude);
  };
  const std::size_t first = findings.size();
  for (const HotKey& key : view.result().demand.load[replica][target].keys.hottest) {
    if (severity_of(key, view.workload().planning) == Severity::note) continue;
    Finding finding = hot_key_finding(view, replica, target, key);
    if (findings.size() == first || findings.back().subject != finding.subject) {
      findings.push_back(std::move(finding));
    } else if (rank(finding) > rank(findings.back())) {
      findings.back() = std::move(finding);
    }
  }
  for (Finding& finding : std::span(findings).subspan(first)) {
    auto& key = std::get<facts::HotKey>(finding.facts);
    key.shards = shards_needed(view, key.entry);
  }
}

void find_conflicts(const TableView& view, int replica, std::vector<Finding>& findings) {
  constexpr Share k_worth_a_note{0.02};
  for (const HeldItem& item : view.result().demand.load[replica][0].held) {
    const auto passes = [&](Share share) {
      return is_past(item.transactions, transactions_for(view, share));
    };
    if (!passes(k_worth_a_note)) continue;
    const Share share = conflict_share(item.transactions, view.workload().planning.transaction_time);
    Finding& finding = findings.emplace_back(
        view.finding(FindingId::transaction_conflict,
                     facts::Conflict{replica, item, share, shards_needed(view, item.entry)}));
    if (!passes(item.failing_share()))
      finding.severity = passes(k_conflicts_warned) ? Severity::warning : Severity::note;
    finding.subject = item.type + in_replica(view, replica);
    finding.magnitude = share;
    finding.at = view.workload().patterns[item.patterns.front()].at;
    for (const int pattern : item.patterns)
      finding.patterns.push_back(view.workload().patterns[pattern].name);
  }
}

void find_unknown_spread(const TableView& view, int target, std::vector<Finding>& findings) {
  std::optional<Finding> worst;
  double most_partitions = 1;
  for (const std::vector<TargetLoad>& replica : view.result().demand.load) {
    const KeyLoads& keys = replica[target].keys;
    for (const Dimension d : k_dimensions) {
      const double partitions = keys.unknown[d] / service::k_partition_limit[d];
      if (!is_past(partitions, most_partitions)) continue;
      most_partitions = partitions;
      const std::vector<std::string> entries(keys.unknown_entries.begin(), keys.unknown_entries.end());
      worst = view.finding(FindingId::key_spread_unknown,
                           facts::SpreadUnknown{entries, d, keys.undescribed[d], keys.unknown[d]}, target);
      for (const int pattern : keys.unknown_patterns)
        worst->patterns.push_back(contributor_name(view.workload(), pattern));
    }
  }
  if (worst) findings.push_back(std::move(*worst));
}

// A key that is too hot as one item may be fine as many, and takes another cure. Each sort key is asked once.
void find_unknown_items(const TableView& view, std::vector<Finding>& findings) {
  std::set<std::string> asked;
  const auto ask = [&](const facts::ItemUnknown& facts, double least, double most_served) {
    if (is_past(least, most_served) || !is_past(facts.load, most_served) ||
        !asked.insert(facts.sort_entry).second)
      return;
    findings.emplace_back(view.finding(FindingId::key_spread_unknown, facts)).subject = facts.sort_entry;
  };
  for (const std::vector<TargetLoad>& replica : view.result().demand.load) {
    for (const HotKey& key : replica[0].keys.hottest) {
      ask({key.entry, key.value, key.sort_entry, key.dimension, key.most_on_item}, key.least_on_item,
          service::k_partition_limit[key.dimension]);
    }
    for (const HeldItem& item : replica[0].held) {
      ask({item.entry, item.value, item.sort_entry, std::nullopt, item.most_transactions}, item.transactions,
          transactions_for(view, item.failing_share()));
    }
  }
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
  std::set<std::string> unknown;
  if (table.items.empty()) unknown.insert(spread_name(table.key.partition, nullptr));
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    const std::string entry = spread_name(table.key.partition, &table.items[i]);
    const Spread* spread = find_spread(entry, {}, &table.items[i], table);
    if (spread == nullptr || !spread->gives_shares()) unknown.insert(entry);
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
  const Bytes size = view.contents().backed_up(table);
  if (unknown.empty() || size <= service::k_partition_size) return;
  const facts::ItemCollection facts{.size = size, .unknown = {unknown.begin(), unknown.end()}};
  findings.emplace_back(view.finding(FindingId::item_collection, facts)).severity = Severity::warning;
}

}  // namespace

Severity severity_of(const HotKey& key, const Planning& planning) {
  if (passes_partition(key.demand(), key.dimension)) return Severity::error;
  return passes_partition(key.demand() / planning.utilization(), key.dimension) ? Severity::warning
                                                                                : Severity::note;
}

void find_key_problems(const TableView& view, std::vector<Finding>& findings) {
  const TableLoad& load = view.result().demand.load;
  for (int target = 0; target < view.table().targets(); ++target) {
    for (int replica = 0; replica < std::ssize(load); ++replica)
      find_hot_keys(view, replica, target, findings);
    find_unknown_spread(view, target, findings);
  }
  for (int replica = 0; replica < std::ssize(load); ++replica) find_conflicts(view, replica, findings);
  find_unknown_items(view, findings);
  find_item_collections(view, findings);
}

}  // namespace ddbcap
