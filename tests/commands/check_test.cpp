#include "support/program.hpp"

namespace ddbcap::test {
namespace {

constexpr double k_one_write_a_second = k_month_seconds * 0.625e-6;

std::string shop(int bytes, int rate, const std::string& table = "", const std::string& top = "") {
  return one_table("size: " + std::to_string(bytes) + "B, count: 0",
                   "place: {op: PutItem, rate: " + std::to_string(rate) + "/s}", table, top);
}

int status(const std::string& before, const std::string& after, const Arguments& more = {}) {
  Arguments arguments{"check", workload_file(after), "--baseline", workload_file(before)};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return run_command(arguments).status;
}

}  // namespace

TEST_CASE("diff tells design from traffic, in the user's terms") {
  const Json diff = json_of({"diff", workload_file(shop(1000, 100)), workload_file(shop(1100, 150))});
  REQUIRE(diff["causes"].size() == 2);
  CHECK(diff["causes"][0]["why"] == "thing grew from 1,000 B to 1,100 B: place takes 2 write units, not 1");
  CHECK(diff["by_kind"]["design"].get<double>() == Approx(150 * k_one_write_a_second));
  CHECK(diff["by_kind"]["traffic"].get<double>() == Approx(50 * k_one_write_a_second));
}

TEST_CASE("a new index is one cause, with its backfill") {
  const auto with = [](const std::string& table) {
    return workload_file(one_table("size: 2KB, count: 8M", "place: {op: PutItem, rate: 10/s}", table));
  };
  const Json diff = json_of({"diff", with(""), with("indexes: {by-day: {}}")});
  REQUIRE(diff["causes"].size() == 1);
  CHECK(diff["causes"][0]["subject"] == "main/by-day");
  CHECK(diff["one_time"][0]["cost"].get<double>() == Approx(8 * 2 * 0.625));
}

TEST_CASE("order, format and comments change nothing") {
  const std::string other =
      "# moved\npatterns:\n  place:\n    rate: 6000/min\n    op: putitem\ntables:\n  main:\n    items: "
      "{thing: {count: 0, size: 1 KB}}\n";
  CHECK(json_of({"diff", workload_file(shop(1024, 100)), workload_file(other)})["changed"] == false);
}

TEST_CASE("a changed start is no change of design") {
  const auto starting = [](const std::string& date, const std::string& schedule) {
    return workload_file(
        shop(1000, 300, "capacity: {read: 1, write: {min: 100, max: 5000, schedule: [" + schedule + "]}}",
             "traffic: {default: {weekly: {mon: 3}}}\nplanning: {start: " + date + "}"));
  };
  const std::string weekly = R"({cron: "0 23 ? * SUN *", min: 2000}, {cron: "5 0 ? * TUE *", min: 100})";
  const std::string dated = "{at: day 3 10:00, min: 2000}, {at: day 4 10:00, min: 100}";
  for (const std::string& schedule : {weekly, dated}) {
    const Json diff = json_of({"diff", starting("2027-01-04", schedule), starting("2027-02-03", schedule)});
    CHECK(diff["by_kind"]["design"] == 0);
  }
  const Json longer =
      json_of({"diff", starting("2027-01-04", dated),
               starting("2027-01-04", "{at: day 3 10:00, min: 2000}, {at: day 5 10:00, min: 100}")});
  REQUIRE(longer["causes"].size() == 1);
  CHECK(longer["causes"][0]["kind"] == "design");
  CHECK(longer["causes"][0]["why"] == "write capacity of main has another schedule");
}

TEST_CASE("an event on measured load is a change of traffic") {
  std::string csv = "timestamp,value\n";
  for (int hour = 0; hour < 48; ++hour) csv += std::to_string(1798761600LL + hour * 3600LL) + ",100\n";
  write_file("level.csv", csv);
  const std::string measured = "tables: {main: {measured: {write: {file: level.csv, values: per-second}}}}\n";
  const std::string event =
      "traffic: {default: {events: [{start: day 2 10:00, duration: 10h, multiplier: 2}]}}";
  const Json diff = json_of({"diff", workload_file(measured), workload_file(measured + event)});
  CHECK(diff["by_kind"]["design"] == 0);
  CHECK(diff["by_kind"]["traffic"].get<double>() == Approx(100 * 10 * 3600 * 0.625e-6));
}

TEST_CASE("a nightly job counts in full, on whichever day it first runs") {
  const std::string place = "place: {op: PutItem, rate: 100/s}";
  const std::string job =
      "job: {op: PutItem, run: {start: day 30 03:00, duration: 2h, requests: 10M, every: 1d}}";
  const auto with = [](const std::string& patterns) {
    return workload_file(one_table("size: 1KB, count: 10M", patterns, "new: false"));
  };
  const Json check =
      json_of({"check", with(place + ", " + job), "--baseline", with(place), "--max-increase", "10%"});
  CHECK(check["diff"]["change"].get<double>() == Approx(10 * 0.625 * 730 / 24));
  REQUIRE(check["violations"].size() == 1);
  CHECK(check["violations"][0]["rule"] == "increase");
}

TEST_CASE("a rise fails only past every limit that is set") {
  CHECK(status(shop(1000, 100), shop(1000, 110), {"--max-increase", "10%"}) == 0);
  CHECK(status(shop(1000, 100), shop(1000, 111), {"--max-increase", "10%"}) == 1);
  CHECK(status(shop(1000, 1), shop(1000, 2, "", "budget: {increase: 10%, increase_amount: 5}")) == 0);
  CHECK(status(shop(1000, 1), shop(1000, 9, "", "budget: {increase: 10%, increase_amount: 5}")) == 1);
  CHECK(status(shop(1000, 0), shop(1000, 1), {"--max-increase", "500%"}) == 1);
  CHECK(status(shop(1000, 100), shop(1000, 200, "budget: {monthly: 200}")) == 1);
  CHECK(run_command({"check", workload_file(shop(1000, 100)), "--max-monthly", "164"}).status == 1);
  CHECK(run_command({"check", workload_file(shop(1000, 100)), "--max-monthly", "164.25"}).status == 0);
}

TEST_CASE("a finding fails when it is new or worse, unless a waiver in force covers it") {
  const std::string fixed = "capacity: {read: 1, write: 100}";
  const auto waived = [](const std::string& until) {
    return "budget: {waivers: [{finding: throttling, target: main, reason: batch retries, until: " + until +
           "}]}";
  };
  CHECK(status(shop(1000, 50, fixed), shop(1000, 150, fixed)) == 1);
  CHECK(status(shop(1000, 150, fixed), shop(1000, 150, fixed)) == 0);
  CHECK(status(shop(1000, 150, fixed), shop(1000, 160, fixed)) == 1);
  CHECK(status(shop(1000, 50, fixed), shop(1000, 150, fixed, waived("2199-01-01"))) == 0);
  const Outcome expired = run_command({"check", workload_file(shop(1000, 150, fixed, waived("2020-01-01")))});
  CHECK(expired.status == 1);
  CHECK_HAS(unwrapped(expired.out), "expired on 2020-01-01");
  CHECK_HAS(unwrapped(run_command({"check", workload_file(shop(1000, 50, fixed, waived("2199-01-01")))}).out),
            "is unused");
  CHECK_HAS(refusal_of(shop(1000, 1, "", "budget: {waivers: [{finding: scan}]}")), "reason");
}

TEST_CASE("no base is never a pass") {
  const std::string path = workload_file(shop(1000, 1));
  CHECK(run_command({"check", path, "--baseline", scratch_path("absent.json")}).status == 2);
  CHECK(run_command({"check", path, "--baseline", write_file("half.json", R"({"schema_version": 1, "opt)")})
            .status == 2);
  CHECK(run_command({"check", path, "--max-increase", "10%"}).status == 2);
}

TEST_CASE("against a commit, a GSI added to a Terraform plan fails and is named") {
  const auto plan = [](const std::string& indexes) {
    return R"({"format_version": "1.2", "terraform_version": "1.11.4", "planned_values": {"root_module": {"resources": [{"address": "aws_dynamodb_table.t",
      "mode": "managed", "type": "aws_dynamodb_table", "name": "t", "values": {"name": "main", "billing_mode": "PAY_PER_REQUEST", "hash_key": "pk",
      "global_secondary_index": [)" +
           indexes + "]}}]}}}";
  };
  write_file("repo/plan.json", plan(""));
  write_file("repo/w.yaml", shop(1000, 100, "", "sources: plan.json\nbudget: {increase: 10%}"));
  const std::string repo = scratch_path("repo");
  REQUIRE(run_shell("git init -q . && git add . && git -c user.name=test -c user.email=test@example.com "
                    "commit -qm base",
                    repo)
              .status == 0);
  CHECK(run_shell("ddbcap check w.yaml --base-ref HEAD", repo).status == 0);
  write_file("repo/plan.json", plan(R"({"name": "by-day", "hash_key": "day", "projection_type": "ALL"})"));
  write_file("repo/new.yaml", "tables: {other: {items: {x: {size: 1B}}}}");
  run_shell("git add new.yaml", repo);
  const Outcome failed = run_shell("ddbcap check w.yaml new.yaml --base-ref HEAD", repo);
  CHECK(failed.status == 1);
  CHECK_HAS(unwrapped(failed.out), "main/by-day is new");
  CHECK_HAS(unwrapped(failed.out), "compared with nothing");
  CHECK_HAS(run_shell("ddbcap check w.yaml --base-ref HEAD --format github", repo).out,
            "::error file=plan.json,line=3,");
  CHECK(run_shell("ddbcap check w.yaml --base-ref no-such-ref", repo).status == 2);
}

TEST_CASE("users' names stay text in every format") {
  const auto hostile = [](int rate) {
    return workload_file(one_table("size: 1KB", R"("=a|b`<i>@x\n::error::y\e[31m": {op: PutItem, rate: )" +
                                                    std::to_string(rate) + "/s}"));
  };
  const auto output = [&](const char* command, const char* format) {
    Arguments arguments{command, hostile(200), "--format", format};
    if (command == std::string("check"))
      arguments.insert(arguments.end(), {"--baseline", hostile(100), "--max-increase", "1%"});
    if (command == std::string("diff")) arguments.push_back(hostile(100));
    return run_command(arguments).out;
  };
  CHECK_FALSE(has(output("check", "text"), "\x1b"));
  CHECK_FALSE(has(output("check", "github"), "::error::"));
  CHECK_HAS(output("check", "junit"), "&lt;i&gt;");
  CHECK_FALSE(has(output("check", "markdown"), "a|b"));
  CHECK_FALSE(has(output("estimate", "html"), "<i>@"));
  CHECK_HAS(output("diff", "csv"), ",\"'=a|b");
}

}  // namespace ddbcap::test
