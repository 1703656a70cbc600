#include "support/checkout.hpp"

// The shared cases and the real tools' files, with the answers that their indexes give.
namespace ddbcap::test {

TEST_CASE("the shared cases of the gate pass and fail as they should") {
  const auto cases = shared_path("cases/");
  if (!cases) return;
  const std::vector<std::tuple<std::string, std::string, std::string>> rows{
      {"gate-override", "--max-increase 10% --fail-on error", "increase"},
      {"gate-tolerance", "--max-increase 10% --fail-on error", "finding"},
      {"gate-discount", "--max-monthly 200", "monthly"},
      {"gate-expired-waiver", "", "finding"},
      {"gate-table-renamed", "", "increase"},
      {"gate-table-budget-deleted", "", ""},
      {"gate-new-job", "", "finding"},
      {"innocent-curve-rename", "", ""},
      {"innocent-table-rename", "", ""}};
  for (const auto& [name, flags, rules] : rows) {
    INFO(name);
    const Checkout repo;
    repo.write("w.yaml", read_file(*cases + name + "/old.yaml"));
    repo.commit();
    repo.write("w.yaml", read_file(*cases + name + "/new.yaml"));
    const Json check = repo.check("w.yaml --base-ref HEAD " + flags);
    CHECK(rules_broken(check) == rules);
    if (name.starts_with("innocent")) CHECK(check["changed"] == false);
    CHECK(check["diff"]["limit_edits"].size() == (name == "gate-table-budget-deleted" ? 1 : 0));
  }
}

TEST_CASE("the shared cases with a baseline show what 1.1.0 did not") {
  const auto cases = shared_path("cases/");
  if (!cases) return;
  const auto check = [&](const std::string& name, const std::string& base) {
    return json_of({"check", *cases + name + "/w.yaml", "--baseline", *cases + name + "/" + base,
                    "--max-increase", "10%", "--max-unit-increase", "10%"});
  };
  CHECK(rules_broken(check("gate-blind", "base.yaml")) == "unit_increase");
  CHECK_HAS(check("gsi-empty", "base.yaml")["violations"][0]["message"].get<std::string>(), "$328.50");
  CHECK(check("gate-nested", "base.json")["diff"]["change"].get<double>() == Approx(5694.00));
  CHECK(check("cfn-dax", "base.json")["diff"]["change"].get<double>() == Approx(558.45));
  const Outcome partial =
      run_command({"estimate", *cases + "targeted-plan/w.yaml", "--set", "sources=[targeted.json]"});
  CHECK(partial.status == 2);
  CHECK_HAS(partial.err, "-target");
  CHECK(not_read(json_of({"estimate", *cases + "targeted-plan/targeted.json"})) ==
        "aws_appautoscaling_target.w aws_dynamodb_table.orders");
  CHECK(total(json_of({"estimate", *cases + "cdk-region/w.yaml"})) == Approx(854.10));
  for (const char* file : {"serverless-yml/serverless.yml", "serverless-yml/table.yml", "serverless-yml",
                           "template-repeated-key/template.yaml"}) {
    const Json report = json_of({"estimate", *cases + file});
    REQUIRE(report["tables"].size() == 1);
    CHECK(report["tables"][0]["name"] == "entries");
  }
}

TEST_CASE("the real CDK app is read whole") {
  const auto app = shared_path("data/tool-output/cdk/cdk.out");
  if (!app) return;
  const Json report = json_of({"estimate", *app});
  CHECK(not_read(report).empty());
  CHECK(report["tables"].size() == 13);
  std::map<std::string, double> costs;
  for (const Json& line : report["options"]["configured"]["lines"])
    costs[line["target"]] += line["cost"].get<double>();
  CHECK(costs["Top8D718F6A"] + costs["Big7715433D"] == Approx(1005 * k_unit_pair));
  CHECK(costs["SvcDev.TableCD117FA1"] == Approx(5 * k_unit_pair));
  CHECK(costs["SvcProd.TableCD117FA1"] == Approx(500 * k_unit_pair));
  CHECK(costs["Billing.TableCD117FA1"] + costs["Search.TableCD117FA1"] == Approx(2000 * k_unit_pair));
  CHECK(costs["Br556D4690"] == Approx(854.10));
  CHECK(costs["TD925BC7E"] == Approx(561.30).margin(0.005));
  const Json& tables = report["workload"]["tables"];
  CHECK(tables["StackName-t"]["capacity"]["write"]["min"] == 100);
  CHECK(tables["TD925BC7E"]["backups"].size() == 3);
  CHECK(tables["sessions"]["replicas"].size() == 2);
  CHECK(tables["Users0A0EEA89"]["replicas"]["us-west-2"]["capacity"]["read"] == 10);
  CHECK(tables["Plain295EB121"]["class"] == "standard-ia");
  CHECK(tables["OrdersA9B65338"]["indexes"]["by-g"]["capacity"]["write"]["max"] == 400);
  CHECK(total(json_of({"estimate", *app + "/Nested.template.json"})) == Approx(572.25).margin(0.005));
}

TEST_CASE("the real plans load as their index says") {
  const auto folder = shared_path("data/tool-output/");
  if (!folder) return;
  const auto tables_in = [&](const std::string& name) {
    const Json report = json_of({"estimate", *folder + name});
    CHECK(not_read(report).empty());
    return report["workload"]["tables"];
  };
  for (const char* name : {"tf-estate/plan.json", "tf-estate/plan2.json", "tf-estate/state.json", "live"}) {
    INFO(name);
    const Json tables = tables_in(name);
    CHECK(tables.size() == 6);
    CHECK(tables["orders"]["capacity"]["read"]["max"] == 2000);
    CHECK(tables["svc-users"]["capacity"]["read"] == 40);
  }
  CHECK(tables_in("live")["sessions"].contains("measured"));
  CHECK(tables_in("tf-id-foreach/plan.json")["bbb"]["capacity"]["write"]["min"] == 1000);
  CHECK(tables_in("tf-separate/plan.json")["sep"]["replicas"].size() == 2);
  CHECK(tables_in("tf-inline-replica-scaling/plan.json")["glob"]["replicas"].contains("us-west-2"));
  CHECK(tables_in("tf-global-2017/plan.json")["legacy"]["replicas"].contains("us-west-2"));
  CHECK(total(json_of({"estimate", *folder + "tf-secure"})) == Approx(1000 * k_unit_pair));
  CHECK(json_of({"diff", *folder + "tf-unknown-module/plan.json",
                 *folder + "tf-unknown-module/plan-after.json"})["changed"] == false);
  CHECK(json_of({"check", *folder + "tf-estate/plan2.json", "--max-increase", "0%"})["passed"] == true);
  CHECK_HAS(run_command({"estimate", *folder + "tf-index-by-id/plan.json"}).err,
            "error: in aws_appautoscaling_target.g: ");
}

}  // namespace ddbcap::test
