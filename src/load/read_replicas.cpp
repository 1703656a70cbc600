#include <fmt/format.h>

#include <algorithm>

#include "load/document.hpp"
#include "load/reader.hpp"

namespace ddbcap {
namespace {

// Nothing is kept for minutes, or copied every few of them, so there "6M" is months.
std::optional<Duration> read_long(Fields& fields, const char* key, Duration (*parse)(const Node&),
                                  const Reading& reading) {
  constexpr double k_most_months_apart = 12;
  return fields.read(key, [&](const Node& node) {
    const Duration written = parse(node);
    if (!node.text.ends_with('M') || (node.key == "every" && written > k_minute * k_most_months_apart))
      return written;
    reading.assume(fmt::format("In `{}: {}`, M is read as months. Minutes are written min.", key, node.text));
    return parse(Node::scalar(node.text + "o", node.at));
  });
}

Backups read_backups(const Node& node, const Reading& reading) {
  Fields fields = reading.fields(node, "backups");
  fields.require("every", "1d");
  fields.require("keep", "30d");
  Backups backups{.every = read_long(fields, "every", parse_period, reading).value_or(k_day),
                  .cold_after = read_long(fields, "cold_after", parse_duration, reading),
                  .size = fields.read("size", parse_size),
                  .at = fields.at()};
  if (fold(node["keep"].text) != "forever") backups.keep = read_long(fields, "keep", parse_period, reading);
  if (backups.keep && backups.cold_after && *backups.cold_after >= *backups.keep) {
    fields.error("cold_after", "the backup is deleted before it would go cold", "make it shorter than keep");
  }
  return backups;
}

Charge transfer_charge(Fields& fields, std::string_view kind) {
  if (kind == "exports")
    return fields.word("type") == "incremental" ? Charge::export_incremental : Charge::export_full;
  if (kind == "restores")
    return fields.word("from") == "cold" ? Charge::aws_backup_restore_cold : Charge::restore;
  fields.require("size", "100GB");
  if (kind == "imports") return Charge::import;
  return fields.word("tier") == "accelerated" ? Charge::bulk_put_accelerated : Charge::bulk_put_standard;
}

void read_transfers(Fields& owner, Replica& replica, const Reading& reading) {
  for (const char* kind : {"exports", "restores", "imports", "bulk_puts"}) {
    for (const Node& node : owner.list(kind)) {
      Fields fields = reading.fields(node, kind);
      const Transfer& transfer = replica.transfers.emplace_back(
          Transfer{transfer_charge(fields, kind), fields.read("size", parse_size),
                   read_long(fields, "every", parse_period, reading), fields.at()});
      if (transfer.charge == Charge::export_incremental && !fields.has("size")) fields.require("every", "1d");
    }
  }
}

std::optional<StreamReaders> read_stream(const Node& node, const Reading& reading) {
  if (!node.is_map()) return parse_flag(node) ? std::optional(StreamReaders{}) : std::nullopt;
  Fields fields = reading.fields(node, "stream");
  return StreamReaders{fields.read("lambda_triggers", WholeNumber{}).value_or(0),
                       fields.read("pollers", WholeNumber{}).value_or(0),
                       fields.read("poll_every", parse_period).value_or(Duration(1)),
                       fields.read("shards", WholeNumber{1})};
}

Dax read_dax(const Node& node, const Reading& reading) {
  constexpr int k_most_nodes = 11;
  Fields fields = reading.fields(node, "dax");
  fields.require("node", "r5.large");
  Dax dax{fields.read("node", parse_region).value_or(""),
          fields.read("nodes", WholeNumber{1, k_most_nodes}).value_or(3), fields.read("runs", parse_period),
          fields.at()};
  if (dax.node.starts_with("dax.")) dax.node.erase(0, 4);
  if (!fields.has("nodes")) reading.assume("A DAX cluster has 3 nodes unless `nodes` says otherwise.");
  return dax;
}

// The keys that a table and a replica share. `replica` comes with what it takes from home.
void read_services(Fields& fields, Replica& replica, const Reading& reading) {
  if (const auto word = fields.word("class"))
    replica.table_class = word == "standard" ? TableClass::standard : TableClass::standard_ia;
  replica.pitr = fields.read("pitr", parse_flag).value_or(replica.pitr);
  for (const Node& entry : fields.list("backups")) replica.backups.push_back(read_backups(entry, reading));
  read_transfers(fields, replica, reading);
  replica.stream = fields.read("stream", [&](const Node& node) { return read_stream(node, reading); })
                       .value_or(std::nullopt);
  replica.kinesis = fields.read("kinesis", parse_flag).value_or(false);
  if (const Node* dax = fields.get("dax")) replica.dax = read_dax(*dax, reading);
  replica.insights = fields.read("contributor_insights", parse_insights).value_or(Insights::off);
}

// A table has one billing mode, in every index and region.
class CapacityReader {
public:
  CapacityReader(const Node& table, const Reading& reading)
      : m_reading(reading), m_is_set(is_from_setting(table["capacity"])) {
    if (!table["capacity"].is_null()) m_table = read_capacity(table["capacity"], reading);
  }

  const CapacitySetting& table() const { return m_table; }

  std::optional<Capacity> part(const Node& node, bool of_replica) const {
    if (node.is_null()) return std::nullopt;
    CapacitySetting setting = read_capacity(node, m_reading, of_replica);
    const bool same_mode = (setting.mode == Mode::on_demand) == (m_table.mode == Mode::on_demand);
    // Switching the table with --set switches its parts too.
    if (m_is_set && !is_from_setting(node) && (!same_mode || m_table.mode == Mode::proposed))
      return std::nullopt;
    if (!same_mode) {
      m_reading.diagnostics.add(
          node.key_at,
          fmt::format("the table is {}, and so are its indexes and replicas", name_of(m_table.mode)),
          "give the table and this the same mode");
    }
    return std::move(setting.capacity);
  }

  // What a GSI with no capacity of its own takes.
  Capacity inherited(const Capacity& of_table, const std::string& index) const {
    if (of_table.policy.read || of_table.policy.write)
      m_reading.assume(index + " has no capacity of its own, and takes its table's settings.");
    return {.policy = of_table.policy, .at = of_table.at};
  }

private:
  const Reading& m_reading;
  bool m_is_set;
  CapacitySetting m_table;
};

void read_index_overrides(Fields& fields, const Table& table, Replica& replica,
                          const CapacityReader& capacities, const Reading& reading) {
  for (const Node& entry : fields.entries("indexes")) {
    const auto index = std::ranges::find(table.indexes, entry.key, &Index::name);
    if (index == table.indexes.end() || index->type != IndexType::global) {
      reading.diagnostics.add(entry.key_at, "the table has no GSI " + quote(entry.key),
                              "name one of its global indexes");
      continue;
    }
    Fields settings = reading.fields(entry, "replica_index");
    if (auto own = capacities.part(settings.node()["capacity"], true))
      replica.capacity[index - table.indexes.begin() + 1] = *own;
  }
}

// DynamoDB keeps one write setting for all regions. It is the first that is given, from home on.
template <class Value>
void share_writes(Table& table, int target, ReadWrite<std::optional<Value>> Capacity::* setting,
                  const char* what, const Reading& reading) {
  const auto writes = [&](Replica& replica) -> std::optional<Value>& {
    return (replica.capacity[target].*setting).write;
  };
  const auto first =
      std::ranges::find_if(table.replicas, [&](Replica& one) { return writes(one).has_value(); });
  if (first == table.replicas.end()) return;
  for (Replica& replica : table.replicas) {
    const bool was_given = writes(replica) || &replica == &table.home();
    if (was_given && writes(replica) != writes(*first)) {
      reading.assume(fmt::format("A global table has one {}, so {} in {} takes that of {}.", what,
                                 table.target_name(target), replica.region, first->region));
    }
    writes(replica) = writes(*first);
  }
}

void read_consistency(Fields& fields, Table& table) {
  table.strong_replication = fields.word("replica_consistency") == "strong";
  table.witness = fields.read("witness", parse_region).value_or("");
  if (!table.witness.empty() && !table.strong_replication) {
    fields.error("witness", "only a strongly consistent global table has a witness",
                 "add replica_consistency: strong");
  }
  if (std::ranges::contains(table.replicas, table.witness, &Replica::region)) {
    fields.error("witness", "the witness's region already holds a replica", "name a third region");
  }
  if (table.strong_replication && table.replicas.size() + (table.witness.empty() ? 0 : 1) != 3) {
    fields.error("replica_consistency", "strong consistency needs exactly three regions",
                 "give two replicas beside the home region, or one and a witness");
  }
}

}  // namespace

Insights parse_insights(const Node& node) {
  if (fold(node.text) == "throttledkeys") return Insights::throttled_keys;
  return parse_flag(node) ? Insights::all_keys : Insights::off;
}

void read_replicas(Fields& fields, Table& table, const Reading& reading) {
  const Node& node = fields.node();
  const CapacityReader capacities(node, reading);
  const auto capacities_from = [&](const Capacity& of_table) {
    std::vector<Capacity> all{of_table};
    for (int target = 1; target < table.targets(); ++target) {
      std::optional<Capacity> own;
      if (table.has_capacity(target))
        own = capacities.part(node["indexes"][table.index(target)->name]["capacity"], false);
      if (!own && table.has_capacity(target)) own = capacities.inherited(of_table, table.target_name(target));
      all.push_back(own.value_or(Capacity{}));
    }
    return all;
  };

  Replica home{.region = fields.read("region", parse_region).value_or(reading.workload.region),
               .at = fields.has("region") ? node["region"].at : reading.workload.at,
               .mode = capacities.table().mode,
               .capacity = capacities_from(capacities.table().capacity)};
  read_services(fields, home, reading);
  table.replicas.push_back(home);

  const bool detailed = node["replicas"].is_map();
  for (const Node& entry : detailed ? fields.entries("replicas") : fields.list("replicas")) {
    Replica replica{"",       detailed ? entry.key_at : entry.at, home.table_class, home.mode, home.capacity,
                    home.pitr};
    if (!reading.diagnostics.attempt(
            [&] { replica.region = parse_region(detailed ? Node::scalar(entry.key, entry.key_at) : entry); }))
      continue;
    if (std::ranges::contains(table.replicas, replica.region, &Replica::region)) {
      reading.diagnostics.add(replica.at, "the table is already in " + quote(replica.region),
                              "list each other region once, without the home region");
    }
    if (detailed) {
      Fields own = reading.fields(entry, "replica");
      if (const auto capacity = capacities.part(entry["capacity"], true))
        replica.capacity = capacities_from(*capacity);
      read_index_overrides(own, table, replica, capacities, reading);
      read_services(own, replica, reading);
    }
    table.replicas.push_back(std::move(replica));
  }
  for (int target = 0; target < table.targets(); ++target) {
    share_writes(table, target, &Capacity::policy, "write capacity", reading);
    share_writes(table, target, &Capacity::max_units, "write maximum", reading);
  }
  read_consistency(fields, table);
}

}  // namespace ddbcap
