#include "analysis/sharding.hpp"

#include <algorithm>

#include "analysis/settings.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

constexpr double k_most_shards = 1e9;

bool uses_entry(const Pattern& pattern, const TableContext& context, int target, const std::string& entry,
                Verb verb) {
  return std::ranges::any_of(pattern.actions, [&](const Action& action) {
    const bool reaches = is_write(verb)
                             ? is_write(action.verb)
                             : action.verb == verb && context.table.capacity_owner(action.target) == target;
    return action.table == context.place && reaches &&
           std::ranges::any_of(action.items, [&](const ItemCount& items) {
             return spread_name(context.table.target_key(target).partition,
                                &context.table.items[items.type]) == entry;
           });
  });
}

// The same items, gathered from every shard.
Pattern scattered(Pattern pattern, int shards_now, int shards) {
  const double calls = pattern.fan_out * shards / shards_now;
  for (ItemCount& items : pattern.actions[0].items) {
    items.count = whole_numbers_around(round_half_up(items.count.mean() * pattern.fan_out / calls, 3));
  }
  pattern.fan_out = round_half_up(calls, 3);
  return pattern;
}

Units units_of(const Metered& metered, Dimension dimension) {
  Units units;
  for (const Draw& draw : metered.draws) units += draw.units[dimension];
  return units;
}

void set_shards(const TableContext& context, const std::string& entry, Sharding& plan) {
  const std::string value = std::to_string(plan.shards);
  const auto overrides = [&](const Spreads& spreads) {
    return spreads.contains(entry) && spreads.at(entry).shards > 1;
  };
  plan.settings.push_back({keys_of(context.table, 0, {"spread", entry, "shards"}), value});
  for (const ItemType& item : context.table.items) {
    if (overrides(item.spread))
      plan.settings.push_back(
          {keys_of(context.table, 0, {"items", item.name, "spread", entry, "shards"}), value});
  }
  for (const int p : context.demand.patterns_of[context.place]) {
    const Pattern& pattern = context.workload.patterns[p];
    if (overrides(pattern.spread))
      plan.settings.push_back({{"patterns", pattern.name, "spread", entry, "shards"}, value});
  }
}

void scatter_queries(const TableContext& context, int replica, const std::vector<int>& queries,
                     int shards_now, Sharding& plan) {
  for (const int p : queries) {
    const Pattern after = scattered(context.workload.patterns[p], shards_now, plan.shards);
    const Units more = units_of(meter(after, context.workload, {}), Dimension::read) -
                       units_of(context.demand.patterns[p].metered, Dimension::read);
    plan.extra_cost +=
        context.prices.of_throughput(context.table.replicas[replica], Mode::on_demand, Dimension::read) *
        (more.value * context.demand.patterns[p].requests_per_month());
    plan.settings.push_back({{"patterns", after.name, "fan_out"}, show_exact(after.fan_out)});
    plan.settings.push_back({{"patterns", after.name, "item"}, "null"});
    for (const ItemCount& items : after.actions[0].items) {
      plan.settings.push_back({{"patterns", after.name, "items", context.table.items[items.type].name},
                               show_exact(items.count.mean())});
    }
  }
}

// Each call is made on every shard.
void repeat_for_shards(const TableContext& context, int replica, const std::vector<int>& patterns,
                       Dimension dimension, int shards_now, Sharding& plan) {
  const double more = static_cast<double>(plan.shards) / shards_now;
  for (const int p : patterns) {
    const Pattern& pattern = context.workload.patterns[p];
    const PatternDemand& one = context.demand.patterns[p];
    plan.settings.push_back(of_pattern(pattern, "fan_out", show_exact(pattern.fan_out * more)));
    plan.extra_cost +=
        context.prices.of_throughput(context.table.replicas[replica], Mode::on_demand, dimension) *
        (units_of(one.metered, dimension).value * one.requests_per_month() * (more - 1));
  }
}

// The read load on one shard once queries go to all of them. Each call takes at least half a unit.
double scattered_reads(const TableContext& context, const HotKey& reads, const std::vector<int>& queries,
                       int shards, bool gets_divide) {
  double load = 0;
  for (const auto& [p, part] : reads.patterns) {
    if (std::ranges::find(queries, p) == queries.end()) {
      load += gets_divide ? part * reads.shards / shards : part;
      continue;
    }
    const Metered after =
        meter(scattered(context.workload.patterns[p], reads.shards, shards), context.workload, {});
    load +=
        part * reads.shards / shards *
        (units_of(after, Dimension::read) / units_of(context.demand.patterns[p].metered, Dimension::read));
  }
  return load;
}

}  // namespace

Sharding plan_sharding(const TableContext& context, int replica, int target, const HotKey& key) {
  const double utilization = context.workload.planning.utilization();
  ReadWrite<const HotKey*> keys;
  ReadWrite<int> needed{1, 1};
  for (const HotKey& other : context.load.replicas[replica][target].keys.hottest) {
    if (other.entry != key.entry) continue;
    keys[other.dimension] = &other;
    const double shards =
        capacity_for(other.peak * other.shards, service::k_partition_limit[other.dimension] * utilization);
    needed[other.dimension] = static_cast<int>(std::min(shards, k_most_shards));
  }
  Sharding plan{.shards = std::max(needed.read, needed.write)};
  const auto users = [&](Verb verb) {
    std::vector<int> patterns = context.demand.patterns_of[context.place];
    std::erase_if(patterns, [&](int p) {
      return !uses_entry(context.workload.patterns[p], context, target, key.entry, verb);
    });
    return patterns;
  };
  const std::vector<int> queries = users(Verb::query);
  const std::vector<int> gets = users(Verb::get);
  plan.scatters_queries = !queries.empty();
  set_shards(context, key.entry, plan);

  const bool gets_divide =
      !context.table.target_key(target).sort.empty() && key.unsplittable != Unsplittable::one_item;
  const bool scatter_cures =
      keys.read == nullptr || scattered_reads(context, *keys.read, queries, plan.shards, gets_divide) <=
                                  service::k_partition_limit.read * utilization;
  if (scatter_cures) {
    scatter_queries(context, replica, queries, key.shards, plan);
    // An item that is itself split, such as a counter, is whole only when every part is read.
    if (!gets_divide) repeat_for_shards(context, replica, gets, Dimension::read, key.shards, plan);
    plan.scatters_gets = !gets_divide && !gets.empty();
    plan.gets_know_shard = gets_divide && !gets.empty();
    return plan;
  }
  plan.one_shard_reads = true;
  for (const int p : queries)
    plan.settings.push_back({{"patterns", context.workload.patterns[p].name, "fan_out"}, "1"});
  plan.copies = needed.write <= key.shards;
  if (plan.copies) repeat_for_shards(context, replica, users(Verb::put), Dimension::write, key.shards, plan);
  return plan;
}

}  // namespace ddbcap
