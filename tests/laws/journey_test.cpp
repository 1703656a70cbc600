#include "laws/random_workload.hpp"

namespace ddbcap::test {
namespace {

// Each pattern's rate, curve and region go to a journey of its name, which calls it once.
Json through_journeys(Json workload) {
  for (const auto& [name, pattern] : workload["patterns"].items()) {
    Json& journey = workload["journeys"][name];
    journey["calls"][name] = 1;
    for (const char* key : {"rate", "peak_rate", "run", "traffic", "region"}) {
      if (pattern.contains(key)) journey[key] = pattern[key];
      pattern.erase(key);
    }
  }
  return workload;
}

}  // namespace

TEST_CASE("a rate gives the same results on a journey as on its one pattern") {
  for (const int seed : seeds(6)) {
    const Json workload = random_workload(seed);
    CAPTURE(seed, workload.dump());
    const std::string plain = saved(workload);
    const std::string called = saved(through_journeys(workload));
    const Json before = json_of({"review", plain});
    const Json after = json_of({"review", called});
    for (const char* option : {"configured", "provisioned", "recommended"})
      CHECK(total(after, option) == dollars(total(before, option)));
    CHECK(after["verdict"] == before["verdict"]);
    CHECK(after["findings"].size() == before["findings"].size());
    for (std::size_t i = 0; i < after["journeys"].size(); ++i)
      CHECK(after["journeys"][i]["cost"] == dollars(before["patterns"][i]["cost"]));
    CHECK(json_of({"forecast", called, "--months", "2"})["total"] ==
          dollars(json_of({"forecast", plain, "--months", "2"})["total"]));
    CHECK(json_of({"diff", plain, called})["change"] == dollars(0));
  }
}

}  // namespace ddbcap::test
