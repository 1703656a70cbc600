#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "input/clock.hpp"
#include "load/reader.hpp"

namespace ddbcap {
namespace {

template <class Clock>
std::vector<Curve::Point> read_levels(std::span<const Node> entries, const Reading& reading, Clock clock) {
  std::map<double, double> levels;
  for (const Node& entry : entries) {
    reading.diagnostics.attempt([&] {
      const double level = parse_factor(entry);
      const auto [place, is_new] = levels.emplace(clock(Node::scalar(entry.key, entry.key_at)), level);
      if (!is_new && place->second != level) {
        throw InputError(entry.key_at, "this time is given twice, with different levels",
                         "keep one of the two");
      }
    });
  }
  std::vector<Curve::Point> points;
  points.reserve(levels.size());
  for (const auto& [minute, level] : levels) points.push_back({minute, level});
  return points;
}

void read_daily(Fields& fields, Curve& curve, const Reading& reading) {
  if (!fields.node()["daily"].is_list()) {
    curve.daily = read_levels(fields.entries("daily"), reading,
                              [](const Node& time) { return parse_time_of_day(time) % k_minutes_per_day; });
    return;
  }
  const std::span<const Node> hours = fields.list("daily");
  if (hours.size() != 24) {
    return fields.error("daily", fmt::format("a list gives 24 hourly levels, and this has {}", hours.size()),
                        R"(give 24, or times to levels: {"00:00": 0.2, "09:00": 1})");
  }
  curve.daily_steps = true;
  for (const Node& hour : hours) {
    reading.diagnostics.attempt(
        [&] { curve.daily.push_back({60.0 * static_cast<double>(curve.daily.size()), parse_factor(hour)}); });
  }
}

void read_weekly(Fields& fields, Curve& curve, const Reading& reading) {
  std::array<bool, 7> given{};
  for (const Node& entry : fields.entries("weekly")) {
    reading.diagnostics.attempt([&] {
      const int day = weekday_named(fold(entry.key)) - 1;
      if (day < 0) {
        throw InputError(entry.key_at, quote(entry.key) + " is not a weekday",
                         suggest(entry.key, {"mon", "tue", "wed", "thu", "fri", "sat", "sun"}));
      }
      if (std::exchange(given[day], true))
        throw InputError(entry.key_at, "this weekday is given twice", "keep one of the two");
      curve.weekly[day] = parse_factor(entry);
    });
  }
}

Event read_event(const Node& node, const Curve& curve, const Reading& reading) {
  Fields fields = reading.fields(node, "event");
  fields.require("start", "day 12 10:00");
  if (!fields.has("ramp") && !fields.has("half_life")) fields.require("duration", "2h");
  fields.require("multiplier", "8");
  const auto minutes = [&](const char* key) {
    return fields.read(key, parse_duration).value_or(Duration{}) / k_minute;
  };
  Event event{.name = fields.read("name", parse_text)
                          .value_or(fmt::format("{} event {}", curve.name, curve.events.size() + 1)),
              .start = reading.start_of(fields, curve.timezone),
              .ramp = minutes("ramp"),
              .duration = minutes("duration"),
              .multiplier = fields.read("multiplier", parse_factor).value_or(1),
              .half_life = minutes("half_life"),
              .any_time = is_any_time(node["start"])};
  if (const auto every = fields.read("every", parse_period)) event.every = *every / k_minute;
  if (event.every && *event.every < event.ramp + event.duration) {
    fields.error("every", "the event would start again before it has ended",
                 "make `every` at least `ramp` and `duration` together");
  }
  return event;
}

void refuse_all_zero(Fields& fields, const Curve& curve) {
  const auto none = [](const std::vector<Curve::Point>& points) {
    return !points.empty() && std::ranges::max(points, {}, &Curve::Point::level).level == 0;
  };
  const std::array<std::pair<const char*, bool>, 4> shapes{
      {{"daily", none(curve.daily)},
       {"points", none(curve.points)},
       {"weekly", std::ranges::max(curve.weekly) == 0},
       {"file", curve.file && std::ranges::max(curve.file->values) == 0}}};
  for (const auto& [key, zero] : shapes) {
    if (zero)
      fields.error(key, "every level is zero, so no rate can be laid on this curve",
                   "give it a level above zero");
  }
}

}  // namespace

Curve read_curve(const Node& node, const Reading& reading) {
  Fields fields = reading.fields(node, "curve");
  Curve curve{.name = node.key};
  curve.timezone = fields.read("timezone", parse_zone).value_or("UTC");
  read_daily(fields, curve, reading);
  read_weekly(fields, curve, reading);
  curve.points = read_levels(fields.entries("points"), reading, [&](const Node& moment) {
    return static_cast<double>(reading.instant_of(moment, curve.timezone));
  });
  curve.file = reading.series("traffic " + curve.name, fields.get("file"));
  for (const Node& event : fields.list("events")) curve.events.push_back(read_event(event, curve, reading));
  curve.noise = fields.read("noise", parse_share).value_or(Share());
  curve.growth = fields.read("growth", parse_growth).value_or(1);
  refuse_all_zero(fields, curve);
  return curve;
}

}  // namespace ddbcap
