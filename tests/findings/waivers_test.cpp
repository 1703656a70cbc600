#include "findings/waivers.hpp"

#include "support/evaluated.hpp"

namespace ddbcap::test {
namespace {

Workload waiving(const std::string& at_top, const std::string& in_table = "") {
  return loaded_from(one_table("size: 1KB", "",
                               "indexes: {by-day: {}}, budget: {waivers: [" + in_table + "]}",
                               "budget: {waivers: [" + at_top + "]}"))
      .workload;
}

WordedFinding finding_on(const std::string& target, FindingId id = FindingId::throttling) {
  return {{.id = id, .target = target}, {}};
}

}  // namespace

TEST_CASE("a waiver accepts one finding, on any target or on the one that it names") {
  const Workload anywhere = waiving("{finding: throttling, reason: known}");
  CHECK(Waivers(anywhere, 0).accepts(finding_on("main/by-day")));
  CHECK_FALSE(Waivers(anywhere, 0).accepts(finding_on("main", FindingId::hot_key)));
  const Workload named = waiving("{finding: throttling, target: main, reason: known}");
  CHECK(Waivers(named, 0).accepts(finding_on("main")));
  CHECK_FALSE(Waivers(named, 0).accepts(finding_on("main/by-day")));
}

TEST_CASE("a table's waiver covers its indexes, and no other table") {
  const Workload workload = waiving("", "{finding: throttling, reason: known}");
  CHECK(Waivers(workload, 0).accepts(finding_on("main/by-day")));
  CHECK_FALSE(Waivers(workload, 0).accepts(finding_on("main-archive")));
}

TEST_CASE("a waiver holds through its last day") {
  const Workload workload = waiving("{finding: throttling, reason: known, until: 2027-01-05}");
  CHECK(Waivers(workload, on_day(3) - 1).accepts(finding_on("main")));
  const Standing after = Waivers(workload, on_day(3)).apply({finding_on("main")});
  CHECK(after.findings.size() == 1);
  CHECK_HAS(after.notes.at(0), "expired on 2027-01-05");
}

TEST_CASE("waived findings are set apart with their reason, and an unused waiver is told of") {
  const Workload workload = waiving("{finding: throttling, reason: queued}, {finding: scan, reason: small}");
  const Standing standing =
      Waivers(workload, 0).apply({finding_on("main"), finding_on("main", FindingId::quota)});
  REQUIRE(standing.findings.size() == 1);
  CHECK(standing.findings[0].id == FindingId::quota);
  CHECK(standing.waived.at(0).reason == "queued");
  REQUIRE(standing.notes.size() == 1);
  CHECK_HAS(standing.notes[0], "waiver of scan");
}

TEST_CASE("a waiver of a finding that does not exist is refused, with the nearest name") {
  CHECK_HAS(refusal([] { Waivers(waiving("{finding: hot-kye, reason: typo}"), 0).apply({}); }), "hot-key");
}

}  // namespace ddbcap::test
