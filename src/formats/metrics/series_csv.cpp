#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "formats/metrics/row_subjects.hpp"
#include "formats/metrics/series_formats.hpp"
#include "input/csv.hpp"
#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "model/limits.hpp"

namespace ddbcap {
namespace {

using Cell = CsvReader::Cell;
using Row = std::vector<Cell>;

constexpr std::size_t k_most_header_rows = 100;

bool starts_with_digit(std::string_view text) {
  return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

bool is_number(std::string_view text) {
  return to_cell_number(text, '.') || to_cell_number(text, ',');
}

bool is_time(std::string_view text) {
  return TimestampReader("", DateOrder::day_first).read(text) ||
         TimestampReader("", DateOrder::month_first).read(text);
}

bool means_missing(std::string_view text) {
  constexpr std::array<std::string_view, 8> k_words{"",     "na",   "n/a",    "#n/a",
                                                    "null", "none", "\u2013", "\u2014"};
  return std::ranges::contains(k_words, fold(text));
}

bool names_summary(std::string_view text) {
  constexpr std::array<std::string_view, 10> k_words{"total", "grandtotal", "subtotal", "sum", "average",
                                                     "avg",   "mean",       "max",      "min", "count"};
  const std::string folded = fold(text);
  return std::ranges::any_of(k_words, [&](auto word) { return folded.starts_with(word); });
}

// Most cells are whole numbers, which need none of the work that other spellings take.
bool read_whole_number(std::string_view text, double& value) {
  if (text.size() > 15) return false;
  std::int64_t whole = 0;
  for (const char c : text) {
    if (c < '0' || c > '9') return false;
    whole = whole * 10 + (c - '0');
  }
  value = static_cast<double>(whole);
  return true;
}

// A column's numbers, or words: only a column that has both is at fault.
struct Column {
  std::vector<RawSeries::Point> points;
  std::optional<Cell> first_word;
};

class SeriesCsv {
public:
  SeriesCsv(const SourcePtr& file, const SeriesOptions& options)
      : m_file(file), m_options(options), m_csv(file) {
    read_header();
  }

  std::vector<RawSeries> read() {
    TimestampReader times(m_options.timezone, m_options.dates ? *m_options.dates : evident_date_order());
    if (!m_header.empty()) m_subjects = RowSubjects(titles(), m_csv);
    std::vector<std::vector<Column>> by_subject(1, std::vector<Column>(m_width));
    const auto lines = static_cast<std::size_t>(m_file->line_at(m_file->text().size()));
    const std::size_t expected = m_subjects.any() ? 0 : std::min(lines, limit::k_series_points / m_width);

    for (const std::string_view text : m_rows_before_data) {
      if (const std::optional<std::int64_t> second = times.read(text)) add_empty_row(*second);
    }
    do {
      const std::optional<std::int64_t> second = times.read(time_text(m_csv));
      if (!second) {
        if (is_remark()) continue;
        refuse_series_time(m_csv.at(m_csv.cell(m_time_column)), time_text(m_csv));
      }
      const Row& row = m_csv.row();
      if (row.size() > m_width) refuse_extra_cell();
      const std::size_t points_before = m_points;
      const std::size_t subject = m_subjects.any() ? m_subjects.place_of(m_csv) : 0;
      if (subject == by_subject.size()) {
        if (by_subject.size() * m_width > limit::k_series_points) refuse_series_length(m_csv.at(row.front()));
        by_subject.emplace_back(m_width);
      }
      std::vector<Column>& columns = by_subject[subject];
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (holds_no_values(i) || row[i].text.empty()) continue;
        if (columns[i].points.empty()) columns[i].points.reserve(expected);
        add(*second, row[i], columns[i]);
      }
      if (m_points == points_before)
        add_empty_row(*second);
      else
        ++m_rows_with_values;
    } while (m_csv.next());
    std::vector<RawSeries> file;
    for (std::size_t subject = 0; subject < by_subject.size(); ++subject)
      file.append_range(name_columns(std::move(by_subject[subject]), subject) | std::views::as_rvalue);
    // Empty rows show the window.
    if (m_empty_rows.empty()) look_for_window(file, false);
    share_row_times(file);
    note_assumed_zone(times, m_options, file);
    return file;
  }

private:
  // A date wins over a number that could be a time, as many counts could.
  static std::optional<std::size_t> time_column_of(const Row& row) {
    for (const bool numeric : {false, true}) {
      const auto found = std::ranges::find_if(
          row, [&](const Cell& cell) { return is_number(cell.text) == numeric && is_time(cell.text); });
      if (found != row.end()) return found - row.begin();
    }
    return std::nullopt;
  }

  // Stops at the first row of data. A title such as "Exported,2027-03-01" has a time too, but no value.
  void read_header() {
    while (m_csv.next() && m_header.size() < k_most_header_rows) {
      const Row& row = m_csv.row();
      const std::optional<std::size_t> column = time_column_of(row);
      if (!column) {
        m_header.push_back(row);
        m_rows_before_data.clear();
        continue;
      }
      const auto is_value = [&](const Cell& cell) { return &cell != &row[*column] && is_number(cell.text); };
      if (std::ranges::any_of(row, is_value) || (*column == 0 && row.size() > 1)) {
        start_data(*column);
        return;
      }
      if (row.size() == 1) m_rows_before_data.push_back(row.front().text);
    }
    const auto data =
        std::ranges::find_if(m_header, [](const Row& row) { return starts_with_digit(row[0].text); });
    if (data != m_header.end() && data->size() > 1)
      refuse_series_time(m_csv.at(data->front()), data->front().text);
    throw InputError(
        {m_file, data == m_header.end() ? 0 : data->front().offset},
        "no row of this file has both a time and a value",
        "write rows like 2027-03-01T09:30:00Z,1200, with commas, semicolons or tabs between cells");
  }

  void start_data(std::size_t time_column) {
    m_time_column = time_column;
    const std::string_view after = m_csv.cell(time_column + 1).text;
    m_clock_apart = after.contains(':') && is_time(fmt::format("{} {}", m_csv.cell(time_column).text, after));
    if (!m_header.empty() && time_column < m_header.back().size()) {
      const Row& last = m_header.back();
      if (last.size() > 1 && starts_with_digit(last[time_column].text)) {
        refuse_series_time(m_csv.at(last[time_column]), last[time_column].text);
      }
    }
    // A row with one cell is a title, and names no column.
    std::erase_if(m_header, [](const Row& row) { return row.size() < 2; });
    for (const Row& row : m_header) m_width = std::max(m_width, row.size());
    if (m_header.empty()) m_width = m_csv.row().size();
    m_width = std::max(m_width, time_column + 1);
  }

  bool holds_time(std::size_t column) const {
    return column == m_time_column || (m_clock_apart && column == m_time_column + 1);
  }

  bool holds_no_values(std::size_t column) const { return holds_time(column) || m_subjects.uses(column); }

  std::string_view time_text(const CsvReader& csv) {
    if (!m_clock_apart) return csv.cell(m_time_column).text;
    m_joined_time = fmt::format("{} {}", csv.cell(m_time_column).text, csv.cell(m_time_column + 1).text);
    return m_joined_time;
  }

  DateOrder evident_date_order() {
    TimestampReader day_first("", DateOrder::day_first);
    TimestampReader month_first("", DateOrder::month_first);
    bool matters = false;
    CsvReader ahead = m_csv;
    do {
      const std::optional<std::int64_t> by_day = day_first.read(time_text(ahead));
      const std::optional<std::int64_t> by_month = month_first.read(time_text(ahead));
      if (by_day.has_value() != by_month.has_value())
        return by_day ? DateOrder::day_first : DateOrder::month_first;
      matters = matters || by_day != by_month;
    } while (day_first.used_order() && ahead.next());
    if (!matters) return DateOrder::day_first;
    throw InputError(
        m_csv.at(m_csv.cell(m_time_column)),
        quote(time_text(m_csv)) + " could have the day or the month first, and no other row tells",
        "add `dates: day-first` or `dates: month-first` beside `file`, or write dates like 2027-03-01");
  }

  // A total, a footnote, or the header again where files were joined.
  bool is_remark() const {
    const Row& row = m_csv.row();
    const Cell& first = *std::ranges::find_if(row, [](const Cell& cell) { return !cell.text.empty(); });
    if (names_summary(first.text) || names_summary(m_csv.cell(m_time_column).text)) return true;
    if (first.text.starts_with('#') && !first.text.starts_with("###")) return true;
    return std::ranges::none_of(
        row, [](const Cell& cell) { return starts_with_digit(cell.text) || is_number(cell.text); });
  }

  [[noreturn]] void refuse_extra_cell() const {
    throw InputError(
        m_csv.at(m_csv.row()[m_width]),
        fmt::format("this row has {} cells, but the file has {} columns", m_csv.row().size(), m_width),
        "give every column a title, and put quotes around a number that holds the separator");
  }

  // Settled once for the whole file, by the first number that can be read in only one way.
  char decimal_mark(const Cell& cell) {
    if (m_decimal_mark) return *m_decimal_mark;
    if (cell.text.find_first_of(".,") == std::string_view::npos || !is_number(cell.text)) return '.';
    CsvReader ahead = m_csv;
    do {
      for (std::size_t i = 0; i < ahead.row().size() && !m_decimal_mark; ++i) {
        if (!holds_no_values(i)) m_decimal_mark = evident_decimal_mark(ahead.row()[i].text);
      }
    } while (!m_decimal_mark && ahead.next());
    const bool has_comma = cell.text.contains(',');
    if (!m_decimal_mark && (m_csv.separator() == ';' || (m_csv.separator() != ',' && has_comma))) {
      throw InputError(
          m_csv.at(cell),
          quote(cell.text) + " could have a decimal mark or a thousands separator, and no other row tells",
          "save the numbers without thousands separators, or with other than three decimals");
    }
    m_decimal_mark = m_decimal_mark.value_or('.');
    return *m_decimal_mark;
  }

  void add(std::int64_t second, const Cell& cell, Column& column) {
    double value = 0;
    if (!read_whole_number(cell.text, value)) {
      const std::optional<double> number = to_cell_number(cell.text, decimal_mark(cell));
      if (!number && means_missing(cell.text)) return;
      if (!number || *number < 0 || *number > limit::k_number) {
        if (!column.points.empty()) refuse_series_value(m_csv.at(cell), cell.text);
        if (!column.first_word) column.first_word = cell;
        return;
      }
      value = *number;
    }
    if (column.first_word) refuse_series_value(m_csv.at(*column.first_word), column.first_word->text);
    if (++m_points > limit::k_series_points) refuse_series_length(m_csv.at(cell));
    column.points.push_back({second, value});
  }

  void add_empty_row(std::int64_t second) {
    if (m_empty_rows.size() >= limit::k_series_points) refuse_series_length(m_csv.at(m_csv.row().front()));
    m_empty_rows.push_back({second, 0});
  }

  // A column with empty cells cannot tell its own period and span, but the rows can.
  void share_row_times(std::vector<RawSeries>& file) const {
    const auto is_full = [&](const RawSeries& series) { return series.points.size() == m_rows_with_values; };
    if (m_empty_rows.empty() && std::ranges::all_of(file, is_full)) return;
    std::vector<RawSeries::Point> rows = m_empty_rows;
    for (const RawSeries& series : file) rows.insert(rows.end(), series.points.begin(), series.points.end());
    std::ranges::sort(rows, {}, &RawSeries::Point::second);
    rows.erase(std::ranges::unique(rows, {}, &RawSeries::Point::second).begin(), rows.end());
    if (rows.size() < 2) return;
    const std::int64_t step = usual_step(rows);
    for (RawSeries& series : file) {
      series.first_second = rows.front().second;
      series.last_second = rows.back().second;
      series.row_step = step;
    }
  }

  // A row of units under the titles has nothing, or a unit of its own, in the time's column.
  const Row& titles() const {
    const Row& last = m_header.back();
    const std::string_view over_time = m_time_column < last.size() ? last[m_time_column].text : "";
    const bool is_units =
        over_time.empty() || over_time == "-" || over_time.starts_with('(') || over_time.starts_with('[');
    return is_units && m_header.size() > 1 ? m_header[m_header.size() - 2] : last;
  }

  // Any header row may name a column, as the console's Id does. It has the metric's full name in another.
  RawSeries name_column(std::size_t column, std::size_t subject) const {
    RawSeries series{.at = {m_file}};
    std::string description;
    for (const Row& row : m_header) {
      if (column >= row.size() || row[column].text.empty()) continue;
      const std::string& name = series.names.emplace_back(row[column].text);
      series.is_partial |= fold(row.front().text) == "statuscode" && name != "Complete";
      if (&row >= &titles() || names_cloudwatch_metric(name)) description += name + " ";
      if (&row > &titles() && !series.label.empty()) continue;
      series.label = name;
      series.at = m_csv.at(row[column]);
    }
    m_subjects.any() ? m_subjects.describe(subject, description, series) : apply_label(description, series);
    series.names.push_back(std::to_string(column + 1));
    if (series.label.empty()) series.label = fmt::format("column {}", column + 1);
    series.names.push_back(series.label);
    return series;
  }

  std::vector<RawSeries> name_columns(std::vector<Column> columns, std::size_t subject) const {
    std::vector<RawSeries> file;
    std::optional<Cell> word;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].first_word) word = columns[i].first_word;
      if (holds_no_values(i) || columns[i].first_word) continue;
      const bool untitled = m_header.empty() || i >= titles().size() || titles()[i].text.empty();
      const bool numbers_the_rows = untitled && !m_header.empty() && i < m_time_column;
      if (numbers_the_rows || (untitled && columns[i].points.empty())) continue;
      file.push_back(name_column(i, subject));
      file.back().points = std::move(columns[i].points);
    }
    if (m_points == 0 && word) refuse_series_value(m_csv.at(*word), word->text);
    if (file.empty())
      throw InputError({m_file}, "this file has times but no values", "add a column of values");
    return file;
  }

  SourcePtr m_file;
  const SeriesOptions& m_options;
  CsvReader m_csv;
  std::vector<Row> m_header;
  RowSubjects m_subjects;
  std::vector<std::string_view> m_rows_before_data;  // times with only empty cells beside them
  std::vector<RawSeries::Point> m_empty_rows;
  std::size_t m_rows_with_values = 0;
  std::size_t m_width = 0;
  std::size_t m_time_column = 0;
  bool m_clock_apart = false;  // the time of day has the column after the date's
  std::string m_joined_time;
  std::optional<char> m_decimal_mark;
  std::size_t m_points = 0;
};

}  // namespace

std::vector<RawSeries> read_csv_series(const SourcePtr& file, const SeriesOptions& options) {
  return SeriesCsv(file, options).read();
}

}  // namespace ddbcap
