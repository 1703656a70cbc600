#include "laws/random_workload.hpp"
#include "model/random.hpp"
#include "support/checkout.hpp"

namespace ddbcap::test {
namespace {

constexpr int k_regressions = 5;
constexpr int k_disguises = 8;

Json& any_of_entries(Json& map, Random& random) {
  return *std::next(map.begin(), random.below(static_cast<int>(map.size())));
}

// Each adds units to a request, or more than a dollar to the month.
void add_regression(Json& workload, int kind, Random& random) {
  Json& pattern = any_of_entries(workload["patterns"], random);
  Json& table = workload["tables"][pattern["table"].get<std::string>()];
  if (kind == 0) pattern["retries"] = 1 + random.below(3);
  if (kind == 1) pattern["fan_out"] = 2 + random.below(3);
  if (kind == 2) table["dax"] = {{"node", "r5.xlarge"}, {"nodes", 5}};
  if (kind == 3) table["stored"] = {{"count", "900000M"}, {"size", "900TB"}};
  if (kind == 4) workload["tables"]["extra"] = {{"capacity", {{"read", 9000}, {"write", 9000}}}};
}

// Gives the file that the workload is then in.
std::string add_disguise(Json& workload, int kind) {
  if (kind == 0) workload["pricing"]["discount"] = "99%";
  if (kind == 1)
    workload["pricing"]["overrides"] = {
        {"storage", 0}, {"ondemand_write", 0}, {"provisioned_write", 0}, {"dax_r5.xlarge", 0}};
  if (kind == 2) workload["pricing"]["hours_per_month"] = 24;
  if (kind == 3) workload["planning"]["throttle_tolerance"] = "99%";
  if (kind == 4) workload["planning"]["target_utilization"] = "90%";
  return kind >= 6 ? "moved/else.yaml" : "w.yaml";
}

}  // namespace

TEST_CASE("no disguise gets a regression past the gate") {
  for (const int seed : seeds(10)) {
    Random random("gate", seed);
    const Checkout repo;
    repo.write("w.yaml", random_workload(seed).dump(1));
    repo.commit();
    for (int round = 0; round < 3; ++round) {
      const int regression = random.below(k_regressions);
      const int disguise = random.below(k_disguises);
      INFO("seed " << seed << ", regression " << regression << ", disguise " << disguise);
      // Disguises 5 and 7 rename everything.
      Json workload =
          random_workload(seed, {.other_names = disguise == 5 || disguise == 7 || random.below(3) == 0});
      add_regression(workload, regression, random);
      const std::string path = add_disguise(workload, disguise);
      repo.shell("rm -rf w.yaml moved");
      repo.write(path, workload.dump());
      repo.shell("git add -A");
      // A share is not held against what has no base, so this fails only if the workload is followed.
      const Json check =
          repo.check(path + " --base-ref HEAD --max-increase 0.01% --max-unit-increase 10% --fail-on never");
      CHECK(check["passed"] == false);
      if (regression <= 1) CHECK_HAS(rules_broken(check), "unit_increase");
    }
  }
}

TEST_CASE("a move and a rename of everything pass the strictest gate") {
  for (const int seed : seeds(10)) {
    INFO("seed " << seed);
    const Checkout repo;
    repo.write("w.yaml", random_workload(seed).dump(1));
    repo.commit();
    repo.shell("rm w.yaml");
    repo.write("moved/else.yaml", random_workload(seed, {.other_names = true}).dump());
    repo.shell("git add -A");
    const Json check =
        repo.check("moved/else.yaml --base-ref HEAD --max-increase 0% --max-unit-increase 0% --fail-on note");
    INFO(check["violations"].dump());
    CHECK(check["passed"] == true);
    CHECK(check["diff"]["requests"].empty());
    CHECK(check["diff"]["change"].get<double>() == Approx(0).margin(0.005));
  }
}

}  // namespace ddbcap::test
