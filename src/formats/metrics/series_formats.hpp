#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/metrics/series.hpp"

// The readers of series, and what they share.
namespace ddbcap {

std::vector<RawSeries> read_csv_series(const SourcePtr& file, const SeriesOptions& options);
std::vector<RawSeries> read_cloudwatch_series(const SourcePtr& file, const SeriesOptions& options);

// Fills in what a column's title or a metric's label says: `consumed_wcu_per_s`, or
// `ConsumedReadCapacityUnits TableName=orders GlobalSecondaryIndexName=by-status Stat=Sum Period=60`.
void apply_label(std::string_view label, RawSeries& series);

// Whether the label has the name that CloudWatch gives one of DynamoDB's capacity or throttle metrics.
bool names_cloudwatch_metric(std::string_view label);

// The seconds between neighbours, among two or more different times in rising order.
std::int64_t usual_step(std::span<const RawSeries::Point> points);

// Gives each series the span of the whole file, and what that shows of the window. `lists_idle_series` is
// for a format that has a series even where it has no point.
void look_for_window(std::vector<RawSeries>& file, bool lists_idle_series);

// Each is the error for a value that no series can hold.
[[noreturn]] void refuse_series_value(const Location& at, std::string_view text);
[[noreturn]] void refuse_series_time(const Location& at, std::string_view text);
[[noreturn]] void refuse_series_length(const Location& at);

// Says in each series' notes how times without a zone were read, unless the workload chose.
void note_assumed_zone(const TimestampReader& times, const SeriesOptions& options,
                       std::vector<RawSeries>& file);

}  // namespace ddbcap
