#include "commands/emit/dates.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <span>

#include "input/clock.hpp"
#include "input/cron.hpp"
#include "load/load.hpp"

namespace ddbcap {
namespace {

bool is_date(const Node& moment) {
  return !moment.text.empty() && absl::ascii_isdigit(moment.text.front());
}

std::int64_t local_time(const std::string& time) {
  return parse_date_time(Node::scalar(time));
}

}  // namespace

Dates::Dates(const Loaded& loaded, std::int64_t now)
    : m_is_placed(!loaded.document["planning"]["start"].is_null() && !loaded.workload.timeline.is_measured()),
      m_now(now),
      m_first_day(loaded.timeline.first_day),
      m_timeline(loaded.workload.timeline) {
  if (m_is_placed) return;
  // A setting may be a plan's, whose dates are no more the user's than they were in the plan.
  const Node& tables = loaded.document["tables"];
  read_schedules(loaded.tables_before_settings ? *loaded.tables_before_settings : tables, m_own_times,
                 m_own_crons);
  std::set<std::string> set_crons;
  read_schedules(tables, m_set_times, set_crons);
  read_surges(loaded);
}

void Dates::read_schedules(const Node& node, std::set<std::int64_t>& dated, std::set<std::string>& crons) {
  const Node& schedule = node["schedule"];
  for (const Node& entry : schedule.is_list() ? std::span(schedule.children) : std::span(&schedule, 1)) {
    // What a setting replaced was never checked, and may be no schedule at all.
    succeeds([&] {
      if (entry.find("cron")) crons.insert(parse_cron(entry["cron"]));
      for (const Node& moment : entry.children) {
        if (moment.key != "at" && moment.key != "from" && moment.key != "until") continue;
        const bool is_zoned = moment.key == "at" && is_time_zone(entry["timezone"].text);
        (is_date(moment) ? dated : m_open_times)
            .insert(parse_moment(moment, day_one(is_zoned ? entry["timezone"].text : "UTC")));
      }
    });
  }
  for (const Node& child : node.children) {
    if (child.is_map()) read_schedules(child, dated, crons);
  }
}

void Dates::read_surges(const Loaded& loaded) {
  constexpr double k_half_lives = 12;
  for (const Curve& curve : loaded.workload.curves) {
    const Node& written = loaded.document["traffic"][curve.name];
    const Node& events = written["events"];
    for (std::size_t i = 0; i < curve.events.size(); ++i) {
      const Event& event = curve.events[i];
      add_surge((events.is_list() ? events.children[i] : events)["start"],
                {event.start, event.start + 2 * event.ramp + event.duration + k_half_lives * event.half_life},
                event.every > k_minutes_per_week);
    }
    for (const Node& point : written["points"].children)
      add_surge(Node::scalar(point.key), {curve.points.front().minute, curve.points.back().minute}, false);
  }
  for (int caller = 0; caller < loaded.workload.callers(); ++caller) {
    if (const std::optional<Run>& run = loaded.workload.caller(caller).level.run)
      add_surge(node_of_caller(loaded, caller)["run"]["start"], {run->start, run->start + run->duration},
                run->every > k_minutes_per_week);
  }
}

// Its actions come a little before it, and last a little longer.
void Dates::add_surge(const Node& start, Span span, bool repeats) {
  constexpr double k_minutes_before = 60;
  constexpr double k_minutes_after = 240;
  (is_date(start) ? m_dated_surges : m_open_surges)
      .emplace_back(span.first - k_minutes_before, span.second + k_minutes_after);
  m_repeats_from_open_day |= repeats && !is_date(start);
}

std::int64_t Dates::day_one(const std::string& zone) const {
  return m_timeline.is_measured() ? to_local(m_first_day, zone) : m_first_day;
}

int Dates::day_of(std::int64_t local, const std::string& zone) const {
  return static_cast<int>(local / k_minutes_per_day - day_one(zone) / k_minutes_per_day + 1);
}

std::optional<int> Dates::open_day(const std::string& time, const std::string& zone) const {
  if (m_is_placed) return std::nullopt;
  const std::int64_t local = local_time(time);
  const auto covers = [instant = static_cast<double>(to_instant(local, zone))](const Span& span) {
    return span.first <= instant && instant <= span.second;
  };
  if (m_open_times.contains(local)) return day_of(local, zone);
  if (m_own_times.contains(local)) return std::nullopt;
  const bool is_given = std::ranges::none_of(m_open_surges, covers) &&
                        (m_set_times.contains(local) || std::ranges::any_of(m_dated_surges, covers));
  return is_given ? std::nullopt : std::optional(day_of(local, zone));
}

std::optional<int> Dates::open_cron_day(const ScheduledAction& action) const {
  if (!m_repeats_from_open_day || m_own_crons.contains(action.cron)) return std::nullopt;
  const Cron cron(Node::scalar(action.cron));
  if (!cron.follows_dates()) return std::nullopt;
  const auto first =
      cron.first_in({m_timeline.start - k_minutes_per_day, limit::k_timeline_minutes}, action.timezone);
  return first ? std::optional(day_of(to_local(*first, action.timezone), action.timezone)) : std::nullopt;
}

bool Dates::is_past(const std::string& time, const std::string& zone) const {
  return !open_day(time, zone) && to_instant(local_time(time), zone) <= m_now;
}

}  // namespace ddbcap
