#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "metering/index_entry.hpp"
#include "metering/meter.hpp"
#include "metering/query_units.hpp"
#include "metering/rules.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// A read that finds nothing still takes the least.
Units with_misses(Units found, Share misses) {
  return found * misses.rest() + read_units({}) * misses;
}

std::optional<Bytes> size_seen(const Action& action) {
  return action.seen ? action.seen->read : std::nullopt;
}

std::string show_misses(Share misses) {
  return misses > 0 ? fmt::format(" {} find nothing and take 1.", show_percent(misses)) : "";
}

}  // namespace

void Meter::get(const Action& action) {
  for (const ItemCount& items : action.items) {
    const ItemType& item = m_table.items[items.type];
    const std::optional<Bytes> seen = size_seen(action);
    const Distribution& sizes = seen ? Distribution(seen->value) : item.profile.size;
    const Units each = mean_read_units(sizes);
    step([&] {
      return fmt::format("Read {} x {} of {}. Each item rounds up to 4 KB on its own: {}.{}",
                         show_number(items.count.mean()), item.name, show_sizes(sizes),
                         show_plural(each.value, "strong unit"), show_misses(action.misses));
    });
    m_result.draws.push_back({.table = action.table,
                              .item = items.type,
                              .units = {.read = with_misses(each, action.misses) * items.count.mean()},
                              .accesses = items.count.mean()});
  }
}

void Meter::query(const Action& action) {
  const Index* index = m_table.index(action.target);
  const bool keyed = action.verb == Verb::query;
  const std::optional<Bytes> seen = size_seen(action);
  std::vector<Evaluated> types;
  Bytes mean;
  std::vector<Bytes> parts;
  for (const ItemCount& items : action.items) {
    const ItemType& item = m_table.items[items.type];
    Distribution sizes =
        index ? index_entry(m_table, *index, item).sizes(item.profile.size) : item.profile.size;
    mean += parts.emplace_back(Bytes{sizes.mean() * items.count.mean()});
    step([&] {
      return fmt::format("Evaluate {} x {}{} in {}.", show_number(items.count.mean()), item.name,
                         seen ? "" : " of " + show_sizes(sizes), m_table.target_name(action.target));
    });
    types.push_back({std::move(sizes), items.count});
  }
  const Units found = seen ? read_units(*seen) : mean_query_units(types, action.segments);
  step([&] {
    return fmt::format(
        "They total {}, before any filter. {} rounds up to 4 KB: {}.{}", show(seen.value_or(mean)),
        !seen && mean > service::k_page ? "Each page of about 1 MB (an estimate)" : "Each call's total",
        show_plural(found.value, "strong unit"), show_misses(action.misses));
  });
  for (std::size_t i = 0; i < action.items.size(); ++i) {
    const ItemCount& items = action.items[i];
    const double part = mean.value > 0 ? parts[i] / mean : 1.0 / static_cast<double>(parts.size());
    m_result.draws.push_back({.table = action.table,
                              .target = action.target,
                              .item = items.type,
                              .units = {.read = with_misses(found, action.misses) * part},
                              .keyed = keyed,
                              .accesses = keyed ? part : 0});
    if (!action.fetch) continue;
    const ItemType& item = m_table.items[items.type];
    const Units fetched = mean_read_units(item.profile.size) * (items.count.mean() * action.misses.rest());
    step([&] {
      return fmt::format("Each {} is fetched whole from the table: {}.", item.name,
                         show_plural(fetched.value, "strong unit"));
    });
    m_result.draws.push_back(
        {.table = action.table, .item = items.type, .units = {.read = fetched}, .keyed = keyed});
  }
}

void Meter::scan_everything(const Action& action, const Contents& contents) {
  const Stored& stored = contents.targets[action.target];
  const int owner = m_table.capacity_owner(action.target);
  const int replica = replica_of(m_pattern, m_table);
  const double partitions = partitions_for(contents.targets[owner].size,
                                           throughput_granted(m_table, replica, owner, m_table.home().mode));
  const double segments = action.segments;
  const Units pages = paged_read_units(stored.count / segments, stored.size / segments) * segments;
  const Units units = std::max(pages, read_units({}) * partitions);
  step([&] {
    return fmt::format(
        "Scan all of {}: {} items, {}. Each page of about 1 MB (an estimate) rounds up to 4 KB, and each of "
        "{} takes at least 1: {}.",
        m_table.target_name(action.target), show_count(stored.count), show(stored.size),
        show_plural(partitions, "partition"), show_plural(units.value, "strong unit"));
  });
  m_result.draws.push_back(
      {.table = action.table, .target = action.target, .units = {.read = units}, .keyed = false});
  if (!action.fetch || contents.targets[0].count == 0) return;
  const Units fetched = read_units(contents.targets[0].size / contents.targets[0].count) * stored.count;
  step([&] {
    return fmt::format("Each item is fetched whole from the table: {}.",
                       show_plural(fetched.value, "strong unit"));
  });
  m_result.draws.push_back({.table = action.table, .units = {.read = fetched}, .keyed = false});
}

void Meter::finish_read(const Action& action, std::size_t first_draw) {
  double factor = action.strong ? 1 : k_eventual_factor;
  if (m_pattern.transactional) factor = k_transaction_factor;
  if (factor != 1)
    step([&] { return factor < 1 ? "Eventual consistency halves that." : "A transaction doubles that."; });
  const Share hits(action.strong ? 0 : action.cache_hits.value_or(Share()) * m_dax_runs);
  if (action.cache_hits) {
    step([&]() -> std::string {
      if (action.strong) return "Strong reads pass through DAX.";
      if (m_dax_runs == 1) return fmt::format("DAX answers {} without the table.", show_percent(hits));
      return fmt::format("DAX answers {} while it runs, which is {} of the month: {} in all.",
                         show_percent(*action.cache_hits), show_percent(m_dax_runs), show_percent(hits));
    });
  }
  for (Draw& draw : std::span(m_result.draws).subspan(first_draw)) {
    const Units units = draw.units.read * factor;
    draw.units.read = units * hits.rest();
    draw.cache_saved = units * hits;
    draw.cacheable = action.strong ? Units{} : units * m_dax_runs;
    draw.accesses *= hits.rest();
  }
}

void Meter::read(const Action& action, const Contents* contents) {
  if (action.verb == Verb::search) {
    const Bytes bytes = std::max(action.searched, service::k_min_vector_request);
    step([&] { return fmt::format("A vector search meters {}, and takes no capacity units.", show(bytes)); });
    m_result.draws.push_back(
        {.table = action.table, .target = action.target, .keyed = false, .vector_bytes = {.read = bytes}});
    return;
  }
  const std::size_t first_draw = m_result.draws.size();
  if (action.verb == Verb::get) {
    get(action);
  } else if (action.items.empty()) {
    scan_everything(action, *contents);
  } else {
    query(action);
  }
  finish_read(action, first_draw);
}

}  // namespace ddbcap
