#include <functional>

#include "record/recorded.hpp"

namespace ddbcap::test {
namespace {

// Eight orders of 3 KB, and the journey `history`, whose Query takes 3 units.
std::string history_recording(const std::string& name, const std::function<void(Tests&)>& more = {}) {
  Tests tests;
  for (int i = 0; i < 8; ++i) tests.put("setup", order(std::to_string(i), 3072));
  tests.query("history");
  if (more) more(tests);
  return tests.save(name);
}

void get_each_order(Tests& tests) {
  for (int i = 0; i < 8; ++i) tests.get("history", std::to_string(i));
}

Outcome gate_on(const std::string& after, const std::string& before,
                const Arguments& limit = {"--max-unit-increase", "10%"}) {
  Arguments arguments{"check", after, "--baseline", before};
  arguments.append_range(limit);
  Outcome outcome = run_command(arguments);
  outcome.out = unwrapped(outcome.out);
  return outcome;
}

}  // namespace

TEST_CASE("the gate needs no rates to name the calls that are new, and gives dollars with them") {
  const std::string old = history_recording("old.json");
  const std::string now = history_recording("new.json", get_each_order);
  const Outcome outcome = gate_on(now, old);
  CHECK(outcome.status == 1);
  CHECK_HAS(outcome.out, "history takes 7 read units, not 3: 8 GetItem calls on orders are new");
  CHECK_HAS(outcome.out, "get-per-result");
  CHECK(gate_on(old, old).status == 0);
  CHECK(gate_on(old, now).status == 0);
  CHECK_HAS(gate_on(old, now).out, "The tests no longer make the pattern get-orders");
  const Json diff = json_of({"diff", old, now});
  CHECK(diff["change"].is_null());
  CHECK(diff["requests"][0]["after"]["read"] == 7);
  // A limit in dollars cannot be said to hold.
  CHECK(gate_on(now, old, {"--max-increase", "10%", "--max-unit-increase", "1000%"}).status == 1);

  const auto rated = [](const char* file) {
    return workload_file(std::string("sources: ") + file + "\njourneys: {history: {rate: 100/s}}");
  };
  const Json priced = json_of({"diff", rated("old.json"), rated("new.json")});
  CHECK(priced["change"] == Approx(100 * 4 * k_month_seconds * 0.125e-6));
  CHECK_HAS(priced["causes"][0]["why"].get<std::string>(), "8 GetItem calls on orders are new");
}

TEST_CASE("a test that is added moves no other journey, and a rename hides no rise") {
  const std::string old = history_recording("old.json");
  const std::string added = history_recording("new.json", [](Tests& tests) {
    tests.put("setup", order("large", 100'000));
    tests.query("export");
  });
  CHECK(gate_on(added, old).status == 0);
  Json renamed = Json::parse(read_file(history_recording("new.json", get_each_order)));
  const auto rename_in = [](Json& map) {
    map["past"] = map["history"];
    map.erase("history");
  };
  rename_in(renamed["journeys"]);
  for (Json& pattern : renamed["patterns"]) rename_in(pattern["uses"]);
  CHECK_HAS(gate_on(write_file("new.json", renamed.dump()), old).out, "past takes 7 read units, not 3");
}

TEST_CASE("a call outside any journey is held by itself") {
  const auto putting = [](std::size_t bytes) {
    return [bytes](Tests& tests) { tests.put("", order("x", bytes)); };
  };
  const Outcome outcome =
      gate_on(history_recording("new.json", putting(7000)), history_recording("old.json", putting(2700)));
  CHECK(outcome.status == 1);
  CHECK_HAS(outcome.out, "put-orders takes 7 write units, not 3");
}

TEST_CASE("what was not metered, or is no longer tested, does not pass") {
  const std::string old = history_recording("old.json", [](Tests& tests) { tests.get("profile", "1"); });
  const std::string searching = history_recording(
      "new.json", [](Tests& tests) { tests.call("history", "SearchVectors", Json::object()); });
  CHECK(gate_on(searching, old).status == 1);
  CHECK(json_of({"estimate", searching})["journeys"][0]["complete"] == false);

  history_recording("new.json");
  const std::string rates = "\njourneys: {history: {rate: 1/s}, profile: {rate: 1000/s}}";
  const Outcome untested =
      gate_on(workload_file("sources: new.json" + rates), workload_file("sources: old.json" + rates));
  CHECK(untested.status == 1);
  CHECK_HAS(untested.out, "not-read on profile");
}

TEST_CASE("what the workload replaces hides no rise in the tests") {
  const auto with_gets = [](const std::string& name, int gets, std::size_t bytes) {
    history_recording(name, [&](Tests& tests) {
      for (int i = 0; i < gets; ++i) tests.get("history", std::to_string(i));
      tests.put("place", order("x", bytes));
    });
  };
  const auto on = [](const std::string& name) {
    return workload_file("sources: " + name +
                         "\ntables: {orders: {items: {item: {size: 9KB}}}}"
                         "\njourneys: {history: {rate: 1/s, calls: {get-orders: 40}}, place: {rate: 1/s}}");
  };
  with_gets("old.json", 2, 1024);
  CHECK(gate_on(on("old.json"), on("old.json")).status == 0);
  with_gets("new.json", 8, 1024);
  const Outcome looping = gate_on(on("new.json"), on("old.json"));
  CHECK(looping.status == 1);
  CHECK_HAS(looping.out, "own sizes and calls, history takes 7 read units, not 4: 6 GetItem calls");
  CHECK(gate_on(on("new.json"), on("old.json"), {"--max-increase", "5%"}).status == 1);
  with_gets("new.json", 2, 3072);
  CHECK_HAS(gate_on(on("new.json"), on("old.json")).out, "place takes 3 write units, not 1");
  CHECK(run_command({"calibrate", on("old.json"), scratch_path("old.json"), "--fail-on-drift"}).status == 0);
  CHECK(run_command({"calibrate", on("old.json"), scratch_path("new.json"), "--fail-on-drift"}).status == 1);
}

TEST_CASE("a journey that loses its test does not pass on the calls that the workload writes") {
  history_recording("old.json", [](Tests& tests) {
    tests.query("profile");
    tests.get("profile", "1");
  });
  history_recording("new.json", [](Tests& tests) { tests.get("history", "1"); });
  const std::string rates =
      "\njourneys: {history: {rate: 1/s}, profile: {rate: 9/s, calls: {get-orders: 2}}}";
  CHECK_HAS(
      gate_on(workload_file("sources: new.json" + rates), workload_file("sources: old.json" + rates), {}).out,
      "not-read on profile");
}

TEST_CASE("a cheap test that is added hides no rise in the journey's other runs") {
  const auto with_runs = [](const std::string& name, const std::vector<int>& gets_in_each) {
    return history_recording(name, [&](Tests& tests) {
      for (std::size_t run = 0; run < gets_in_each.size(); ++run) {
        for (int i = 0; i < gets_in_each[run]; ++i)
          tests.get("view/" + std::to_string(run), std::to_string(i));
      }
    });
  };
  const std::string old = with_runs("old.json", {4});
  CHECK(gate_on(with_runs("new.json", {4, 1}), old).status == 0);
  const Outcome masked = gate_on(with_runs("new.json", {7, 1}), old);
  CHECK(masked.status == 1);
  CHECK_HAS(masked.out, "view takes 3.5 read units, not 2");
}

TEST_CASE("a month that lacks a journey is not within its budget") {
  history_recording("old.json", [](Tests& tests) { tests.get("profile", "1"); });
  const std::string path = workload_file("sources: old.json\njourneys: {history: {rate: 1/s}}");
  CHECK(run_command({"check", path, "--max-monthly", "100"}).status == 1);
  CHECK(run_command({"check", path, "--max-monthly", "100", "--set", "journeys.profile.rate=0/s"}).status ==
        0);
  CHECK_HAS(unwrapped(run_command({"forecast", path}).out), "not in the month: profile");
}

TEST_CASE("a journey with no rate fails the budget of each table that it uses") {
  history_recording("old.json");
  Tests audit("audit");
  audit.put("history", order("a", 1024));
  audit.save("audit.json");
  const std::string path = workload_file(
      "sources: [old.json, audit.json]\ntables: {orders: {}, audit: {}}\npatterns: {put-audit: {rate: 1/s}}");
  for (const std::string table : {"orders", "audit"}) {
    const Outcome outcome = run_command({"check", path, "--set", "tables." + table + ".budget.monthly=100"});
    CHECK(outcome.status == 1);
    CHECK_HAS(unwrapped(outcome.out), "lacks the cost of history");
  }
}

TEST_CASE("calibrate names what it never saw and what it does not know, and can fail on drift") {
  const std::string recording =
      history_recording("old.json", [](Tests& tests) { tests.get("profile", "1"); });
  const auto written = [](const std::string& patterns) {
    return workload_file(one_table("size: 3KB", patterns));
  };
  const std::string history = "history: {op: Query, items: {thing: 8}, rate: 1/s}";
  const std::string same = written(history + ", profile: {op: GetItem, rate: 1/s}");
  CHECK(run_command({"calibrate", same, recording, "--fail-on-drift"}).status == 0);
  CHECK(run_command(
            {"calibrate", same, recording, "--fail-on-drift", "--set", "patterns.history.items.thing=4"})
            .status == 1);
  const std::string other = written(history + ", place: {op: PutItem, rate: 1/s}");
  const Json report = json_of({"calibrate", other, recording});
  CHECK(report["never_seen"] == Json::array({"place"}));
  CHECK(report["unknown"] == Json::array({"profile"}));
  CHECK(run_command({"calibrate", other, recording}).status == 0);
  CHECK(run_command({"calibrate", other, recording, "--fail-on-drift"}).status == 1);
}

}  // namespace ddbcap::test
