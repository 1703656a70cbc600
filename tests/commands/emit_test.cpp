#include "commands/emit/code.hpp"

#include <algorithm>

#include "commands/emit/parts.hpp"
#include "render/hcl.hpp"
#include "support/joined.hpp"
#include "support/paths.hpp"

namespace ddbcap::test {
namespace {

Workload hard_workload(const std::string& name) {
  return load_workload(project_path("tests/scripts/emit/" + name + ".yaml"), DiskFiles()).workload;
}

Deployment as_configured(const Workload& workload) {
  Deployment deployment{workload.name, "configured"};
  for (const Table& table : workload.tables) deployment.tables.push_back({table});
  return deployment;
}

void check_same_settings(const Table& read, const Table& written) {
  CHECK(read.key == written.key);
  CHECK(read.warm == written.warm);
  CHECK(read.witness == written.witness);
  CHECK(read.strong_replication == written.strong_replication);
  for (std::size_t i = 0; i < written.indexes.size(); ++i) {
    CHECK(read.indexes.at(i).key == written.indexes[i].key);
    CHECK(read.indexes.at(i).projection == written.indexes[i].projection);
    CHECK(read.indexes.at(i).projected == written.indexes[i].projected);
  }
  for (std::size_t i = 0; i < written.replicas.size(); ++i) {
    const Replica& replica = read.replicas.at(i);
    CHECK(replica.table_class == written.replicas[i].table_class);
    CHECK(replica.pitr == written.replicas[i].pitr);
    CHECK(replica.kinesis == written.replicas[i].kinesis);
    CHECK(replica.insights == written.replicas[i].insights);
    CHECK(replica.capacity[0].policy == written.replicas[i].capacity[0].policy);
  }
}

}  // namespace

TEST_CASE("An emitted template reads back as the same tables, without parameters") {
  for (const char* name : {"provisioned", "global"}) {
    INFO(name);
    Workload written = hard_workload(name);
    const Workload read = joined("sources: a.json", to_cloudformation(as_configured(written)).text);
    for (Table& table : written.tables)
      std::erase_if(table.indexes, [](const Index& index) { return index.type == IndexType::vector; });
    REQUIRE(outline(read) == outline(written));
    for (std::size_t i = 0; i < written.tables.size(); ++i)
      check_same_settings(read.tables[i], written.tables[i]);
  }
}

TEST_CASE("Terraform leaves alone what auto scaling moves, and asks for what is not known") {
  Deployment deployment = as_configured(hard_workload("provisioned"));
  deployment.tables[1].keys_at_risk = {0};
  const std::string code = to_terraform(deployment).text;
  CHECK(has(code, "ignore_changes = [write_capacity, global_secondary_index]"));
  CHECK(has(code, "ignore_changes = [min_capacity, max_capacity]"));
  CHECK(has(code, "variable \"table_9_lives_ttl_attribute\""));
  CHECK(has(code, "variable \"table_9_lives_partition_key_type\""));
  CHECK(has(code, "\"THROTTLED_KEYS\""));
  CHECK(has(code, "= 4800\n"));  // 80% of 100 reads a second, for a minute
  CHECK(has(code, "the vector index by-meaning is not written"));
}

TEST_CASE("A schedule that a GlobalTable cannot hold is reported") {
  Deployment deployment = as_configured(hard_workload("global"));
  deployment.tables[0].table.replicas[0].capacity[0].policy.write->schedule.push_back(
      {.cron = "0 8 * * ? *", .min = 40});
  const Emitted code = to_cloudformation(deployment);
  CHECK_HAS(code.text, "writes of profiles in us-west-2, cron(0 8 * * ? *) UTC, min 40");
  CHECK_HAS(code.warnings.at(0), "may throttle without it");
}

TEST_CASE("Users' text stays text, and names stay apart") {
  CHECK(hcl::literal("a\"\\\n${b}%{c}") == R"("a\"\\\u000a$\u007bb}%\u007bc}")");
  emit::Identifiers ids(emit::Identifiers::Style::snake);
  CHECK(ids.make("a-b") == "a_b");
  CHECK(ids.make("a.b.2") == "a_b_2");
  CHECK(ids.make("a_b") == "a_b_3");
}

}  // namespace ddbcap::test
