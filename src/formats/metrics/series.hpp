#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input/timestamp.hpp"
#include "model/location.hpp"
#include "model/measurement.hpp"
#include "model/table_id.hpp"
#include "model/units.hpp"

// Time series from CSV files and from CloudWatch. Every function throws InputError on bad input.
namespace ddbcap {

enum class Metric { unknown, consumed, provisioned, utilization, throttle_events };
enum class SeriesValues { sum, per_second };
enum class Gaps { interpolate, zero };

// The time that was asked for, in seconds since 1970.
struct SeriesWindow {
  std::int64_t from = 0;
  std::int64_t until = 0;
};

// What a file that names no window shows of it. A minute without requests has no point.
enum class WindowSign {
  filled,  // its points or rows nearly fill their span, which is then the window
  busy,    // they do, but for under a week and with no idle time, so the span may be one long job
  sparse,  // they leave most of it out, so the ends are probably left out too
  none,    // it is one short burst
};

// What a file may leave open, as the workload says it.
struct SeriesOptions {
  std::string column;
  std::optional<SeriesValues> values;
  std::optional<Duration> period;
  std::optional<Gaps> gaps;
  std::optional<SeriesWindow> window;
  std::optional<std::int64_t> created;  // the second at which the table was
  bool may_be_short = false;            // the series is only compared, and does not stand for a month
  std::string table;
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
  TableId table;
  std::string index;
  std::string statistic;  // Sum, Average, Maximum and so on
  std::optional<SeriesValues> values;
  std::optional<Duration> period;
  std::vector<Point> points;
  // The times that the whole file covers, of which this series may have only a part.
  std::int64_t first_second = 0;
  std::int64_t last_second = 0;
  std::int64_t row_step = 0;  // seconds between the rows of a CSV file that has empty cells
  std::optional<SeriesWindow> window;
  WindowSign window_sign = WindowSign::filled;
  bool is_partial = false;
  std::vector<std::string> notes;
};

// One series on an even grid, per second.
Measurement to_measurement(const RawSeries& series, const SeriesOptions& options);

// The same for a series whose unit does not matter.
Measurement to_shape(const RawSeries& series, const SeriesOptions& options);

// The series that gives a curve its shape. Its unit does not matter.
Measurement select_shape(const std::vector<RawSeries>& file, const SeriesOptions& options);

// The reads or writes of a table, or of its index.
struct SeriesTarget {
  TableId table;
  std::string index;
  Dimension dimension = Dimension::read;
};

// Finds the series of many tables in one file. It refers to the file.
class SeriesFinder {
public:
  explicit SeriesFinder(const std::vector<RawSeries>& file);

  Measurement consumed(const SeriesOptions& options, const SeriesTarget& target) const;

private:
  const std::vector<RawSeries>& m_file;
  std::map<std::string, std::vector<const RawSeries*>> m_by_table;
};

}  // namespace ddbcap
