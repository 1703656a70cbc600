#include <absl/strings/str_replace.h>

#include "support/checkout.hpp"

// Where the base of a check comes from.
namespace ddbcap::test {
namespace {

constexpr double k_write_month = k_month_seconds * 0.625e-6;

std::string puts_at(int rate, const std::string& table = "orders") {
  return "  " + table + "-put: {op: PutItem, table: " + table + ", rate: " + std::to_string(rate) + "/s}\n";
}

std::string service(int rate, const std::string& table = "orders") {
  return "tables:\n  " + table + ": {items: {thing: {size: 1KB, count: 0}}}\npatterns:\n" +
         puts_at(rate, table);
}

Json planned_table(int units) {
  return {{"address", "aws_dynamodb_table.t"},
          {"mode", "managed"},
          {"type", "aws_dynamodb_table"},
          {"name", "t"},
          {"values",
           {{"name", "orders"}, {"hash_key", "id"}, {"read_capacity", units}, {"write_capacity", units}}}};
}

// The parts of a plan that are read. `applied` is what the state held before it was refreshed.
std::string plan_between(int prior, int planned, int applied = 0) {
  const auto values = [](int units) {
    return Json{
        {"root_module", {{"resources", units > 0 ? Json::array({planned_table(units)}) : Json::array()}}}};
  };
  const auto change = [](int from, int to) {
    return Json::array({{{"address", "aws_dynamodb_table.t"},
                         {"change",
                          {{"actions", {"update"}},
                           {"before", planned_table(from)["values"]},
                           {"after", planned_table(to)["values"]}}}}});
  };
  Json plan{{"format_version", "1.2"},
            {"planned_values", values(planned)},
            {"resource_changes", change(prior, planned)}};
  if (prior > 0) plan["prior_state"]["values"] = values(prior);
  if (applied > 0) plan["resource_drift"] = change(applied, prior);
  return plan.dump();
}

double change_in(const Json& check) {
  return check.at("diff").at("change");
}

}  // namespace

TEST_CASE("a plan is compared with its own prior state") {
  const Checkout repo;
  repo.commit();
  repo.write("plan.json", plan_between(100, 300));
  for (const char* way : {"plan.json", "- <plan.json", "plan.json --base-ref HEAD", ". --base-ref HEAD"}) {
    INFO(way);
    const Json check = repo.check(std::string("--max-increase 10% ") + way);
    CHECK(change_in(check) == Approx(200 * k_unit_pair));
    CHECK(rules_broken(check) == "increase");
  }
  CHECK(Json::parse(repo.run("diff plan.json -f json").out)["before"].get<double>() ==
        Approx(100 * k_unit_pair));
  repo.write("plan.json", plan_between(0, 300));
  CHECK(rules_broken(repo.check("plan.json --max-increase 10%")) == "increase");
  repo.write("plan.json", plan_between(300, 0));
  CHECK(change_in(repo.check("plan.json --max-increase 10%")) == Approx(-300 * k_unit_pair));
  repo.write("plan.json", plan_between(0, 0));
  CHECK_HAS(repo.refusal("check plan.json"), "define no DynamoDB table");
}

TEST_CASE("capacity that has moved by itself is no change, and hides none") {
  const Checkout repo;
  repo.write("plan.json", plan_between(700, 100, 100));
  CHECK(repo.check("plan.json")["changed"] == false);
  repo.write("plan.json", plan_between(700, 700, 100));
  CHECK(repo.check("plan.json")["changed"] == false);
  repo.write("plan.json", plan_between(700, 300, 100));
  CHECK(change_in(repo.check("plan.json")) == Approx(200 * k_unit_pair));
}

TEST_CASE("a plan that git does not hold is its own base under a workload that it does") {
  const Checkout repo;
  repo.write("w.yaml", "sources: plan.json\n" + service(10));
  repo.commit();
  repo.write("plan.json", plan_between(100, 300));
  repo.write("w.yaml", absl::StrReplaceAll("sources: plan.json\n" + service(10), {{"1KB", "2KB"}}));
  const Json check = repo.check("w.yaml --base-ref HEAD");
  CHECK(change_in(check) == Approx(200 * k_unit_pair));
  CHECK(check["diff"]["requests"][0]["after"]["write"] == 2);
}

TEST_CASE("a plan is followed when its folder moves") {
  const Checkout repo;
  repo.write("old/w.yaml", "sources: plan.json\n" + service(10));
  repo.commit();
  repo.shell("git mv old new");
  repo.write("new/plan.json", plan_between(100, 300));
  CHECK(change_in(repo.check("new/w.yaml --base-ref HEAD")) == Approx(200 * k_unit_pair));
}

TEST_CASE("what has no earlier version in git is refused") {
  const Checkout repo;
  write_file("outside.yaml", service(10));
  write_file("outside.json", R"({"id": "a"})");
  repo.write("w.yaml", "extends: ../outside.yaml\n");
  repo.write("sampled.yaml", service(10));
  repo.write("app.yaml", "sources: cdk.out/App.template.json\n");
  repo.commit();
  repo.write("new.yaml", service(10));
  repo.write("sampled.yaml",
             absl::StrReplaceAll(service(10), {{"size: 1KB", "sample_file: ../outside.json"}}));
  repo.write("cdk.out/App.template.json", one_table_template(5));
  CHECK_HAS(repo.refusal("check new.yaml --base-ref HEAD"), "git add");
  CHECK_HAS(repo.refusal("check w.yaml --base-ref HEAD"), "outside the repository");
  CHECK_HAS(repo.refusal("check sampled.yaml --base-ref HEAD"), "outside the repository");
  CHECK_HAS(repo.refusal("check app.yaml --base-ref HEAD"), "--base-dir");
  CHECK_HAS(repo.refusal("check cdk.out --base-ref HEAD"), "--base-dir");
  repo.shell("ln -s ../outside.yaml link.yaml");
  repo.commit();
  CHECK_HAS(repo.refusal("check link.yaml --base-ref HEAD"), "outside the repository");
}

TEST_CASE("a workload that is moved and rewritten is followed") {
  const Checkout repo;
  repo.write("old/w.yaml", service(100));
  repo.write("old/other.yaml", "tables: {audit: {stored: {count: 1, size: 1KB}}}");
  repo.commit();
  repo.shell("rm -r old");
  repo.write(
      "new/shop.yml",
      R"({"patterns": {"orders-put": {"op": "PutItem", "rate": "900/s"}}, "tables": {"orders": {"items": {"thing": {"count": 0, "size": "1KB"}}}}})");
  repo.shell("git add -A");
  const Json check = repo.check("new/shop.yml --base-ref HEAD --max-increase 10%");
  CHECK(change_in(check) == Approx(800 * k_write_month));
  CHECK(check["passed"] == false);
}

TEST_CASE("a folder of templates that is moved is followed") {
  const Checkout repo;
  repo.write("infra/data/orders.json", one_table_template(100));
  repo.commit();
  repo.shell("git mv infra deploy");
  repo.write("deploy/data/orders.json", one_table_template(300));
  CHECK(change_in(repo.check("deploy --base-ref HEAD")) == Approx(200 * k_unit_pair));
}

TEST_CASE("a table that moves to another workload has its base there") {
  const Checkout repo;
  repo.write("a.yaml",
             "tables:\n  orders: {items: {thing: {size: 1KB, count: 0}}}\n  carts: {items: {thing: {size: "
             "1KB, count: 0}}}\npatterns:\n" +
                 puts_at(100) + puts_at(50, "carts"));
  repo.commit();
  repo.write("a.yaml", service(100));
  repo.write("b.yaml", service(50, "carts"));
  repo.shell("git add -A");
  CHECK(repo.check("a.yaml b.yaml --base-ref HEAD --max-increase 10%")["changed"] == false);
  repo.write("b.yaml", service(60, "carts"));
  CHECK(rules_broken(repo.check("a.yaml b.yaml --base-ref HEAD --max-increase 10%")) == "increase");
  repo.shell("git mv a.yaml c.yaml");
  const Json split = repo.check("b.yaml c.yaml --base-ref HEAD --max-increase 10%");
  CHECK(change_in(split) == Approx(10 * k_write_month));
  CHECK(rules_broken(split) == "increase");
}

TEST_CASE("the base has its own price book") {
  const Checkout repo;
  const std::string book = run_command({"prices", "show", "-f", "csv"}).out;
  repo.write("book.csv", book);
  repo.write("w.yaml", service(100) + "pricing: {book: book.csv}");
  repo.commit();
  repo.write("book.csv",
             absl::StrReplaceAll(book, {{"ondemand_write,0.000000625", "ondemand_write,0.000000125"}}));
  repo.write("w.yaml", service(100) + "pricing: {book: book.csv}");
  CHECK(change_in(repo.check("w.yaml --base-ref HEAD")) == Approx(-80 * k_write_month));
  repo.commit();
  repo.write("book.csv", book);
  CHECK(rules_broken(repo.check("w.yaml --base-ref HEAD --max-increase 10%")) == "increase");
}

TEST_CASE("a file behind a filter of git is read as it would be checked out") {
  const Checkout repo;
  repo.shell("git config filter.turn.clean 'tr a-z n-za-m' && git config filter.turn.smudge 'tr a-z n-za-m'");
  repo.write(".gitattributes", "*.json filter=turn\n");
  repo.write("stack.json", one_table_template(100));
  repo.commit();
  repo.write("stack.json", one_table_template(300));
  CHECK(change_in(repo.check("stack.json --base-ref HEAD")) == Approx(200 * k_unit_pair));
}

TEST_CASE("a file in LFS is read from its store, and its pointer never is") {
  const Checkout repo;
  const std::string id(64, 'a');
  repo.write("stack.json", "version https://git-lfs.github.com/spec/v1\noid sha256:" + id + "\nsize 1\n");
  repo.commit();
  CHECK_HAS(repo.refusal("check stack.json --base-ref HEAD"), "git lfs pull");
  repo.write("stack.json", one_table_template(300));
  CHECK_HAS(repo.refusal("check stack.json --base-ref HEAD"), "git lfs fetch");
  repo.write(".git/lfs/objects/aa/aa/" + id, one_table_template(100));
  CHECK(change_in(repo.check("stack.json --base-ref HEAD")) == Approx(200 * k_unit_pair));
}

TEST_CASE("another checkout is the base for what is generated") {
  const Checkout repo;
  repo.write("app/w.yaml", "sources: cdk.out\n");
  repo.commit();
  repo.shell("git worktree add -q --detach .base HEAD");
  repo.write("app/cdk.out/App.template.json", one_table_template(300));
  CHECK_HAS(repo.refusal("check app/cdk.out --base-dir .base"), "generate it there too");
  CHECK_HAS(repo.refusal("check app/w.yaml --base-dir .base"), "as it was in '.base'");
  repo.write(".base/app/cdk.out/App.template.json", one_table_template(100));
  for (const char* path : {"app/w.yaml", "app/cdk.out"})
    CHECK(change_in(repo.check(std::string(path) + " --base-dir .base")) == Approx(200 * k_unit_pair));
  const Outcome inside = run_shell("ddbcap diff cdk.out --base-dir ../.base -f json", repo.path() + "/app");
  CHECK(Json::parse(inside.out)["change"].get<double>() == Approx(200 * k_unit_pair));
  CHECK_HAS(repo.refusal("check app/w.yaml --base-dir ."), "is this checkout");
  CHECK_HAS(repo.refusal("check app/w.yaml --base-dir nowhere"), "no folder");
  repo.shell("rm -r .base/app/cdk.out && ln -s ../../app/cdk.out .base/app/cdk.out");
  CHECK(repo.run("check app/w.yaml --base-dir .base").status == 2);
}

TEST_CASE("what is not read fails, also on the base, unless it is waived") {
  const Checkout repo;
  repo.write("stack.yaml",
             "Resources:\n  Inner: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: "
             "'https://example.com/x.yaml'}}\n  Orders: " +
                 table_resource("5"));
  repo.write("w.yaml", "sources: stack.yaml\n");
  repo.commit();
  CHECK(rules_broken(repo.check("w.yaml --base-ref HEAD --fail-on never")) == "finding");
  CHECK(repo.run("review w.yaml").status == 1);
  CHECK_HAS(unwrapped(repo.run("estimate w.yaml").out), "Not read, and so in no figure: Inner.");
  repo.shell("ddbcap estimate w.yaml -f json -o saved.json");
  CHECK(rules_broken(repo.check("saved.json")) == "finding");
  repo.write("w.yaml",
             "sources: stack.yaml\nbudget: {waivers: [{finding: not-read, target: Inner, reason: queues}]}");
  CHECK(repo.check("w.yaml --base-ref HEAD")["passed"] == true);
}

TEST_CASE("a stack beside those listed fails when it is new or changed") {
  const Checkout repo;
  repo.write("out/A.template.json", one_table_template(5));
  repo.write("out/B.template.json", one_table_template(5, "Carts"));
  repo.write("a.yaml", "sources: out/A.template.json\n");
  repo.write("b.yaml", "sources: out/B.template.json\n");
  repo.commit();
  CHECK(repo.check("a.yaml --base-ref HEAD")["passed"] == true);
  repo.write("out/B.template.json", one_table_template(500, "Carts"));
  CHECK(repo.check("a.yaml --base-ref HEAD")["violations"][0]["target"] == "B");
  CHECK(repo.check("a.yaml b.yaml --base-ref HEAD")["passed"] == true);
  repo.commit();
  repo.write("out/more.yaml", one_table_template(5, "More"));
  CHECK(repo.check("a.yaml --base-ref HEAD")["violations"][0]["target"] == "more.yaml");
}

TEST_CASE("a source that is edited and dropped at once is not read") {
  const Checkout repo;
  repo.write("a.json", one_table_template(5));
  repo.write("b.json", one_table_template(5, "Carts"));
  repo.write("w.yaml", "sources: [a.json, b.json]\n");
  repo.commit();
  repo.write("w.yaml", "sources: [a.json]\n");
  CHECK(repo.check("w.yaml --base-ref HEAD")["passed"] == true);
  repo.write("b.json", one_table_template(500, "Carts"));
  CHECK(repo.check("w.yaml --base-ref HEAD")["violations"][0]["target"] == "b.json");
}

}  // namespace ddbcap::test
