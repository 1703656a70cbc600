#include <algorithm>

#include "load/format.hpp"
#include "load/load.hpp"
#include "support/program.hpp"

namespace ddbcap::test {
namespace {

Node text(const char* value) {
  return Node::scalar(value);
}

std::string put(const std::string& keys = "", const std::string& table = "") {
  return one_table("size: 1KB", "p: {op: PutItem, rate: 100/s" + (keys.empty() ? "" : ", " + keys) + "}",
                   table);
}

}  // namespace

TEST_CASE("quantities are read as people type them") {
  CHECK(parse_size(text("2.5 kb")).value == 2560);
  CHECK(parse_count(text("1,000,000")) == parse_count(text("1_000 K")));
  CHECK(parse_rate(text("45B/month"), k_hour * 730).value == Approx(45e9 / k_month_seconds));
  CHECK(parse_rate(text("3 / Min"), k_hour * 730).value == Approx(0.05));
  CHECK(parse_duration(text("1h 30m")) == k_minute * 90);
  CHECK(parse_share(text("70%")).value == parse_share(text("0.7")).value);
  for (const char* bad : {"1,5", "-1", ".nan", "1e400", "0x10", "1e16", ""})
    CHECK_THROWS_AS(parse_count(text(bad)), InputError);
}

TEST_CASE("an error reads like a compiler's") {
  const std::string path = write_file("typo.yaml",
                                      "tables:\n  main: {items: {thing: {size: 1KB}}}\npatterns:\n  p: {op: "
                                      "GetItem, consistancy: strong, rate: 1/s}\n");
  CHECK(run_command({"estimate", path}).err ==
        path +
            ":4:20: error: unknown key 'consistancy'\n"
            "    4 |   p: {op: GetItem, consistancy: strong, rate: 1/s}\n"
            "      |                    ^\n"
            "  fix: did you mean 'consistency'?\n");
}

TEST_CASE("all of a file's errors come in one run") {
  const std::string errors = refusal_of(
      one_table("size: 900", "a: {op: GetItme, rate: 5}, b: {op: PutItem, rate: 1/s, overwrites: 70}"));
  for (const char* part : {"900B", "'GetItem'", "5/s", "70%"}) CHECK_HAS(errors, part);
}

TEST_CASE("bad input names its cause") {
  const std::string gsi = "key: {partition: pk}, indexes: {gsi: {key: {partition: g}}}";
  const auto read = [&](const std::string& keys, const std::string& table) {
    return one_table("size: 300KB", "p: {rate: 1/s, " + keys + "}", table);
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {one_table("size: 1KB, count: 1,000,000", ""), "splits this number"},
      {one_table("size: 1KB, size: 2KB", ""), "repeated key"},
      {one_table("size: {1KB: 50%, 2KB: 40%}", ""), "add up to 90%"},
      {one_table("size: 409601B", ""), "400 KB"},
      {put("consistency: strong"), "does not apply to PutItem"},
      {put("peak_rate: 1/s"), "keep one"},
      {put("traffic: nights"), "no traffic curve"},
      {put("region: eu-west-1"), "no replica"},
      {put("", "capacity: {read: 1, write: {min: 1, max: 5, target: 0.7%}}"), "20% to 90%"},
      {put("", "key: {partition: pk}, spread: {pq: {distinct: 1}}"), "did you mean 'pk'"},
      {put("", "indexes: {gsi: {capacity: {read: 1, write: 1}}}"), "same mode"},
      {put("", "indexes: {gsi: {projection: [a]}}"), "entry_size"},
      {put("", "dax: {node: r5.lrage}"), "r5.large"},
      {put("", "replicas: [us-east-2], replica_consistency: strong"), "three regions"},
      {put() + "region: us-esat-1", "did you mean 'us-east-1'"},
      {put() + "pricing: {overrides: {storge: 1}}", "'storage'"},
      {put() + "traffic: {default: {events: [{start: 2026-12-01 10:00, duration: 1h, multiplier: 2}]}}",
       "before the timeline"},
      {put() + "---\nname: second", "second YAML document"},
      {put() + "name: \"open\n", "never closed"},
      {put() + "name: \"open\nregion: eu-west-1  # 20\"\n", "not closed before the next key"},
      {put() + "name: \"open\nregion: \"eu-west-1\"\n", "not closed before the next key"},
      {read("op: Query, index: gsi, items: {thing: 1}, consistency: strong", gsi), "GSI cannot be read"},
      {read("op: BatchWriteItem, items: {thing: 26}", ""), "at most 25"},
      {read("op: BatchGetItem, items: {thing: 101}", ""), "at most 100"},
      {read("op: TransactWriteItems, items: {thing: 14}", ""), "4 MB"},
      {read("op: UpdateItem, changes: pk", gsi), "table's key"},
      {read("op: GetItem, cache_hits: 90%", ""), "no DAX"},
      {read("op: Query, items: {thing: 1}", "key: {partition: pk}, spread: {pk: {distinct: 1, shards: 4}}"),
       "fan_out: 4"}};
  for (const auto& [yaml, cause] : cases) CHECK_HAS(refusal_of(yaml), cause);
}

TEST_CASE("anchors and merge keys stand for what they name") {
  const std::string merged =
      one_table("size: 1KB", "a: &base {op: PutItem, rate: 60/s}, b: {<<: *base, rate: 40/s}");
  CHECK(total(estimate_of(merged)) == Approx(total(estimate_of(put()))));
}

TEST_CASE("extends merges maps, replaces lists, deletes with null, and keeps paths relative") {
  write_file("base/item.json", R"({"pk": "abc"})");
  write_file("base/prod.yaml",
             one_table("sample_file: item.json", "a: {op: PutItem, rate: 10/s}, b: {op: GetItem, rate: 5/s}",
                       "replicas: [us-east-2, us-west-2]"));
  const Json report = estimate_of(
      "extends: base/prod.yaml\ntables: {main: {replicas: [eu-west-1]}}\npatterns: {a: {rate: 1/s}, b: "
      "null}");
  CHECK(report["patterns"].size() == 1);
  CHECK(quantity(report["options"]["configured"], "ondemand_replicated_write") ==
        Approx(2 * k_month_seconds));
  CHECK_HAS(run_command({"estimate", write_file("loop.yaml", "extends: loop.yaml")}).err, "extends itself");
}

TEST_CASE("--set, --scale and --region change the workload") {
  const auto writes = [](const Arguments& more) {
    return cost(estimate_of(put(), more)["options"]["configured"], "ondemand_write") / k_month_seconds * 1e6;
  };
  CHECK(writes({"--scale", "2"}) == Approx(200 * 0.625));
  CHECK(writes({"--set", "tables.main.class=Standard_IA", "--set", "patterns.p.rate=10/s"}) ==
        Approx(10 * 0.78));
  CHECK(writes({"--region", "us-west-1"}) == Approx(100 * 0.695));
  CHECK_HAS(refusal_of(put(), {"--set", "tables.mian.class=standard"}), "did you mean 'main'");
  CHECK(estimate_of("tables: {a.b.c: {items: {t: {size: 1KB}}}}",
                    {"--set", "tables.a.b.c.capacity=proposed"})["options"]["configured"]["modes"]["a.b.c"] ==
        "provisioned");
}

TEST_CASE("a saved report holds its workload, without the files that it named") {
  write_file("saved/writes.csv",
             "timestamp,value\n2027-01-01T00:00Z,61\n2027-01-01T00:01Z,7000\n2027-01-01T00:02Z,123\n");
  write_file("saved/item.json", R"({"pk": "abc", "n": 1.50})");
  const std::string path =
      write_file("saved/w.yaml", one_table("sample_file: item.json, count: 1M", "",
                                           "measured: {write: {file: writes.csv, values: sum}}"));
  const Json first = json_of({"estimate", path});
  std::filesystem::remove_all(scratch_path("saved"));
  CHECK(json_of({"estimate", write_file("report.txt", first.dump())})["options"] == first["options"]);
}

TEST_CASE("every key of the format is read, and refuses a value of the wrong kind") {
  // A key that nothing reads would accept anything.
  const std::string base = R"(
scale: {}
pricing: {currency: {code: EUR, per_usd: 1}}
planning: {quotas: {}}
commitments: {reserved: {read: 100}, savings_plan: {per_hour: 1}}
budget: {waivers: {finding: scan, reason: known}}
traffic: {c: {events: {start: day 2, duration: 1h, multiplier: 2}}}
tables:
  main:
    key: {partition: pk}
    items: {thing: {size: 1KB}}
    indexes: {gsi: {key: {partition: g}}}
    spread: {pk: {}}
    capacity: {read: {schedule: {at: day 2, min: 2}}}
    replicas: {eu-west-1: {}}
    backups: {every: 1d, keep: 1d}
    stream: {}
    dax: {node: r5.large}
patterns: {p: {op: PutItem, run: {start: day 2, duration: 1h}}}
)";
  const std::map<std::string_view, std::string> places{{"workload", ""},
                                                       {"scale", "scale."},
                                                       {"pricing", "pricing."},
                                                       {"currency", "pricing.currency."},
                                                       {"planning", "planning."},
                                                       {"quotas", "planning.quotas."},
                                                       {"commitments", "commitments."},
                                                       {"reservation", "commitments.reserved."},
                                                       {"budget", "budget."},
                                                       {"waiver", "budget.waivers."},
                                                       {"curve", "traffic.c."},
                                                       {"event", "traffic.c.events."},
                                                       {"table", "tables.main."},
                                                       {"key", "tables.main.key."},
                                                       {"item", "tables.main.items.thing."},
                                                       {"index", "tables.main.indexes.gsi."},
                                                       {"spread", "tables.main.spread.pk."},
                                                       {"capacity", "tables.main.capacity."},
                                                       {"policy", "tables.main.capacity.read."},
                                                       {"schedule", "tables.main.capacity.read.schedule."},
                                                       {"replica", "tables.main.replicas.eu-west-1."},
                                                       {"backups", "tables.main.backups."},
                                                       {"stream", "tables.main.stream."},
                                                       {"dax", "tables.main.dax."},
                                                       {"pattern", "patterns.p."},
                                                       {"action", "patterns.p."},
                                                       {"run", "patterns.p.run."}};
  const std::string path = workload_file(base);
  REQUIRE_NOTHROW(load_workload(path, DiskFiles()));
  for (const auto& [section, prefix] : places) {
    for (const FormatKey& key : format_keys(section)) {
      const std::string setting = prefix + std::string(key.name) + "=[[nonsense]]";
      INFO(setting);
      CHECK_THROWS_AS(load_workload(path, DiskFiles(), {.settings = {setting}}), InputError);
    }
  }
}

}  // namespace ddbcap::test
