#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "formats/metrics/series_formats.hpp"
#include "input/clock.hpp"
#include "input/diagnostics.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

using Point = RawSeries::Point;

std::string show_seconds(std::int64_t seconds) {
  return show(Duration(static_cast<double>(seconds)));
}

std::string show_instant(std::int64_t second) {
  return show_date_time(second / 60) + "Z";
}

// Collectors that run once a minute are a few seconds early or late.
std::int64_t without_jitter(std::int64_t step) {
  const std::int64_t minutes = (step + 30) / 60;
  return minutes > 0 && std::abs(step - minutes * 60) < 15 ? minutes * 60 : step;
}

// Calls visit(step, count, from) for each run of `count` equal steps that starts at the time `from`.
template <class Visit>
void for_each_run(std::span<const Point> points, Visit visit) {
  for (std::size_t first = 1, end = 1; first < points.size(); first = end) {
    const std::int64_t step = points[first].second - points[first - 1].second;
    while (end < points.size() && points[end].second - points[end - 1].second == step) ++end;
    visit(without_jitter(step), end - first, points[first - 1].second);
  }
}

// Lays one series' points on an even grid, noting each choice that moves a result.
class Grid {
public:
  Grid(const RawSeries& series, const SeriesOptions& options, SeriesValues values)
      : m_series(series), m_options(options), m_sums(values == SeriesValues::sum), m_points(series.points) {
    m_result.notes = series.notes;
    m_result.is_partial = series.is_partial;
    m_omits_idle_time = m_sums && series.metric == Metric::consumed;
    m_gaps = options.gaps.value_or(m_omits_idle_time ? Gaps::zero : Gaps::interpolate);
  }

  Measurement build() {
    start_at_creation();
    keep_within_window();
    if (m_points.empty() && m_gaps == Gaps::zero) {
      const std::int64_t first = m_series.last_second > 0 ? m_series.first_second : k_default_start * 60;
      m_ordered = {{window() ? window()->from : first, 0}};
      m_result.notes.emplace_back(
          "The series has no points, which is how CloudWatch shows that there was no traffic.");
      m_points = m_ordered;
      m_sums = false;  // nothing is nothing over any period
    }
    if (m_points.empty()) {
      refuse("has no points",
             "check the names and times it was fetched with; if the table was idle, add `gaps: zero` beside "
             "`file`");
    }
    put_in_order();
    m_step = choose_step();
    extend_over_file();
    m_slot = std::max<std::int64_t>(m_step, 60);
    m_result.start = m_points.front().second / 60;
    m_result.period = static_cast<int>(m_slot / 60);
    refuse_long_span();
    fill();
    note_resolution();
    return std::move(m_result);
  }

private:
  [[noreturn]] void refuse(const std::string& fault, std::string remedy) const {
    throw InputError(m_series.at, quote(m_series.label) + " " + fault, std::move(remedy));
  }

  const std::optional<SeriesWindow>& window() const { return m_window; }

  // A table is not idle before it exists. Points from before that are of another table of its name.
  void start_at_creation() {
    m_window = m_options.window ? m_options.window : m_series.window;
    if (m_options.window || !m_window || !m_options.created) return;
    const std::int64_t created = *m_options.created / 60 * 60;
    const auto is_earlier = [&](const Point& point) {
      return point.second < created - 3600 && point.value > 0;
    };
    if (created <= m_window->from || created >= m_window->until || std::ranges::any_of(m_points, is_earlier))
      return;
    m_window->from = created;
    m_result.notes.push_back(
        fmt::format("The table was created at {}, so the series starts then.", show_instant(created)));
  }

  void keep_within_window() {
    if (!m_options.window) return;
    m_within = m_series.points;
    std::erase_if(m_within, [&](const Point& point) {
      return point.second < window()->from || point.second >= window()->until;
    });
    if (m_within.empty() && !m_points.empty())
      refuse("has no points between `from` and `until`", "check those two times");
    m_points = m_within;
  }

  // The first and the last second that a point could have had.
  std::pair<std::int64_t, std::int64_t> span() {
    constexpr auto k_day_seconds = static_cast<std::int64_t>(k_day.count());
    constexpr const char* k_give_window =
        "add `from` and `until` beside `file`, with the times that it was fetched for";
    if (window()) return {window()->from, window()->until - 1};
    const std::int64_t first = m_series.first_second;
    const std::int64_t last = m_series.last_second;
    if (!m_omits_idle_time || m_gaps != Gaps::zero || m_series.window_sign == WindowSign::filled)
      return {first, last};
    if (m_series.window_sign != WindowSign::sparse && (m_series.points.empty() || m_options.may_be_short))
      return {first, last};
    if (m_series.window_sign == WindowSign::busy) {
      m_result.notes.push_back(
          fmt::format("The file does not say its window, which is taken to be the {} of its points; if the "
                      "table was idle "
                      "around them, {}.",
                      show_seconds(last - first + m_step), k_give_window));
      return {first, last};
    }
    if (m_series.window_sign == WindowSign::none) {
      refuse(fmt::format(
                 "has points for only {}, and the file does not say how long the table was idle around them",
                 show_seconds(last - first + m_step)),
             k_give_window);
    }
    const std::int64_t days = (last - first) / k_day_seconds + 1;
    m_result.notes.push_back(
        fmt::format("The file does not say its window, which is taken to be {}; if it was longer, {}.",
                    show_plural(static_cast<double>(days), "whole day"), k_give_window));
    return {first, first + days * k_day_seconds - 1};
  }

  // Where two fetches overlap, the earlier one saw only part of its last period: the larger value is right.
  void put_in_order() {
    if (std::ranges::adjacent_find(m_points, std::greater_equal(), &Point::second) == m_points.end()) return;
    m_ordered.assign(m_points.begin(), m_points.end());
    std::ranges::sort(m_ordered, {},
                      [](const Point& point) { return std::pair(point.second, -point.value); });
    std::size_t conflicts = 0;
    const auto repeats = std::ranges::unique(m_ordered, [&](const Point& kept, const Point& other) {
      if (kept.second == other.second && kept.value != other.value) ++conflicts;
      return kept.second == other.second;
    });
    const auto repeated = static_cast<double>(repeats.size());
    m_ordered.erase(repeats.begin(), repeats.end());
    m_points = m_ordered;
    if (conflicts > 1 && conflicts * 4 > m_points.size()) {
      refuse(fmt::format("has {} with the time of another but a different value",
                         show_plural(static_cast<double>(conflicts), "point")),
             "give each table and metric a column of its own, and save the times in full");
    }
    if (repeated == 0) return;
    m_result.notes.push_back(
        fmt::format("Each time counts once, which leaves out {}{}.", show_plural(repeated, "repeated point"),
                    conflicts > 0 ? "; where the values differ, the largest is used" : ""));
  }

  // CloudWatch keeps older data at a coarser period. Taken for gaps, such sums would multiply the load.
  void refuse_change_of_period(std::int64_t usual) const {
    constexpr std::size_t k_steady_run = 30;
    for_each_run(m_points, [&](std::int64_t step, std::size_t count, std::int64_t from) {
      if (step <= usual || count < k_steady_run) return;
      refuse(fmt::format("has a point every {}, but every {} from {}, so the period of its sums is unclear",
                         show_seconds(usual), show_seconds(step), show_instant(from)),
             "fetch all of it with one period, or add `period` beside `file` if points are missing");
    });
  }

  // Where no point means no traffic, that also holds before the first point and after the last.
  void extend_over_file() {
    const auto [first, last] = span();
    const std::int64_t before = (m_points.front().second - first) / m_step * m_step;
    const std::int64_t after = (last - m_points.back().second) / m_step * m_step;
    if (last == 0 || (before <= 0 && after <= 0)) return;
    if (m_gaps != Gaps::zero) {
      m_result.notes.push_back(
          fmt::format("The series leaves out {} at the ends of the file, where it has no points; if there "
                      "was no traffic then, set `gaps: zero`.",
                      show_seconds(before + after)));
      return;
    }
    std::vector<Point> extended;
    if (before > 0) extended.push_back({m_points.front().second - before, 0});
    extended.insert(extended.end(), m_points.begin(), m_points.end());
    if (after > 0) extended.push_back({m_points.back().second + after, 0});
    m_ordered = std::move(extended);
    m_points = m_ordered;
  }

  std::int64_t choose_step() const {
    const std::optional<Duration> given = m_options.period ? m_options.period : m_series.period;
    if (!given && m_series.row_step == 0 && m_points.size() == 1) {
      if (!m_sums) return 60;
      refuse("has one point, so the period of its sum is unknown",
             "add `period: 1m`, or the like, beside `file`");
    }
    const auto found_step = [&] { return m_series.row_step > 0 ? m_series.row_step : usual_step(m_points); };
    const double seconds = given ? given->count() : static_cast<double>(found_step());
    const bool fits =
        seconds < 60 ? seconds >= 1 && seconds == std::floor(seconds) : std::fmod(seconds, 60) == 0;
    if (!fits || seconds > limit::k_timeline_minutes * 60.0) {
      refuse(fmt::format("has a period of {}, which does not fit a timeline of minutes",
                         show(Duration(seconds))),
             "give points that are whole minutes apart, or whole seconds below a minute, or add `period` "
             "beside `file`");
    }
    const auto step = static_cast<std::int64_t>(seconds);
    if (m_sums && !given) refuse_change_of_period(step);
    return step;
  }

  std::size_t slot_of(const Point& point) const {
    if (m_step < 60) return point.second / 60 - m_result.start;
    return (point.second - m_points.front().second + m_slot / 2) / m_slot;
  }

  void refuse_long_span() const {
    if ((slot_of(m_points.back()) + 1) * m_result.period <= std::size_t{limit::k_timeline_minutes}) return;
    refuse(fmt::format("runs from {} to {}, which is past the limit of {}",
                       show_instant(m_points.front().second), show_instant(m_points.back().second),
                       show(k_minute * limit::k_timeline_minutes)),
           "check the first and the last date, or give a shorter extract");
  }

  // The rate of a slot whose `count` points add up to `total`.
  double rate_of(double total, std::size_t count) const {
    if (m_step >= 60) return total / static_cast<double>(m_sums ? m_step : static_cast<std::int64_t>(count));
    const auto step = static_cast<double>(m_step);
    const double seconds = m_gaps == Gaps::zero ? 60 : static_cast<double>(count) * step;
    return (m_sums ? total : total * step) / seconds;
  }

  void fill() {
    std::vector<float>& values = m_result.values;
    values.resize(slot_of(m_points.back()) + 1);
    std::size_t filled = 0;
    std::size_t longest_gap = 0;
    std::size_t slot = 0;
    for (std::size_t i = 0, previous = 0; i < m_points.size(); ++filled) {
      const std::size_t first = i;
      const std::size_t current = slot;
      double total = 0;
      while (slot == current && i < m_points.size()) {
        total += m_points[i++].value;
        if (i == m_points.size()) break;
        // Spares a division for nearly every point.
        slot = m_points[i].second - m_points[i - 1].second == m_slot ? slot + 1 : slot_of(m_points[i]);
      }
      values[current] = static_cast<float>(rate_of(total, i - first));
      if (current > previous + 1) {
        longest_gap = std::max(longest_gap, current - previous - 1);
        if (m_gaps == Gaps::interpolate) interpolate(previous, current);
      }
      previous = current;
    }
    note_gaps(filled, longest_gap);
  }

  void interpolate(std::size_t from, std::size_t to) {
    std::vector<float>& values = m_result.values;
    const double rise = (static_cast<double>(values[to]) - values[from]) / static_cast<double>(to - from);
    for (std::size_t i = from + 1; i < to; ++i) {
      values[i] = static_cast<float>(values[from] + rise * static_cast<double>(i - from));
    }
  }

  void note_gaps(std::size_t filled, std::size_t longest_gap) {
    const bool fine = m_step < 60;
    const auto present = static_cast<double>(fine ? m_points.size() : filled);
    const auto expected = static_cast<double>(
        fine ? (m_points.back().second - m_points.front().second) / m_step + 1 : std::ssize(m_result.values));
    if (m_gaps == Gaps::interpolate) m_result.filled_share = std::max(0.0, 1 - present / expected);
    if (expected > present && !m_series.points.empty()) {
      const std::string longest =
          fmt::format(", at most {} in a row", show_seconds(m_slot * static_cast<std::int64_t>(longest_gap)));
      m_result.notes.push_back(fmt::format(
          "Missing points ({} of {}{}) {}.", show_number(expected - present), show_number(expected),
          longest_gap > 0 ? longest : "",
          m_gaps == Gaps::zero
              ? "count as no traffic"
              : "are filled in from their neighbours; if there was no traffic then, set `gaps: zero`"));
    }
    if (!fine && filled < m_points.size()) {
      m_result.notes.push_back(
          fmt::format("Points that share one period of {} ({}) are {}.", show_seconds(m_slot),
                      show_plural(static_cast<double>(m_points.size() - filled), "extra point"),
                      m_sums ? "added up" : "averaged"));
    }
  }

  void note_resolution() {
    if (m_step > 60) {
      m_result.notes.push_back(fmt::format(
          "Each point covers {}, which hides shorter spikes, so peaks and throttling are understated.",
          show_seconds(m_step)));
    }
    if (m_step >= 60 && m_points.front().second % 60 != 0) {
      m_result.notes.push_back(fmt::format("The times are moved {} earlier, to start on a whole minute.",
                                           show_seconds(m_points.front().second % 60)));
    }
    const float busiest_minute = m_step < 60 ? std::ranges::max(m_result.values) : 0;
    if (busiest_minute == 0) return;
    const double peak =
        std::ranges::max(m_points, {}, &Point::value).value / static_cast<double>(m_sums ? m_step : 1);
    m_result.notes.push_back(
        fmt::format("Points {0} apart are merged into minutes, which hides the peak: the busiest {0} runs at "
                    "{1} times the rate of the busiest minute.",
                    show_seconds(m_step), show_number(peak / busiest_minute)));
  }

  const RawSeries& m_series;
  const SeriesOptions& m_options;
  bool m_sums;
  std::span<const Point> m_points;  // the series' own where they are in order, or else m_ordered
  std::optional<SeriesWindow> m_window;
  std::vector<Point> m_within;
  std::vector<Point> m_ordered;
  bool m_omits_idle_time = false;
  Gaps m_gaps = Gaps::interpolate;
  std::int64_t m_step = 0;  // seconds that a point covers
  std::int64_t m_slot = 0;  // seconds that a value of the result covers
  Measurement m_result;
};

void refuse_per_request_statistic(const RawSeries& series) {
  const bool from_cloudwatch = std::ranges::any_of(series.names, names_cloudwatch_metric);
  if (series.metric != Metric::consumed || !from_cloudwatch || series.statistic.empty() || series.values)
    return;
  throw InputError(
      series.at,
      fmt::format("{} is the {} of consumed capacity, which CloudWatch takes over single requests, so "
                  "it does not tell the load",
                  quote(series.label), series.statistic),
      "fetch the statistic Sum, with a period of 60 seconds");
}

SeriesValues meaning_of_values(const RawSeries& series, const SeriesOptions& options) {
  if (series.values && options.values && series.values != options.values) {
    throw InputError(options.at.file ? options.at : series.at,
                     fmt::format("`values` contradicts the file, where {} holds {}", quote(series.label),
                                 series.values == SeriesValues::sum ? "sums" : "rates per second"),
                     "leave `values` out, or correct the label in the file");
  }
  if (series.values || options.values) return series.values ? *series.values : *options.values;
  throw InputError(
      options.at.file ? options.at : series.at,
      fmt::format("{} does not say whether {} holds sums or rates", series.at.path(), quote(series.label)),
      "write {file: ..., values: sum} for totals over each period, such as CloudWatch's Sum, or "
      "`values: per-second`; CloudWatch's Average is neither");
}

}  // namespace

// The shortest step that is common. The most common one would be too long where most points are missing.
std::int64_t usual_step(std::span<const Point> points) {
  std::map<std::int64_t, std::size_t> counts;
  std::size_t most = 0;
  for_each_run(points, [&](std::int64_t step, std::size_t count, std::int64_t /*from*/) {
    most = std::max(most, counts[step] += count);
  });
  return std::ranges::find_if(counts, [&](const auto& entry) { return entry.second * 5 >= most; })->first;
}

Measurement to_measurement(const RawSeries& series, const SeriesOptions& options) {
  refuse_per_request_statistic(series);
  Measurement result = Grid(series, options, meaning_of_values(series, options)).build();
  if (!options.timezone.empty()) result.timezone = options.timezone;
  const auto absurd = std::ranges::find_if(result.values, [](float rate) { return rate > limit::k_rate; });
  if (absurd == result.values.end()) return result;
  const std::int64_t minute = result.start + (absurd - result.values.begin()) * result.period;
  throw InputError(
      series.at,
      fmt::format("{} reaches {} a second at {}, which is past the limit of {}", quote(series.label),
                  show_count(*absurd), show_instant(minute * 60), show_count(limit::k_rate)),
      "check that row, and that this column holds capacity units");
}

Measurement to_shape(const RawSeries& series, const SeriesOptions& options) {
  refuse_per_request_statistic(series);
  return Grid(series, options, series.values.value_or(options.values.value_or(SeriesValues::per_second)))
      .build();
}

}  // namespace ddbcap
