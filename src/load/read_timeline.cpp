#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "input/clock.hpp"
#include "load/reader.hpp"

namespace ddbcap {
namespace {

constexpr const char* k_default_start = "2027-01-04";

// East of UTC, day 1 begins before midnight UTC, and something may be set for those hours.
std::int64_t earliest_start(const Node& document, std::int64_t first_day) {
  std::int64_t start = first_day;
  const auto include = [&](const Node& moment, const std::string& zone) {
    if (!moment.is_scalar() || !is_time_zone(zone)) return;
    Diagnostics reported_later;
    reported_later.attempt([&] {
      if (to_instant(parse_moment(moment, first_day), zone) < first_day)
        start = std::min(start, to_instant(first_day, zone));
    });
  };
  for (const Node& curve : document["traffic"].children) {
    for (const Node& event : curve["events"].children) include(event["start"], curve["timezone"].text);
    include(curve["events"]["start"], curve["timezone"].text);
  }
  for (const Node& pattern : document["patterns"].children) {
    if (pattern["run"].is_null()) continue;
    const std::string curve = pattern["traffic"].is_null() ? "default" : pattern["traffic"].text;
    include(pattern["run"]["start"], document["traffic"][curve]["timezone"].text);
  }
  return start;
}

}  // namespace

FixedTimeline choose_timeline(const Node& document, const Reading& reading, double hours,
                              std::optional<std::int64_t> day) {
  const Measurement* longest = nullptr;
  const auto rank = [](const Measurement& series) { return std::pair(series.minutes(), series.start); };
  for (const auto& [key, series] : reading.attachments.series) {
    if (longest == nullptr || rank(*series) > rank(*longest)) longest = series.get();
  }
  if (longest) {
    if (day) reading.assume("planning.start gives way to the span of the longest measured series.");
    // A shorter timeline would miss the busiest hour or day of a curve.
    int minutes = longest->minutes();
    for (const Node& curve : document["traffic"].children) {
      if (!curve["daily"].is_null()) minutes = std::max(minutes, k_minutes_per_day);
      if (!curve["weekly"].is_null()) minutes = std::max(minutes, k_minutes_per_week);
    }
    return {{longest->start, minutes, hours * 60, true}, longest->start};
  }
  const std::int64_t first_day = day ? *day : parse_date_time(Node::scalar(k_default_start));
  return {{earliest_start(document, first_day), static_cast<int>(std::lround(hours * 60)), hours * 60, false},
          first_day};
}

double Reading::minute_of(const Node& moment, const std::string& zone) const {
  const std::int64_t day = workload.timeline.measured ? to_local(first_day, zone) : first_day;
  return static_cast<double>(to_instant(parse_moment(moment, day), zone) - workload.timeline.start);
}

double Reading::minute_within(const Node& moment, const std::string& zone) const {
  const Timeline& timeline = workload.timeline;
  const double minute = minute_of(moment, zone);
  if (minute >= 0 && minute < timeline.minutes) return minute;
  throw InputError(moment.at,
                   fmt::format("{} is outside the timeline, which runs from {} to {} ({})",
                               quote(moment.text), show_date_time(to_local(timeline.start, zone)),
                               show_date_time(to_local(timeline.start + timeline.minutes, zone)), zone),
                   timeline.measured ? "move it into the span of the longest measured series"
                                     : "move it, or set planning.start");
}

}  // namespace ddbcap
