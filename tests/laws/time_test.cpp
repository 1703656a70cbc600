#include <fmt/format.h>

#include "laws/random_workload.hpp"
#include "model/random.hpp"

// The laws of the calendar. A failure prints its seed and workload; DDBCAP_SEEDS=1-500 tries more.
namespace ddbcap::test {
namespace {

Json options_of(const Json& workload) {
  return json_of({"estimate", saved(workload)}).at("options");
}

void check_same_usual_month(const Json& options, const Json& others) {
  for (const char* option : {"configured", "on_demand", "provisioned"}) {
    CAPTURE(option);
    CHECK(others.at(option).at("usual_total").get<double>() ==
          Approx(options.at(option).at("usual_total").get<double>()).epsilon(0.01));
  }
}

// A job of puts on the first table, which replace items and so leave storage as it is.
Json with_job(Json workload, const std::string& start, const char* every, int seed) {
  Random random("job", seed);
  const int minutes = 10 + random.below(170);
  Json run{{"start", start},
           {"duration", fmt::format("{}m", minutes)},
           {"requests", (100 + random.below(1500)) * minutes * 60}};
  if (every != nullptr) run["every"] = every;
  workload["patterns"]["job"] = {
      {"op", "PutItem"}, {"table", workload["tables"].begin().key()}, {"overwrites", "100%"}, {"run", run}};
  return workload;
}

Json with_event(Json workload, const std::string& start, int seed) {
  Random random("event", seed);
  const Json event{{"start", start},
                   {"ramp", fmt::format("{}m", random.below(3) * 10)},
                   {"duration", "1h"},
                   {"multiplier", 2 + random.below(12)}};
  for (Json& curve : workload["traffic"]) curve["events"] = event;
  return workload;
}

}  // namespace

TEST_CASE("the usual month costs the same whatever weekday it starts on") {
  const int seed = GENERATE(from_range(seeds(12)));
  Json workload = random_workload(seed);
  CAPTURE(seed, workload.dump());
  const Json from_monday = options_of(workload);
  for (const int day : {5 + seed % 4, 9 + seed % 2}) {
    CAPTURE(day);
    workload["planning"]["start"] = fmt::format("2027-01-{:02}", day);
    check_same_usual_month(from_monday, options_of(workload));
  }
}

TEST_CASE("noise does not let the first weekday move the usual month") {
  // A new table, whose capacity stays wherever the first week's noise leaves it.
  Json workload = random_workload(97);
  const Json from_monday = options_of(workload);
  workload["planning"]["start"] = "2027-01-06";
  check_same_usual_month(from_monday, options_of(workload));
}

TEST_CASE("the usual month costs the same whichever day a repeating job first runs") {
  const int seed = GENERATE(from_range(seeds(6)));
  const Json workload = random_workload(seed);
  // A weekly job keeps its weekday, since a job on Sundays is not the job on Mondays.
  const auto [every, later] =
      std::array{std::pair("1d", 33), std::pair("7d", 39), std::pair("1mo", 24)}[seed % 3];
  const Json early = with_job(workload, date_in_2027(4, seed % 24), every, seed);
  CAPTURE(seed, early.dump(), later);
  check_same_usual_month(options_of(early),
                         options_of(with_job(workload, date_in_2027(later, seed % 24), every, seed)));
}

TEST_CASE("a quarterly job costs a third of a monthly one, in both modes") {
  const int seed = GENERATE(from_range(seeds(5)));
  const Json workload = random_workload(seed, {.commitments = false});
  const std::string start = date_in_2027(5 + seed % 20, seed % 24);
  const Json with_monthly = with_job(workload, start, "1mo", seed);
  CAPTURE(seed, with_monthly.dump());
  const Json never = options_of(workload);
  const Json monthly = options_of(with_monthly);
  const Json quarterly = options_of(with_job(workload, start, "3mo", seed));
  for (const char* option : {"on_demand", "provisioned"}) {
    CAPTURE(option);
    const auto usual = [&](const Json& options) {
      return options.at(option).at("usual_total").get<double>();
    };
    // The law holds within 1% of the month, as the others do, and on-demand it holds of the job's own cost.
    const double slack =
        0.01 * (option == std::string("on_demand") ? usual(monthly) - usual(never) : usual(quarterly));
    CHECK(usual(quarterly) - usual(never) == Approx((usual(monthly) - usual(never)) / 3).margin(slack));
  }
}

TEST_CASE("an episode gets the same verdict wherever it falls") {
  const int seed = GENERATE(from_range(seeds(8)));
  // Nothing else depends on the time: the traffic is level, and no table has a first day.
  const Json workload = random_workload(seed, {.rhythms = false, .episodes = false, .new_tables = false});
  const auto with_episode = [&](const char* start) {
    return seed % 3 == 0 ? with_job(workload, start, nullptr, seed) : with_event(workload, start, seed);
  };
  const auto verdict = [&](const char* start) {
    return json_of({"review", saved(with_episode(start))}).at("verdict");
  };
  CAPTURE(seed, with_episode("day 12 10:00").dump());
  const Json in_mid_month = verdict("day 12 10:00");
  for (const char* start : {"day 1 00:00", "day 31 09:55", "day 40 10:00"}) {
    CAPTURE(start);
    CHECK(verdict(start) == in_mid_month);
  }
}

}  // namespace ddbcap::test
