#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "input/clock.hpp"
#include "input/quantity.hpp"
#include "load/reader.hpp"

namespace ddbcap {
namespace {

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
  for (const char* section : {"patterns", "journeys"}) {
    for (const Node& caller : document[section].children) {
      if (caller["run"].is_null()) continue;
      const std::string curve = caller["traffic"].is_null() ? "default" : caller["traffic"].text;
      include(caller["run"]["start"], document["traffic"][curve]["timezone"].text);
    }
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
    return {{longest->start, longest->minutes(), hours * 60}, longest->start};
  }
  const std::int64_t first_day = day ? *day : k_default_start;
  return {{earliest_start(document, first_day), 0, hours * 60}, first_day};
}

bool is_any_time(const Node& start) {
  return start.is_scalar() && fold(start.text) == "any";
}

std::int64_t Reading::instant_of(const Node& moment, const std::string& zone) const {
  const std::int64_t day = workload.timeline.is_measured() ? to_local(first_day, zone) : first_day;
  return to_instant(parse_moment(moment, day), zone);
}

double Reading::start_of(Fields& fields, const std::string& zone) const {
  const Timeline& timeline = workload.timeline;
  // It needs some time at which to be priced.
  if (const Node* start = fields.get("start"); start != nullptr && is_any_time(*start))
    return static_cast<double>(instant_of(Node::scalar("day 2 12:00"), zone));
  const std::int64_t start =
      fields.read("start", [&](const Node& moment) { return instant_of(moment, zone); })
          .value_or(timeline.start);
  if (start < timeline.start && !fields.has("every")) {
    fields.error(
        "start",
        fmt::format("{} is before the timeline, which begins at {} ({})", quote(fields.node()["start"].text),
                    show_date_time(to_local(timeline.start, zone)), zone),
        timeline.is_measured() ? "move it to after the start of the longest measured series"
                               : "move it, or set planning.start");
  }
  return static_cast<double>(start);
}

}  // namespace ddbcap
