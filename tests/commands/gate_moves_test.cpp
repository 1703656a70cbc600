#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "support/checkout.hpp"

// Workloads that are split, merged, moved or added.
namespace ddbcap::test {
namespace {

constexpr double k_put_a_second = k_month_seconds * 0.625e-6;
constexpr const char* k_ten_percent = "budget: {increase: 10%, unit_increase: 10%}\n";

struct Puts {
  std::string table;
  int rate;
  int kilobytes = 1;
};

std::string workload_of_puts(const std::vector<Puts>& all) {
  std::string tables = "tables:\n";
  std::string patterns = "patterns:\n";
  for (const Puts& one : all) {
    tables += fmt::format("  {0}: {{new: false, items: {{{0}-row: {{size: {1}KB, count: 0}}}}}}\n", one.table,
                          one.kilobytes);
    patterns += fmt::format("  {0}-put: {{op: PutItem, table: {0}, rate: {1}/s}}\n", one.table, one.rate);
  }
  return tables + patterns;
}

double rise_in(const Json& check) {
  return check.at("diff").at("change");
}

}  // namespace

TEST_CASE("a table is followed to and from workloads that are not checked") {
  const Checkout repo;
  repo.write("a.yaml", workload_of_puts({{"orders", 100}, {"carts", 50}}));
  repo.write("c.yaml", workload_of_puts({{"audit", 20}}));
  repo.commit();
  repo.shell("git worktree add -q --detach ../" + repo.name() + "-base HEAD && git rm -q c.yaml");
  repo.write("a.yaml", workload_of_puts({{"orders", 150}, {"audit", 20}}));
  repo.write("b.yaml", workload_of_puts({{"carts", 70}}));
  repo.shell("git add -A");
  for (const std::string& base :
       {std::string(" --base-ref HEAD"), " --base-dir ../" + repo.name() + "-base"}) {
    INFO(base);
    CHECK(rise_in(repo.check("a.yaml" + base)) == Approx(50 * k_put_a_second));
    CHECK(rise_in(repo.check("b.yaml" + base)) == Approx(20 * k_put_a_second));
    CHECK(rise_in(repo.check("a.yaml b.yaml" + base)) == Approx(70 * k_put_a_second));
  }
}

TEST_CASE("a table that moves takes its limits along") {
  const Checkout repo;
  repo.write("a.yaml", workload_of_puts({{"orders", 100}, {"carts", 50}}) + k_ten_percent);
  repo.commit();
  repo.write("a.yaml", workload_of_puts({{"orders", 100}}) + k_ten_percent);
  repo.write("b.yaml", workload_of_puts({{"carts", 50}}) + k_ten_percent);
  repo.shell("git add -A");
  CHECK(repo.check("a.yaml b.yaml --base-ref HEAD")["changed"] == false);
  repo.write("b.yaml", workload_of_puts({{"carts", 50, 4}}));
  CHECK(repo.check("a.yaml b.yaml --base-ref HEAD")["diff"]["limit_edits"].size() == 2);
  CHECK_HAS(repo.run("check b.yaml --base-ref HEAD").out, "Without those edits it would fail");
  repo.write("b.yaml", workload_of_puts({{"carts", 90}}) + k_ten_percent +
                           "pricing: {overrides: {ondemand_write: 0}}\n");
  CHECK(rules_broken(repo.check("b.yaml --base-ref HEAD")) == "increase");
}

TEST_CASE("a table that moves takes its waivers along") {
  const Checkout repo;
  const auto hot = [](const std::string& text) {
    return absl::StrReplaceAll(text,
                               {{"carts: {", "carts: {key: {partition: id}, spread: {id: {distinct: 1}}, "}});
  };
  const std::string waiver = "budget: {waivers: [{finding: hot-key, target: carts, reason: soon}]}\n";
  repo.write("a.yaml", hot(workload_of_puts({{"orders", 100}, {"carts", 3000}})) + waiver);
  repo.commit();
  repo.write("a.yaml", workload_of_puts({{"orders", 100}}));
  repo.write("b.yaml", hot(workload_of_puts({{"carts", 3000}})) + waiver);
  repo.shell("git add -A");
  CHECK(repo.check("a.yaml b.yaml --base-ref HEAD")["changed"] == false);
  repo.write("b.yaml", hot(workload_of_puts({{"carts", 3000}})));
  CHECK_HAS(repo.check("a.yaml b.yaml --base-ref HEAD")["violations"].dump(), "Its waiver is gone");
}

TEST_CASE("a move hides no rise behind a transaction, a scale, a name or a reservation") {
  const Checkout repo;
  const std::string both =
      "  both: {op: TransactWriteItems, rate: 1/s, actions: [{op: PutItem, item: orders-row}, {op: PutItem, "
      "item: carts-row}]}\n";
  const auto check_move = [&](const std::string& a_before, const std::string& a_after,
                              const std::string& b_after) {
    repo.write("a.yaml", workload_of_puts({{"orders", 100}, {"carts", 50}}) + a_before);
    repo.shell("rm -f b.yaml");
    repo.commit();
    repo.write("a.yaml", workload_of_puts({{"orders", 100}}) + a_after);
    repo.write("b.yaml", b_after);
    repo.shell("git add -A");
    return rules_broken(
        repo.check("a.yaml b.yaml --base-ref HEAD --max-increase 10% --max-unit-increase 10%"));
  };
  const std::string carts = workload_of_puts({{"carts", 50}});
  const std::string reserved = "commitments: {reserved: {write: 100}}\n";
  CHECK(check_move(both, "", carts).empty());
  CHECK(check_move(both, "", workload_of_puts({{"carts", 50, 4}})) == "increase unit_increase");
  CHECK(check_move("", "", carts + "scale: {traffic: 5}") == "increase");
  CHECK(check_move(reserved, reserved, carts) == "increase");
  CHECK(check_move(reserved, "", carts + reserved).empty());
  CHECK(check_move("", "", carts + "budget: {monthly: 20}") == "monthly");
}

TEST_CASE("a pattern that moves does not take the place of one of the same name") {
  const Checkout repo;
  const auto as_put = [](const std::string& text, const char* name) {
    return absl::StrReplaceAll(text, {{name, "put"}});
  };
  repo.write("a.yaml", as_put(workload_of_puts({{"orders", 100, 4}}), "orders-put"));
  repo.write("b.yaml", as_put(workload_of_puts({{"carts", 50}}), "carts-put"));
  repo.commit();
  repo.shell("git rm -q a.yaml");
  repo.write("b.yaml", as_put(workload_of_puts({{"carts", 50}, {"orders", 100, 4}}), "carts-put"));
  CHECK(repo.check("b.yaml --base-ref HEAD")["changed"] == false);
}

TEST_CASE("workloads for two stages are told apart by their paths when they move") {
  const Checkout repo;
  repo.write("prod.yaml", workload_of_puts({{"orders", 100}}));
  repo.write("staging.yaml", workload_of_puts({{"orders", 1}}));
  repo.commit();
  repo.write("prod/workload.yaml", workload_of_puts({{"orders", 100}}) + "# live\n");
  repo.write("staging/workload.yaml", workload_of_puts({{"orders", 100}}));
  repo.shell("rm prod.yaml staging.yaml && git add -A");
  CHECK(rise_in(repo.check("staging/workload.yaml --base-ref HEAD")) == Approx(99 * k_put_a_second));
  CHECK(repo.check("prod/workload.yaml --base-ref HEAD")["changed"] == false);
}

TEST_CASE("a new workload is not taken for an unrelated one that is deleted") {
  const Checkout repo;
  repo.write("legacy/w.yaml", workload_of_puts({{"sessions", 1}}));
  repo.commit();
  repo.shell("git rm -rq legacy && mkdir billing && ddbcap init >billing/w.yaml && git add -A");
  CHECK(repo.check("billing/w.yaml --base-ref HEAD")["workloads"][0]["new"] == true);
}

TEST_CASE("a new workload hides no rise in the files that it names") {
  const Checkout repo;
  repo.write("stack.json", one_table_template(100));
  repo.commit();
  repo.write("w.yaml", "sources: stack.json\n");
  repo.shell("git add -A");
  CHECK(repo.check("w.yaml --base-ref HEAD")["workloads"][0]["new"] == true);
  repo.write("stack.json", one_table_template(300));
  const Json check = repo.check("w.yaml --base-ref HEAD --max-increase 10%");
  CHECK(rise_in(check) == Approx(200 * k_unit_pair));
  CHECK(rules_broken(check) == "increase");
}

TEST_CASE("a renamed pattern is followed by its item type, and another one is new") {
  const Checkout repo;
  const auto with = [](const std::string& pattern) {
    return "tables: {app: {items: {user: {size: 1KB, count: 1M}, doc: {size: 9KB, count: 1M}}}}\npatterns:\n "
           " " +
           pattern;
  };
  repo.write("w.yaml", with("get-user: {op: GetItem, item: user, rate: 100/s}"));
  repo.commit();
  repo.write("w.yaml", with("load-users: {op: Query, items: {user: 50}, rate: 101/s}"));
  CHECK(rules_broken(repo.check("w.yaml --base-ref HEAD --max-unit-increase 10%")) == "unit_increase");
  repo.write("w.yaml", with("get-doc: {op: GetItem, item: doc, rate: 1/s}"));
  CHECK(repo.check("w.yaml --base-ref HEAD --max-unit-increase 10%")["passed"] == true);
}

TEST_CASE("a workload in a submodule is compared with what the base records") {
  const Checkout module;
  module.write("w.yaml", workload_of_puts({{"orders", 100}}));
  module.commit();
  const Checkout repo;
  repo.shell("git -c protocol.file.allow=always submodule -q add ../" + module.name() + " inner");
  repo.commit();
  repo.write("inner/w.yaml", workload_of_puts({{"orders", 300}}));
  repo.shell("git -C inner -c user.name=test -c user.email=test@example.com commit -qam more");
  CHECK(rise_in(repo.check("inner/w.yaml --base-ref HEAD")) == Approx(200 * k_put_a_second));
  repo.shell("git worktree add -q --detach ../" + repo.name() + "-base HEAD");
  CHECK_HAS(repo.refusal("check inner/w.yaml --base-dir ../" + repo.name() + "-base"),
            "git submodule update");
}

TEST_CASE("a setting of the command line may name a table that the base lacks") {
  const Checkout repo;
  repo.write("w.yaml", workload_of_puts({{"orders", 100}}));
  repo.commit();
  repo.write("w.yaml", workload_of_puts({{"orders", 100}, {"carts", 10}}));
  CHECK(rise_in(repo.check("w.yaml --base-ref HEAD --set tables.carts.pitr=true")) ==
        Approx(10 * k_put_a_second));
}

}  // namespace ddbcap::test
