#include <fstream>

#include "metering/rules.hpp"
#include "support/program.hpp"

// Each recorded request is written as a workload of that one request, and estimated.
namespace ddbcap::test {
namespace {

std::string size_of(const Json& bytes) {
  return bytes.dump() + "B";
}

// The sizes that a read evaluates; null is an absent item.
Json sizes_read(const Json& row, const char* key) {
  const Json& given = row.at(key);
  return given.is_array() ? given : Json(std::vector<Json>(row.value("items", 1), given));
}

struct Case {
  Json table{{"key", {{"partition", "pk"}, {"sort", "sk"}}}};
  Json pattern{{"rate", "1/s"}};
  std::vector<std::string> indexes;

  std::string add_type(const Json& bytes) {
    std::string name = "of" + bytes.dump();
    table["items"][name] = {{"size", size_of(bytes.is_null() ? Json(1) : bytes)}, {"count", 0}};
    return name;
  }
};

void add_gets(const Json& sizes, Case& one) {
  for (const Json& size : sizes)
    one.pattern["actions"].push_back(
        {{"op", "GetItem"}, {"item", one.add_type(size)}, {"misses", size.is_null() ? 1 : 0}});
}

void add_read(const Json& row, Case& one) {
  const std::string op = row["op"];
  if (row.contains("consistency")) one.pattern["consistency"] = row["consistency"];
  if (row.contains("branch_bytes")) {
    one.pattern["op"] = "BatchExecuteStatement";
    return add_gets(row["branch_bytes"], one);
  }
  const Json sizes = sizes_read(row, row.contains("item_bytes") ? "item_bytes" : "entry_bytes");
  if (op == "BatchGetItem" || op == "TransactGetItems") return add_gets(sizes, one);
  if (op == "GetItem") {
    one.pattern.update({{"item", one.add_type(sizes[0])}, {"misses", sizes[0].is_null() ? 1 : 0}});
    if (row.value("dax", "") == "hit") one.pattern["cache_hits"] = 1;
    return;
  }
  Json counts{{one.add_type(sizes.empty() ? Json() : sizes[0]), 0}};
  for (const Json& size : sizes) counts[one.add_type(size)] = counts.value(one.add_type(size), 0) + 1;
  if (row.value("full_scan", false)) one.table["items"].front()["count"] = sizes.size();
  if (!row.value("full_scan", false)) one.pattern["items"] = counts;
  if (row.contains("returned"))
    one.pattern["returned"] = row["returned"].get<double>() / static_cast<double>(sizes.size());
  if (!row.contains("index")) return;
  one.table["indexes"]["index"] = {{"type", row["index"] == "lsi" ? "local" : "global"},
                                   {"key", {{"partition", "pk"}, {"sort", "other"}}},
                                   {"projection", "keys-only"},
                                   {"entry_size", size_of(row["entry_bytes"])}};
  one.pattern.update({{"index", "index"}, {"fetch", row.value("fetch", false)}});
}

void add_index(const Json& write, const Json& index, const std::string& name, Json& action, Case& one) {
  const std::string effect = index["effect"];
  Json& entry = one.table["indexes"][name] = {{"type", index["kind"] == "lsi" ? "local" : "global"},
                                              {"key", {{"partition", "pk"}, {"sort", name + "-key"}}}};
  const bool is_whole_item = index.value("entry_bytes", Json()) == write["item_bytes"] &&
                             index.value("old_entry_bytes", write["old_bytes"]) == write["old_bytes"];
  if (effect == "none" || !is_whole_item)
    entry.update(
        {{"projection", {name + "-data"}}, {"entry_size", size_of(index.value("entry_bytes", Json(1)))}});
  const bool replaces = !write["old_bytes"].is_null() && !write["item_bytes"].is_null();
  if (effect == "none" && !replaces) entry["items"] = Json::object();
  if (!replaces) return;
  if (effect == "update") action["changes"].push_back(name + "-data");
  if (effect == "key_change") action["changes"].push_back(name + "-key");
  if (effect == "delete") action["removes"].push_back(name + "-key");
}

Json write_action(const Json& write, const std::string& op, Case& one) {
  const Json& before = write["old_bytes"];
  const Json& after = write["item_bytes"];
  Json action{{"op", op}, {"item", one.add_type(after.is_null() ? before : after)}};
  if (!before.is_null()) action["size_before"] = size_of(before);
  if (!before.is_null() && !after.is_null()) action["changes"] = Json::array();
  if (before.is_null() && op != "PutItem" && op != "PartiQLInsert") action["misses"] = 1;
  one.indexes.clear();
  for (const Json& index : write["indexes"])
    add_index(write, index, one.indexes.emplace_back("index" + std::to_string(one.indexes.size())), action,
              one);
  return action;
}

void add_write(const Json& row, Case& one) {
  const std::map<std::string, std::string> ops{{"put", "PutItem"},
                                               {"update", "UpdateItem"},
                                               {"delete", "DeleteItem"},
                                               {"condition_check", "ConditionCheck"}};
  for (const Json& write : row.value("actions", Json::array()))
    one.pattern["actions"].push_back(write_action(write, ops.at(write["action"]), one));
  if (!row.contains("actions")) one.pattern.update(write_action(row, row["op"], one));
  if (row.value("condition_failed", false)) one.pattern["condition_failures"] = 1;
  if (row.value("replay", false)) one.pattern["replays"] = 1;
  if (row.value("kinesis", false)) one.pattern["changes"] = {"anything"};
}

Case case_of(const Json& row) {
  Case one;
  one.pattern["op"] = row["op"];
  if (row["op"] == "TTLDelete") {
    one.pattern.update({{"op", "PutItem"}, {"item", one.add_type(row["old_bytes"])}});
    one.table["items"].front()["ttl"] = "1d";
  } else if (row.contains("actions") || row.contains("old_bytes")) {
    add_write(row, one);
  } else {
    add_read(row, one);
  }
  const std::vector<std::string> regions{"us-east-2", "us-west-2"};
  one.table["replicas"] = std::vector(regions.begin(), regions.begin() + row.value("replicas", 1) - 1);
  if (row.value("mrsc", false)) one.table["replica_consistency"] = "strong";
  if (row.value("witness", false)) one.table["witness"] = regions[1];
  if (row.contains("dax")) one.table["dax"] = {{"node", "r5.large"}};
  one.table["kinesis"] = row.value("kinesis", false);
  return one;
}

void check_row(const Json& row) {
  const Json& expect = row["expect"];
  if (row.value("single_page", false)) {
    Bytes page;
    for (const Json& size : sizes_read(row, "item_bytes")) page += Bytes{size.get<double>()};
    CHECK(read_units(page).value * k_eventual_factor == expect["table_read"].get<double>());
    return;
  }
  const Case one = case_of(row);
  const std::string workload =
      Json{{"tables", {{"main", one.table}}}, {"patterns", {{"request", one.pattern}}}}.dump();
  INFO(workload);
  if (expect.contains("error")) return (void)refusal_of(workload);
  const Json report = estimate_of(workload);
  const Json& units = report["patterns"][0]["units"];
  const auto taken = [&](const std::string& target, const char* dimension) {
    return units.contains(target) ? units[target][dimension].get<double>() : 0;
  };
  const auto billed = [&](const char* charge) {
    return quantity(report["options"]["configured"], charge) / k_month_seconds;
  };
  if (row["op"] == "TTLDelete") {
    const double of_the_puts = row.value("replicas", 1);
    CHECK(billed("ondemand_write") + billed("ondemand_replicated_write") - of_the_puts ==
          Approx(expect.value("replicated_write_total", 0)).margin(1e-9));
    return;
  }
  CHECK(taken("main", "read") == Approx(expect["table_read"].get<double>()));
  // A replay comes on top of the first call, whose writes have rows of their own.
  if (!row.value("replay", false))
    CHECK(taken("main", "write") == Approx(expect["table_write"].get<double>()));
  CHECK(taken("main/index", "read") == Approx(expect.value("index_read", 0.0)));
  for (std::size_t i = 0; i < one.indexes.size(); ++i)
    CHECK(taken("main/" + one.indexes[i], "write") == Approx(expect["index_write"][i].get<double>()));
  if (expect.contains("cdc_units")) CHECK(billed("kinesis_cdc") == Approx(expect["cdc_units"].get<double>()));
  if (!expect.contains("plain_write_total")) return;
  CHECK(billed("ondemand_replicated_write") == Approx(expect["replicated_write_total"].get<double>()));
  CHECK(billed("ondemand_write") == Approx(expect["plain_write_total"].get<double>()));
}

}  // namespace

TEST_CASE("every undisputed recorded request takes the recorded units") {
  std::ifstream rows(project_path("tests/data/units.jsonl"));
  int tested = 0;
  for (std::string line; std::getline(rows, line);) {
    const Json row = Json::parse(line);
    if (row.value("disputed", false)) continue;
    INFO(row["id"]);
    check_row(row);
    ++tested;
  }
  CHECK(tested > 130);
}

}  // namespace ddbcap::test
