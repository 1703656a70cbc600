#include "formats/metrics/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "formats/metrics/series_formats.hpp"
#include "input/csv.hpp"
#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "model/limits.hpp"
#include "model/table.hpp"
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

Candidates all_of(const std::vector<RawSeries>& file) {
  Candidates all;
  for (const RawSeries& series : file) all.push_back(&series);
  return all;
}

// Every series, or those that `column` names.
Candidates candidates_in(Candidates all, const std::vector<RawSeries>& file, const SeriesOptions& options) {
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
  if (candidates.front()->table.account != candidates.back()->table.account)
    throw InputError(place_of(file, options), file.front().at.path() + " has this table in several accounts",
                     "give the table its `account`");
  throw InputError(
      place_of(file, options),
      fmt::format("{} has {} series that could be meant", file.front().at.path(), candidates.size()),
      name_a_column(column_names(candidates)));
}

bool could_be_consumed(const RawSeries& series, Dimension dimension) {
  return (series.metric == Metric::consumed || series.metric == Metric::unknown) &&
         series.dimension.value_or(dimension) == dimension;
}

Candidates beside(const RawSeries& consumed, Candidates all, Metric metric, Dimension dimension) {
  std::erase_if(all, [&](const RawSeries* series) {
    return series->metric != metric || series->table != consumed.table || series->index != consumed.index ||
           series->dimension.value_or(dimension) != dimension;
  });
  return all;
}

std::optional<double> mean_capacity(Candidates provisioned) {
  std::erase_if(provisioned, [](const RawSeries* series) {
    return series->points.empty() || !series->dimension || series->values != SeriesValues::per_second;
  });
  prefer(provisioned, [](const RawSeries& series) { return series.statistic == "Average"; });
  if (provisioned.empty()) return std::nullopt;
  const std::vector<RawSeries::Point>& points = provisioned.front()->points;
  const auto add = [](double sum, const RawSeries::Point& point) { return sum + point.value; };
  return std::ranges::fold_left(points, 0.0, add) / static_cast<double>(points.size());
}

void refuse_what_is_no_load(const RawSeries& series, const Location& at) {
  if (series.metric != Metric::provisioned && series.metric != Metric::utilization) return;
  throw InputError(
      at,
      fmt::format("{} is {}, not the load", quote(series.label),
                  series.metric == Metric::provisioned ? "provisioned capacity" : "a utilization"),
      "give the consumed units; to reserve for the capacity that you have, give your bill to `ddbcap bill`");
}

InputError lacks_table(const Candidates& all, const std::string& name, const Location& at) {
  std::set<std::string> names;
  for (const RawSeries* series : all) names.insert(series->table.name);
  names.erase("");
  return {at, fmt::format("{} has no series of the table {}", all.front()->at.path(), quote(name)),
          names.empty() ? "remove `table`, since the file names none"
                        : suggest(name, {names.begin(), names.end()})};
}

void refuse_another_account(const RawSeries& series, const TableId& table, const Location& at) {
  if (table.may_be({series.table.account, "", ""})) return;
  throw InputError(
      at,
      fmt::format("{} has no series of {} in the account {}", series.at.path(), quote(table.name),
                  quote(table.account)),
      fmt::format("correct the table's `account`, or to use that of {}, write {{file: ..., table: {}}}",
                  series.table.account, series.table.name.empty() ? "NAME" : series.table.name));
}

// The workload may call `prod-orders` just `orders`.
void refuse_another_table(const RawSeries& series, const SeriesTarget& target, const Candidates& all,
                          const Location& at) {
  const std::string& name = series.table.name;
  const bool is_alone =
      std::ranges::all_of(all, [&](const RawSeries* other) { return other->table.name == name; });
  if (name.empty() || name == target.table.name || (is_alone && fold(name).contains(fold(target.table.name))))
    return;
  const auto alike = std::ranges::find(all, bare_spelling(target.table.name), [](const RawSeries* other) {
    return bare_spelling(other->table.name);
  });
  throw InputError(
      at, fmt::format("{} has no series of the table {}", series.at.path(), quote(target.table.name)),
      fmt::format("give the table its `source_name`, or to use another's, write {{file: ..., table: {}}}",
                  alike == all.end() ? name : (*alike)->table.name));
}

// ThrottledRequests repeats what the read and write events say, so it counts only in their absence.
double throttle_events_in(Candidates throttles) {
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
  Candidates candidates = candidates_in(all_of(file), file, options);
  if (!options.table.empty()) {
    const auto is_its = [&](const RawSeries& series) { return series.table.name == options.table; };
    prefer(candidates, is_its);
    if (!is_its(*candidates.front())) throw lacks_table(candidates, options.table, place_of(file, options));
    prefer(candidates, [](const RawSeries& series) { return series.index.empty(); });
  }
  prefer(candidates, [](const RawSeries& series) { return !series.points.empty(); });
  prefer(candidates, [](const RawSeries& series) {
    return series.metric == Metric::consumed || series.metric == Metric::unknown;
  });
  const RawSeries& series = *the_one(candidates, file, options);
  // A utilization has the shape of the load, though not its level.
  if (options.column.empty() && series.metric == Metric::provisioned)
    refuse_what_is_no_load(series, place_of(file, options));
  return to_shape(series, options);
}

SeriesFinder::SeriesFinder(const std::vector<RawSeries>& file) : m_file(file) {
  for (const RawSeries& series : file) m_by_table[series.table.name].push_back(&series);
}

Measurement SeriesFinder::consumed(const SeriesOptions& options, const SeriesTarget& target) const {
  const auto& [table, index, dimension] = target;
  const Location at = place_of(m_file, options);
  const auto own = m_by_table.find(options.table.empty() ? table.name : options.table);
  if (own == m_by_table.end() && !options.table.empty()) throw lacks_table(all_of(m_file), options.table, at);
  const Candidates all = own != m_by_table.end() && options.column.empty() ? own->second : all_of(m_file);
  Candidates candidates = candidates_in(all, m_file, options);
  const std::vector<std::string> offered = column_names(candidates);
  if (own != m_by_table.end())
    prefer(candidates, [&](const RawSeries& series) { return series.table.name == own->first; });
  prefer(candidates, [&](const RawSeries& series) { return series.table.account == table.account; });
  prefer(candidates, [&](const RawSeries& series) { return series.table.region == table.region; });
  prefer(candidates, [&](const RawSeries& series) { return could_be_consumed(series, dimension); });
  prefer(candidates, [&](const RawSeries& series) { return series.index == index; });
  prefer(candidates, [&](const RawSeries& series) { return series.dimension == dimension; });
  // A column that the workload names is used whatever table and dimension its label says.
  const RawSeries& first = *candidates.front();
  const bool other_index = first.index != index && !(first.index.empty() && first.table.name.empty());
  if (options.column.empty() && (!could_be_consumed(first, dimension) || other_index)) {
    throw InputError(at,
                     fmt::format("{} has no consumed {} units of {}", first.at.path(), name_of(dimension),
                                 quote(index.empty() ? table.name : table.name + "/" + index)),
                     "fetch that metric, or " + name_a_column(offered));
  }
  if (options.column.empty() && options.table.empty()) {
    refuse_another_table(first, target, all, at);
    refuse_another_account(first, table, at);
  }
  const RawSeries& series = *the_one(candidates, m_file, options);
  refuse_what_is_no_load(series, at);
  Measurement result = to_measurement(series, options);
  if (!series.table.name.empty() && !series.table.may_be(table)) {
    result.notes.push_back(fmt::format("The series of table {}{} is used for {}.", quote(series.table.name),
                                       series.table.region.empty() ? "" : " in " + series.table.region,
                                       quote(table.name)));
  }
  result.throttle_events = throttle_events_in(beside(series, all, Metric::throttle_events, dimension));
  result.recorded_capacity = mean_capacity(beside(series, all, Metric::provisioned, dimension));
  return result;
}

}  // namespace ddbcap
