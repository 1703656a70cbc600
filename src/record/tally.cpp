#include "record/tally.hpp"

#include <fmt/format.h>

#include <utility>

#include "metering/rules.hpp"

namespace ddbcap::record {
namespace {

// Sizes within one step have their mean in that step, so cases with the same key lose no unit when added up.
std::string key_of(const recording::Case& one) {
  const auto step = [&](double bytes) {
    return static_cast<int>((is_write(one.verb) ? write_units({bytes}) : read_units({bytes})).value);
  };
  const bool alters = !one.changes.empty() || !one.adds.empty() || !one.removes.empty();
  std::string key = fmt::format("{} {} {} {:d}{:d}{:d}{:d} {:03} {:03}", one.table,
                                std::to_underlying(one.kind), std::to_underlying(one.verb), one.strong,
                                one.failed, one.missing, alters, step(one.bytes_before), step(one.bytes));
  for (const auto& [index, entry] : one.entries)
    key += fmt::format(" {} {} {:03} {:03}", index, std::to_underlying(entry.change),
                       step(entry.bytes_before), step(entry.bytes));
  return key;
}

}  // namespace

void Tally::start(const RunName& run) {
  if (!run.journey.empty() && !std::exchange(m_counted_runs[run.id], true)) ++m_runs[run.journey];
}

void Tally::add(const RunName& run, const MeteredCall& call) {
  start(run);
  auto& [shape, pattern] = *m_patterns.try_emplace(call.shape).first;
  pattern.lacks_limit |= call.lacks_limit;
  pattern.reads_whole_table |= call.reads_whole_table;
  UseSum& use = pattern.uses[run.journey];
  if (!call.continues) ++use.calls;
  ++m_calls;
  for (const Touch& touch : call.touches) {
    TableSum& table = m_tables[touch.one.table];
    table.schema = touch.table;
    recording::Case one = touch.one;
    for (const Item& item : touch.items) ++one.items[table.types.note(item, touch.are_whole, *touch.table)];
    if (touch.former) table.types.note(*touch.former, true, *touch.table);
    // With no item there is no type to tell, and the pattern's usual one is taken.
    if (touch.items.empty()) one.items[""] = one.verb == Verb::query || one.verb == Verb::scan ? 0 : 1;
    const auto [sum, is_new] = use.cases.try_emplace(key_of(one), one);
    if (!is_new) sum->second.add(one);
  }
  RunMemory& memory = m_memories[run.id];
  if (!run.journey.empty() && !call.continues)
    use.most_calls = std::max(use.most_calls, memory.count_call(shape));
  const RunMemory::Noticed noticed = memory.see(shape, call.touches);
  if (!run.journey.empty()) use.repeated_reads += noticed.repeated_reads;
  // The first by name, so that the order of parallel runs decides nothing.
  if (noticed.after_query != nullptr &&
      (use.after_query == nullptr || *noticed.after_query < *use.after_query))
    use.after_query = noticed.after_query;
  m_keys.see(shape, run.journey.empty() ? m_calls : run.id, call.touches);
}

void Tally::add_unmetered(const RunName& run, const std::string& op, const std::string& cause) {
  start(run);
  m_unmetered.emplace(run.journey, op, cause);
}

Tally::Counts Tally::counts() const {
  Counts counts{static_cast<double>(m_calls), m_patterns.size(), m_runs.size()};
  for (const auto& [journey, op, cause] : m_unmetered)
    counts.unmetered.insert(fmt::format("{}: {}", op, cause));
  return counts;
}

}  // namespace ddbcap::record
