#include "findings/key_wording.hpp"

#include <fmt/format.h>

#include <cmath>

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

std::string shard_fix(const std::string& entry, int shards) {
  if (entry.empty()) return fmt::format("Give the table's `key`, and spread it over {} shards.", shards);
  return fmt::format("Spread {0} over {1} shards (spread.{0}.shards: {1}).", entry, shards);
}

}  // namespace

Wording words_for(const facts::HotKey& key, const Finding& finding, const Workload& workload) {
  const Dimension d = key.lane.dimension;
  const double limit = service::k_partition_limit[d];
  std::string message =
      fmt::format("{}, {}{} takes {} {} units a second from {}: {} of a partition's {}. {}",
                  key.is_brief ? "For the seconds of an event" : "At the peak",
                  key_label(key.entry, key.value), workload.tables[finding.table].where(key.lane.replica),
                  show_number(key.load), name_of(d), show_list(finding.patterns),
                  show_percent(key.load / limit), show_number(limit), why_not_split(key.unsplittable));
  if (key.unsplittable == Unsplittable::can_split && is_past(key.load, limit))
    message += fmt::format(" What it has served before leaves it ready for {}.", show_number(key.ready));
  if (key.few_items)
    message +=
        fmt::format(" The traffic has only {} to fall on.", show_plural(std::round(*key.few_items), "item"));
  if (key.lane.target > 0 && d == Dimension::write) message += " A hot GSI key throttles the table's writes.";
  return {message, shard_fix(key.entry, key.shards), throttling_reason(Limit::key, key.lane.target > 0, d)};
}

Wording words_for(const facts::SpreadUnknown& spread, const Finding& /*finding*/,
                  const Workload& /*workload*/) {
  const bool is_named = !spread.entries.front().empty();
  const double limit = service::k_partition_limit[spread.dimension];
  const std::string start =
      fmt::format("No `spread` is given for {}. Its traffic peaks at {} {} units a second",
                  is_named ? show_list(spread.entries) : "the partition key", show_number(spread.peak),
                  name_of(spread.dimension));
  const bool is_all_of_it = !is_past(spread.peak, spread.on_key) && !is_past(spread.on_key, spread.peak);
  return {is_all_of_it
              ? fmt::format("{}, so a key that gets more than {} of it throttles.", start,
                            show_percent(limit / spread.peak))
              : fmt::format("{}. For all that is known, one key then takes {}, and a partition serves {}.",
                            start, show_number(spread.on_key), show_number(limit)),
          is_named ? fmt::format("Add spread.{}, such as {{distinct: 1M, zipf: 0.8}} or {{unique: true}}.",
                                 spread.entries.front())
                   : "Give the `key`, and a `spread` entry for its partition attribute."};
}

Wording words_for(const facts::ItemUnknown& item, const Finding& /*finding*/, const Workload& /*workload*/) {
  const std::string load =
      item.dimension ? fmt::format("{} units", name_of(*item.dimension)) : "transactions";
  return {fmt::format("No `spread` is given for the sort key {}. At the peak, {} takes {} {} a second. If "
                      "they are for one item, {}.",
                      item.sort_entry, key_label(item.entry, item.value), show_number(item.load), load,
                      item.dimension ? "neither a split nor shards of whole items can serve them"
                                     : "too many of them conflict"),
          fmt::format("Add spread.{}: {{distinct: 1}} for one item, or such as {{distinct: 1k}} for many.",
                      item.sort_entry)};
}

Wording words_for(const facts::Conflict& conflict, const Finding& finding, const Workload& workload) {
  const HeldItem& item = conflict.item;
  const Duration time = workload.planning.transaction_time;
  std::string message = fmt::format(
      "At the peak, one {} item{} is in {} transactions a second from {}. If each holds it for {} ms (an "
      "assumption: "
      "planning.transaction_time), {} of them meet another and are cancelled, which is still billed.",
      item.type, workload.tables[finding.table].where(conflict.replica), show_number(item.transactions),
      show_list(finding.patterns), show_number(time.count() * 1000), show_percent(conflict.share));
  if (item.others > 0) {
    message +=
        fmt::format(" The same share of the {} other writes and transactional reads a second are refused.",
                    show_number(item.others));
  }
  if (is_past(item.transactions, 1 / time.count()))
    message += fmt::format(" However they retry, at most {} a second commit.", show_number(1 / time.count()));
  return {message,
          finding.severity == Severity::note ? "Retry them after a short, random wait."
                                             : shard_fix(item.entry, conflict.shards),
          "TransactionConflict"};
}

Wording words_for(const facts::ItemCollection& collection, const Finding& /*finding*/,
                  const Workload& workload) {
  constexpr const char* k_rule = " With an LSI, DynamoDB refuses writes to a key that holds 10 GB.";
  if (!collection.unknown.empty()) {
    return {fmt::format("How {} fall on the partition key is not given.{}", show(collection.size), k_rule),
            "Give the partition key's `spread`, or make the LSIs GSIs."};
  }
  std::string full;
  if (const auto months = collection.months_left) {
    const Duration left = workload.timeline.month() * *months;
    const std::string time = left < k_day ? show_plural(std::ceil(left / k_hour), "hour")
                                          : show_plural(std::round(left / k_day), "day");
    full = ", and is full in " + (*months < 1 ? time : show_plural(*months, "month"));
  }
  return {fmt::format("If stored items fall as traffic does, the hottest {} holds {}{}.{}", collection.entry,
                      show(collection.size), full, k_rule),
          "Make the LSIs GSIs, shard the key, or expire its items."};
}

}  // namespace ddbcap
