#include "commands/review/traffic_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "commands/shared/sections.hpp"
#include "commands/shared/time_words.hpp"
#include "input/clock.hpp"
#include "model/text.hpp"
#include "traffic/series.hpp"

namespace ddbcap {
namespace {

std::vector<const Curve*> curves_in_use(const Workload& workload) {
  std::set<const Curve*> used;
  for (int caller = 0; caller < workload.callers(); ++caller) {
    const Level& level = workload.caller(caller).level;
    if (level.curve && !level.run) used.insert(&workload.curves[*level.curve]);
  }
  if (workload.timeline.is_measured() && workload.default_curve() != nullptr)
    used.insert(workload.default_curve());
  return {used.begin(), used.end()};
}

// Every point of a short list, and the lowest and highest of a long one.
template <class ShowTime>
std::string show_levels(const std::vector<Curve::Point>& points, ShowTime show_time) {
  constexpr std::size_t k_listed = 6;
  const auto one = [&](const Curve::Point& point) {
    return fmt::format("{} at {}", show_number(point.level), show_time(std::llround(point.minute)));
  };
  if (points.size() > k_listed) {
    const auto [low, high] = std::ranges::minmax(points, {}, &Curve::Point::level);
    return fmt::format("{} levels, the lowest {} and the highest {}", points.size(), one(low), one(high));
  }
  std::vector<std::string> shown(points.size());
  std::ranges::transform(points, shown.begin(), one);
  return show_list(shown, k_listed);
}

std::string describe_curve(const Curve& curve, const Timeline& timeline) {
  std::vector<std::string> sentences;
  if (curve.file) sentences.emplace_back("It follows a measured series.");
  if (!curve.daily.empty())
    sentences.push_back(
        fmt::format("Through the day ({}): {}.", curve.timezone, show_levels(curve.daily, show_time_of_day)));
  std::vector<std::string> weekdays;
  for (int day = 0; day < std::ssize(curve.weekly); ++day) {
    if (curve.weekly[day] != 1)
      weekdays.push_back(fmt::format("{} on {}", show_number(curve.weekly[day]), weekday_name(day)));
  }
  if (!weekdays.empty())
    sentences.push_back(fmt::format("It is multiplied by {}.", show_list(weekdays, weekdays.size())));
  if (!curve.points.empty()) {
    sentences.push_back(fmt::format("Over time: {}.", show_levels(curve.points, [&](std::int64_t instant) {
                                      return show_instant(timeline, instant);
                                    })));
  }
  if (sentences.empty()) sentences.emplace_back("It is level all week.");
  if (curve.noise > 0)
    sentences.push_back(fmt::format("Each minute varies by about {}.", show_percent(curve.noise)));
  if (curve.growth != 1)
    sentences.push_back(fmt::format("It {} by {} a month, which `ddbcap forecast` follows.",
                                    curve.growth > 1 ? "grows" : "declines",
                                    show_percent(std::abs(curve.growth - 1))));
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string describe_course(const Event& event) {
  std::string text =
      fmt::format("{} times the usual for {}", show_number(event.multiplier), show_span(event.duration));
  text += event.ramp > 0 ? ", reached over " + show_span(event.ramp) : ", reached at once";
  if (event.half_life > 0) text += "; then the extra halves " + show_every(event.half_life);
  return text;
}

void add_curves(doc::Document& document, const Workload& workload, const std::vector<const Curve*>& curves) {
  if (curves.empty()) return;
  document.add(doc::Heading{"Curves and events", true});
  doc::Table levels{{{"Curve"}, {"Its levels, relative to one another"}}};
  doc::Table events{{{"Event"}, {"On curve"}, {"Starts"}, {"Traffic"}}};
  for (const Curve* curve : curves) {
    levels.rows.push_back({curve->name, describe_curve(*curve, workload.timeline)});
    for (const Event& event : curve->events) {
      events.rows.push_back({event.name, curve->name,
                             show_starts(workload.timeline, event.start, event.every, event.any_time),
                             describe_course(event)});
    }
  }
  add_table(document, std::move(levels), "curve");
  add_table(document, std::move(events), "event");
}

void add_series(doc::Document& document, const Workload& workload, const std::vector<const Curve*>& curves) {
  doc::Table table{{{"Series"},
                    {"From (UTC)"},
                    {"Span"},
                    {"One value per"},
                    {"Mean units a second", true},
                    {"Highest value", true}}};
  const auto add = [&](const std::string& name, const Measurement& series, bool is_units) {
    std::vector<std::string>& row = table.rows.emplace_back();
    if (table.rows.size() > k_rows_shown + 1) return;
    row = {name,
           show_date(series.start) + " " + show_time_of_day(series.start),
           show_span(series.minutes()),
           show_span(series.period),
           is_units ? show_number(mean_of(series.values, static_cast<int>(series.values.size()))) : "",
           is_units ? show_number(peak_of(series.values)) : ""};
  };
  for (const Table& one : workload.tables) {
    for (int target = 0; target < one.targets(); ++target) {
      for (const Dimension d : k_dimensions) {
        if (const auto& series = one.target_measured(target)[d])
          add(fmt::format("{} {}s", one.target_name(target), name_of(d)), *series, true);
      }
    }
  }
  for (const Curve* curve : curves) {
    if (curve->file) add("the shape of " + curve->name, *curve->file, false);
  }
  if (!table.rows.empty()) document.add(doc::Heading{"Measured traffic", true});
  add_table(document, without_empty_columns(std::move(table)), "measurement");
}

}  // namespace

std::string show_starts(const Timeline& timeline, double start, std::optional<double> every, bool any_time) {
  std::string occasion = show_occasion(timeline, start, every, any_time);
  if (any_time || !every) return occasion;
  return fmt::format("{}, then {}", show_instant(timeline, static_cast<std::int64_t>(start)), occasion);
}

void add_traffic_inputs(doc::Document& document, const Workload& workload) {
  const std::vector<const Curve*> curves = curves_in_use(workload);
  add_curves(document, workload, curves);
  add_series(document, workload, curves);
}

}  // namespace ddbcap
