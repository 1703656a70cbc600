#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "input/timestamp.hpp"
#include "model/location.hpp"
#include "model/measurement.hpp"
#include "model/units.hpp"

// Time series from CSV files and from CloudWatch. Every function throws InputError on bad input.
namespace ddbcap {

enum class Metric { unknown, consumed, provisioned, throttle_events };
enum class SeriesValues { sum, per_second };
enum class Gaps { interpolate, zero };

// What a file may leave open, as the workload says it.
struct SeriesOptions {
  std::string column;
  std::optional<SeriesValues> values;
  std::optional<Duration> period;
  Gaps gaps = Gaps::interpolate;
  std::string timezone;  // of times that carry none; UTC when empty
  std::optional<DateOrder> dates;
  Location at;  // where the workload names the file
};

// One column or metric, as the file has it.
struct RawSeries {
  struct Point {
    std::int64_t second;  // since 1970, UTC
    double value;
  };

  std::string label;
  std::vector<std::string> names;  // all that `column` may call it, such as its Id
  Location at;
  // As far as the file says:
  Metric metric = Metric::unknown;
  std::optional<Dimension> dimension;
  std::string table;
  std::string index;
  std::string statistic;  // Sum, Average, Maximum and so on
  std::optional<SeriesValues> values;
  std::optional<Duration> period;
  std::vector<Point> points;
  // The times that the whole file covers, of which this series may have only a part.
  std::int64_t first_second = 0;
  std::int64_t last_second = 0;
  std::int64_t row_step = 0;  // seconds between the rows of a CSV file that has empty cells
  std::vector<std::string> notes;
};

// One series on an even grid, per second.
Measurement to_measurement(const RawSeries& series, const SeriesOptions& options);

// The same for a series whose unit does not matter.
Measurement to_shape(const RawSeries& series, const SeriesOptions& options);

// The series that gives a curve its shape. Its unit does not matter.
Measurement select_shape(const std::vector<RawSeries>& file, const SeriesOptions& options);

// The units that a table, or its index, consumed. `index` is empty for the table.
Measurement select_consumed(const std::vector<RawSeries>& file, const SeriesOptions& options,
                            const std::string& table, const std::string& index, Dimension dimension);

}  // namespace ddbcap
