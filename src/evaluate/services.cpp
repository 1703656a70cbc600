#include "evaluate/services.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "evaluate/ageing.hpp"
#include "evaluate/bulk_put.hpp"
#include "metering/index_entry.hpp"
#include "metering/rules.hpp"
#include "model/limits.hpp"

namespace ddbcap {
namespace {

// What happens to one table or index in one region in a month, beside its capacity units.
struct Activity {
  double changes = 0;
  double captured = 0;
  Bytes changed;
  double accesses = 0;
  double queries = 0;  // among the accesses
  ReadWrite<Bytes> vector_bytes;
};

// One replica's charges. They come in the same order for every span, and some are zero.
class ReplicaCharges {
public:
  ReplicaCharges(const Evaluation& evaluation, int place, int replica, Span span)
      : m_evaluation(evaluation),
        m_timeline(evaluation.workload->timeline),
        m_place(place),
        m_table(evaluation.workload->tables[place]),
        m_contents(evaluation.demand.contents[place]),
        m_replica(replica),
        m_site(m_table.replicas[replica]),
        m_span(span),
        m_activity(m_table.targets()) {}

  ServiceCharges charge() {
    count_patterns();
    count_expiries_and_measured();
    for (const Transfer& one : m_site.transfers) {
      if (is_bulk_put(one) && one.every) count_bulk_put(one);
    }
    for (int target = 0; target < m_table.targets(); ++target) {
      const Location& at = m_table.target_at(target);
      add(target, {Charge::storage}, billed_size(m_table, target, m_contents.targets[target]) / k_gigabyte,
          m_site.at);
      if (target > 0 && m_table.index(target)->type == IndexType::vector) {
        add(target, {Charge::vector_write}, m_activity[target].vector_bytes.write / k_gigabyte, at);
        add(target, {Charge::vector_search}, m_activity[target].vector_bytes.read / k_gigabyte, at);
      }
      insights(target);
    }
    if (m_site.pitr) add(0, {Charge::pitr}, m_contents.backed_up(m_table) / k_gigabyte, m_table.at);
    for (const Backups& one : m_site.backups) backups(one);
    for (const Transfer& one : m_site.transfers) transfer(one);
    if (m_site.stream) stream(*m_site.stream);
    if (m_site.kinesis) add(0, {Charge::kinesis_cdc}, m_activity[0].captured, m_table.at);
    if (const auto& dax = m_site.dax) {
      const double hours =
          std::min(std::ceil(dax->runs.value_or(k_day * 31) / k_hour), m_timeline.month_hours());
      add(0, {Charge::dax, Payment::list, dax->node}, dax->nodes * hours, dax->at);
    }
    return std::move(m_charges);
  }

private:
  static bool is_bulk_put(const Transfer& one) { return info_of(one.charge).group == ChargeGroup::bulk_put; }

  void count_patterns() {
    each_draw(m_evaluation.demand, m_place, [&](const Stream& calls, const Draw& draw) {
      const Pattern& pattern = *calls.request;
      const double requests = quantity_in(calls.requests, m_span);
      const bool is_origin = replica_of(pattern, m_table) == m_replica;
      Activity& activity = m_activity[draw.target];
      activity.changes += draw.changes * requests;
      activity.captured += draw.captured.value * requests;
      activity.changed += draw.changed * requests;
      activity.vector_bytes.write +=
          (is_origin ? draw.vector_bytes.write : draw.replicated_vector_bytes) * requests;
      Activity& owner = m_activity[m_table.capacity_owner(draw.target)];
      owner.accesses += (is_origin ? draw.accesses : draw.replicated_accesses) * requests;
      if (!is_origin) return;
      activity.vector_bytes.read += draw.vector_bytes.read * requests;
      if (pattern.actions[0].verb == Verb::query) owner.queries += draw.accesses * requests;
    });
  }

  void count_expiries_and_measured() {
    for (std::size_t i = 0; i < m_table.items.size(); ++i) {
      const double expiries = m_contents.types[i].expiries;
      const Distribution& size = m_table.items[i].profile.size;
      m_activity[0].changes += expiries;
      m_activity[0].captured += expiries * mean_write_units(size).value;
      m_activity[0].changed += Bytes{size.mean()} * expiries;
    }
    for (const Contribution& part : m_evaluation.tables[m_place].demand.contributions) {
      if (part.pattern != k_measured || part.replica != m_replica) continue;
      const double units = quantity_in(part.units, m_span);
      Activity& activity = m_activity[part.target];
      activity.accesses += units;
      if (part.dimension == Dimension::read) continue;
      activity.changes += units;
      activity.captured += units;
      activity.changed += service::k_write_unit * units;
    }
  }

  void count_bulk_put(const Transfer& one) {
    const BulkPut put = bulk_put_of(m_table, m_contents, *one.size * (m_timeline.month() / *one.every));
    m_activity[0].changes += put.items;
    m_activity[0].captured += put.captured;
    m_activity[0].changed += put.bytes[0];
  }

  Usage usage(int target, PriceItem item, double quantity, const Location& at) const {
    return {m_table.target_name(target),
            m_site.region,
            m_site.table_class,
            std::move(item),
            {quantity},
            nullptr,
            at};
  }

  void add(int target, PriceItem item, double quantity, const Location& at) {
    m_charges.monthly.push_back(usage(target, std::move(item), quantity, at));
  }

  void backups(const Backups& plan) {
    const double held_size = size_of_held_backups(m_evaluation.demand.past_sizes[m_place], plan, m_timeline);
    const double gb = plan.size.value_or(m_contents.backed_up(m_table) * held_size) / k_gigabyte;
    // Backups that are kept for ever pile up from the first month on.
    const Duration held = plan.keep.value_or(m_timeline.month() * (m_timeline.month_index + 0.5));
    const Duration warm = std::min(held, plan.cold_after.value_or(held));
    add(0, {plan.cold_after ? Charge::aws_backup_warm : Charge::backup}, gb * (warm / plan.every), plan.at);
    add(0, {Charge::aws_backup_cold}, gb * ((held - warm) / plan.every), plan.at);
    add(0, {Charge::aws_backup_cold_early_delete}, gb * (plan.unused_cold_time() / plan.every), plan.at);
  }

  Bytes transfer_size(const Transfer& one) const {
    if (one.charge == Charge::export_incremental) {
      return std::max(service::k_min_incremental_export,
                      one.size ? *one.size : m_activity[0].changed * (*one.every / m_timeline.month()));
    }
    if (one.size) return *one.size;
    return one.charge == Charge::export_full ? m_contents.backed_up(m_table) : m_contents.all();
  }

  // What it uses each time.
  std::vector<Usage> usage_of(const Transfer& one) const {
    if (!is_bulk_put(one)) return {usage(0, {one.charge}, transfer_size(one) / k_gigabyte, one.at)};
    const BulkPut put = bulk_put_of(m_table, m_contents, *one.size);
    std::vector<Usage> all;
    for (int target = 0; target < m_table.targets(); ++target) {
      const bool is_vector = target > 0 && m_table.index(target)->type == IndexType::vector;
      if (is_vector && !sells_vector_bulk_puts(m_evaluation.prices, m_site)) continue;
      all.push_back(usage(target, {is_vector ? Charge::bulk_put_vector_standard : one.charge},
                          put.bytes[target] / k_gigabyte, one.at));
    }
    if (m_site.kinesis && !one.every) all.push_back(usage(0, {Charge::kinesis_cdc}, put.captured, one.at));
    return all;
  }

  void transfer(const Transfer& one) {
    Dollars cost;
    for (Usage& part : usage_of(one)) {
      if (one.every) {
        part.quantity = part.quantity * (m_timeline.month() / *one.every);
        m_charges.monthly.push_back(std::move(part));
      } else {
        cost += m_evaluation.prices.cost(part);
      }
    }
    if (!one.every && m_timeline.month_index == 0)
      m_charges.one_time.push_back(
          {fmt::format("{} of {}{}", info_of(one.charge).name, m_table.name, m_table.where(m_replica)),
           cost});
  }

  void stream(const StreamReaders& readers) {
    const double calls = std::max({readers.shards.value_or(1) * (m_timeline.month() / readers.poll_every),
                                   m_activity[0].changes / service::k_stream_records_per_call,
                                   m_activity[0].changed / service::k_page});
    add(0, {Charge::streams_read}, readers.pollers * calls, m_table.at);
  }

  void insights(int target) {
    const Insights mode = m_table.target_insights(m_site, target);
    if (!m_table.has_capacity(target) || mode == Insights::off) return;
    const bool only_throttled = mode == Insights::throttled_keys;
    const double keys = m_table.target_key(target).sort.empty() ? 1 : 2;
    const Activity& activity = m_activity[target];
    // A Query is one event, whatever the key.
    const double events =
        only_throttled ? keys * activity.accesses * m_evaluation.tables[m_place].configured->throttled_share()
                       : keys * (activity.accesses - activity.queries) + activity.queries;
    add(target, {Charge::contributor_insights_rule}, keys * (only_throttled ? 1 : 2), m_table.at);
    add(target, {Charge::contributor_insights_event}, events, m_table.at);
  }

  const Evaluation& m_evaluation;
  const Timeline& m_timeline;
  int m_place;
  const Table& m_table;
  const Contents& m_contents;
  int m_replica;
  const Replica& m_site;
  Span m_span;
  std::vector<Activity> m_activity;
  ServiceCharges m_charges;
};

}  // namespace

double backfill_units(const Table& table, const Contents& contents, int target) {
  const Stored& stored = contents.targets[target];
  if (stored.count <= 0) return 0;
  double entries = 0;
  double units = 0;
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    const IndexEntry entry = index_entry(table, *table.index(target), table.items[i]);
    entries += contents.types[i].count * entry.membership;
    units += contents.types[i].count * entry.membership *
             mean_write_units(entry.sizes(table.items[i].profile.size)).value;
  }
  // Where a description shows more than the item types do, only the mean size is known.
  const bool is_described =
      contents.from_description || std::abs(entries - stored.count) > 1e-9 * stored.count;
  return is_described ? write_units(stored.size / stored.count).value * stored.count : units;
}

Dollars backfill_cost(const Prices& prices, const Table& table, const Contents& contents, int target) {
  Dollars cost;
  for (const Replica& site : table.replicas)
    cost += prices.of_throughput(site, Mode::on_demand, Dimension::write) *
            backfill_units(table, contents, target);
  return cost;
}

Dollars warming_cost(const Prices& prices, const Table& table, const ReadWrite<double>& from,
                     const ReadWrite<double>& to) {
  Dollars cost;
  for (const Dimension d : k_dimensions) {
    const double at_start = table.home().mode == Mode::on_demand ? service::k_new_table_throughput[d] : 0;
    const double more = to[d] - std::max(from[d], at_start);
    if (more <= 0) continue;
    for (const Replica& site : table.replicas) cost += prices.of_warming(site.region, d, site.at) * more;
  }
  return cost;
}

ServiceCharges service_charges(const Evaluation& evaluation, int place) {
  const Table& table = evaluation.workload->tables[place];
  const bool has_dated = std::ranges::any_of(evaluation.tables[place].demand.contributions,
                                             [](const Contribution& part) { return part.units.dated != 0; });
  ServiceCharges all;
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    const ServiceCharges month = ReplicaCharges(evaluation, place, replica, Span::month).charge();
    const ServiceCharges usual =
        has_dated ? ReplicaCharges(evaluation, place, replica, Span::with_rare).charge() : month;
    for (std::size_t i = 0; i < month.monthly.size(); ++i) {
      Usage usage = usual.monthly[i];
      usage.quantity.dated = month.monthly[i].quantity.usual - usage.quantity.usual;
      if (usage.quantity.usual > 0 || usage.quantity.dated > 0) all.monthly.push_back(std::move(usage));
    }
    all.one_time.insert(all.one_time.end(), month.one_time.begin(), month.one_time.end());
  }
  for (int target = 1; target < table.targets() && evaluation.workload->timeline.month_index == 0; ++target) {
    if (table.index(target)->is_new) {
      all.one_time.push_back(
          {"backfill of " + table.target_name(target),
           backfill_cost(evaluation.prices, table, evaluation.demand.contents[place], target)});
    }
  }
  return all;
}

}  // namespace ddbcap
