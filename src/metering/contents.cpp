#include "metering/contents.hpp"

#include <algorithm>
#include <cmath>

#include "metering/index_entry.hpp"

namespace ddbcap {
namespace {

Contents::Type type_contents(const ItemType& item, const ItemFlow& flow, const Workload& workload) {
  const double growth = flow.growth();
  Contents::Type type{.flow = flow, .expiries = item.ttl ? growth : 0};
  if (item.count) {
    type.count = *item.count * workload.storage_scale;
  } else if (item.ttl) {
    type.basis = Contents::Basis::steady_under_ttl;
    type.count = growth * ((*item.ttl + workload.planning.ttl_lag) / workload.timeline.month());
  } else {
    type.basis = Contents::Basis::starts_empty;
    type.count = growth / 2 + std::max(0.0, flow.once);
  }
  return type;
}

// Applies a description of the table, where it shows more than the item types do.
void take_description(const Table& table, double scale, Contents& contents) {
  const Stored described{table.stored->count * scale, table.stored->size * scale};
  if (described.size < contents.targets[0].size) return;
  const Stored modelled = contents.targets[0];
  contents.from_description = true;
  contents.targets[0] = described;
  for (int target = 1; target < table.targets(); ++target) {
    const Index& index = *table.index(target);
    Stored& stored = contents.targets[target];
    if (index.stored && (index.stored->count > 0 || described.count == 0)) {
      stored = {index.stored->count * scale, index.stored->size * scale};
    } else if (modelled.count > 0) {
      stored = {stored.count * (described.count / modelled.count),
                stored.size * (described.size / modelled.size)};
    } else {
      const Bytes whole = described.count > 0 ? described.size / described.count : Bytes{};
      const Bytes entry =
          index.entry_size.value_or(index.projection == Projection::keys_only ? k_assumed_key_entry : whole);
      stored = {described.count, entry * described.count};
    }
  }
}

// Without a description of the table to go by, each index's own stands by the same rule.
void take_index_descriptions(const Table& table, double scale, Contents& contents) {
  for (int target = 1; target < table.targets(); ++target) {
    const std::optional<Stored>& stored = table.index(target)->stored;
    if (stored && stored->size * scale >= contents.targets[target].size)
      contents.targets[target] = {stored->count * scale, stored->size * scale};
  }
}

}  // namespace

Bytes Contents::backed_up(const Table& table) const {
  Bytes size;
  for (int target = 0; target < table.targets(); ++target) {
    if (target == 0 || table.index(target)->type == IndexType::local) size += targets[target].size;
  }
  return size;
}

Bytes Contents::all() const {
  Bytes size;
  for (const Stored& stored : targets) size += stored.size;
  return size;
}

Contents contents_of(const Table& table, const std::vector<ItemFlow>& flows, const Workload& workload) {
  Contents contents;
  contents.targets.resize(table.targets());
  contents.unknown = table.items.empty();
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    const ItemType& item = table.items[i];
    const Contents::Type& type = contents.types.emplace_back(type_contents(item, flows[i], workload));
    contents.unknown |= type.unknown();
    const Bytes size{item.profile.size.mean()};
    for (int target = 0; target < table.targets(); ++target) {
      const IndexEntry entry =
          target == 0 ? IndexEntry{Share(1)} : index_entry(table, *table.index(target), item);
      contents.targets[target].count += type.count * entry.membership;
      contents.targets[target].size += entry.size(size) * (type.count * entry.membership);
    }
  }
  if (table.stored) {
    take_description(table, workload.storage_scale, contents);
    contents.unknown = false;
  }
  if (!contents.from_description) take_index_descriptions(table, workload.storage_scale, contents);
  return contents;
}

Bytes item_overhead(const Table& table, int target) {
  return service::k_item_overhead +
         (target == 0 && table.is_global() ? service::k_global_item_overhead : Bytes{});
}

Bytes billed_size(const Table& table, int target, const Stored& stored) {
  return stored.size + item_overhead(table, target) * stored.count;
}

double partitions_for(Bytes size, ReadWrite<double> throughput) {
  return std::ceil(
      std::max({1.0, size / service::k_partition_size, throughput.read / service::k_partition_limit.read,
                throughput.write / service::k_partition_limit.write}));
}

ReadWrite<double> throughput_granted(const Table& table, int replica, int target, Mode mode) {
  ReadWrite<double> granted = table.target_warm(target);
  for (const Dimension d : k_dimensions) {
    if (mode == Mode::on_demand) granted[d] = std::max(granted[d], service::k_new_table_throughput[d]);
    if (const auto& policy = table.replicas[replica].capacity[target].policy[d])
      granted[d] = std::max(granted[d], policy->min);
  }
  return granted;
}

}  // namespace ddbcap
