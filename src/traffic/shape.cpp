#include "traffic/shape.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/random.hpp"

namespace ddbcap {
namespace {

// What repeats more often than a minute is slowed to once a minute. That keeps its mean and its top.
Surge at_most_each_minute(Surge surge) {
  if (surge.every.value_or(1) >= 1) return surge;
  for (double* minutes : {&surge.ramp, &surge.duration, &surge.half_life}) *minutes /= *surge.every;
  surge.every = 1;
  return surge;
}

bool is_short_event(const Surge& surge) {
  constexpr double k_nearly_all = 0.98;
  if (surge.kind != Surge::Kind::event || surge.multiplier <= 1 || surge.duration >= 2) return false;
  Series around_top;
  surge.add_course(around_top, {static_cast<std::int64_t>(surge.ramp) - 1, 5}, {0}, 1);
  const double shown = peak_of(around_top);
  return shown > 0 && shown < k_nearly_all;
}

std::vector<Surge> surges_of(const Curve& curve) {
  std::vector<Surge> surges;
  surges.reserve(curve.events.size());
  for (const Event& event : curve.events) {
    surges.push_back(at_most_each_minute({Surge::Kind::event, event.name, event.start, event.ramp,
                                          event.duration, event.half_life, event.multiplier, event.every,
                                          curve.timezone, event.any_time}));
  }
  constexpr double k_settling = 120;
  for (std::size_t i = 1; i < curve.points.size(); ++i) {
    const Curve::Point& from = curve.points[i - 1];
    const Curve::Point& to = curve.points[i];
    if (to.level <= from.level) continue;
    surges.push_back({Surge::Kind::rise, "the rise of " + curve.name, from.minute, to.minute - from.minute,
                      k_settling, 0, from.level > 0 ? to.level / from.level : limit::k_number});
  }
  return surges;
}

// Seeded by what the curve draws and not by its name, so that a rename changes nothing.
Series noise_of(const Curve& curve) {
  double drawn = std::accumulate(curve.weekly.begin(), curve.weekly.end(), 0.0);
  for (const Curve::Point& point : curve.daily) drawn += point.level * (point.minute + 1);
  Random random(curve.timezone, static_cast<std::uint64_t>(std::fmod(drawn, limit::k_rate)));
  Series noise(k_long_cycle);
  for (float& factor : noise) factor = static_cast<float>(std::max(0.0, 1 + curve.noise * random.normal()));
  return noise;
}

// From an instant on, for no longer than anything is simulated.
Window bounded_window(double start, double minutes) {
  return {static_cast<std::int64_t>(start),
          static_cast<int>(std::clamp<double>(std::ceil(minutes), 1, limit::k_timeline_minutes))};
}

}  // namespace

Shape::Shape(const Curve& curve, const Timeline& timeline)
    : m_base(curve, timeline),
      m_points(curve.points),
      m_surges(surges_of(curve)),
      m_timezone(curve.timezone) {
  if (curve.noise > 0) m_noise = noise_of(curve);
  for (const Surge& event : m_surges) {
    if (event.is_usual()) m_usual_extra += mean_extra(event);
    if (event.is_rare()) m_rare_extra += mean_extra(event);
  }
}

Shape Shape::of_curve(const Curve& curve, const Timeline& timeline) {
  Shape shape(curve, timeline);
  const std::vector<Curve::Point>& points = curve.points;
  double level = shape.mean_of_points(timeline.month_at(0));
  double top = shape.m_base.top();
  if (!points.empty()) {
    const auto start = static_cast<double>(timeline.start);
    const Window window = bounded_window(
        start, std::max(points.back().minute - start + k_minutes_per_week, timeline.month_minutes));
    Series levels = shape.m_base.on(window);
    multiply(levels, levels_on(points, window));
    top = peak_of(levels);
    for (const Curve::Point& point : points) {
      if (point.minute > static_cast<double>(window.end()))
        top = std::max(top, point.level * shape.m_base.top());
    }
    // A curve that only begins after the first month has no mean in it.
    if (level <= 0) level = std::ranges::max(points, {}, &Curve::Point::level).level;
  }
  if (level * shape.m_base.mean() > 0) shape.m_scale = 1 / (level * shape.m_base.mean());
  if (top > 0) shape.m_top = top * shape.m_scale;
  shape.sharpen();
  return shape;
}

Shape Shape::of_measured(const std::shared_ptr<const Measurement>& series, const Curve* curve,
                         const Timeline& timeline) {
  Curve followed{.timezone = series->timezone, .file = series};
  // What was measured is the first level, so points that start from nothing say nothing of it.
  const double first = curve ? level_at(curve->points, static_cast<double>(timeline.start)) : 1;
  if (curve) {
    followed.name = curve->name;
    followed.timezone = curve->timezone;
    followed.events = curve->events;
    if (first > 0) followed.points = curve->points;
  }
  Shape shape(followed, timeline);
  shape.m_timezone = series->timezone;
  if (first > 0) shape.m_scale = 1 / first;
  shape.sharpen();
  return shape;
}

Shape Shape::of_job(const std::string& name, const Run& run) {
  Shape shape;
  shape.m_is_job = true;
  shape.m_timezone = run.timezone;
  shape.m_surges = {at_most_each_minute({.kind = Surge::Kind::job,
                                         .name = name,
                                         .start = run.start,
                                         .duration = run.duration,
                                         .every = run.every,
                                         .timezone = run.timezone,
                                         .any_time = run.any_time})};
  return shape;
}

std::vector<const Surge*> Shape::short_events() const {
  std::vector<const Surge*> events;
  for (const Surge& surge : m_surges) {
    if (is_short_event(surge)) events.push_back(&surge);
  }
  return events;
}

void Shape::sharpen() {
  if (short_events().empty()) return;
  Shape sharp = *this;
  for (Surge& event : sharp.m_surges) {
    if (!is_short_event(event)) continue;
    event.start += std::floor(event.ramp);
    event.ramp = 0;
    event.duration = 1;
    event.half_life = 0;
  }
  m_sharpened = std::make_shared<const Shape>(std::move(sharp));
}

Series Shape::smooth_on(const Window& window, const Selection& selection) const {
  Series levels = m_base.on(window);
  if (!m_points.empty()) {
    multiply(levels, selection.depth >= Depth::changes
                         ? levels_on(m_points, window)
                         : Series{static_cast<float>(level_at(m_points, selection.usual_at))});
  }
  Series factors{1};
  for (const Surge& event : m_surges) {
    if (event.kind == Surge::Kind::event)
      event.add_course(factors, window, selection.starts_of(event, window), event.multiplier - 1);
  }
  if (factors == Series{1}) return levels;
  raise_to(factors, {0});
  multiply(levels, factors);
  return levels;
}

void Shape::add_to(Series& into, const Window& window, const Selection& selection, double weight) const {
  if (m_is_job) {
    const Surge& job = m_surges.front();
    job.add_course(into, window, selection.starts_of(job, window), weight / (job.duration * 60));
    return;
  }
  Series levels = smooth_on(window, selection);
  if (is_noisy()) {
    levels.resize(window.minutes, levels.front());
    auto place = static_cast<std::size_t>(wrapped(window.start, k_long_cycle));
    for (std::size_t done = 0; done < levels.size(); place = 0) {
      const std::size_t run = std::min(levels.size() - done, m_noise.size() - place);
      for (std::size_t t = 0; t < run; ++t) levels[done + t] *= m_noise[place + t];
      done += run;
    }
  }
  add_scaled(into, levels, weight * m_scale);
}

void Shape::add_measured_to(Series& into, const Window& window, double usual_at, double weight) const {
  if (m_base.is_measured())
    add_scaled(into, m_base.on(window), weight * m_scale * level_at(m_points, usual_at));
}

// In the long run an event meets every time of the week that its period can reach, equally often.
double Shape::mean_extra(const Surge& event) const {
  const double every = *event.every;
  int period = 1;
  if (event.months_apart() > 0) {
    period = k_minutes_per_day;
  } else if (every == std::floor(every)) {
    period = static_cast<int>(std::gcd(static_cast<std::int64_t>(every), k_minutes_per_week));
  }
  const Window window = bounded_window(event.start, event.full_length());
  Series course;
  event.add_course(course, window, {event.start}, 1);
  const std::vector<double> levels = m_base.folded(period, window.start);
  double sum = 0;
  for (std::size_t t = 0; t < course.size(); ++t) sum += course[t] * levels[t % period];
  return (event.multiplier - 1) * sum / every;
}

// What one time of an event adds within a window, in seconds at a level of 1.
double Shape::extra_in(const Surge& event, double start, const Window& window) const {
  const double from = std::max(start, static_cast<double>(window.start));
  const double minutes = window.overlap(start, start + event.full_length());
  if (minutes <= 0) return 0;
  const Window part = bounded_window(from, minutes);
  Series course;
  event.add_course(course, part, {start}, 1);
  multiply(course, m_base.on(part));
  multiply(course, levels_on(m_points, part));
  return (event.multiplier - 1) * sum_of(course, part.minutes) * 60;
}

// Weighted by the traffic that each minute has.
double Shape::mean_of_points(const Window& month) const {
  Series levels = levels_on(m_points, month);
  if (levels.size() == 1) return level_at(m_points, static_cast<double>(month.start));
  const Series base = m_base.on(month);
  const double all = sum_of(base, month.minutes);
  if (all > 0) multiply(levels, base);
  return sum_of(levels, month.minutes) / (all > 0 ? all : month.minutes);
}

Monthly Shape::job_seconds(const Timeline& timeline) const {
  const Surge& job = m_surges.front();
  if (job.is_usual()) return {.usual = timeline.month_minutes / *job.every};
  if (timeline.purpose == Purpose::commitment) return {};
  const Window month = timeline.this_month();
  const bool as_it_falls = timeline.purpose == Purpose::forecast;
  if (!job.every) return {.one_time = as_it_falls ? job.share_billed(0, month) : 1};
  if (!as_it_falls) return {.rare = timeline.month_minutes / *job.every};
  Monthly runs;
  for (const std::int64_t time : job.times_billed(month)) runs.rare += job.share_billed(time, month);
  return runs;
}

void Shape::add_episode(const Surge& event, const Timeline& timeline, Monthly& seconds) const {
  const Window month = timeline.this_month();
  const bool as_it_falls = timeline.purpose == Purpose::forecast;
  if (!event.every) {
    seconds.dated += extra_in(event, event.start, month);
    const double after_month = std::max(event.start, static_cast<double>(month.end()));
    if (!as_it_falls)
      seconds.later += extra_in(event, event.start, bounded_window(after_month, event.full_length()));
  } else if (as_it_falls) {
    for (const std::int64_t time : event.times_billed(month)) {
      const double start = event.start_of(time);
      seconds.rare += event.share_billed(time, month) *
                      extra_in(event, start, bounded_window(start, event.full_length()));
    }
  }
}

Monthly Shape::seconds(const Timeline& timeline) const {
  if (m_is_job) return job_seconds(timeline);
  const Window month = timeline.this_month();
  const bool for_commitment = timeline.purpose == Purpose::commitment;
  const double level = level_at(m_points, static_cast<double>(for_commitment ? timeline.start : month.start));
  const double each_level = std::max(0.0, m_base.mean() + m_usual_extra) * timeline.month().count();
  Monthly seconds{.usual = each_level * level};
  if (for_commitment) return seconds * m_scale;
  seconds.dated = each_level * (mean_of_points(month) - level);
  if (timeline.purpose == Purpose::estimate) seconds.rare = m_rare_extra * timeline.month().count() * level;
  for (const Surge& event : m_surges) {
    if (event.kind == Surge::Kind::event && !event.is_usual()) add_episode(event, timeline, seconds);
  }
  return seconds * m_scale;
}

double Shape::least_share_in(const Window& month, const Timeline& timeline) const {
  const double first = level_at(m_points, static_cast<double>(timeline.start));
  double least = std::min(level_at(m_points, static_cast<double>(month.start)),
                          level_at(m_points, static_cast<double>(month.end())));
  for (const Curve::Point& point : m_points) {
    if (month.overlap(point.minute, point.minute + 1) > 0) least = std::min(least, point.level);
  }
  double share = first > 0 ? least / first : 1;
  for (const Surge& dip : m_surges) {
    if (dip.multiplier >= 1 || dip.is_usual()) continue;
    for (const double start : dip.starts_in(month))
      share *=
          1 - (1 - dip.multiplier) * month.overlap(start, start + dip.ramp + dip.duration) / month.minutes;
  }
  return share;
}

}  // namespace ddbcap
