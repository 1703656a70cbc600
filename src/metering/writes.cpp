#include <fmt/format.h>

#include <algorithm>

#include "metering/index_entry.hpp"
#include "metering/meter.hpp"
#include "metering/rules.hpp"
#include "model/text.hpp"

namespace ddbcap {

// One item type's writes, split by what happens to the item. The shares sum to one.
struct Meter::Write {
  const Action& action;
  const ItemCount& items;
  const ItemType& item;
  const Distribution& before;
  const Distribution& after;
  double inserted = 0;
  double replaced = 0;
  double deleted = 0;
  double refused = 0;  // a condition is checked, or fails, on an item that exists
  double missed = 0;   // nothing is there, and nothing is written

  template <class Function>
  double mean(Function of_sizes) const {
    return expect_paired(before, after, of_sizes);
  }
};

namespace {

// With a vector index, a write counts the vector at 4 bytes a dimension, not at its size as a list.
Bytes vector_adjustment(const Table& table, const ItemType& item) {
  Bytes change;
  for (const Index& index : table.indexes) {
    const Attribute* vector =
        index.type == IndexType::vector ? item.profile.find(index.key.partition.front()) : nullptr;
    if (vector) change += (service::k_vector_dimension * index.dimensions - vector->value) * vector->presence;
  }
  return change;
}

// `cost` gives what writing one entry of a size takes.
template <class Cost>
double entry_cost(EntryChange change, Bytes before, Bytes after, Cost cost) {
  switch (change) {
    case EntryChange::enters:
      return cost(after);
    case EntryChange::leaves:
      return cost(before);
    case EntryChange::rewritten:
      return cost(std::max(before, after));
    case EntryChange::moved:
      return cost(before) + cost(after);
    case EntryChange::none:
      break;
  }
  return 0;
}

const Seen::Entry* entry_seen(const Action& action, int target) {
  return action.seen && action.seen->entries.contains(target) ? &action.seen->entries.at(target) : nullptr;
}

const char* describe(EntryChange change, bool known) {
  switch (change) {
    case EntryChange::enters:
      return "the item enters the index";
    case EntryChange::leaves:
      return "the item leaves the index";
    case EntryChange::rewritten:
      return known ? "a projected attribute changes" : "what changes is not given, so one write is assumed";
    case EntryChange::moved:
      return "its key changes, which is a delete and a put";
    case EntryChange::none:
      break;
  }
  return "nothing that it holds changes";
}

}  // namespace

void Meter::write_table(const Write& write) {
  const Action& action = write.action;
  const bool has_new_item = action.verb == Verb::put || action.verb == Verb::update;
  const Bytes adjustment = vector_adjustment(m_table, write.item);
  const auto larger = [&](Bytes before, Bytes after) {
    return has_new_item ? std::max(before, after) : before;
  };
  const double of_new = write.mean([&](Bytes, Bytes after) { return write_units(after + adjustment).value; });
  const double of_larger = write.mean(
      [&](Bytes before, Bytes after) { return write_units(larger(before, after) + adjustment).value; });
  const double reread =
      write.mean([&](Bytes before, Bytes after) { return read_units(larger(before, after)).value; });

  const Units applied{write.inserted * of_new + (write.replaced + write.deleted) * of_larger};
  const Units attempted = applied + Units{write.refused * of_larger} + write_units({}) * write.missed;
  // A write that alters nothing is paid for, but leaves no record.
  const bool no_op =
      action.changes_known && action.changes.empty() && action.adds.empty() && action.removes.empty();
  const double altered = write.deleted + (no_op ? 0 : write.replaced);
  // DAX reads each item of a transaction back, and so does a replay of its token.
  const bool through_dax = m_pattern.transactional && m_dax;
  const double rereads =
      m_pattern.replays + (through_dax ? action.condition_failures.rest() * m_dax_runs : 0.0);

  Draw draw{.table = action.table,
            .item = write.items.type,
            .units = {Units{reread * k_transaction_factor * rereads},
                      attempted * (m_pattern.transactional ? k_transaction_factor : 1)},
            .replicated = applied,
            .flow = {write.inserted, write.deleted},
            .changes = write.inserted + altered,
            .captured = {write.inserted * of_new + altered * of_larger},
            .changed = {write.inserted * write.after.mean() +
                        altered * (write.before.mean() + (has_new_item ? write.after.mean() : 0))},
            .accesses = 1 + rereads,
            .replicated_accesses = write.inserted + write.replaced + write.deleted};
  step([&] {
    const bool meets_old_item = write.replaced + write.deleted + write.refused > 0;
    std::string sizes = show_sizes(has_new_item ? write.after : write.before);
    if (has_new_item && meets_old_item && write.before != write.after) {
      sizes =
          fmt::format("{} before and {} after, of which the larger counts", show_sizes(write.before), sizes);
      if (write.inserted > 0)
        sizes += fmt::format("; {} are new, with no size before", show_percent(write.inserted));
    }
    std::string text =
        fmt::format("{} {} x {} of {}. Each item rounds up to 1 KB on its own: {}.",
                    action.verb == Verb::check ? "Check" : "Write", show_number(write.items.count.mean()),
                    write.item.name, sizes, show_plural(attempted.value, "unit"));
    if (action.condition_failures > 0)
      text += fmt::format(" {} fail their condition: they are charged, but write no index.",
                          show_percent(action.condition_failures));
    if (write.missed > 0) text += fmt::format(" {} find no item and take 1.", show_percent(write.missed));
    if (m_pattern.transactional) text += " A transaction doubles that, on the table only.";
    if (rereads > 0)
      text += fmt::format(" Replays and DAX read it back for {}.",
                          show_plural(draw.units.read.value, "read unit"));
    return text;
  });
  draw.scale(write.items.count.mean());
  m_result.draws.push_back(draw);
}

void Meter::write_index(const Write& write, int target) {
  const Index& index = *m_table.index(target);
  IndexEntry entry = index_entry(m_table, index, write.item);
  if (write.action.seen && write.action.seen->membership.contains(target))
    entry.membership = write.action.seen->membership.at(target);
  EntryEffect effect = effect_on_entry(write.action, index, write.item, entry);
  IndexEntry old_entry = entry;
  const Seen::Entry* seen = entry_seen(write.action, target);
  if (seen) {
    effect = {seen->change, Share(seen->change == EntryChange::none ? 0 : 1)};
    old_entry = {effect.share, seen->before};
    entry = {effect.share, seen->after};
  }
  const double enters =
      write.inserted * (effect.change == EntryChange::enters ? effect.share : entry.membership);
  const auto total = [&](auto cost) {
    return write.mean([&](Bytes item_before, Bytes item_after) {
      const Bytes before = old_entry.size(item_before);
      const Bytes after = entry.size(item_after);
      return enters * entry_cost(EntryChange::enters, before, after, cost) +
             write.deleted * entry.membership * entry_cost(EntryChange::leaves, before, after, cost) +
             write.replaced * effect.share * entry_cost(effect.change, before, after, cost);
    });
  };
  Draw draw{.table = write.action.table, .target = target, .item = write.items.type};
  if (index.type == IndexType::vector) {
    draw.vector_bytes.write = draw.replicated_vector_bytes = {
        total([](Bytes size) { return std::max(size, service::k_min_vector_request).value; })};
  } else {
    draw.units.write = draw.replicated = {total([](Bytes size) { return write_units(size).value; })};
    draw.accesses = draw.replicated_accesses = total([](Bytes) { return 1.0; });
  }
  m_result.index_writes_assumed |= !write.action.changes_known && write.replaced * effect.share > 0;
  if (entry.membership == 0 && effect.share == 0) return m_result.draws.push_back(draw);
  step([&] {
    std::string what = write.deleted > 0 ? "the entry is deleted" : "an entry is added";
    if (write.replaced > 0) what = describe(effect.change, write.action.changes_known);
    const double share = write.replaced > 0 ? effect.share : entry.membership;
    if (write.replaced > 0 && enters > 0) what = "a new item adds an entry, and otherwise " + what;
    const bool leaves = write.deleted > 0 || (write.replaced > 0 && effect.change == EntryChange::leaves);
    return fmt::format("{}: entries of {}{}; {}{}: {}.", m_table.target_name(target),
                       show_sizes(leaves ? old_entry.sizes(write.before) : entry.sizes(write.after)),
                       entry.size_assumed ? " (assumed)" : "", what,
                       share > 0 && share < 1 ? ", for " + show_percent(share) + " of items" : "",
                       index.type == IndexType::vector ? show(draw.vector_bytes.write)
                                                       : show_plural(draw.units.write.value, "unit"));
  });
  draw.scale(write.items.count.mean());
  m_result.draws.push_back(draw);
}

void Meter::write(const Action& action) {
  const double fails = action.condition_failures;
  const double passes = 1 - fails;
  for (const ItemCount& items : action.items) {
    const ItemType& item = m_table.items[items.type];
    Write write{action, items, item, action.size_before ? *action.size_before : item.profile.size,
                action.size_after ? *action.size_after : item.profile.size};
    write.refused = fails * action.misses.rest();
    write.missed = fails * action.misses;
    if (action.verb == Verb::put || action.verb == Verb::update) {
      const Share exists = action.verb == Verb::put ? action.overwrites : action.misses.rest();
      write.replaced = passes * exists;
      write.inserted = passes * exists.rest();
    } else {
      (action.verb == Verb::remove ? write.deleted : write.refused) += passes * action.misses.rest();
      write.missed += passes * action.misses;
    }
    write_table(write);
    for (int target = 1; target < m_table.targets() && action.verb != Verb::check; ++target)
      write_index(write, target);
  }
}

}  // namespace ddbcap
