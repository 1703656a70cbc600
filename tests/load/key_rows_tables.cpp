#include <fmt/format.h>

#include "load/key_rows.hpp"

namespace ddbcap::test {
namespace {

void write_table_key_files() {
  for (const std::string share : {"1", "90"}) {
    write_file(
        "keys-insights-" + share + ".json",
        R"({"AggregateValue": 100, "ApproximateUniqueCount": 1000, "Contributors": [{"ApproximateAggregateValue": )" +
            share + "}]}");
    write_file("keys-item-" + share + ".json", R"({"pk": ")" + std::string(std::stoul(share), 'x') + "\"}");
    write_file("keys-units-" + share + ".csv",
               fmt::format("time,units_per_second\n2027-01-04 00:00,{0}\n2027-01-04 01:00,{0}\n", share));
  }
}

}  // namespace

std::vector<KeyGroup> table_key_rows() {
  using namespace probe;
  write_table_key_files();
  const auto table = [](const std::string& keys, const std::string& rate = "100/s",
                        const std::string& top = "") {
    return one_table("size: 1KB, count: 1M",
                     "p: {op: PutItem, rate: " + rate + "}, g: {op: GetItem, rate: " + rate + "}",
                     "key: {partition: pk, sort: sk}, " + keys, top);
  };
  const auto item = [](const std::string& keys, const std::string& more = "") {
    return one_table(keys, "p: {op: PutItem, rate: 100/s}", "key: {partition: pk}, " + more);
  };
  const auto hot = [&](const std::string& spread) {
    return table("new: false, spread: {pk: {" + spread + "}}", "3000/s");
  };
  const auto scaled = [&](const std::string& policy) {
    return table("new: false, capacity: {read: 100, write: {min: 10, max: 9000, " + policy + "}}", "100/s",
                 "traffic: {default: {events: {start: day 1 10:00, duration: 1h, multiplier: 6, half_life: "
                 "2h, every: 1d}}}");
  };
  const std::string scheduled = "new: false, capacity: {read: 100, write: {min: 200, max: 900, schedule: ";
  const std::string west = "us-west-2";
  const Probe storage = billed("storage");
  const Probe writes = billed("ondemand_write");
  const Probe capacity = billed("provisioned_write");
  const Probe hot_key = found("hot-key");

  // clang-format off
  return {
    {"", table(""), {
      {"set", "{tables.main.pitr: false}", "{tables.main.pitr: true}", billed("pitr")}}},
    {"tables.main.", table(""), {
      {"key.partition", "pk", "tenant", emitted("hash_key = \"tenant\"")},
      {"key.sort", "sk", "moment", emitted("range_key = \"moment\"")},
      {"key_types.pk", "S", "N", emitted("type = \"N\"")},
      {"class", "standard", "standard-ia", monthly()},
      {"region", "us-east-1", west, billed("storage", west)},
      {"source_name", "main", "Deployed", emitted("\"Deployed\"")},
      {"naming", "given", "unknown", emitted("var.main_table_name")},
      {"ttl_attribute", "ends", "expires", emitted("\"expires\"")},
      {"measured.read", "keys-units-1.csv", "keys-units-90.csv", billed("ondemand_read")},
      {"capacity.mode", "on-demand", "provisioned", capacity},
      {"capacity.read", "100", "200", billed("provisioned_read")},
      {"capacity.max_read", "100", "10", throttled()},
      {"capacity.max_write", "200", "10", throttled()},
      {"pitr", "false", "true", billed("pitr")},
      {"kinesis", "false", "true", billed("kinesis_cdc")},
      {"contributor_insights", "false", "true", billed("contributor_insights_event")},
      {"budget.monthly", "500", "5", check_fails()}}},
    {"tables.main.", table("stored: {count: 1M, size: 5GB}, pitr: true, backups: {every: 1d, keep: 200d}, exports: {every: 1d}, "
                           "restores: {every: 1d}, imports: {every: 1d, size: 1GB}, bulk_puts: {every: 1d, size: 1GB}, "
                           "stream: {pollers: 1}, dax: {node: r5.large}"), {
      {"stored.count", "1M", "2M", storage},
      {"stored.size", "5GB", "6GB", storage},
      {"backups.every", "7d", "1d", billed("backup")},
      {"backups.keep", "7d", "30d", billed("backup")},
      {"backups.cold_after", "60d", "30d", billed("aws_backup_cold")},
      {"backups.size", "1GB", "2GB", billed("backup")},
      {"exports.every", "7d", "1d", billed("export_full")},
      {"exports.type", "full", "incremental", billed("export_incremental")},
      {"exports.size", "1GB", "2GB", billed("export_full")},
      {"restores.every", "7d", "1d", billed("restore")},
      {"restores.from", "warm", "cold", billed("aws_backup_restore_cold")},
      {"restores.size", "1GB", "2GB", billed("restore")},
      {"imports.every", "7d", "1d", billed("import")},
      {"imports.size", "1GB", "2GB", billed("import")},
      {"bulk_puts.every", "7d", "1d", billed("bulk_put_standard")},
      {"bulk_puts.tier", "standard", "accelerated", billed("bulk_put_accelerated")},
      {"bulk_puts.size", "1GB", "2GB", billed("bulk_put_standard")},
      {"stream.lambda_triggers", "0", "1", says({"estimate", "--format", "json"}, "Lambda's own charges")},
      {"stream.pollers", "1", "2", billed("streams_read")},
      {"stream.poll_every", "2s", "1s", billed("streams_read")},
      {"stream.shards", "1", "2", billed("streams_read")},
      {"dax.node", "r5.large", "r5.xlarge", billed("dax_r5.xlarge")},
      {"dax.nodes", "3", "5", billed("dax_r5.large")},
      {"dax.runs", "8h", "80h", billed("dax_r5.large")}}},
    {"tables.main.", table("new: true", "30000/s"), {
      {"new", "false", "true", throttled()},
      {"warm_throughput.read", "20000", "12000", throttled()},
      {"warm_throughput.write", "30000", "4000", throttled()}}},
    {"tables.main.items.thing.", item("count: 1M"), {
      {"size", "1KB", "2KB", writes},
      {"attributes.pk", "10B", "20B", storage},
      {"sample", "{pk: a}", "{pk: abc}", storage},
      {"sample_file", "keys-item-1.json", "keys-item-90.json", storage}}},
    {"tables.main.items.thing.", item("size: {p50: 1KB, p99: 9KB}"), {
      {"count", "1M", "2M", storage},
      {"ttl", "1d", "2d", storage},
      {"size.p50", "1KB", "2KB", writes},
      {"size.p99", "9KB", "20KB", writes},
      {"size.max", "10KB", "99KB", writes}}},
    {"tables.main.items.thing.attributes.note.", item("count: 1M, attributes: {pk: 9B, note: {size: 50B}}"), {
      {"size", "50B", "60B", storage},
      {"share", "10%", "90%", storage}}},
    {"tables.main.items.thing.", hot("unique: true"), {
      {"keys.pk", "pk", "tenant", found("key-spread-unknown")},
      {"spread.pk.distinct", "1M", "1", hot_key}}},
    {"tables.main.spread.pk.", hot(""), {
      {"distinct", "1M", "1", hot_key},
      {"shares", "{a: 1%}", "{a: 90%}", hot_key},
      {"hottest", "1%", "90%", hot_key},
      {"unique", "true", "false", found("key-spread-unknown")},
      {"file", "keys-insights-1.json", "keys-insights-90.json", hot_key}}},
    {"tables.main.spread.pk.", hot("distinct: 100"), {{"zipf", "0", "2", hot_key}}},
    {"tables.main.spread.", table("new: true, spread: {pk: {distinct: 1}, sk: {unique: true}}", "1500/s"), {
      {"pk.shards", "10", "1", hot_key},
      {"pk.rotates", "7d", "1h", throttled()},
      {"sk.order", "random", "increasing", throttled()}}},
    {"tables.main.indexes.gsi.", table("indexes: {gsi: {key: {partition: pk, sort: at}}}"), {
      {"type", "global", "local", emitted("local_secondary_index")},
      {"naming", "given", "unknown", emitted("The name in AWS of index 1")},
      {"key.partition", "pk", "owner", emitted("\"owner\"")},
      {"projection", "keys-only", "all", storage},
      {"entry_size", "1KB", "2KB", writes},
      {"items.thing", "10%", "90%", writes},
      {"capacity.max_write", "200", "10", throttled()},
      {"measured.read", "keys-units-1.csv", "keys-units-90.csv", billed("ondemand_read")},
      {"stored", "{count: 1M, size: 5GB}", "{count: 1M, size: 6GB}", storage},
      {"new", "false", "true", once()},
      {"contributor_insights", "false", "true", billed("contributor_insights_event")}}},
    {"tables.main.indexes.gsi.", table("new: true, warm_throughput: {write: 9000}, indexes: {gsi: {}}", "9000/s"), {
      {"warm_throughput.write", "9000", "4000", throttled()}}},
    {"tables.main.indexes.near.", item("attributes: {pk: 9B, v: 9KB}", "indexes: {near: {type: vector, attribute: v, dimensions: 512}}"), {
      {"attribute", "absent", "v", billed("vector_write")},
      {"dimensions", "512", "1024", billed("vector_write")}}},
    {"tables.main.capacity.write.", scaled(""), {
      {"min", "10", "500", capacity},
      {"max", "120", "900", capacity},
      {"target", "70%", "50%", capacity},
      {"scale_in_cooldown", "0s", "6h", capacity},
      {"scale_out_cooldown", "0s", "77s", emitted("scale_out_cooldown = 77")},
      {"disable_scale_in", "false", "true", capacity}}},
    {"tables.main.capacity.write.", scaled("target: none"), {{"initial", "700", "800", capacity}}},
    {"tables.main.capacity.write.schedule.0.", table(scheduled + "[{cron: '0 8 * * ? *', min: 500, max: 900}, {cron: '0 20 * * ? *', min: 200, max: 200}]}}"), {
      {"cron", "0 12 * * ? *", "0 8 * * ? *", capacity},
      {"timezone", "UTC", "Asia/Dubai", capacity},
      {"from", "2027-01-20", "2027-01-01", capacity},
      {"until", "2027-01-10", "2028-01-01", capacity},
      {"min", "500", "600", capacity}}},
    {"tables.main.capacity.write.schedule.1.", table(scheduled + "[{at: 2027-01-05T08:00, min: 500}, {at: 2027-01-09T08:00, min: 1, max: 300}]}}"), {
      {"at", "2027-01-09T08:00", "2027-01-19T08:00", capacity},
      {"max", "120", "140", capacity}}},
    {"tables.main.", table("replicas: [us-east-2, us-west-2]"), {
      {"replica_consistency", "eventual", "strong", emitted("STRONG")}}},
    {"tables.main.", table("replicas: [us-east-2], replica_consistency: strong"), {
      {"witness", "eu-west-1", west, emitted("\"us-west-2\"")}}},
    {"tables.main.replicas.us-west-2.", table("pitr: true, capacity: {read: 100, write: 200}, indexes: {gsi: {}}, replicas: {us-west-2: {}}"), {
      {"capacity.read", "10", "20", billed("provisioned_read", west)},
      {"class", "standard", "standard-ia", monthly()},
      {"pitr", "false", "true", billed("pitr", west)},
      {"indexes.gsi.capacity.read", "10", "20", billed("provisioned_read", west)},
      {"backups", "null", "{every: 1d, keep: 7d}", billed("backup", west)},
      {"exports", "null", "{every: 1d}", billed("export_full", west)},
      {"restores", "null", "{every: 1d}", billed("restore", west)},
      {"stream.pollers", "0", "1", billed("streams_read", west)},
      {"kinesis", "false", "true", billed("kinesis_cdc", west)},
      {"dax", "null", "{node: r5.large}", billed("dax_r5.large", west)},
      {"contributor_insights", "false", "true", billed("contributor_insights_event", west)}}},
  };
  // clang-format on
}

}  // namespace ddbcap::test
