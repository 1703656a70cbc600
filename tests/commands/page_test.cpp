#include <fmt/format.h>

#include <algorithm>

#include "commands/estimate/report.hpp"
#include "commands/review/report.hpp"
#include "commands/shared/time_words.hpp"
#include "input/clock.hpp"
#include "support/documents.hpp"
#include "support/evaluated.hpp"

// The review as a page. Most tests read its blocks, which all three formats render.
namespace ddbcap::test {
namespace {

using PageRow = std::vector<std::string>;
using PageRows = std::vector<PageRow>;

struct ReviewPage {
  explicit ReviewPage(Loaded workload)
      : loaded(std::move(workload)),
        book(book_for(loaded, DiskFiles())),
        review(review_workload(loaded, book, k_first_monday)) {
    add_commitment_stages(review.estimate);
    document = review_document(review);
  }
  explicit ReviewPage(const std::string& yaml) : ReviewPage(loaded_from(yaml)) {}

  template <class Kind>
  std::vector<Kind> all() const {
    std::vector<Kind> found;
    for (const doc::Block& block : document.blocks) {
      if (const Kind* one = std::get_if<Kind>(&block)) found.push_back(*one);
    }
    return found;
  }

  // Of the first table that has this heading.
  PageRows rows(const std::string& heading) const {
    for (const doc::Table& table : all<doc::Table>()) {
      if (std::ranges::contains(table.columns, heading, &doc::Table::Column::title)) return table.rows;
    }
    return {};
  }

  std::vector<doc::LineChart> charts(const std::string& title = "") const {
    std::vector<doc::LineChart> found = all<doc::LineChart>();
    std::erase_if(found,
                  [&](const doc::LineChart& one) { return !one.in_terminal || !has(one.title, title); });
    return found;
  }

  std::string text() const { return unwrapped(doc::to_text(document, false)); }

  Loaded loaded;
  PriceBook book;
  Review review;
  doc::Document document;
};

std::string with_events(const std::string& events) {
  return "traffic: {default: {events: [" + events + "]}}";
}

constexpr const char* k_fixed_at_150 = "new: false, capacity: {read: 1, write: 150}";
constexpr const char* k_no_burst = "\nplanning: {burst: 0s}";

}  // namespace

TEST_CASE("the page has the plan, the checklist, the inputs, events, charts and findings in that order") {
  for (const char* format : {"text", "markdown", "html"}) {
    const std::string page = run_command({"review", example("launch"), "--format", format}).out;
    std::size_t at = 0;
    for (const char* heading :
         {"The plan, in stages", "Checklist", "What the review rests on", "Throttling in each event",
          "Demand against capacity", "Findings", "Partitions"}) {
      CAPTURE(format, heading);
      at = page.find(heading, at);
      REQUIRE(at != std::string::npos);
    }
  }
}

TEST_CASE("the review's stages end with what to reserve, and it costs what the stage says") {
  const std::string yaml = writing("put: {op: PutItem, overwrites: 100%, rate: 700/s}", "new: false");
  const Json last = review_of(yaml)["stages"].back();
  CHECK(last["when"] == "once proven");
  CHECK(total(estimate_of(yaml, with_settings({}, last["set"]))) == Approx(last["total"].get<double>()));
}

TEST_CASE("level traffic is reserved whole, and a table that waits for measurement only after it") {
  const auto workload = [](const std::string& rate, const std::string& table) {
    return writing("put: {op: PutItem, overwrites: 100%, rate: " + rate + "}", table);
  };
  const ReviewPage known(workload("1000/s", "new: false, capacity: {read: 1, write: 1000}"));
  CHECK_HAS(known.text(),
            "Reserve 1,000 write units in us-east-1 for 3 years ($1,800.00 upfront)");  // $180 a hundred

  const ReviewPage guessed(workload("{low: 500/s, likely: 1000/s, high: 2000/s}", "new: true"));
  std::vector<When> whens;
  for (const Stage& stage : guessed.review.estimate.stages) {
    whens.push_back(stage.when);
    CHECK(stage.scenario->workload().commitments.empty() == (stage.when != When::once_proven));
  }
  CHECK(whens == std::vector{When::now, When::once_measured, When::once_proven});
}

TEST_CASE("a stage shows every setting, and a later one does not repeat them") {
  // With no traffic given the table stays as it is.
  const ReviewPage page(R"(
tables:
  kept:
    items: {thing: {size: 1KB}}
    class: standard-ia
    capacity:
      read: 40
      write: {min: 5, max: 900, target: 60%, schedule: [{cron: "30 7 ? * MON-FRI *", timezone: Europe/Berlin, min: 300}]}
  open: {items: {other: {size: 1KB}}, capacity: {max_write: 7000}, warm_throughput: {write: 6000}}
)");
  CHECK(page.rows("Class") == PageRows{{"kept reads", "provisioned", "standard-ia", "40", "40", "none", ""},
                                       {"kept writes", "provisioned", "standard-ia", "5", "900", "60%", ""},
                                       {"open reads", "on-demand", "standard", "", "not set", "", ""},
                                       {"open writes", "on-demand", "standard", "", "7,000", "", "6,000"}});
  CHECK(page.rows("Scheduled time") ==
        PageRows{{"kept", "Monday to Friday at 07:30 Europe/Berlin", "unchanged", "300"}});

  const ReviewPage bought(
      writing("put: {op: PutItem, rate: 1000/s}", "new: false, capacity: {read: 1, write: 1000}"));
  REQUIRE(bought.review.estimate.stages.size() == 2);
  CHECK(count_of(bought.text(), "main writes provisioned") == 1);
  CHECK(count_of(unwrapped(doc::to_text(estimate_document(bought.review.estimate), false)),
                 "main writes provisioned") == 1);
}

TEST_CASE("a schedule is put in words, or shown as it is written") {
  const Timeline timeline{k_first_monday};
  const std::vector<std::pair<const char*, const char*>> crons{
      {"50 1 * * ? *", "daily at 01:50"},
      {"0 8,20 ? * * *", "daily at 08:00 and 20:00"},
      {"50 3/4 * * ? *", "daily every 4 hours from 03:50 to 23:50"},
      {"0 9 ? * 1 *", "every Sunday at 09:00"},
      {"0 9 ? * sat,wed *", "every Wednesday and Saturday at 09:00"},
      {"0 2 20 1/3 ? *", "on the 20th of Jan, Apr, Jul and Oct at 02:00"},
      {"0 2 L * ? *", "on the last day of each month at 02:00"},
      {"0 2 1,12,23 * ? *", "on the 1st, 12th and 23rd of each month at 02:00"},
      {"0 2 ? * 2#1 *", "cron(0 2 ? * 2#1 *)"},
      {"0 2 15W * ? *", "cron(0 2 15W * ? *)"},
      {"0 2 * * ? 2028", "cron(0 2 * * ? 2028)"}};
  for (const auto& [cron, words] : crons)
    CHECK(show_firing({.cron = cron}, timeline) == std::string(words) + " UTC");
  CHECK(show_firing({.at = "2027-01-06T09:50:00", .timezone = "Europe/Berlin"}, timeline) ==
        "day 3 08:50 UTC");
}

TEST_CASE("the inputs give operations, rates, guesses, jobs, sizes and spreads") {
  const ReviewPage page(R"(
traffic: {default: {events: [{name: sale, start: day 5 10:00, ramp: 5m, duration: 2h, multiplier: 4}]}}
tables:
  main:
    key: {partition: pk, sort: sk}
    items: {thing: {size: 2KB, count: 3M}, note: {size: 100B}}
    spread: {pk: {distinct: 400, hottest: 3%}}
patterns:
  get: {op: GetItem, item: thing, consistency: strong, rate: {low: 10/s, likely: 20/s, high: 50/s}}
  list: {op: Query, items: {thing: 10}, rate: 600/m}
  purge: {op: DeleteItem, item: thing, run: {start: day 2 03:00, duration: 1h, every: 1d, requests: 7200}}
)");
  // 2 KB is one read unit and two write units. Ten are five read units, halved for eventual consistency.
  CHECK(page.rows("Pattern") ==
        PageRows{{"get", "GetItem, strongly consistent", "main", "1 × thing", "1 read"},
                 {"list", "Query", "main", "10 × thing", "2.5 read"},
                 {"purge", "DeleteItem", "main", "1 × thing", "2 write"}});
  CHECK(page.rows("Curve") ==
        PageRows{{"get", "default", "20", "80", "10 / 20 / 50"}, {"list", "default", "10", "40", ""}});
  CHECK(page.rows("Job") == PageRows{{"purge", "day 2 03:00 UTC, then every day", "1 hour", "7,200", "2"}});
  CHECK(page.rows("Item type") ==
        PageRows{{"thing", "main", "2,048 B", "3M"}, {"note", "main", "100 B", "not given"}});
  CHECK(page.rows("New").at(0).at(2) == "not stated");
  CHECK(page.rows("Stated for") == PageRows{{"pk", "main", "400 values in use; the hottest value takes 3%"}});
  CHECK(page.rows("Event").at(0) == PageRow{"sale", "default", "day 5 10:00 UTC",
                                            "4 times the usual for 2 hours, reached over 5 minutes"});
}

TEST_CASE("a usual week runs from Monday by the local clock") {
  const ReviewPage page(writing("put: {op: PutItem, rate: 80/s}", "new: false",
                                "traffic: {default: {timezone: Asia/Tokyo, weekly: {sat: 2}}}"));
  const doc::LineChart week = page.charts("a usual week").at(0);
  REQUIRE(week.x_labels.size() == k_minutes_per_week / 60);
  CHECK(week.x_labels.front() == "Mon 00:00");
  CHECK(week.ticks.size() == 7);
  // The mean of 80 is eight sevenths of a plain day.
  for (std::size_t hour = 0; hour < week.x_labels.size(); ++hour) {
    if (hour % 24 == 12) CHECK(week.lines[0].values[hour] == Approx(hour / 24 == 5 ? 140 : 70));
  }
}

TEST_CASE("of measured traffic the week with the peak is shown, and named") {
  std::string csv = "timestamp,value\n";
  for (int hour = 0; hour < 21 * 24; ++hour)
    csv += show_date_time(on_day(1, hour)) + "Z," + (hour == 9 * 24 + 15 ? "900" : "100") + "\n";
  const ReviewPage page(load_workload(
      "w.yaml", MemoryFiles{{"w.yaml", writing("", "measured: {write: {file: m.csv, values: per-second}}")},
                            {"m.csv", csv}}));
  const doc::LineChart week = page.charts("the measured week with the highest peak, from 2027-01-11").at(0);
  const std::vector<double>& demand = week.lines[0].values;
  CHECK(week.x_labels.at(std::ranges::max_element(demand) - demand.begin()) == "Wed 15:00");
  // 100, and 800 more in one hour of 504.
  CHECK(page.rows("Series") ==
        PageRows{{"main writes", "2027-01-04 00:00", "3 weeks", "1 hour", "101.6", "900"}});
}

TEST_CASE("an episode is shown by the minute, with exactly the minutes that throttle flagged") {
  const ReviewPage page(
      writing("put: {op: PutItem, rate: 100/s}", k_fixed_at_150,
              with_events("{name: sale, start: day 45 10:00, duration: 2h, multiplier: 4}") + k_no_burst));
  const doc::LineChart chart = page.charts("sale (day 45 10:00 UTC): main writes").at(0);
  REQUIRE(chart.x_labels.size() == 20 + 120 + 20);
  for (std::size_t minute = 0; minute < chart.x_labels.size(); ++minute) {
    const bool during = minute >= 20 && minute < 140;
    CHECK(chart.lines[0].values[minute] == Approx(during ? 400 : 100));
    CHECK(chart.lines[1].values[minute] == 150);
    CHECK(chart.flagged[minute] == during);
  }
  CHECK_HAS(chart.note, "120 minutes");
  const PageRow row = page.rows("Event or job").at(0);
  CHECK(PageRow(row.begin() + 1, row.end()) == PageRow{"as configured", "120", "62.5%"});  // 250 of 400
}

TEST_CASE("what a week does not hold has a chart of its own, and what it holds only if it throttles") {
  const auto job = [](const char* name, const char* start, const char* every, int per_second) {
    return std::string(name) + ": {op: PutItem, run: {start: day " + start +
           ", duration: 10m, every: " + every + ", requests: " + std::to_string(per_second * 600) + "}}, ";
  };
  const ReviewPage page(writing(job("mild", "1 02:00", "1d", 10) + job("harsh", "1 06:00", "1d", 300) +
                                    job("monthly", "9 12:00", "1mo", 20) + job("rare", "20 15:00", "6mo", 30),
                                k_fixed_at_150, k_no_burst));
  CHECK(page.charts("mild").empty());
  for (const char* title : {"harsh (every day)", "monthly (every month)", "rare (every 6 months)"})
    CHECK(page.charts(title).size() == 1);
}

TEST_CASE("the first hours of a new table are charted where they throttle") {
  const ReviewPage page(writing("put: {op: PutItem, rate: 7000/s}", "new: true"));
  const doc::LineChart chart = page.charts("the first hours").at(0);
  CHECK(chart.lines[1].values.front() == 4000);
  CHECK(std::ranges::count(chart.flagged, true) == 30);  // until it has doubled
}

TEST_CASE("the worst episodes are charted, and the rest are counted") {
  std::string events;
  for (int i = 2; i <= 8; ++i)
    events += fmt::format("{{name: e{0}, start: day {1} 10:00, duration: 1h, multiplier: {0}}}, ", i, 3 * i);
  const ReviewPage page(writing("put: {op: PutItem, rate: 100/s}", k_fixed_at_150, with_events(events)));
  std::string order;
  for (const doc::LineChart& chart : page.charts()) order += chart.title.substr(0, 3);
  CHECK(order == "e8 e7 e6 e5 ");
  CHECK_HAS(page.text(), "3 charts of an event or job");
}

TEST_CASE("a surge that may come at any time has no date") {
  const ReviewPage page(writing("put: {op: PutItem, rate: 100/s}", k_fixed_at_150,
                                with_events("{name: push, start: any, duration: 1h, multiplier: 4}")));
  CHECK(page.review.surges.at(0).any_time);
  CHECK(page.rows("Event or job").at(0).at(0) == "push (any time)");
  const doc::LineChart chart = page.charts("push (any time)").at(0);
  CHECK(chart.x_labels.at(20) == "start");
}

TEST_CASE("the page does not grow with the number of tables") {
  const auto lines_for = [](int tables) {
    std::string yaml = "tables:\n";
    std::string patterns = "patterns:\n";
    for (int i = 0; i < tables; ++i) {
      yaml += fmt::format("  t{0}: {{items: {{i{0}: {{size: 1KB, count: 1M}}}}}}\n", 1000 + i);
      patterns += fmt::format("  p{0}: {{op: PutItem, item: i{0}, rate: 100/s}}\n", 1000 + i);
    }
    return count_of(doc::to_text(ReviewPage(yaml + patterns).document, false), "\n");
  };
  CHECK(lines_for(240) < lines_for(60) * 1.1);
}

}  // namespace ddbcap::test
