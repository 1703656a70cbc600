#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "load/reader.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void check_written_attributes(const Action& action, const Table& table, Diagnostics& diagnostics) {
  for (const auto* names : {&action.changes, &action.adds, &action.removes}) {
    for (const std::string& name : *names) {
      if (holds(table.key.attributes(), name)) {
        diagnostics.add(action.at, quote(name) + " is part of the table's key, which no write can change",
                        "model it as a delete and a put");
      }
      if (names == &action.adds && holds(action.removes, name)) {
        diagnostics.add(action.at, quote(name) + " is both added and removed", "keep it in one list");
      }
    }
  }
}

void check_read(const Pattern& pattern, const Action& action, const Table& table, Diagnostics& diagnostics) {
  const Index* index = table.index(action.target);
  const IndexType type = index ? index->type : IndexType::global;
  if (index != nullptr && type == IndexType::global && action.strong) {
    diagnostics.add(action.at, "a GSI cannot be read with strong consistency",
                    "read it eventually, or read the table or an LSI");
  }
  if (action.fetch && (type != IndexType::local || index->projection == Projection::all)) {
    diagnostics.add(action.at, "only an LSI that leaves attributes out fetches them from the table",
                    "remove fetch; after a GSI read, model the look-up as a BatchGetItem");
  }
  if ((action.verb == Verb::search) != (type == IndexType::vector)) {
    diagnostics.add(action.at, "a vector index serves SearchVectors, and no other does",
                    "change the op or the index");
  }
  const bool described = table.stored || (index != nullptr && index->stored && !action.fetch);
  if (action.verb == Verb::scan && action.items.empty() && table.items.empty() && !described) {
    diagnostics.add(action.at, "what the table holds is not known, so neither is the Scan's cost",
                    "give the table's `items` or `stored`");
  }
  for (const ItemCount& item : action.items) {
    const ItemType& item_type = table.items[item.type];
    if (index != nullptr && index->items && !index->items->contains(item_type.name)) {
      diagnostics.add(action.at, fmt::format("{} is not in the index {}", quote(item_type.name), index->name),
                      "add it to the index's `items`");
    }
    const int shards = shards_of(spread_name(table.target_key(action.target).partition, &item_type),
                                 pattern.spread, &item_type, table);
    if (action.verb == Verb::query && shards > 1 && !pattern.fan_out_given) {
      diagnostics.add(
          action.at,
          fmt::format("this queries a key with {} shards, and does not say how many it reads", shards),
          fmt::format("add fan_out: {} to read them all, with `items` for each call, or fan_out: 1", shards));
    }
  }
}

void check_request_size(const Pattern& pattern, const Workload& workload, Diagnostics& diagnostics) {
  const Verb verb = pattern.actions.front().verb;
  if (verb == Verb::query || verb == Verb::scan || verb == Verb::search) return;
  double fewest = 0;
  double most = 0;
  Bytes bytes;
  for (const Action& action : pattern.actions) {
    for (const ItemCount& item : action.items) {
      fewest += item.count.min();
      most += item.count.max();
      bytes += Bytes{action.size_after.value_or(workload.tables[action.table].items[item.type].profile.size)
                         .mean()} *
               item.count.max();
    }
  }
  if (!pattern.grouped) {
    if (fewest != 1 || most != 1)
      diagnostics.add(pattern.at, pattern.op + " takes one item",
                      "use a batch, or fan_out for several calls");
    return;
  }
  int allowed = pattern.op == "BatchGetItem" ? service::k_max_batch_gets : service::k_max_batch_writes;
  if (pattern.transactional) allowed = service::k_max_transaction_actions;
  if (most > allowed) {
    diagnostics.add(
        pattern.at,
        fmt::format("{} takes at most {} items, and this has {}", pattern.op, allowed, show_number(most)),
        "split it over several calls with fan_out");
  }
  const Bytes most_bytes = pattern.transactional ? service::k_max_transaction : service::k_max_batch;
  if (bytes > most_bytes) {
    diagnostics.add(
        pattern.at,
        fmt::format("{} takes at most {}, and this has {}", pattern.op, show(most_bytes), show(bytes)),
        "split it over several calls with fan_out");
  }
  if (std::ranges::any_of(pattern.actions,
                          [&](const Action& action) { return is_write(action.verb) != is_write(verb); })) {
    diagnostics.add(pattern.at, pattern.op + " holds reads or writes, not both", "write a pattern for each");
  }
}

}  // namespace

void validate_region(const Pattern& pattern, const Location& at, const Workload& workload,
                     Diagnostics& diagnostics) {
  for (const Action& action : pattern.actions) {
    const Table& table = workload.tables[action.table];
    const auto replica = static_cast<std::size_t>(replica_of(pattern, table));
    if (replica == table.replicas.size()) {
      diagnostics.add(at, fmt::format("{} has no replica in {}", table.name, quote(pattern.region)),
                      "add it to the table's `replicas`");
    } else if (action.cache_hits && *action.cache_hits > 0 && !table.replicas[replica].dax) {
      diagnostics.add(action.at,
                      fmt::format("cache_hits are DAX's, and {} has no DAX in {}", table.name,
                                  table.replicas[replica].region),
                      "add `dax` to the table; for a cache of your own, lower the rate");
    }
  }
}

void validate_pattern(const Pattern& pattern, const Workload& workload, Diagnostics& diagnostics) {
  std::set<std::string> spread_names;
  for (const Action& action : pattern.actions) {
    const Table& table = workload.tables[action.table];
    if (is_write(action.verb)) {
      check_written_attributes(action, table, diagnostics);
    } else {
      check_read(pattern, action, table, diagnostics);
    }
    if (pattern.spread.empty()) continue;
    for (const ItemCount& item : action.items) add_spread_names(table, &table.items[item.type], spread_names);
  }
  check_spreads(pattern.spread, spread_names, diagnostics);
  validate_region(pattern, pattern.at, workload, diagnostics);
  // The mean of several calls need not be a call that could be made.
  if (!pattern.recorded) check_request_size(pattern, workload, diagnostics);
}

}  // namespace ddbcap
