#include <algorithm>

#include "laws/random_workload.hpp"

// The laws of the plan. A failure prints its seed and workload; DDBCAP_SEEDS=1-500 tries more.
namespace ddbcap::test {
namespace {

double total_with(const std::string& file, const Json& settings) {
  return total(json_of(with_settings({"estimate", file}, settings)));
}

// The last of the stages that wait for nothing.
Json last_stage_for_today(const Json& report) {
  Json last;
  for (const Json& stage : report.at("stages")) {
    if (stage.at("when") == "now" || stage.at("when") == "next") last = stage;
  }
  REQUIRE(last.is_object());
  return last;
}

void check_stages(const std::string& file, const Json& report) {
  for (const Json& stage : report.at("stages")) {
    CAPTURE(stage.dump());
    CHECK(total_with(file, stage.at("set")) == dollars(stage.at("total")));
  }
}

void check_lines(const Json& option) {
  double sum = 0;
  for (const Json& line : option.at("lines")) {
    sum += line.at("cost").get<double>();
    CHECK(line.at("quantity").get<double>() * line.at("unit_price").get<double>() ==
          dollars(line.at("cost")));
  }
  CHECK(sum == dollars(option.at("total")));
}

// The billing modes and the bounds of every policy in a CloudFormation template, without its words.
std::vector<std::string> capacity_settings(const std::string& cloudformation) {
  const Json flat = Json::parse(cloudformation).flatten();
  std::vector<std::string> found;
  for (const auto& [path, value] : flat.items()) {
    for (const char* key :
         {"/BillingMode", "/MinCapacity", "/MaxCapacity", "/TargetValue", "/Schedule", "/TableClass"}) {
      if (path.ends_with(key)) found.push_back(path + "=" + value.dump());
    }
  }
  return found;
}

std::vector<std::string> emitted(const Arguments& arguments) {
  const Outcome outcome = run_command(arguments);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return capacity_settings(outcome.out);
}

bool needs_design_cure(const Json& review) {
  return !review.at("after_checklist").at("incurable").empty() ||
         std::ranges::any_of(review.at("checklist"), [](const Json& step) {
           return step.at("id") == "hot-key" || step.at("id") == "item-collection" ||
                  step.at("id") == "short-job";
         });
}

int times_in(const std::string& text, const std::string& word) {
  int times = 0;
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++times;
  return times;
}

std::vector<double> sorted_totals(const Json& list) {
  std::vector<double> totals;
  for (const Json& one : list) totals.push_back(one.at("total"));
  std::ranges::sort(totals);
  return totals;
}

std::vector<std::string> sorted_ids(const Json& list) {
  std::vector<std::string> ids;
  for (const Json& one : list) ids.push_back(one.at("id"));
  std::ranges::sort(ids);
  return ids;
}

}  // namespace

TEST_CASE("the checklist ends in a go, or says what no setting can cure") {
  const int seed = GENERATE(from_range(seeds(16)));
  const Json workload = random_workload(seed);
  CAPTURE(seed, workload.dump());
  const std::string file = saved(workload);
  const Json after = json_of({"review", file}).at("after_checklist");
  CAPTURE(after.dump());
  const Json again = json_of(with_settings({"review", file}, after.at("set")));
  CHECK(again.at("verdict") == after.at("verdict"));
  CHECK((again.at("verdict") == "go") == after.at("incurable").empty());
  CHECK(total(again) == dollars(after.at("total")));
}

TEST_CASE("estimate, review and emit show one plan") {
  const int seed = GENERATE(from_range(seeds(8)));
  const Json workload = random_workload(seed);
  CAPTURE(seed, workload.dump());
  const std::string file = saved(workload);
  const Json estimate = json_of({"estimate", file});
  const Json review = json_of({"review", file});
  CHECK(review.at("options").at("recommended") == estimate.at("options").at("recommended"));
  const Json today = last_stage_for_today(review);
  CHECK(total(estimate, "recommended") == dollars(today.at("total")));
  check_stages(file, review);
  CHECK(emitted({"emit", "cloudformation", file}) ==
        emitted(with_settings({"emit", "cloudformation", file, "--option", "configured"}, today.at("set"))));

  // Following the plan leaves nothing more to do.
  const Json followed = json_of(with_settings({"review", file}, today.at("set")));
  CHECK(followed.at("verdict") == review.at("after_checklist").at("verdict"));
  CHECK(total(followed, "recommended") == dollars(today.at("total")));

  // No table is changed for less than a dollar.
  const auto not_worth_it = static_cast<double>(estimate.at("tables").size());
  if (!needs_design_cure(review))
    CHECK(total(estimate, "recommended") <= total(estimate, "on_demand") + not_worth_it);
  for (const auto& [name, option] : estimate.at("options").items()) {
    CAPTURE(name);
    if (!option.is_null()) check_lines(option);
  }
}

TEST_CASE("optimize starts from the same plan, and each of its settings gives its total") {
  const int seed = GENERATE(from_range(seeds(6)));
  const Json workload = random_workload(seed);
  CAPTURE(seed, workload.dump());
  const std::string file = saved(workload);
  const Json report = json_of({"optimize", file});
  CHECK(report.at("unpriced") == Json::array());
  const Json today = last_stage_for_today(report);
  CHECK(report.at("plan").at("total").get<double>() == dollars(today.at("total")));
  // Without measured traffic, only another table class can take it further.
  const double recommended = total(json_of({"estimate", file}), "recommended");
  CHECK(today.at("total").get<double>() <= recommended + 0.005);
  if (!has(today.at("set").dump(), ".class=")) CHECK(recommended == dollars(today.at("total")));
  check_stages(file, report);
  check_lines(report.at("plan"));
  check_lines(report.at("committed_plan"));
  for (const Json& action : report.at("actions")) {
    CAPTURE(action.dump());
    CHECK(total_with(file, action.at("set")) == dollars(action.at("total")));
  }
}

TEST_CASE("the term is never dearer with the advised purchase than without") {
  // In 74, storage outgrows the class that a reservation needs. In 83, a decline outlasts a Savings Plan.
  const int seed = GENERATE(74, 83, from_range(seeds(2)));
  const Json workload = random_workload(seed);
  CAPTURE(seed, workload.dump());
  const std::string file = saved(workload);
  const Json stages = json_of({"optimize", file}).at("stages");
  if (stages.back().at("when") != "once proven") return;
  const Json& with = stages.back().at("set");
  const Json& without = stages.at(stages.size() - 2).at("set");
  CAPTURE(with.dump());
  // The list of reservations repeats those that are owned.
  const bool buys_three_years = times_in(with.dump(), "3y") > times_in(workload.dump(), "3y");
  const char* months = buys_three_years ? "36" : "12";
  const auto term = [&](const Json& settings) {
    return json_of(with_settings({"forecast", file, "--months", months}, settings)).at("total").get<double>();
  };
  CHECK(term(with) <= term(without) + 0.005);
}

TEST_CASE("other names change no figure") {
  const int seed = GENERATE(from_range(seeds(5)));
  const Json workload = random_workload(seed);
  CAPTURE(seed, workload.dump());
  const std::string file = saved(workload);
  const std::string renamed = saved(random_workload(seed, {.other_names = true}));
  const Json review = json_of({"review", file});
  const Json other = json_of({"review", renamed});
  CHECK(other.at("verdict") == review.at("verdict"));
  CHECK(sorted_ids(other.at("findings")) == sorted_ids(review.at("findings")));
  CHECK(sorted_ids(other.at("checklist")) == sorted_ids(review.at("checklist")));
  for (const auto& [name, option] : review.at("options").items()) {
    CAPTURE(name);
    if (!option.is_null()) CHECK(total(other, name) == dollars(option.at("total")));
  }
  const std::vector<double> totals = sorted_totals(json_of({"optimize", file}).at("actions"));
  const std::vector<double> other_totals = sorted_totals(json_of({"optimize", renamed}).at("actions"));
  REQUIRE(other_totals.size() == totals.size());
  for (std::size_t i = 0; i < totals.size(); ++i) CHECK(other_totals[i] == dollars(totals[i]));
}

}  // namespace ddbcap::test
