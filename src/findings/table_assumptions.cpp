#include <fmt/format.h>

#include <algorithm>

#include "evaluate/bulk_put.hpp"
#include "findings/assumptions.hpp"
#include "findings/rules.hpp"
#include "input/diagnostics.hpp"
#include "metering/index_entry.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

using Assumed = std::set<std::string>;

void assume_items(const TableView& view, Assumed& all) {
  const Table& table = view.table();
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    const ItemType& item = table.items[i];
    const Contents::Type& type = view.contents().types[i];
    if (type.basis == Contents::Basis::steady_under_ttl) {
      all.insert(fmt::format(
          "Items with a TTL and no count are at their steady state, and stay {} after they expire.",
          show(view.workload().planning.ttl_lag)));
    }
    const double steady = type.expiries * (item.ttl.value_or(Duration{}) / view.workload().timeline.month());
    if (type.basis == Contents::Basis::counted && steady > 2 * type.count) {
      all.insert(
          fmt::format("{} is priced at its count of {}, though its inserts and TTL lead to {} or more.",
                      item.name, show_count(type.count), show_count(steady)));
    }
    if (type.expiries > 0 && table.is_global())
      all.insert(
          "A TTL delete is free at home and replicated elsewhere. What it costs on indexes is not known, and "
          "is left out.");
    for (const Index& index : table.indexes) {
      const IndexEntry entry = index_entry(table, index, item);
      if (entry.size_assumed && entry.membership > 0)
        all.insert(fmt::format("The keys of an entry in {}/{} take {}.", table.name, index.name,
                               show(k_assumed_key_entry)));
    }
  }
  if (table.stored && !table.items.empty()) {
    all.insert(fmt::format("{} is priced for {}.", table.name,
                           view.contents().from_description
                               ? "the size in `stored`, which is larger than its item types'"
                               : "its item types' size, which is larger than `stored`"));
  }
}

void assume_copies(const TableView& view, const Replica& site, Assumed& all) {
  bool copies_table = site.pitr || !site.backups.empty();
  for (const Backups& plan : site.backups) {
    if (!plan.keep) all.insert("Backups that are kept for ever start from none in the first month.");
    if (plan.unused_cold_time().count() > 0)
      all.insert(
          "A cold backup is billed for at least 90 days, and an AWS Backup plan must keep it that long.");
  }
  for (const Transfer& one : site.transfers) {
    copies_table |= one.charge == Charge::export_full && !one.size;
    if (one.charge == Charge::export_incremental && !one.size)
      all.insert("An incremental export reads the old and the new image of every change.");
    if (info_of(one.charge).group != ChargeGroup::restore)
      all.insert("Not included: S3's own charges for storage and requests.");
  }
  if (copies_table)
    all.insert(
        "PITR, backups and exports are billed on the table and its LSIs, without the per-item overhead.");
  if (!site.has_transfer(ChargeGroup::bulk_put)) return;
  all.insert("A bulk put loads items like those that the table holds, and adds nothing to its storage.");
  if (view.table().has_index(IndexType::vector) && !sells_vector_bulk_puts(view.evaluation.prices, site))
    all.insert(
        fmt::format("Not included: the vector bytes of bulk puts, which have no price in {}.", site.region));
}

void assume_features(const TableView& view, const Replica& site, Assumed& all) {
  if (site.kinesis) all.insert("Not included: Kinesis's own charges for shards and data.");
  if (site.dax) all.insert("Reads of a table with DAX miss the cache unless they give cache_hits.");
  if (site.dax && site.dax->runs && *site.dax->runs < view.workload().timeline.month())
    all.insert(
        "When a DAX cluster runs is not given, so capacity and keys must serve all reads at any time.");
  if (site.stream && site.stream->lambda_triggers > 0)
    all.insert("Not included: Lambda's own charges. Its triggers read the stream for free.");
  if (site.stream && site.stream->pollers > 0 && !site.stream->shards)
    all.insert("A stream has one shard to poll. A large table has about one for each partition.");
  const bool charges_by_item = site.kinesis || site.insights != Insights::off || !site.transfers.empty();
  if (charges_by_item &&
      std::ranges::contains(view.result().demand.contributions, k_measured, &Contribution::pattern))
    all.insert("For charges by the item, each measured unit counts as one item.");
}

void assume_keys(const KeyLoads& keys, Dimension d, Assumed& all) {
  if (keys.undescribed[d] <= 0 || passes_partition(keys.unknown[d], d)) return;
  all.insert(
      passes_partition(keys.undescribed[d], d)
          ? "Where no `spread` is given, keys are taken to hold if each shard's traffic fits one partition, "
            "or if the traffic was measured and no throttle events came with it."
          : "Where no `spread` is given and all traffic together fits one partition, no key is checked.");
}

void assume_schedule(const Policy& policy, const Timeline& timeline, Assumed& all) {
  const Schedule schedule(policy, timeline);
  for (int a = 0; a < std::ssize(policy.schedule); ++a) {
    if (schedule.is_usual(a) || schedule.next_time(a)) continue;
    all.insert(fmt::format(
        "The scheduled action {} {}.", quote(policy.schedule[a].time()),
        schedule.last_time(a) ? "fired before the timeline, and its bounds still hold" : "never fires"));
  }
}

}  // namespace

void add_table_assumptions(const Evaluation& evaluation, int place, std::set<std::string>& all) {
  const TableView view{evaluation, place};
  assume_items(view, all);
  for (const Replica& site : view.table().replicas) {
    assume_copies(view, site, all);
    assume_features(view, site, all);
  }
  for (const LaneResult& lane : view.result().configured->lanes) {
    if (lane.policy) assume_schedule(*lane.policy, view.workload().timeline, all);
    assume_keys(view.result().demand.load[lane.replica][lane.target].keys, lane.dimension, all);
  }
  for (const int p : view.patterns()) {
    const Pattern& pattern = view.workload().patterns[p];
    if (!pattern.transactional || !is_write(pattern.actions[0].verb)) continue;
    all.insert(fmt::format(
        "A write transaction holds its items for {} ms (planning.transaction_time). Conflicts are "
        "checked where a `spread` or a small count shows an item to be hot.",
        show_number(view.workload().planning.transaction_time.count() * 1000)));
    if (view.table().is_global())
      all.insert("A transaction on a global table costs double where it is made, and single elsewhere.");
  }
}

}  // namespace ddbcap
