#include "laws/random_workload.hpp"

// The laws of `emit workload` and `emit changes`.
namespace ddbcap::test {
namespace {

std::string plan_saved_apart(const std::string& file, const std::string& option) {
  std::filesystem::create_directories(scratch_path("plans"));
  std::string plan = scratch_path("plans/plan.yaml");
  const Outcome outcome = run_command({"emit", "workload", file, "--option", option, "--output", plan});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return plan;
}

}  // namespace

TEST_CASE("an emitted workload comes to the plan's total, and to the same changes") {
  const int seed = GENERATE(from_range(seeds(10)));
  const Json workload = random_workload(seed);
  CAPTURE(seed, workload.dump());
  const std::string file = saved(workload);
  const Json estimate = json_of({"estimate", file});
  const std::string plan = plan_saved_apart(file, "recommended");
  CAPTURE(read_file(plan));
  CHECK(total(json_of({"estimate", plan})) == dollars(total(estimate, "recommended")));

  const Json changes = json_of({"emit", "changes", file});
  CHECK(changes.at("before").get<double>() == dollars(total(estimate)));
  CHECK(changes.at("after").get<double>() == dollars(total(estimate, "recommended")));
  const auto steps_of = [](const Json& report) {
    Json steps = Json::object();
    for (const Json& table : report.at("tables")) {
      if (!table.at("steps").empty()) steps[table.at("name").get<std::string>()] = table.at("steps");
    }
    return steps;
  };
  CHECK(steps_of(json_of({"emit", "changes", plan, "--option", "configured"})) == steps_of(changes));
}

TEST_CASE("an emitted workload comes to the total of optimize's plans") {
  const int seed = GENERATE(from_range(seeds(3)));
  const Json workload = random_workload(seed);
  CAPTURE(seed, workload.dump());
  const std::string file = saved(workload);
  const Json report = json_of({"optimize", file});
  for (const auto& [option, field] :
       {std::pair("plan", "plan"), std::pair("committed-plan", "committed_plan")}) {
    CHECK(total(json_of({"estimate", plan_saved_apart(file, option)})) ==
          dollars(report.at(field).at("total")));
  }
}

}  // namespace ddbcap::test
