#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/study.hpp"
#include "metering/index_entry.hpp"
#include "metering/rules.hpp"

namespace ddbcap {
namespace {

// What happens to one table or index in one region in a month, beside its capacity units.
struct Activity {
  double changes = 0;
  double captured = 0;
  Bytes changed;
  double accesses = 0;
  ReadWrite<Bytes> vector_bytes;
};

// Every charge of one replica but throughput.
class ServiceCharges {
public:
  ServiceCharges(const TableContext& context, int replica)
      : m_context(context),
        m_table(context.table),
        m_replica(replica),
        m_site(m_table.replicas[replica]),
        m_month(context.workload.timeline.month()),
        m_activity(m_table.targets()) {
    count_patterns();
    count_expiries_and_measured();
  }

  void charge() {
    for (int target = 0; target < m_table.targets(); ++target) {
      add(target, "storage", billed_size(m_table, target, m_context.contents().targets[target]) / k_gigabyte,
          m_site.at);
      add(target, "vector_write", m_activity[target].vector_bytes.write / k_gigabyte,
          m_table.target_at(target));
      add(target, "vector_search", m_activity[target].vector_bytes.read / k_gigabyte,
          m_table.target_at(target));
      insights(target);
    }
    if (m_site.pitr) add(0, "pitr", copied_size() / k_gigabyte, m_table.at);
    for (const Backups& one : m_site.backups) backups(one);
    for (const Transfer& one : m_site.transfers) transfer(one);
    if (m_site.stream) stream(*m_site.stream);
    if (m_site.kinesis) {
      add(0, "kinesis_cdc", m_activity[0].captured, m_table.at);
      m_context.assume("Not included: Kinesis's own charges for shards and data.");
    }
    if (const auto& dax = m_site.dax) {
      const double hours =
          dax->runs ? std::min(std::ceil(*dax->runs / k_hour), m_month / k_hour) : m_month / k_hour;
      add(0, "dax_" + dax->node, dax->nodes * hours, dax->at);
    }
  }

private:
  void count_patterns() {
    each_draw(m_context.demand, m_context.place, [&](int p, const Draw& draw) {
      const double requests = m_context.demand.patterns[p].requests_per_month();
      const bool is_origin = replica_of(m_context.workload.patterns[p], m_table) == m_replica;
      Activity& activity = m_activity[draw.target];
      activity.changes += draw.changes * requests;
      activity.captured += draw.captured.value * requests;
      activity.changed += draw.changed * requests;
      activity.vector_bytes.write +=
          (is_origin ? draw.vector_bytes.write : draw.replicated_vector_bytes) * requests;
      if (is_origin) activity.vector_bytes.read += draw.vector_bytes.read * requests;
      m_activity[m_table.capacity_owner(draw.target)].accesses +=
          (is_origin ? draw.accesses : draw.replicated_accesses) * requests;
    });
  }

  void count_expiries_and_measured() {
    for (std::size_t i = 0; i < m_table.items.size(); ++i) {
      const double expiries = m_context.contents().types[i].expiries;
      const Distribution& size = m_table.items[i].profile.size;
      m_activity[0].changes += expiries;
      m_activity[0].captured += expiries * mean_write_units(size).value;
      m_activity[0].changed += Bytes{size.mean()} * expiries;
    }
    for (const Contribution& part : m_context.result.contributions) {
      if (part.pattern != k_measured || part.replica != m_replica) continue;
      Activity& activity = m_activity[part.target];
      activity.accesses += part.per_month;
      if (part.dimension == Dimension::write) {
        activity.changes += part.per_month;
        activity.captured += part.per_month;
        activity.changed += service::k_write_unit * part.per_month;
      }
      if (m_site.kinesis || m_site.insights != Insights::off || !m_site.transfers.empty()) {
        m_context.assume("For charges by the item, each measured unit counts as one item.");
      }
    }
  }

  Usage usage(int target, std::string charge, double quantity, const Location& at) const {
    return {
        m_table.target_name(target), m_site.region, m_site.table_class, std::move(charge), quantity, {}, at};
  }

  void add(int target, const std::string& charge, double quantity, const Location& at) {
    if (quantity > 0) m_context.result.services.push_back(usage(target, charge, quantity, at));
  }

  Bytes copied_size() const {
    m_context.assume(
        "PITR, backups and exports are billed on the table and its LSIs, without the per-item overhead.");
    return m_context.contents().backed_up(m_table);
  }

  void backups(const Backups& plan) {
    const double gb = plan.size.value_or(copied_size() * plan.size_factor) / k_gigabyte;
    // Backups that are kept for ever pile up from the first month on.
    const Duration held = plan.keep.value_or(m_month * (m_context.workload.months_elapsed + 0.5));
    const Duration warm = std::min(held, plan.cold_after.value_or(held));
    if (!plan.keep) m_context.assume("Backups that are kept for ever start from none in the first month.");
    add(0, plan.cold_after ? "aws_backup_warm" : "backup", gb * (warm / plan.every), plan.at);
    add(0, "aws_backup_cold", gb * ((held - warm) / plan.every), plan.at);
    if (plan.keep && plan.cold_after && held - warm < service::k_min_cold_storage) {
      add(0, "aws_backup_cold_early_delete",
          gb * ((service::k_min_cold_storage - (held - warm)) / plan.every), plan.at);
      m_context.assume(
          "A cold backup is billed for at least 90 days, and an AWS Backup plan must keep it that long.");
    }
  }

  Bytes transfer_size(const Transfer& one) const {
    if (one.charge == "export_incremental") {
      if (!one.size)
        m_context.assume("An incremental export reads the old and the new image of every change.");
      return std::max(service::k_min_incremental_export,
                      one.size ? *one.size : m_activity[0].changed * (*one.every / m_month));
    }
    if (one.size) return *one.size;
    return one.charge == "export_full" ? copied_size() : m_context.contents().all();
  }

  void transfer(const Transfer& one) {
    const double gb = transfer_size(one) / k_gigabyte;
    if (one.charge.find("restore") == std::string::npos)
      m_context.assume("Not included: S3's own charges for storage and requests.");
    if (one.every) return add(0, one.charge, gb * (m_month / *one.every), one.at);
    m_context.result.one_time.push_back(
        {fmt::format("{} of {}{}", one.charge, m_table.name, m_table.where(m_replica)),
         m_context.prices.cost(usage(0, one.charge, gb, one.at))});
  }

  void stream(const StreamReaders& readers) {
    if (readers.lambda_triggers > 0)
      m_context.assume("Not included: Lambda's own charges. Its triggers read the stream for free.");
    if (readers.pollers == 0) return;
    if (!readers.shards)
      m_context.assume("A stream has one shard to poll. A large table has about one for each partition.");
    const double calls = std::max({readers.shards.value_or(1) * (m_month / readers.poll_every),
                                   m_activity[0].changes / service::k_stream_records_per_call,
                                   m_activity[0].changed / service::k_page});
    add(0, "streams_read", readers.pollers * calls, m_table.at);
  }

  void insights(int target) {
    const bool of_table = m_site.insights != Insights::off;
    if (!m_table.has_capacity(target) ||
        !(target == 0 ? of_table : m_table.index(target)->contributor_insights.value_or(of_table)))
      return;
    const double keys = m_table.target_key(target).sort.empty() ? 1 : 2;
    double events = m_activity[target].accesses;
    if (m_site.insights == Insights::throttled_keys) events *= m_context.result.configured->throttled_share();
    // A Query is one event, whatever the key.
    each_draw(m_context.demand, m_context.place, [&](int p, const Draw& draw) {
      const Pattern& pattern = m_context.workload.patterns[p];
      if (m_site.insights == Insights::throttled_keys || m_table.capacity_owner(draw.target) != target ||
          pattern.actions[0].verb != Verb::query || replica_of(pattern, m_table) != m_replica)
        return;
      events -= draw.accesses * m_context.demand.patterns[p].requests_per_month() * (1 - 1 / keys);
    });
    add(target, "contributor_insights_rule", keys * (m_site.insights == Insights::throttled_keys ? 1 : 2),
        m_table.at);
    add(target, "contributor_insights_event", keys * events, m_table.at);
  }

  const TableContext& m_context;
  const Table& m_table;
  int m_replica;
  const Replica& m_site;
  Duration m_month;
  std::vector<Activity> m_activity;
};

}  // namespace

Dollars backfill_cost(const Prices& prices, const Table& table, const Contents& contents, int target) {
  const Stored& stored = contents.targets[target];
  if (stored.count <= 0) return {};
  double units = 0;
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    const IndexEntry entry = index_entry(table, *table.index(target), table.items[i]);
    units += contents.types[i].count * entry.membership *
             mean_write_units(entry.sizes(table.items[i].profile.size)).value;
  }
  if (contents.from_description) units = write_units(stored.size / stored.count).value * stored.count;
  Dollars cost;
  for (const Replica& site : table.replicas) {
    cost += prices.of_throughput(site, Mode::on_demand, Dimension::write) * units;
  }
  return cost;
}

void charge_services(const TableContext& context) {
  for (int replica = 0; replica < std::ssize(context.table.replicas); ++replica)
    ServiceCharges(context, replica).charge();
  for (int target = 1; target < context.table.targets(); ++target) {
    if (!context.table.index(target)->is_new) continue;
    context.result.one_time.push_back(
        {"backfill of " + context.table.target_name(target),
         backfill_cost(context.prices, context.table, context.contents(), target)});
  }
}

}  // namespace ddbcap
