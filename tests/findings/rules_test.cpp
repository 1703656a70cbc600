#include "findings/rules.hpp"

#include <algorithm>

#include "support/evaluated.hpp"

namespace ddbcap::test {
namespace {

std::optional<Finding> found_in(const std::string& yaml, FindingId id) {
  const std::vector<Finding> findings = findings_of(Evaluated(yaml).evaluation);
  const auto found = std::ranges::find(findings, id, &Finding::id);
  return found == findings.end() ? std::nullopt : std::optional(*found);
}

std::string puts_at(int rate) {
  return "p: {op: PutItem, rate: " + std::to_string(rate) + "/s}";
}

}  // namespace

TEST_CASE("a sound table has no findings") {
  CHECK(findings_of(Evaluated(writing(puts_at(100), "new: false")).evaluation).empty());
}

TEST_CASE("a key is a warning past the target of a partition's limit, and an error past the limit") {
  const auto on_one_key = [](int rate) {
    return found_in(one_table("size: 1KB", puts_at(rate),
                              "new: false, key: {partition: pk}, spread: {pk: {distinct: 1}}"),
                    FindingId::hot_key);
  };
  CHECK_FALSE(on_one_key(700));
  CHECK(on_one_key(701).value().severity == Severity::warning);
  CHECK_FALSE(on_one_key(1000).value().blocks_launch());
  const Finding hot = on_one_key(1500).value();
  CHECK(hot.severity == Severity::error);
  CHECK(hot.hot_key()->load == Approx(1500));
  CHECK(hot.hot_key()->shards == 3);
  CHECK(hot.patterns == std::vector<std::string>{"p"});
  CHECK(hot.identity() == on_one_key(2500).value().identity());
}

TEST_CASE("throttling is an error past the tolerance, and a note within it") {
  const auto over_by_a_fifth = [](const std::string& tolerance) {
    return found_in(writing(puts_at(100), "new: false, capacity: {read: 1, write: 80}",
                            "planning: {throttle_tolerance: " + tolerance + "}"),
                    FindingId::throttling)
        .value();
  };
  CHECK(over_by_a_fifth("19%").severity == Severity::error);
  CHECK(over_by_a_fifth("21%").severity == Severity::note);
  CHECK(over_by_a_fifth("0%").magnitude == Approx(20 * k_month_seconds));
}

TEST_CASE("a GSI that falls behind is named, and not its table") {
  const Evaluated behind(writing(
      puts_at(100),
      "new: false, capacity: {read: 1, write: 200}, indexes: {by-day: {capacity: {read: 1, write: 50}}}"));
  std::vector<std::string> targets;
  for (const Finding& finding : findings_of(behind.evaluation)) {
    if (finding.id == FindingId::throttling) targets.push_back(finding.target);
  }
  CHECK(targets == std::vector<std::string>{"main/by-day"});
}

TEST_CASE("more than a new table serves needs warming, unless the table has served it") {
  CHECK_FALSE(found_in(writing(puts_at(4000), "new: true"), FindingId::needs_prewarm));
  CHECK(found_in(writing(puts_at(4100), "new: true"), FindingId::needs_prewarm).value().severity ==
        Severity::error);
  CHECK_FALSE(found_in(writing(puts_at(4100), "new: true, warm_throughput: {write: 5000}"),
                       FindingId::needs_prewarm));
  CHECK_FALSE(found_in(writing(puts_at(4100), "new: false"), FindingId::needs_prewarm));
}

TEST_CASE("the table's quota holds in either mode, and the account's for provisioned capacity") {
  CHECK_FALSE(found_in(writing(puts_at(40000), "new: false"), FindingId::quota));
  CHECK(found_in(writing(puts_at(41000), "new: false"), FindingId::quota).value().target == "main");
  const std::string small_account = "planning: {quotas: {account_write: 150}}";
  CHECK_FALSE(found_in(writing(puts_at(200), "new: false", small_account), FindingId::quota));
  const Finding account =
      found_in(
          writing(puts_at(10),
                  "capacity: {read: 1, write: 100}, indexes: {by-day: {capacity: {read: 1, write: 100}}}",
                  small_account),
          FindingId::quota)
          .value();
  CHECK(account.target == "us-east-1");
  CHECK(account.magnitude == 200);
}

TEST_CASE("an item is just over a step by a tenth of it at the most") {
  const auto sized = [](const std::string& size) {
    return found_in(one_table("size: " + size, puts_at(1)), FindingId::size_step);
  };
  CHECK_FALSE(sized("1024B"));
  CHECK(std::get<facts::SizeStep>(sized("1126B").value().facts).excess == Bytes{102});
  CHECK_FALSE(sized("1127B"));
  CHECK_FALSE(sized("8200B"));
}

TEST_CASE("a high guess is a finding only where the likely one holds") {
  const auto fixed_at_100 = [](int rate) {
    return writing(puts_at(rate), "new: false, capacity: {read: 1, write: 100}");
  };
  const Evaluated holds(fixed_at_100(50));
  const Evaluated fails(fixed_at_100(200));
  const std::vector<Finding> findings = find_high_guesses(holds.evaluation, fails.evaluation);
  REQUIRE(findings.size() == 1);
  CHECK(std::get<facts::HighGuess>(findings[0].facts).share.value == Approx(0.5));
  CHECK(find_high_guesses(holds.evaluation, holds.evaluation).empty());
  CHECK(find_high_guesses(fails.evaluation, fails.evaluation).empty());
}

}  // namespace ddbcap::test
