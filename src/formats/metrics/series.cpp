#include "formats/metrics/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/metrics/series_formats.hpp"
#include "input/csv.hpp"
#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

using Candidates = std::vector<const RawSeries*>;

Location place_of(const std::vector<RawSeries>& file, const SeriesOptions& options) {
  return options.at.file ? options.at : file.front().at;
}

// What to write for `column`: the label, unless another series has it too.
std::vector<std::string> column_names(const Candidates& candidates) {
  std::map<std::string_view, int> uses;
  for (const RawSeries* series : candidates) ++uses[series->label];
  std::vector<std::string> names;
  for (const RawSeries* series : candidates) {
    names.push_back(uses[series->label] > 1 && !series->names.empty() ? series->names.front()
                                                                      : series->label);
  }
  return names;
}

std::string name_a_column(const std::vector<std::string>& names) {
  return "write {file: ..., column: NAME} to choose among " + show_list(names, 12);
}

// Keeps those that pass, unless none does.
template <class Test>
void prefer(Candidates& candidates, Test passes) {
  if (std::ranges::none_of(candidates, [&](const RawSeries* series) { return passes(*series); })) return;
  std::erase_if(candidates, [&](const RawSeries* series) { return !passes(*series); });
}

// Every series, or those that `column` names.
Candidates candidates_in(const std::vector<RawSeries>& file, const SeriesOptions& options) {
  Candidates all;
  for (const RawSeries& series : file) all.push_back(&series);
  if (options.column.empty()) return all;
  Candidates named;
  std::ranges::copy_if(all, std::back_inserter(named), [&](const RawSeries* series) {
    return std::ranges::contains(series->names, fold(options.column), fold);
  });
  if (!named.empty()) return named;
  throw InputError(
      place_of(file, options),
      fmt::format("{} has no column of numbers named {}", file.front().at.path(), quote(options.column)),
      suggest(options.column, column_names(all)));
}

const RawSeries* the_one(Candidates candidates, const std::vector<RawSeries>& file,
                         const SeriesOptions& options) {
  prefer(candidates, [](const RawSeries& series) { return series.metric == Metric::consumed; });
  prefer(candidates, [](const RawSeries& series) { return series.statistic.empty() || series.values; });
  if (candidates.size() == 1) return candidates.front();
  throw InputError(
      place_of(file, options),
      fmt::format("{} has {} series that could be meant", file.front().at.path(), candidates.size()),
      name_a_column(column_names(candidates)));
}

bool could_be_consumed(const RawSeries& series, Dimension dimension) {
  return (series.metric == Metric::consumed || series.metric == Metric::unknown) &&
         series.dimension.value_or(dimension) == dimension;
}

// ThrottledRequests repeats what the read and write events say, so it counts only in their absence.
double throttle_events_beside(const RawSeries& consumed, const std::vector<RawSeries>& file,
                              Dimension dimension) {
  Candidates throttles;
  for (const RawSeries& series : file) {
    if (series.metric == Metric::throttle_events && series.table == consumed.table &&
        series.index == consumed.index && series.dimension.value_or(dimension) == dimension) {
      throttles.push_back(&series);
    }
  }
  prefer(throttles, [](const RawSeries& series) { return series.dimension.has_value(); });
  prefer(throttles, [](const RawSeries& series) { return series.statistic == "Sum"; });
  std::map<std::int64_t, double> events_at;
  for (const RawSeries* series : throttles) {
    for (const auto& [second, events] : series->points) {
      if (events > 0) events_at[second] = std::max(events_at[second], events);
    }
  }
  double total = 0;
  for (const auto& entry : events_at) total += entry.second;
  return total;
}

}  // namespace

void refuse_series_value(const Location& at, std::string_view text) {
  const std::optional<double> number = to_cell_number(text, evident_decimal_mark(text).value_or('.'));
  if (number && *number < 0)
    throw InputError(at, quote(text) + " is negative", "give the load itself, not its change");
  if (number && *number > limit::k_number) {
    throw InputError(at, fmt::format("{} is past the limit of {}", quote(text), show_count(limit::k_number)),
                     "correct the value, or leave it out");
  }
  throw InputError(
      at, quote(text) + (number ? " has another decimal mark than the rest of the file" : " is not a number"),
      "write it like 1234.5, or leave it out where it is unknown");
}

void refuse_series_time(const Location& at, std::string_view text) {
  throw InputError(at, text.empty() ? "this row has no time" : quote(text) + " is not a date and time",
                   "write it like 2027-03-01T09:30:00Z, with any zone as an offset such as +01:00");
}

void refuse_series_length(const Location& at) {
  throw InputError(
      at, fmt::format("more than the limit of {} points in one file", show_number(limit::k_series_points)),
      "give each table a file of its own, or use a longer period");
}

void note_assumed_zone(const TimestampReader& times, const SeriesOptions& options,
                       std::vector<RawSeries>& file) {
  if (!times.used_zone() || !options.timezone.empty()) return;
  for (RawSeries& series : file) {
    series.notes.emplace_back(
        "The times have no zone and are read as UTC; set `timezone` if they are local.");
  }
}

Measurement select_shape(const std::vector<RawSeries>& file, const SeriesOptions& options) {
  Candidates candidates = candidates_in(file, options);
  prefer(candidates, [](const RawSeries& series) { return !series.points.empty(); });
  prefer(candidates, [](const RawSeries& series) {
    return series.metric == Metric::consumed || series.metric == Metric::unknown;
  });
  return to_shape(*the_one(candidates, file, options), options);
}

Measurement select_consumed(const std::vector<RawSeries>& file, const SeriesOptions& options,
                            const std::string& table, const std::string& index, Dimension dimension) {
  Candidates candidates = candidates_in(file, options);
  const std::vector<std::string> offered = column_names(candidates);
  prefer(candidates, [&](const RawSeries& series) { return series.table == table; });
  prefer(candidates, [&](const RawSeries& series) { return could_be_consumed(series, dimension); });
  prefer(candidates, [&](const RawSeries& series) { return series.index == index; });
  prefer(candidates, [&](const RawSeries& series) { return series.dimension == dimension; });
  // A column that the workload names is used whatever its label says.
  const RawSeries& first = *candidates.front();
  const bool other_index = first.index != index && !(first.index.empty() && first.table.empty());
  if (options.column.empty() && (!could_be_consumed(first, dimension) || other_index)) {
    throw InputError(place_of(file, options),
                     fmt::format("{} has no consumed {} units of {}", first.at.path(), name_of(dimension),
                                 quote(index.empty() ? table : table + "/" + index)),
                     "fetch that metric, or " + name_a_column(offered));
  }
  const RawSeries& series = *the_one(candidates, file, options);
  Measurement result = to_measurement(series, options);
  if (!series.table.empty() && series.table != table) {
    result.notes.push_back(
        fmt::format("The series of table {} is used for {}.", quote(series.table), quote(table)));
  }
  result.throttle_events = throttle_events_beside(series, file, dimension);
  return result;
}

}  // namespace ddbcap
