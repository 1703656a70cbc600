#include "evaluate/memo.hpp"

#include "support/evaluated.hpp"

namespace ddbcap::test {
namespace {

struct CollidingKey {
  int value;

  bool operator==(const CollidingKey&) const = default;
  static std::size_t hash() { return 0; }
};

std::string two_tables(const std::string& second_rate, const std::string& top = "") {
  const std::string table = "{items: {thing: {size: 1KB}}, new: false, capacity: proposed}";
  return "tables: {first: " + table + ", second: " + table + "}\n" +
         "patterns: {a: {op: PutItem, table: first, rate: 70/s}, b: {op: PutItem, table: second, rate: " +
         second_rate + "}}\n" + "traffic: {default: {weekly: {mon: 2}}}\n" + top;
}

}  // namespace

TEST_CASE("a memo makes each value once, and tells keys of one hash apart") {
  Memo<CollidingKey, int> memo;
  CHECK(*memo.get({1}, [] { return 10; }) == 10);
  CHECK(*memo.get({2}, [] { return 20; }) == 20);
  CHECK(*memo.get({1}, [] { return 30; }) == 10);
}

TEST_CASE("a memo finds what its parent has, and adds nothing to it") {
  Memo<CollidingKey, int> parent;
  parent.get({1}, [] { return 10; });
  Memo<CollidingKey, int> child(&parent);
  CHECK(*child.get({1}, [] { return 11; }) == 10);
  CHECK(*child.get({2}, [] { return 20; }) == 20);
  CHECK(*parent.get({2}, [] { return 21; }) == 21);
}

TEST_CASE("an evaluator works again only on the table that changed") {
  Evaluated before(two_tables("7/s"));
  const Loaded changed = loaded_from(two_tables("14/s"));
  const Evaluation after = before.evaluator.evaluate(changed.workload);
  const auto proposal = [](const Evaluation& evaluation, int table) {
    return evaluation.tables[table].configured->proposal;
  };
  CHECK(proposal(after, 0) == proposal(before.evaluation, 0));
  CHECK(after.tables[0].configured->lanes[1].use == before.writes().use);
  CHECK(proposal(after, 1) != proposal(before.evaluation, 1));
}

TEST_CASE("what an evaluator has seen moves no later result") {
  Evaluated seen(two_tables("7/s"));
  for (const char* top : {"planning: {target_utilization: 40%}", "planning: {surge_margin: 100%}",
                          "planning: {quotas: {table_write: 50}}", "pricing: {hours_per_month: 720}",
                          "pricing: {capacity_billing: peak}", "pricing: {discount: 10%}"}) {
    INFO(top);
    const Evaluated alone(two_tables("7/s", top));
    const Evaluation shared = seen.evaluator.evaluate(alone.workload());
    CHECK(shared.total().value == alone.evaluation.total().value);
    CHECK(shared.tables[0].configured->throttled == alone.evaluation.tables[0].configured->throttled);
  }
}

}  // namespace ddbcap::test
