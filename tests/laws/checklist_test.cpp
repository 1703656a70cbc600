#include <algorithm>
#include <set>

#include "laws/random_workload.hpp"

// The laws of a review's steps. A failure prints its seed and workload; DDBCAP_SEEDS=1-500 tries more.
namespace ddbcap::test {
namespace {

// For two seeds in three, without what each table says of its keys, or of being new.
Json less_said(Json workload, int seed) {
  for (Json& table : workload.at("tables")) {
    if (seed % 3 == 1) table.erase("spread");
    if (seed % 3 == 2) table.erase("new");
  }
  return workload;
}

bool has_error(const Json& report, const Json& id, const Json& target) {
  return std::ranges::any_of(report.at("findings"), [&](const Json& finding) {
    return finding.at("id") == id && finding.at("target") == target && finding.at("severity") == "error";
  });
}

// The workload must take the step's settings alone, and they must do what the step is for.
void check_alone(const std::string& file, const Json& review, const Json& step) {
  CAPTURE(step.dump());
  const Json alone = json_of(with_settings({"estimate", file}, step.at("set")));
  const std::string target = step.at("target");
  // Shards and a higher quota change the peaks that warmth is for.
  const std::string all = review.at("after_checklist").at("set").dump();
  const bool keeps_peaks = !has(all, "shards") && !has(all, "quotas");
  if (step.at("id") == "hot-key" || (step.at("id") == "needs-prewarm" && keeps_peaks))
    CHECK_FALSE(has_error(alone, step.at("id"), target));
  if (step.at("id") == "mode") {
    const std::string mode = alone.at("options").at("configured").at("modes").at(target);
    CHECK_HAS(step.at("text").get<std::string>(), "Run " + target + " " + mode);
  }
}

}  // namespace

TEST_CASE("each step runs by itself, and a go has no required step") {
  // In 86, two steps set one capacity.
  const int seed = GENERATE(86, from_range(seeds(12)));
  const Json workload = less_said(random_workload(seed), seed);
  CAPTURE(seed, workload.dump());
  const std::string file = saved(workload);
  const Json review = json_of({"review", file});
  const Json& promised = review.at("after_checklist");
  Json required = Json::array();
  std::set<std::string> sharded;
  bool has_required = false;
  bool is_past_questions = false;
  for (const Json& step : review.at("checklist")) {
    const bool is_question = step.at("id") == "question";
    CHECK_FALSE((is_question && is_past_questions));
    is_past_questions |= !is_question;
    has_required |= step.at("required").get<bool>();
    for (const Json& answer : step.value("answers", Json::array()))
      CHECK(run_command(with_settings({"check", file}, answer.at("set"))).status != 2);
    if (step.at("set").empty()) continue;
    check_alone(file, review, step);
    if (step.at("required") == true)
      required.insert(required.end(), step.at("set").begin(), step.at("set").end());
    const std::string first = step.at("set").at(0);
    if (step.at("id") == "hot-key") CHECK(sharded.insert(first.substr(0, first.find('='))).second);
  }
  CHECK((review.at("verdict") == "go") == (!has_required && promised.at("incurable").empty()));
  CHECK((promised.at("verdict") == "go") ==
        (promised.at("incurable").empty() && promised.at("unanswered").empty()));

  // The required steps as they are printed, in their order, lead where the verdict says.
  const Json followed = json_of(with_settings({"review", file}, required));
  CHECK(followed.at("verdict") == promised.at("verdict"));
  CHECK(total(followed) == Approx(promised.at("total").get<double>()).margin(0.005));
}

}  // namespace ddbcap::test
