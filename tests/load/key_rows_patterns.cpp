#include "load/key_rows.hpp"

namespace ddbcap::test {

std::vector<KeyGroup> pattern_key_rows() {
  using namespace probe;
  const auto pattern = [](const std::string& keys) {
    return R"(
traffic: {busy: {events: {start: day 2 10:00, duration: 1h, multiplier: 6}}, calm: {}}
tables:
  main:
    key: {partition: pk, sort: sk}
    items: {small: {size: 1KB, count: 1M}, large: {size: 9KB, count: 1M}}
    indexes:
      gsi: {key: {partition: g}, projection: keys-only}
      lsi: {type: local, key: {sort: at}, projection: keys-only}
    replicas: [us-west-2]
    dax: {node: r5.large}
  other:
    items: {small: {size: 2KB, count: 10}}
    indexes: {near: {type: vector, attribute: v, dimensions: 8}}
patterns:
  p: {)" + keys +
           "}";
  };
  const Probe reads = billed("ondemand_read");
  const Probe writes = billed("ondemand_replicated_write");
  const Probe index_writes = billed("ondemand_write");
  const auto bill_at = [](const std::string& percentile) {
    return field({"review"}, "/uncertainty/" + percentile);
  };

  // clang-format off
  return {
    {"patterns.p.", pattern("op: GetItem, item: large"), {
      {"rate", "1/s", "2/s", reads},
      {"peak_rate", "1/s", "2/s", reads}}},
    {"patterns.p.", pattern("op: GetItem, item: large, table: main, rate: 9000/s"), {
      {"traffic", "calm", "busy", reads},
      {"region", "us-east-1", "us-west-2", billed("ondemand_read", "us-west-2")},
      {"fan_out", "1", "2", reads},
      {"retries", "0", "1", reads},
      {"budget.read_units", "1000", "0.1", check_fails()},
      {"spread.pk.distinct", "1M", "1", found("hot-key")},
      {"op", "GetItem", "PutItem", writes},
      {"item", "small", "large", reads},
      {"consistency", "eventual", "strong", reads},
      {"misses", "50%", "0%", reads},
      {"cache_hits", "50%", "0%", reads}}},
    {"journeys.j.", pattern("op: GetItem, item: large") + "\njourneys: {j: {calls: {p: 1}}}", {
      {"rate", "1/s", "2/s", reads},
      {"peak_rate", "1/s", "2/s", reads},
      {"run", "{start: day 1 03:00, duration: 1h, every: 7d}", "{start: day 1 03:00, duration: 1h, every: 1d}", reads}}},
    {"journeys.j.", pattern("op: GetItem, item: large") + "\njourneys: {j: {calls: {p: 1}, rate: 90/s}}", {
      {"calls.p", "1", "2", reads},
      {"traffic", "calm", "busy", reads},
      {"region", "us-east-1", "us-west-2", billed("ondemand_read", "us-west-2")},
      {"budget.read_units", "1000", "0.1", check_fails()}}},
    {"patterns.p.rate.", pattern("op: GetItem, item: large, rate: {low: 10/s, likely: 50/s, high: 90/s}"), {
      {"low", "10/s", "40/s", bill_at("p10")},
      {"likely", "50/s", "60/s", reads},
      {"high", "90/s", "900/s", bill_at("p90")}}},
    {"patterns.p.run.", pattern("op: GetItem, item: large, run: {start: day 1 03:00, duration: 1h, every: 1d, requests: 100M}"), {
      {"start", "day 1 03:00", "day 1 06:17", says({"review"}, "06:17")},
      {"duration", "2h", "10m", throttled()},
      {"every", "7d", "1d", reads},
      {"requests", "1M", "2M", reads}}},
    {"patterns.p.", pattern("op: Query, items: {large: 20}, index: lsi, rate: 1/s"), {
      {"items.large", "20", "200", reads},
      {"index", "gsi", "null", reads},
      {"returned", "90%", "10%", found("filter-waste")},
      {"fetch", "false", "true", reads}}},
    {"patterns.p.", pattern("op: Scan, table: other, rate: 1/h"), {
      {"table", "other", "main", reads},
      {"segments", "1", "16", reads}}},
    {"patterns.p.", pattern("op: SearchVectors, index: near, rate: 1/s"), {
      {"searched", "10KB", "20KB", billed("vector_search")}}},
    {"patterns.p.", pattern("op: PutItem, item: large, changes: note, rate: 1/s"), {
      {"changes", "note", "g", index_writes},
      {"adds", "extra", "g", index_writes},
      {"removes", "extra", "g", index_writes},
      {"overwrites", "100%", "0%", index_writes},
      {"size_before", "9KB", "20KB", writes},
      {"size_after", "9KB", "20KB", writes},
      {"budget.write_units", "1000", "1", check_fails()},
      {"condition_failures", "50%", "0%", billed("ondemand_replicated_write", "us-west-2")}}},
    {"patterns.p.", pattern("op: TransactWriteItems, actions: [{op: PutItem, table: main, item: large}], rate: 1/s"), {
      {"actions.0.item", "small", "large", writes},
      {"replays", "0", "1", reads}}},
  };
  // clang-format on
}

}  // namespace ddbcap::test
