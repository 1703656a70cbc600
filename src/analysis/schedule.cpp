#include "ddbcap/analysis/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ddbcap/input/clock.hpp"
#include "ddbcap/input/cron.hpp"
#include "ddbcap/model/text.hpp"

namespace ddbcap {
namespace {

constexpr int k_lead_minutes = 10;

// The cron that fires at `minute` and every so many minutes from it, where there is one.
std::optional<std::string> cron_for(double minute, double every, const Timeline& timeline) {
  const CivilTime time = to_civil(timeline.start + static_cast<std::int64_t>(minute));
  if (every == k_minutes_per_week) {
    return fmt::format(
        "{} {} ? * {} *", time.minute, time.hour,
        std::string_view("MONTUEWEDTHUFRISATSUN").substr(static_cast<std::size_t>(time.weekday) * 3, 3));
  }
  if (every == k_minutes_per_day) return fmt::format("{} {} * * ? *", time.minute, time.hour);
  if (std::fmod(every, 60) != 0 || std::fmod(k_minutes_per_day, every) != 0) return std::nullopt;
  const int hours = static_cast<int>(every / 60);
  return fmt::format("{} {}/{} * * ? *", time.minute, time.hour % hours, hours);
}

ScheduledAction scheduled_once(double minute, double min, const Timeline& timeline) {
  ScheduledAction action{.at = show_date_time(timeline.start + static_cast<std::int64_t>(minute)),
                         .min = min};
  if (minute < timeline.minutes) action.minutes = {static_cast<int>(minute)};
  return action;
}

double peak_during(const Surge& surge, const Series& demand, const Timeline& timeline) {
  float peak = 0;
  for (const double start : occurrences(surge.start, surge.every, timeline)) {
    const auto end =
        static_cast<int>(std::min<double>(std::ceil(start + surge.end - surge.start), timeline.minutes));
    for (auto t = static_cast<int>(start); t < end; ++t) peak = std::max(peak, value_at(demand, t));
  }
  return peak;
}

Node number(double value) {
  return Node::scalar(show_exact(value));
}

}  // namespace

std::vector<Surge> surges_of(const Shape& shape) {
  if (shape.job)
    return {{shape.job->name, shape.job->run->start, shape.job->run->start + shape.job->run->duration,
             shape.job->run->every}};
  std::vector<Surge> surges;
  if (!shape.curve) return surges;
  for (const Event& event : shape.curve->events) {
    const double length = std::min(event.ramp + event.duration + 2 * event.half_life,
                                   event.every.value_or(limit::k_timeline_minutes));
    if (event.multiplier > 1) surges.push_back({event.name, event.start, event.start + length, event.every});
  }
  const std::vector<Curve::Point>& points = shape.curve->points;
  const auto rise = std::ranges::adjacent_find(points, std::less(), &Curve::Point::level);
  if (rise == points.end()) return surges;
  constexpr double k_settling = 120;
  const double top = std::ranges::max(points, {}, &Curve::Point::level).minute;
  if (top > 0)
    surges.push_back({"the rise of " + shape.curve->name, std::max(0.0, rise->minute),
                      std::max(top, rise[1].minute) + k_settling});
  return surges;
}

std::vector<Surge> surges_of(const Load& load) {
  std::vector<Surge> surges;
  for (const Load::Term& term : load.terms())
    std::ranges::copy(surges_of(*term.shape), std::back_inserter(surges));
  std::ranges::stable_sort(surges, {}, &Surge::start);
  return surges;
}

ScheduledAction scheduled_cron(const std::string& cron, const std::string& zone, double min,
                               const Timeline& timeline) {
  return {.cron = cron,
          .timezone = zone,
          .min = min,
          .minutes = cron_minutes(Node::scalar(cron), zone, timeline.start, timeline.minutes)};
}

std::vector<ScheduledAction> schedule_for(const std::vector<Surge>& surges, const Series& demand, double base,
                                          double utilization, const Timeline& timeline) {
  constexpr std::size_t k_most_listed = 5;
  std::vector<ScheduledAction> schedule;
  std::vector<Surge> singles;
  for (const Surge& surge : surges) {
    const auto raise =
        surge.every ? cron_for(surge.start - k_lead_minutes, *surge.every, timeline) : std::nullopt;
    const std::vector<double> starts = occurrences(surge.start, surge.every, timeline);
    if (raise && surge.end - surge.start + k_lead_minutes < *surge.every) {
      const double min = capacity_for(peak_during(surge, demand, timeline), utilization);
      if (min <= base) continue;
      schedule.push_back(scheduled_cron(*raise, "UTC", min, timeline));
      schedule.push_back(
          scheduled_cron(*cron_for(std::ceil(surge.end), *surge.every, timeline), "UTC", base, timeline));
    } else if (starts.size() <= k_most_listed) {
      for (const double start : starts)
        singles.push_back({surge.name, start, start + surge.end - surge.start});
    }
  }
  std::ranges::stable_sort(singles, {}, &Surge::start);
  for (std::size_t i = 0; i < singles.size(); ++i) {
    Surge span = singles[i];
    for (; i + 1 < singles.size() && singles[i + 1].start - k_lead_minutes <= span.end; ++i)
      span.end = std::max(span.end, singles[i + 1].end);
    const double min = capacity_for(peak_during(span, demand, timeline), utilization);
    if (min <= base) continue;
    schedule.push_back(scheduled_once(span.start - k_lead_minutes, min, timeline));
    schedule.push_back(scheduled_once(std::ceil(span.end), base, timeline));
  }
  return schedule;
}

Node to_node(const ScheduledAction& action) {
  Node entry = Node::map();
  entry.append(action.cron.empty() ? "at" : "cron", Node::string(action.cron + action.at));
  if (action.timezone != "UTC") entry.append("timezone", Node::scalar(action.timezone));
  if (action.min) entry.append("min", number(*action.min));
  if (action.max) entry.append("max", number(*action.max));
  return entry;
}

std::string to_flow_yaml(const Policy& policy) {
  if (policy.is_fixed())
    return show_exact(std::clamp(policy.initial.value_or(policy.min), policy.min, policy.max));
  Node map = Node::map();
  map.append("min", number(policy.min));
  map.append("max", number(policy.max));
  map.append("target", Node::scalar(policy.target ? show_exact(*policy.target * 100) + "%" : "none"));
  if (policy.initial) map.append("initial", number(*policy.initial));
  if (policy.scale_in_cooldown.count() > 0)
    map.append("scale_in_cooldown", Node::scalar(show(policy.scale_in_cooldown)));
  if (policy.scale_out_cooldown.count() > 0)
    map.append("scale_out_cooldown", Node::scalar(show(policy.scale_out_cooldown)));
  if (policy.disable_scale_in) map.append("disable_scale_in", Node::scalar("true"));
  if (!policy.schedule.empty()) map.append("schedule", Node::list());
  for (const ScheduledAction& action : policy.schedule)
    map.children.back().children.push_back(to_node(action));
  return to_flow_yaml(map);
}

std::string describe(const Policy& policy) {
  if (policy.is_fixed())
    return show_number(std::clamp(policy.initial.value_or(policy.min), policy.min, policy.max)) + " fixed";
  if (policy.min == policy.max && policy.schedule.empty()) return show_number(policy.min) + " throughout";
  return fmt::format("{} to {}{}{}", show_number(policy.min), show_number(policy.max),
                     policy.target ? " at " + show_percent(*policy.target) : "",
                     policy.schedule.empty() ? "" : fmt::format(", {} scheduled", policy.schedule.size()));
}

std::vector<std::string> keys_in_replica(const Table& table, int replica, int target,
                                         const std::string& key) {
  std::vector<std::string> keys = keys_of(table, target, {key});
  if (replica > 0) keys.insert(keys.begin() + 2, {"replicas", table.replicas[replica].region});
  return keys;
}

std::vector<Setting> replicas_as_map(const Loaded& loaded, int place) {
  const Table& table = loaded.workload.tables[place];
  if (!table.is_global() || loaded.document["tables"].children[place]["replicas"].is_map()) return {};
  Node map = Node::map();
  for (const Replica& replica : std::span(table.replicas).subspan(1)) map.append(replica.region, Node::map());
  return {{keys_of(table, 0, {"replicas"}), to_flow_yaml(map)}};
}

std::vector<Setting> provision(const Loaded& loaded, int place, const std::vector<Policies>& replicas) {
  const Table& table = loaded.workload.tables[place];
  std::vector<Setting> settings = replicas_as_map(loaded, place);
  for (int replica = 0; replica < std::ssize(replicas); ++replica) {
    for (int target = 0; target < table.targets(); ++target) {
      if (!table.has_capacity(target)) continue;
      const ReadWrite<Policy>& policy = replicas[replica][target];
      settings.push_back({keys_in_replica(table, replica, target, "capacity"),
                          fmt::format("{{mode: provisioned, read: {}, write: {}}}", to_flow_yaml(policy.read),
                                      to_flow_yaml(policy.write))});
    }
  }
  return settings;
}

}  // namespace ddbcap
