#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "support/checkout.hpp"

// The gate on infrastructure code, with no workload.
namespace ddbcap::test {
namespace {

Json check_between(const std::string& name, const std::string& before, const std::string& after) {
  const Checkout repo;
  repo.write(name, before);
  repo.commit();
  repo.write(name, after);
  return repo.check(name + " --base-ref HEAD --max-increase 10%");
}

std::string stack_with(const std::string& resource) {
  return "Resources:\n  Orders: " + table_resource("100") + "\n  " + resource + "\n";
}

std::string on_demand_stack(const std::string& more) {
  return "Resources: {Orders: {Type: AWS::DynamoDB::Table, Properties: {BillingMode: PAY_PER_REQUEST, " +
         more + "}}}";
}

Json table_in_plan(const std::string& label, int units) {
  return {{"address", "aws_dynamodb_table." + label},
          {"mode", "managed"},
          {"type", "aws_dynamodb_table"},
          {"name", label},
          {"values",
           {{"name", "orders"}, {"hash_key", "id"}, {"read_capacity", units}, {"write_capacity", units}}}};
}

Json plan_of_resources(const std::vector<Json>& prior, const std::vector<Json>& planned) {
  Json plan{{"format_version", "1.2"}, {"resource_changes", Json::array()}};
  plan["planned_values"]["root_module"]["resources"] = planned;
  plan["prior_state"]["values"]["root_module"]["resources"] = prior;
  return plan;
}

}  // namespace

TEST_CASE("auto scaling's alarms are a cause of their own") {
  const Checkout repo;
  repo.write("w.yaml", "tables: {orders: {capacity: {read: 5, write: 5}}}");
  repo.commit();
  repo.write("w.yaml", "tables: {orders: {capacity: {read: {min: 5, max: 50}, write: 5}}}");
  const Json diff = repo.check("w.yaml --base-ref HEAD")["diff"];
  CHECK(diff["change"].get<double>() == Approx(0.40));
  CHECK_HAS(diff["causes"].at(0)["why"].get<std::string>(), "autoscaling_alarms");
}

TEST_CASE("a table that its stack retains is no saving") {
  const auto retained = [](const std::string& id, const std::string& key) {
    return absl::StrReplaceAll(
        one_table_template(100, id),
        {{R"("Type")", R"("DeletionPolicy": "Retain", "Type")"}, {R"("id")", '"' + key + '"'}});
  };
  CHECK(rules_broken(check_between("t.json", retained("Orders", "id"), retained("Events", "at"))) ==
        "increase");
  const Json renamed = check_between("t.json", retained("Orders", "id"), retained("Purchases", "id"));
  CHECK(renamed["passed"] == true);
  CHECK_HAS(renamed["diff"]["notes"].dump(), fmt::format("up to ${:.2f} a month", 100 * k_unit_pair));
  CHECK(check_between("t.json", one_table_template(100), retained("Events", "at"))["passed"] == true);
}

TEST_CASE("what changes tables through the API is not read") {
  for (const char* resource : {"Thing: {Type: Custom::Index, Properties: {TableName: !Ref Orders, "
                               "ProvisionedThroughput: {ReadCapacityUnits: 9}}}",
                               "Thing: {Type: AWS::Scheduler::Schedule, Properties: {Target: {Arn: "
                               "'arn:aws:scheduler:::aws-sdk:dynamodb:updateTable'}}}"}) {
    INFO(resource);
    CHECK(check_between("t.yaml", stack_with(""), stack_with(resource))["diff"]["not_read"] == Json{"Thing"});
  }
  const std::string service =
      "service: shop\nprovider: {name: aws}\nresources: {Resources: {Orders: " + table_resource("5") + "}}\n";
  for (const std::string& custom :
       {"{additionalStacks: {data: {Resources: {Carts: " + table_resource("5") + "}}}}",
        std::string(
            "{serverlessIfElse: [{If: x, Set: {resources.Resources.Orders.Properties.BillingMode: y}}]}")}) {
    INFO(custom);
    CHECK(rules_broken(check_between("serverless.yml", service,
                                     fmt::format("{}custom: {}", service, custom))) == "finding");
  }
}

TEST_CASE("a value in samconfig is not read, and fails once it changes") {
  const Checkout repo;
  const auto config = [](int units, int memory) {
    return fmt::format("[default.deploy.parameters]\nparameter_overrides = \"Units={} Memory={}\"\n", units,
                       memory);
  };
  repo.write("t.yaml", "Parameters: {Units: {Type: Number, Default: 5}}\nResources: {Orders: " +
                           table_resource(R"({"Ref": "Units"})") + "}");
  repo.write("samconfig.toml", config(100, 128));
  repo.commit();
  repo.write("samconfig.toml", config(100, 256));
  const Json same = repo.check("t.yaml --base-ref HEAD");
  CHECK(same["passed"] == true);
  CHECK_HAS(same["diff"]["notes"].dump(), "take their defaults: Units");
  repo.write("samconfig.toml", config(5000, 128));
  CHECK(rules_broken(repo.check("t.yaml --base-ref HEAD")) == "finding");
  CHECK(
      repo
          .check(
              "t.yaml --base-ref HEAD --set 'sources={file: t.yaml, parameters: {Units: 5000}}'")["diff"]
                                                                                                 ["not_read"]
          .empty());
}

TEST_CASE("a new stack counts against those that are checked with it") {
  const Checkout repo;
  repo.write("a/t.json", one_table_template(100));
  repo.write("web/t.json", R"({"Resources": {"Site": {"Type": "AWS::S3::Bucket"}}})");
  repo.commit();
  for (const auto& [units, rules] : {std::pair(9, ""), std::pair(11, "increase")}) {
    repo.write("b/t.json", one_table_template(units, "Carts"));
    repo.shell("git add -A");
    CHECK(rules_broken(repo.check("*/t.json --base-ref HEAD --max-increase 10%")) == rules);
  }
  CHECK_HAS(repo.refusal("check web/t.json --base-ref HEAD"), "no DynamoDB table");
}

TEST_CASE("a generated file that a folder holds is not taken as new") {
  const Checkout repo;
  repo.write("infra/a.json", one_table_template(100));
  repo.commit();
  repo.write("infra/made.json", one_table_template(100, "Carts"));
  CHECK_HAS(repo.refusal("check infra --base-ref HEAD"), "git does not track 'infra/made.json'");
}

TEST_CASE("another class and pre-warming show where no traffic is given") {
  const Json reclassed =
      check_between("t.yaml", on_demand_stack(""), on_demand_stack("TableClass: STANDARD_INFREQUENT_ACCESS"));
  CHECK_HAS(reclassed["diff"]["notes"].dump(), "Orders moves to the class standard-ia");
  const Json warmed = check_between("t.yaml", on_demand_stack(""),
                                    on_demand_stack("WarmThroughput: {WriteUnitsPerSecond: 14000}"));
  // 10,000 units above a new table's 4,000, each at the price of a provisioned unit for an hour.
  CHECK(warmed["diff"]["one_time"].at(0)["cost"].get<double>() == Approx(10000 * 0.00065));
}

TEST_CASE("a plan's tables of one name in two accounts are two") {
  const Checkout repo;
  Json plan =
      plan_of_resources({table_in_plan("a", 100)}, {table_in_plan("a", 100), table_in_plan("b", 100)});
  for (const auto& [label, provider] : {std::pair("a", "aws"), std::pair("b", "aws.other")}) {
    plan["configuration"]["root_module"]["resources"].push_back(
        {{"address", std::string("aws_dynamodb_table.") + label},
         {"mode", "managed"},
         {"provider_config_key", provider}});
  }
  repo.write("plan.json", plan.dump());
  CHECK(repo.check("plan.json")["diff"]["change"].get<double>() == Approx(100 * k_unit_pair));
}

TEST_CASE("a table that leaves Terraform's state is still billed") {
  const Checkout repo;
  Json forgotten = table_in_plan("a", 100);
  forgotten.erase("values");
  Json plan = plan_of_resources({table_in_plan("a", 100)}, {forgotten});
  plan["resource_changes"].push_back(
      {{"address", "aws_dynamodb_table.a"}, {"change", {{"actions", {"forget"}}}}});
  repo.write("plan.json", plan.dump());
  const Json diff = repo.check("plan.json")["diff"];
  CHECK(diff["changed"] == false);
  CHECK(diff["after"].get<double>() == Approx(100 * k_unit_pair));
}

TEST_CASE("a workload may describe a table or an index that its plan creates") {
  const Checkout repo;
  Json indexed = table_in_plan("a", 100);
  indexed["values"]["global_secondary_index"] = {{{"name", "by-owner"},
                                                  {"hash_key", "owner"},
                                                  {"projection_type", "ALL"},
                                                  {"read_capacity", 50},
                                                  {"write_capacity", 50}}};
  repo.write("w.yaml", R"(sources: plan.json
tables:
  orders:
    items: {order: {size: 1KB, count: 0}}
    spread: {id: {unique: true}, owner: {distinct: 500}}
    indexes: {by-owner: {items: order}}
patterns:
  put: {op: PutItem, rate: 1/s}
  list: {op: Query, index: by-owner, items: {order: 5}, rate: 1/s}
)");
  const auto diff_from = [&](const std::vector<Json>& prior) {
    repo.write("plan.json", plan_of_resources(prior, {indexed}).dump());
    const Outcome outcome = repo.run("diff w.yaml -f json");
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return Json::parse(outcome.out);
  };
  CHECK(diff_from({})["change"].get<double>() == Approx(150 * k_unit_pair));
  const Json diff = diff_from({table_in_plan("a", 100)});
  CHECK(diff["change"].get<double>() == Approx(50 * k_unit_pair));
  CHECK(diff["requests"].at(0)["after"]["write"] == 2);
}

TEST_CASE("a file that is no workload is never quoted") {
  const Checkout repo;
  for (const char* name : {"cdk.json", "prod.tfvars.json", "serverless-compose.yml", "settings.yaml"}) {
    INFO(name);
    repo.write(name, R"({"services": {"password": "hunter2"}})");
    CHECK_FALSE(repo.refusal(std::string("check ") + name).contains("hunter2"));
  }
  CHECK_HAS(repo.refusal("check cdk.json"), "cdk synth");
}

}  // namespace ddbcap::test
