#include <fmt/format.h>

#include <algorithm>

#include "analysis/settings.hpp"
#include "analysis/sharding.hpp"
#include "metering/index_entry.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

const char* why_not_split(Unsplittable why) {
  switch (why) {
    case Unsplittable::can_split:
      return "Its sort key is spread, so DynamoDB can split it, but throttles for minutes at each split.";
    case Unsplittable::no_sort_key:
      return "With no sort key, DynamoDB cannot split it.";
    case Unsplittable::sort_unknown:
      return "Its sort key is not declared spread, so no split is counted on.";
    case Unsplittable::sort_increasing:
      return "Its sort key only moves one way, so a split cannot help.";
    case Unsplittable::local_index:
      return "The table has an LSI, so DynamoDB cannot split it.";
    case Unsplittable::one_item:
      break;
  }
  return "One item alone is over the limit, so a split cannot help.";
}

std::string label_of(const HotKey& key) {
  return key.value.empty() ? "the hottest " + key.entry : fmt::format("{} = {}", key.entry, key.value);
}

std::string sharding_fix(const HotKey& key, const Sharding& plan, const Currency& currency) {
  const std::string cost = show(plan.extra_cost, currency);
  if (plan.copies) {
    return fmt::format(
        "Cache these reads, or keep {} copies of each item under shards of {} and read any one; writing the "
        "copies costs {} a month more on-demand.",
        plan.shards, key.entry, cost);
  }
  std::string fix = fmt::format("Spread {} over {} shards (spread.{}.shards: {}).", key.entry, plan.shards,
                                key.entry, plan.shards);
  if (plan.one_shard_reads)
    return fix + " Each read must go to one shard, since reading them all would leave each as hot.";
  if (plan.gets_know_shard) fix += " A get must work out its item's shard.";
  if (!plan.scatters_queries && !plan.scatters_gets)
    return fix + " No pattern queries this key, so no read is scattered.";
  return fix + fmt::format(" {} must then read every shard, for {} a month more on-demand.",
                           plan.scatters_gets ? "Readers" : "Queries", cost);
}

void find_hot_key(const TableContext& context, int replica, int target, const HotKey& key) {
  const double limit = service::k_partition_limit[key.dimension];
  const double utilization = context.workload.planning.utilization();
  const bool over = key.peak > limit * (1 + k_float_slack);
  const bool near = key.peak > limit * utilization * (1 + k_float_slack);
  const Severity if_under = near ? Severity::warning : Severity::note;
  context.result.keys.push_back({replica, target, label_of(key), key.dimension, key.peak, key.peak / limit,
                                 over ? Severity::error : if_under});
  if (!near) return;

  std::vector<std::pair<int, double>> causes(key.patterns.begin(), key.patterns.end());
  std::ranges::stable_sort(causes, std::greater(), &std::pair<int, double>::second);
  std::vector<std::string> patterns;
  patterns.reserve(causes.size());
  for (const auto& cause : causes) patterns.push_back(contributor_name(context.workload, cause.first));

  const Sharding plan = plan_sharding(context, replica, target, key);
  std::string message = fmt::format(
      "At the peak, {}{} takes {} {} units a second from {}: {} of a partition's {}. {}", label_of(key),
      context.table.where(replica), show_number(key.peak), name_of(key.dimension), show_list(patterns),
      show_percent(key.peak / limit), show_number(limit), why_not_split(key.unsplittable));
  if (target > 0 && key.dimension == Dimension::write)
    message += " A hot GSI key throttles the table's writes.";
  context.report(
      {.id = "hot-key",
       .severity = over && key.unsplittable != Unsplittable::can_split ? Severity::error : Severity::warning,
       .target = context.table.target_name(target),
       .subject = fmt::format("{} {}{}", key.entry, name_of(key.dimension),
                              replica > 0 ? context.table.where(replica) : ""),
       .magnitude = key.peak,
       .at = key.at,
       .message = std::move(message),
       .fix = sharding_fix(key, plan, context.workload.pricing.currency),
       .patterns = std::move(patterns),
       .key = Finding::Key{key.dimension, key.peak, limit, plan.shards},
       .reason = throttling_reason(Limit::key, target > 0, key.dimension),
       .cure = plan.settings});
}

void find_unknown_spread(const TableContext& context, int target) {
  double worst = 0;
  Dimension dimension = Dimension::read;
  const KeyLoads* keys = nullptr;
  for (const std::vector<TargetLoad>& replica : context.load.replicas) {
    for (const Dimension d : k_dimensions) {
      const double partitions =
          replica[target].keys.unknown[d].peak(View::checked) / service::k_partition_limit[d];
      if (partitions > worst)
        std::tie(worst, dimension, keys) = std::tuple(partitions, d, &replica[target].keys);
    }
  }
  if (keys != nullptr && worst < 1)
    context.assume(
        "Where no `spread` is given and all traffic together fits one partition, no key is checked.");
  if (worst < 1) return;
  std::vector<std::string> patterns;
  patterns.reserve(keys->unknown_patterns.size());
  for (const int pattern : keys->unknown_patterns)
    patterns.push_back(contributor_name(context.workload, pattern));
  const std::string entry = keys->unknown_entry.empty() ? "the partition key" : keys->unknown_entry;
  context.report(
      {.id = "key-spread-unknown",
       .severity = Severity::warning,
       .target = context.table.target_name(target),
       .at = context.table.target_at(target),
       .message = fmt::format("How traffic falls on {} is not given. At the peak of {} {} units a second, a "
                              "key with more than {} of it would throttle.",
                              entry, show_number(worst * service::k_partition_limit[dimension]),
                              name_of(dimension), show_percent(1 / worst)),
       .fix = keys->unknown_entry.empty()
                  ? "Give the `key`, and a `spread` entry for its partition attribute."
                  : fmt::format("Add spread.{}, such as {{distinct: 1M, zipf: 0.8}} or {{unique: true}}.",
                                entry),
       .patterns = std::move(patterns)});
}

std::vector<Setting> local_indexes_as_global(const TableContext& context) {
  const Table& table = context.table;
  std::vector<Setting> settings;
  for (int target = 1; target < table.targets(); ++target) {
    if (table.index(target)->type != IndexType::local) continue;
    settings.push_back({keys_of(table, target, {"type"}), "global"});
    settings.push_back(
        {keys_of(table, target, {"key", "partition"}), as_yaml(spread_name(table.key.partition, nullptr))});
    for (const int p : context.demand.patterns_of[context.place]) {
      const Pattern& pattern = context.workload.patterns[p];
      if (pattern.actions[0].target != target) continue;
      if (pattern.actions[0].strong)
        settings.push_back({{"patterns", pattern.name, "consistency"}, "eventual"});
      if (pattern.actions[0].fetch) {
        settings.push_back({{"patterns", pattern.name, "fetch"}, "null"});
        settings.push_back({keys_of(table, target, {"projection"}), "all"});
      }
    }
  }
  return settings;
}

// With an LSI, all items of one partition key must fit in one partition.
void find_item_collection(const TableContext& context) {
  const Table& table = context.table;
  if (!table.has_index(IndexType::local)) return;
  const Contents& contents = context.contents();
  std::map<std::string, std::pair<Bytes, Bytes>> collections;  // now, and added in a month
  bool unknown = table.items.empty();
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    const ItemType& item = table.items[i];
    const Contents::Type& type = contents.types[i];
    const std::string entry = spread_name(table.key.partition, &item);
    const Spread* spread = find_spread(entry, {}, &item, table);
    unknown |= spread == nullptr || !spread->gives_shares();
    if (!spread) continue;
    Bytes each{item.profile.size.mean()};
    for (const Index& index : table.indexes) {
      const IndexEntry local = index_entry(table, index, item);
      if (index.type == IndexType::local) each += local.size({item.profile.size.mean()}) * local.membership;
    }
    const double growth = type.flow.growth();
    double count = contents.from_description
                       ? contents.targets[0].count / static_cast<double>(table.items.size())
                       : type.count;
    if (spread->rotates)
      count = growth * (std::min(*spread->rotates, item.ttl.value_or(*spread->rotates)) /
                        context.workload.timeline.month());
    const Bytes on_key = each * (hottest_share(*spread) / shards_of(entry, {}, &item, table));
    collections[entry].first += on_key * count;
    if (!spread->rotates && !item.ttl) collections[entry].second += on_key * growth;
  }
  const auto report = [&](Severity severity, const std::string& entry, Bytes size,
                          const std::string& message) {
    Finding finding{.id = "item-collection",
                    .severity = severity,
                    .target = table.name,
                    .subject = entry,
                    .magnitude = size.value,
                    .at = table.at,
                    .message = message + " With an LSI, DynamoDB refuses writes to a key that holds 10 GB.",
                    .fix = entry.empty() ? "Give the partition key's `spread`, or make the LSIs GSIs."
                                         : "Make the LSIs GSIs, shard the key, or expire its items."};
    finding.cure = local_indexes_as_global(context);
    context.report(std::move(finding));
  };
  for (const auto& [entry, sizes] : collections) {
    const auto [now, monthly] = sizes;
    const std::string holds =
        fmt::format("If stored items fall as traffic does, the hottest {} holds {}", entry, show(now));
    if (now > service::k_partition_size) {
      report(Severity::error, entry, now, holds + ".");
    } else if (now + monthly * 12 > service::k_partition_size) {
      const double months = (service::k_partition_size - now) / monthly;
      const Duration left = context.workload.timeline.month() * months;
      const std::string time = left < k_day ? show_plural(std::ceil(left / k_hour), "hour")
                                            : show_plural(std::round(left / k_day), "day");
      report(months < 1 ? Severity::error : Severity::warning, entry, now,
             fmt::format("{}, and is full in {}.", holds, months < 1 ? time : show_plural(months, "month")));
    }
  }
  if (unknown && contents.backed_up(table) > service::k_partition_size) {
    report(Severity::warning, "", {},
           fmt::format("How {} fall on the partition key is not given.", show(contents.backed_up(table))));
  }
}

}  // namespace

void find_key_problems(const TableContext& context) {
  for (int target = 0; target < context.table.targets(); ++target) {
    for (int replica = 0; replica < std::ssize(context.table.replicas); ++replica) {
      for (const HotKey& key : context.load.replicas[replica][target].keys.hottest)
        find_hot_key(context, replica, target, key);
    }
    find_unknown_spread(context, target);
  }
  find_item_collection(context);
}

}  // namespace ddbcap
