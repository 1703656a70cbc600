#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/metrics/series_formats.hpp"
#include "input/diagnostics.hpp"
#include "input/node.hpp"
#include "input/quantity.hpp"
#include "model/limits.hpp"

namespace ddbcap {
namespace {

// Joins the pages and results that belong to one metric.
class CloudWatchReader {
public:
  explicit CloudWatchReader(const SeriesOptions& options)
      : m_options(options), m_times(options.timezone, options.dates.value_or(DateOrder::month_first)) {}

  void read_page(const Node& page) {
    if (page.is_list()) {
      for (const Node& inner : page.children) read_page(inner);
    } else if (page["Collected"].is_map()) {
      read_collected(page["Collected"]);
    } else if (page["MetricDataResults"].is_list()) {
      read_page(page["MetricDataResults"]);
      m_more_pages = !page["NextToken"].text.empty();
      m_has_messages |= !page["Messages"].children.empty();
    } else if (page["Timestamps"].is_list()) {
      read_result(page);
    } else if (page["Datapoints"].is_list()) {
      for (const Node& point : page["Datapoints"].children) read_datapoint(page["Label"].text, point);
    } else {
      throw InputError(
          page.at, "this JSON has neither MetricDataResults nor Datapoints",
          "give the whole output of `aws cloudwatch get-metric-data` or `get-metric-statistics`");
    }
  }

  std::vector<RawSeries> finish(const SourcePtr& file) {
    if (m_series.empty()) {
      throw InputError({file}, "CloudWatch returned no data points",
                       "check the table's name, the region and the times; minutes are kept for 15 days");
    }
    const std::optional<SeriesWindow> window = whole_window();
    look_for_window(m_series, true);
    for (RawSeries& series : m_series) {
      series.window = window;
      series.is_partial |= m_more_pages || m_has_messages;
      if (series.table.account.empty()) series.table.account = m_collected_in.account;
      if (series.table.region.empty()) series.table.region = m_collected_in.region;
      if (m_more_pages)
        series.notes.emplace_back("The last page has a NextToken, so part of the series is not in the file.");
    }
    note_assumed_zone(m_times, m_options, m_series);
    return std::move(m_series);
  }

private:
  // What collect-metrics writes before its results.
  void read_collected(const Node& collected) {
    const TableId place{collected["Account"].text, collected["Region"].text, ""};
    if (!m_collected_in.may_be(place))
      throw InputError(collected.at, "this file joins metrics of two accounts or regions",
                       "keep them in two files");
    m_collected_in = place;
    const auto second_of = [&](const Node& time) {
      const std::optional<std::int64_t> second = m_times.read(time.text);
      if (!second) refuse_series_time(time.is_null() ? collected.at : time.at, time.text);
      return *second;
    };
    m_windows.emplace_back(SeriesWindow{second_of(collected["StartTime"]), second_of(collected["EndTime"])},
                           collected.at);
  }

  // Time between two windows would pass for idle.
  std::optional<SeriesWindow> whole_window() {
    if (m_windows.empty()) return std::nullopt;
    std::ranges::sort(m_windows, {}, [](const auto& entry) { return entry.first.from; });
    SeriesWindow whole = m_windows.front().first;
    for (const auto& [window, at] : m_windows) {
      if (window.from > whole.until)
        throw InputError(at, "nothing was collected between this window and the one before it",
                         "join only files whose windows touch or overlap");
      whole.until = std::max(whole.until, window.until);
    }
    return whole;
  }

  RawSeries& series_for(const std::string& id, const std::string& label, const Location& at) {
    const auto [entry, is_new] = m_places.try_emplace({id, label}, m_series.size());
    if (is_new) {
      RawSeries series{.label = label.empty() ? id : label, .names = {id, label}, .at = at};
      apply_label(series.label, series);
      // Ids are often all that tells two results apart, as in read_sum and read_max.
      RawSeries by_id;
      apply_label(id, by_id);
      if (series.metric == Metric::unknown) series.metric = by_id.metric;
      if (!series.dimension) series.dimension = by_id.dimension;
      if (series.statistic.empty()) series.statistic = by_id.statistic;
      if (!series.values && series.statistic == by_id.statistic) series.values = by_id.values;
      m_series.push_back(std::move(series));
    }
    return m_series[entry->second];
  }

  void add(const Node& time, const Node& value, RawSeries& series) {
    if (value.is_null()) return;
    const std::optional<std::int64_t> second = m_times.read(time.text);
    if (!second) refuse_series_time(time.at, time.text);
    const std::optional<double> number = to_number(value.text);
    if (!number || *number < 0 || *number > limit::k_number) refuse_series_value(value.at, value.text);
    if (++m_points > limit::k_series_points) refuse_series_length(value.at);
    series.points.push_back({*second, *number});
  }

  void read_result(const Node& result) {
    const Node& status = result["StatusCode"];
    if (status.text == "InternalError" || status.text == "Forbidden") {
      throw InputError(status.at, fmt::format("CloudWatch could not give this metric: {}", status.text),
                       status.text == "Forbidden"
                           ? "fetch it again, with the permission cloudwatch:GetMetricData"
                           : "fetch it again");
    }
    const std::vector<Node>& times = result["Timestamps"].children;
    const std::vector<Node>& values = result["Values"].children;
    if (times.size() != values.size()) {
      throw InputError(
          result.at, fmt::format("this result has {} Timestamps but {} Values", times.size(), values.size()),
          "fetch it again, and save it unchanged");
    }
    RawSeries& series = series_for(result["Id"].text, result["Label"].text, result.at);
    // A later page completes it.
    series.is_partial = status.text == "PartialData" || !result["Messages"].children.empty();
    for (std::size_t i = 0; i < times.size(); ++i) add(times[i], values[i], series);
  }

  // Each statistic that was asked for is a series of its own.
  void read_datapoint(const std::string& label, const Node& point) {
    const Node* time = point.find("Timestamp");
    if (!time) throw InputError(point.at, "this data point has no Timestamp", "save the output unchanged");
    const auto add_statistic = [&](const Node& value) {
      RawSeries& series =
          series_for(value.key, label.empty() ? value.key : label + " " + value.key, value.key_at);
      add(*time, value, series);
    };
    for (const char* statistic : {"Sum", "Average", "Maximum", "Minimum", "SampleCount"}) {
      if (point[statistic].is_scalar()) add_statistic(point[statistic]);
    }
    for (const Node& percentile : point["ExtendedStatistics"].children) add_statistic(percentile);
  }

  const SeriesOptions& m_options;
  TimestampReader m_times;
  std::vector<RawSeries> m_series;
  std::map<std::pair<std::string, std::string>, std::size_t> m_places;
  std::size_t m_points = 0;
  TableId m_collected_in;
  std::vector<std::pair<SeriesWindow, Location>> m_windows;
  bool m_has_messages = false;
  bool m_more_pages = false;
};

}  // namespace

std::vector<RawSeries> read_cloudwatch_series(const SourcePtr& file, const SeriesOptions& options) {
  CloudWatchReader reader(options);
  for (const Node& page : parse_json_values(file)) reader.read_page(page);
  return reader.finish(file);
}

}  // namespace ddbcap
