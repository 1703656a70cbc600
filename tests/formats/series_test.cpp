#include "formats/metrics/series.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/observed.hpp"
#include "support/catch.hpp"
#include "support/memory_files.hpp"
#include "support/paths.hpp"

namespace ddbcap {
namespace {

using Values = std::vector<float>;

// 2027-03-15 is 57 years, 14 leap days and 73 days after 1970-01-01.
constexpr std::int64_t k_march_15 = std::int64_t{57 * 365 + 14 + 73} * 1440;

const SeriesOptions k_rates{.values = SeriesValues::per_second};
const SeriesOptions k_sums{.values = SeriesValues::sum};

std::vector<RawSeries> series_in(const Files& files, const std::string& path, const SeriesOptions& options) {
  Observed observed;
  observe(open_as(Role::series, files, path), {.series = options}, observed);
  return observed.series;
}

Measurement reads_of(const std::string& text, SeriesOptions options = k_rates,
                     const std::string& index = "") {
  options.may_be_short = true;  // these files have a few minutes each
  const std::vector<RawSeries> file = series_in(test::MemoryFiles{{"m.csv", text}}, "m.csv", options);
  return SeriesFinder(file).consumed(options, {{.name = "orders"}, index, Dimension::read});
}

std::string series_fault(const std::string& text, const SeriesOptions& options = k_rates) {
  return test::refusal([&] { reads_of(text, options); });
}

std::string notes_of(const Measurement& measurement) {
  return fmt::format("{}", fmt::join(measurement.notes, " "));
}

// Rows of seconds after the start of 15 March, and values.
std::string rows(const std::vector<std::pair<int, int>>& points, const std::string& title = "value") {
  std::string text = "time," + title + "\n";
  for (const auto& [second, value] : points) text += fmt::format("{},{}\n", k_march_15 * 60 + second, value);
  return text;
}

std::string result(const std::string& label, const std::string& minute, int value) {
  return fmt::format(R"({{"Id":"m1","Label":"{}","Timestamps":["2027-03-15T00:{}:00+00:00"],"Values":[{}]}})",
                     label, minute, value);
}

std::string page(const std::string& results) {
  return R"({"MetricDataResults":[)" + results + "]}";
}

}  // namespace

TEST_CASE("every spelling of a time is the same instant") {
  for (const char* text :
       {"2027-03-15T13:05:00Z", "2027-03-15 13:05", "2027/03/15 13:05:00.000", "2027-03-15T09:05:00-04:00",
        "2027-03-15 18:35:00 +0530", "3/15/2027 1:05 PM", "3/15/27 1:05:00 p.m.", "15/03/2027 13:05",
        "15.03.2027 13:05", "15-Mar-27 13:05", "March 15, 2027, 1:05 pm", "Mon, 15 Mar 2027 13:05:00 GMT",
        "20270315T130500Z", "1805115900", "1805115900000", "46461.545138889"}) {
    INFO(text);
    CHECK(reads_of(fmt::format("time,value\n\"{}\",7\n", text)).start ==
          k_march_15 + std::int64_t{13} * 60 + 5);
  }
  CHECK(reads_of("3/15/2027 12:00 AM,7").start == k_march_15);
}

TEST_CASE("times without a zone take the one given") {
  const std::string text = "2027-03-15 00:00,7";
  CHECK_HAS(notes_of(reads_of(text)), "read as UTC");
  // Summer time began on 14 March.
  CHECK(reads_of(text, {.values = SeriesValues::per_second, .timezone = "America/New_York"}).start ==
        k_march_15 + 240);
}

TEST_CASE("the order of day and month comes from the file or the workload, never from a guess") {
  CHECK_HAS(series_fault("01/03/2027 00:00,1\n02/03/2027 00:00,1"), "dates: day-first");
  CHECK(reads_of("12/03/2027,1\n13/03/2027,1").start == k_march_15 - 3 * std::int64_t{1440});
  CHECK(
      reads_of("03/01/2027,1", {.values = SeriesValues::per_second, .dates = DateOrder::month_first}).start ==
      k_march_15 - 14 * std::int64_t{1440});
}

TEST_CASE("files as spreadsheets save them give the clean result") {
  for (const char* text :
       {"time,value\n2027-03-15 00:00,1200\n2027-03-15 00:01,2.5\n",
        "2027-03-15 00:00,1200\r\n2027-03-15 00:01,2.5",
        "sep=;\nTIME;VALUE\n15.03.2027 00:00;1.200\n15.03.2027 00:01;2,5\n",
        "value\ttime\n1 200\t2027-03-15 00:00\n2.5\t2027-03-15 00:01\n",
        R"(Load, by minute
Exported,2027-04-01
,
"time","the ""value""",
2027-03-15 00:00, "1,200",

2027-03-15 00:01,2.5,
Total,1202.5,
End of report
)",
        ",date,time,unit,value\n0,2027-03-15,00:00,Count,1.2e3\n1,2027-03-15,00:01,Count,2.5\n"}) {
    INFO(text);
    const Measurement measurement = reads_of(text);
    CHECK(measurement.start == k_march_15);
    CHECK(measurement.values == Values{1200, 2.5});
  }
}

TEST_CASE("a bad row is refused with its line") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"2027-03-15 00:01,NaN", "is not a number"},
      {"2027-03-15 00:01,-1", "is negative"},
      {"2027-03-15 00:01,1e99", "past the limit"},
      {"2027-03-15 00:01,1,200", "has 3 cells"},
      {"2027-02-30 00:01,1", "not a date and time"},
      {"2027-03-15 00:01 EST,1", "not a date and time"},
      {",1", "has no time"},
      {std::string(20'000, ','), "limit of 16,384 cells"},
      {"2027-03-15 00:01,\"1", "never closed"}};
  for (const auto& [row, cause] : cases) {
    const std::string text = "time,value\n2027-03-15 00:00,1\n" + row;
    CHECK_HAS(series_fault(text), "m.csv:3:");
    CHECK_HAS(series_fault(text), cause);
  }
  CHECK_HAS(series_fault("time,value\n2027-13-15 00:00,1\n2027-03-15 00:01,1"), "m.csv:2:");
  CHECK_HAS(series_fault("time;value\n2027-03-15 00:00;1,200"), "decimal mark or a thousands separator");
  CHECK_HAS(series_fault("2027-03-15 00:00,1\n2027-03-15 00:01,1\n2072-03-15 00:02,1"),
            "past the limit of 732d");
  CHECK_HAS(series_fault("2027-03-15 00:00,1e10"), "past the limit of 1B");
  CHECK_HAS(series_fault(""), "no row");
}

TEST_CASE("a sum is divided by its period") {
  const Measurement measurement = reads_of(rows({{0, 600}, {300, 900}}), k_sums);
  CHECK(measurement.period == 5);
  CHECK(measurement.values == Values{2, 3});
  CHECK_HAS(notes_of(measurement), "hides shorter spikes");
  CHECK(reads_of(rows({{0, 600}}), {.values = SeriesValues::sum, .period = k_minute}).values == Values{10});
  CHECK_HAS(series_fault(rows({{0, 600}}), k_sums), "has one point");
}

TEST_CASE("the meaning of the values comes from the file or the workload") {
  CHECK(reads_of(rows({{0, 60}, {60, 60}}, "units_per_second"), {}).values == Values{60, 60});
  CHECK_HAS(series_fault(rows({{0, 60}, {60, 60}}), {}), "sums or rates");
  CHECK_HAS(series_fault(rows({{0, 60}, {60, 60}}, "units_per_second"), k_sums), "contradicts");
}

TEST_CASE("a row of units adds to the titles") {
  const Measurement measurement =
      reads_of("time,writes,reads\n,units/s,units/s\n2027-03-15 00:00,1,\n2027-03-15 00:01,1,2\n", {});
  CHECK(measurement.values == Values{2});
  CHECK_HAS(notes_of(measurement), "leaves out 1m at the ends");
}

TEST_CASE("points come unordered, repeated and with gaps") {
  const std::string text = rows({{240, 50}, {0, 10}, {60, 5}, {60, 20}, {300, 60}});
  const Measurement filled = reads_of(text);
  CHECK(filled.values == Values{10, 20, 30, 40, 50, 60});
  CHECK_HAS(notes_of(filled), "1 repeated point");
  CHECK_HAS(notes_of(filled), "(2 of 6, at most 2m in a row)");
  CHECK(reads_of(text, {.values = SeriesValues::per_second, .gaps = Gaps::zero}).values ==
        Values{10, 20, 0, 0, 50, 60});
  CHECK(reads_of(rows({{53, 1}, {112, 2}, {174, 3}})).values == Values{1, 2, 3});
  CHECK_HAS(series_fault(rows({{0, 1}, {0, 2}, {60, 1}, {60, 2}})), "a column of its own");
}

TEST_CASE("sums whose period changes are refused") {
  std::vector<std::pair<int, int>> points;
  for (int minute = 0; minute < 400; minute += minute < 200 ? 5 : 1) points.emplace_back(minute * 60, 1);
  CHECK_HAS(series_fault(rows(points), k_sums), "every 1m, but every 5m");
}

TEST_CASE("seconds are summed to minutes, with the peak that this hides") {
  const Measurement measurement = reads_of(rows({{0, 120}, {30, 0}, {60, 30}, {90, 30}}), k_sums);
  CHECK(measurement.values == Values{2, 1});
  CHECK_HAS(notes_of(measurement), "the busiest 30s runs at 2 times");
}

TEST_CASE("the console's file is read by its labels") {
  const std::string text =
      "Id,m1,m2,m3\nStatusCode,Complete,Complete,Complete\nMessages,,,\n"
      "Full label,ConsumedWriteCapacityUnits,ConsumedReadCapacityUnits,ReadThrottleEvents\nLabel,a,b,c\n"
      "2027/03/15 00:00:00,60,120,\n2027/03/15 00:01:00,180,,4\n2027/03/15 00:02:00,60,240,3\n";
  const Measurement measurement = reads_of(text, k_sums);
  CHECK(measurement.values == Values{2, 0, 4});
  CHECK(measurement.throttle_events == 7);
  CHECK(reads_of(text, {.column = "M1", .values = SeriesValues::sum}).values == Values{1, 3, 1});
  CHECK_HAS(series_fault(text, {.column = "m9"}), "no column of numbers named 'm9'");
  CHECK_HAS(series_fault("time,a,b\n2027-03-15,1,2"), "choose among a and b");
  CHECK_HAS(series_fault(rows({{0, 1}}, "writes")), "no consumed read units");
}

TEST_CASE("pages of get-metric-data are joined") {
  const std::string label = "ConsumedReadCapacityUnits TableName=orders Stat=Sum Period=60";
  const std::string late = result(label, "01", 120);
  const std::string early = result(label, "00", 60);
  for (const std::string& text : {page(late) + page(early), fmt::format("[{},{}]", page(late), page(early)),
                                  page(fmt::format("{},{}", late, early))}) {
    CHECK(reads_of(text, {}).values == Values{1, 2});
  }
  CHECK_HAS(notes_of(reads_of(R"({"NextToken":"x","MetricDataResults":[)" + late + "]}", {})), "NextToken");
  CHECK_HAS(series_fault(page(R"({"Timestamps":[],"Values":[1]})")), "0 Timestamps but 1 Values");
}

TEST_CASE("a table, its index and their throttles are told apart") {
  const auto of = [](const char* metric, const char* target, int value) {
    return result(fmt::format("{} TableName={} Stat=Sum Period=60", metric, target), "00", value);
  };
  const std::string text =
      page(fmt::format("{},{},{},{}", of("ConsumedReadCapacityUnits", "max-writes", 60),
                       of("ConsumedReadCapacityUnits", "orders", 120),
                       of("ConsumedReadCapacityUnits", "orders GlobalSecondaryIndexName=by-day", 180),
                       of("ReadThrottleEvents", "orders GlobalSecondaryIndexName=by-day", 9)));
  CHECK(reads_of(text, {}).values == Values{2});
  CHECK(reads_of(text, {}).throttle_events == 0);
  CHECK(reads_of(text, {}, "by-day").values == Values{3});
  CHECK(reads_of(text, {}, "by-day").throttle_events == 9);
  CHECK_HAS(test::refusal([&] { reads_of(text, {}, "other"); }), "no consumed read units of 'orders/other'");
}

TEST_CASE("an empty sum of consumed units is idle, unless gaps are interpolated") {
  const std::string text =
      page(R"({"Label":"ConsumedReadCapacityUnits Stat=Sum Period=60","Timestamps":[]},)" +
           result("ConsumedWriteCapacityUnits", "00", 1));
  CHECK_HAS(series_fault(text, {.gaps = Gaps::interpolate}), "has no points");
  CHECK(reads_of(text, {}).values == Values{0});
}

TEST_CASE("where gaps are zero, so are a column's empty ends") {
  CHECK(reads_of("time,n\n2027-03-15 00:00,\n2027-03-15 00:01,60\n2027-03-15 00:02,\n",
                 {.values = SeriesValues::sum, .gaps = Gaps::zero})
            .values == Values{0, 1, 0});
}

TEST_CASE("get-metric-statistics gives its Sum, and never its Average") {
  const auto statistics = [](const char* fields) {
    return fmt::format(
        R"({{"Label":"ConsumedReadCapacityUnits","Datapoints":[)"
        R"({{"Timestamp":"2027-03-15T00:01:00Z",{0}}},{{"Timestamp":"2027-03-15T00:00:00Z",{0}}}]}})",
        fields);
  };
  CHECK(reads_of(statistics(R"("Average":0.5,"Sum":600)"), {}).values == Values{10, 10});
  CHECK_HAS(series_fault(statistics(R"("Average":0.5)")), "over single requests");
  CHECK_HAS(series_fault(statistics(R"("Maximum":4)")), "fetch the statistic Sum");
}

TEST_CASE("real traces are read") {
  const auto folder = test::shared_path("data/traffic/");
  if (!folder) return;
  struct Trace {
    const char* name;
    int period;
    std::size_t points;
    double peak;
  };
  for (const Trace& trace : {Trace{"nab-elb-requests-5min.csv", 5, 4032 + 8, 656},
                             {"nab-twitter-aapl-5min.csv", 5, 15902, 13479},
                             {"nab-nyc-taxi-30min.csv", 30, 10320, 39197},
                             {"nasa-http-1min.csv", 1, 38880, 405}}) {
    INFO(trace.name);
    const Measurement measurement = reads_of(DiskFiles().bytes(*folder + trace.name), k_sums);
    CHECK(measurement.period == trace.period);
    CHECK(measurement.values.size() == trace.points);
    CHECK(measurement.values.capacity() == trace.points);
    CHECK(std::ranges::max(measurement.values) * 60.0 * trace.period == Approx(trace.peak));
  }
  const auto shape = [&](const char* name) {
    return select_shape(series_in(DiskFiles(), *folder + name, {}), {});
  };
  CHECK(shape("azure-llm-code-1s.csv").values.size() == 58);  // 3,437 seconds from 3 seconds past a minute
  CHECK(shape("dynamodb-autoscaling-chart-reading.csv").values.front() == Approx(0.6));
  CHECK(shape("shape-get-metric-data.json").values == Values{96.85F});
  CHECK(shape("shape-get-metric-statistics.json").period == 60);
}

TEST_CASE("a Contributor Insights report gives the hottest key's share") {
  const auto read = [](const std::string& text) {
    return read_insights_report(decode("r.json", text, Quoting::hidden));
  };
  const KeyPopularity keys = read(R"({"AggregateValue":200,"ApproximateUniqueCount":40,"Contributors":[
      {"ApproximateAggregateValue":10},{"ApproximateAggregateValue":50}]})");
  CHECK(keys.hottest == 0.25);
  CHECK(keys.distinct == 40);
  CHECK_HAS(test::refusal([&] { read(R"({"AggregateValue":0,"Contributors":[]})"); }), "no activity");
  CHECK_HAS(test::refusal([&] { read(R"({"KeyLabels":["a","b"],"Contributors":[]})"); }), "single items");
}

}  // namespace ddbcap
