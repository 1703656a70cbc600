#include "traffic/shape.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "input/clock.hpp"
#include "model/random.hpp"

namespace ddbcap {
namespace {

using Levels = std::vector<double>;

std::shared_ptr<const Series> shared(Series series) {
  return std::make_shared<const Series>(std::move(series));
}

Shape uniform_shape(Series series, double month_seconds) {
  Shape shape{.month_seconds = month_seconds, .peak = peak_of(series)};
  shape.views.fill(shared(std::move(series)));
  return shape;
}

double total(const Levels& levels) {
  return std::accumulate(levels.begin(), levels.end(), 0.0);
}

// Straight lines between the points, level outside them.
Levels interpolate(const std::vector<Curve::Point>& points, int minutes, bool steps) {
  Levels levels(minutes);
  auto next = points.begin();
  for (int t = 0; t < minutes; ++t) {
    while (next != points.end() && next->minute <= t) ++next;
    const Curve::Point& last = next == points.begin() ? *next : next[-1];
    const bool level = steps || next == points.begin() || next == points.end();
    levels[t] = level ? last.level
                      : std::lerp(last.level, next->level, (t - last.minute) / (next->minute - last.minute));
  }
  return levels;
}

Levels week_levels(const Curve& curve) {
  std::vector<Curve::Point> points = curve.daily.empty() ? std::vector<Curve::Point>{{0, 1}} : curve.daily;
  const Curve::Point first = points.front();
  points.insert(points.begin(), {points.back().minute - k_minutes_per_day, points.back().level});
  points.push_back({first.minute + k_minutes_per_day, first.level});
  const Levels day = interpolate(points, k_minutes_per_day, curve.daily_steps);
  Levels week;
  week.reserve(k_minutes_per_week);
  for (const double factor : curve.weekly) {
    for (const double level : day) week.push_back(level * factor);
  }
  return week;
}

Levels repeat_week(const Levels& week, const Curve& curve, const Timeline& timeline) {
  constexpr int k_epoch_weekday = 3;  // 1970 began on a Thursday
  const std::vector<std::int64_t> local = local_times(timeline.start, timeline.minutes, curve.timezone);
  Levels levels(timeline.minutes);
  for (int t = 0; t < timeline.minutes; ++t) {
    levels[t] =
        week[static_cast<std::uint64_t>(local[t] + std::int64_t{k_epoch_weekday} * k_minutes_per_day) %
             k_minutes_per_week];
  }
  return levels;
}

// How often something that repeats happens in a month, for each time that it happens in the timeline.
double repeats_to_month(double start, double every, double in_timeline, const Timeline& timeline) {
  // A timeline holds 30 or 31 daily jobs; a month holds 30.42.
  return start < every ? timeline.month_minutes / every / in_timeline : timeline.to_month();
}

// Adds the mean, in each minute, of a straight line from `from` at `begin` to `to` at `end`.
void add_segment(Levels& levels, double begin, double end, double from, double to) {
  const auto last = static_cast<int>(std::min(std::ceil(end), static_cast<double>(levels.size())));
  for (auto t = static_cast<int>(std::min<double>(begin, last)); t < last && end > begin; ++t) {
    const double low = std::max<double>(begin, t);
    const double high = std::min<double>(end, t + 1);
    levels[t] += (high - low) * std::lerp(from, to, ((low + high) / 2 - begin) / (end - begin));
  }
}

// From 0 outside the event to 1 at its top.
Levels envelope(const Event& event, const std::vector<double>& starts, int minutes) {
  Levels levels(minutes);
  Levels falls(event.half_life > 0 ? minutes : 0);
  for (const double start : starts) {
    const double end = start + event.ramp + event.duration;
    add_segment(levels, start, start + event.ramp, 0, 1);
    add_segment(levels, start + event.ramp, end, 1, 1);
    if (std::ceil(end) < static_cast<double>(falls.size())) falls[static_cast<int>(std::ceil(end))] += 1;
  }
  if (falls.empty()) return levels;
  const double kept = std::exp2(-1 / event.half_life);
  const double mean_of_minute = (1 - kept) * event.half_life / std::log(2.0);
  double tail = 0;
  for (int t = 0; t < minutes; ++t) {
    tail = (tail < 1e-9 ? 0 : tail * kept) + falls[t];
    levels[t] += tail * mean_of_minute;
  }
  return levels;
}

// The curve without events or noise, scaled to a mean of 1.
struct Base {
  Levels levels;
  Levels before_launch;  // empty where it is the same
  double top = 1;
};

Base base_of(const Curve& curve, const Timeline& timeline) {
  const Levels week = week_levels(curve);
  Base base{repeat_week(week, curve, timeline)};
  if (curve.file) {
    const Series file = lay_on_timeline(*curve.file, timeline);
    for (int t = 0; t < timeline.minutes; ++t) base.levels[t] *= file[t];
  }
  if (!curve.points.empty()) {
    const Levels launch = interpolate(curve.points, timeline.minutes, false);
    base.before_launch = base.levels;
    for (double& level : base.before_launch) level *= launch.front();
    for (int t = 0; t < timeline.minutes; ++t) base.levels[t] *= launch[t];
  }
  // A curve that repeats has the mean of its week, whichever days the timeline happens to hold.
  const Levels& whole = curve.file || !curve.points.empty() ? base.levels : week;
  const double mean = total(whole) / static_cast<double>(whole.size());
  if (mean <= 0) return base;
  base.top = std::ranges::max(whole) / mean;
  for (Levels* levels : {&base.levels, &base.before_launch}) {
    for (double& level : *levels) level /= mean;
  }
  return base;
}

bool is_flat(const Curve& curve) {
  return curve.daily.empty() && curve.points.empty() && !curve.file && curve.events.empty() &&
         curve.noise == 0 && std::ranges::min(curve.weekly) == std::ranges::max(curve.weekly);
}

}  // namespace

void Shape::add_to(Series& into, View view, double weight) const {
  if (!job) return add_scaled(into, *views[static_cast<int>(view)], weight);
  if (!same(view, View::checked)) return;
  if (std::ssize(into) < minutes) into.assign(minutes, value_at(into, 0));
  for (const auto& [minute, level] : job_minutes)
    into[minute] = static_cast<float>(into[minute] + level * weight);
}

bool Shape::same(View a, View b) const {
  if (job) return job->run->every || (a == View::checked) == (b == View::checked);
  return views[static_cast<int>(a)] == views[static_cast<int>(b)];
}

double mean_level(const std::vector<Curve::Point>& points, int minutes) {
  return total(interpolate(points, minutes, false)) / minutes;
}

bool keeps_local_time(double every) {
  const bool whole_hours = every > 60 && std::fmod(every, 60) == 0;
  return whole_hours &&
         (std::fmod(every, k_minutes_per_day) == 0 || std::fmod(k_minutes_per_day, every) == 0);
}

std::vector<double> occurrences(double start, std::optional<double> every, const std::string& zone,
                                const Timeline& timeline) {
  if (!every) return start >= 0 && start < timeline.minutes ? std::vector{start} : std::vector<double>{};
  const bool local = zone != "UTC" && keeps_local_time(*every);
  const std::int64_t first = local ? to_local(timeline.start + std::llround(start), zone) : 0;
  std::vector<double> starts;
  double t = start;
  for (int count = 1; t < timeline.minutes; ++count) {
    if (t >= 0) starts.push_back(t);
    t = local ? static_cast<double>(to_instant(first + std::llround(count * *every), zone) - timeline.start)
              : t + *every;
  }
  return starts;
}

Shape flat_shape(const Timeline& timeline) {
  return uniform_shape({1}, timeline.month().count());
}

float noise_factor(Share deviation, Random& random) {
  return static_cast<float>(std::max(0.0, 1 + deviation * random.normal()));
}

Shape curve_shape(const Curve& curve, const Timeline& timeline) {
  Shape shape = flat_shape(timeline);
  shape.curve = curve;
  shape.timezone = curve.timezone;
  if (is_flat(curve)) return shape;
  const Base base = base_of(curve, timeline);
  shape.top = base.top;
  shape.measured = curve.file != nullptr;

  Levels repeating(timeline.minutes, 1);
  Levels single;
  for (const Event& event : curve.events) {
    const std::vector<double> starts = occurrences(event.start, event.every, curve.timezone, timeline);
    if (starts.empty()) continue;
    const Levels height = envelope(event, starts, timeline.minutes);
    if (!event.every) single.resize(timeline.minutes);
    Levels& factors = event.every ? repeating : single;
    double extra = 0;
    for (int t = 0; t < timeline.minutes; ++t) {
      factors[t] += (event.multiplier - 1) * height[t];
      extra += (event.multiplier - 1) * height[t] * base.levels[t];
    }
    const double times = event.every ? repeats_to_month(event.start, *event.every,
                                                        static_cast<double>(starts.size()), timeline)
                                     : 1;
    shape.month_seconds = std::max(0.0, shape.month_seconds + extra * 60 * times);
  }

  Series noise(curve.noise > 0 ? timeline.minutes : 0);
  Random random(curve.name);
  for (float& factor : noise) factor = noise_factor(curve.noise, random);
  const auto view = [&](const Levels& levels, const Levels& more) {
    Series series(timeline.minutes);
    for (int t = 0; t < timeline.minutes; ++t) {
      const double factor = std::max(0.0, repeating[t] + (more.empty() ? 0 : more[t]));
      series[t] = static_cast<float>(levels[t] * factor * (noise.empty() ? 1 : noise[t]));
    }
    return shared(std::move(series));
  };
  const auto regular = view(base.levels, {});
  const auto all = single.empty() ? regular : view(base.levels, single);
  shape.peak = peak_of(*all);
  shape.views = {all, all, regular, base.before_launch.empty() ? regular : view(base.before_launch, {})};
  return shape;
}

Shape run_shape(const Pattern& job, const Timeline& timeline) {
  const Run& run = *job.run;
  const std::vector<double> starts = occurrences(run.start, run.every, run.timezone, timeline);
  Levels levels(timeline.minutes);
  const double rate = 1 / (run.duration * 60);
  for (const double start : starts) add_segment(levels, start, start + run.duration, rate, rate);
  Shape shape{.minutes = timeline.minutes, .one_time_seconds = run.every ? 0.0 : 1.0, .peak = 0, .job = &job};
  for (int t = 0; t < timeline.minutes; ++t) {
    if (levels[t] > 0)
      shape.peak = std::max<double>(shape.peak,
                                    shape.job_minutes.emplace_back(t, static_cast<float>(levels[t])).second);
  }
  const auto count = static_cast<double>(starts.size());
  if (run.every && count > 0)
    shape.month_seconds = count * repeats_to_month(run.start, *run.every, count, timeline);
  return shape;
}

Shape measured_shape(const Measurement& measured, const Timeline& timeline) {
  Series series = lay_on_timeline(measured, timeline);
  const double month_seconds = mean_of(series, timeline.minutes) * timeline.month().count();
  Shape shape = uniform_shape(std::move(series), month_seconds);
  shape.measured = true;
  shape.timezone = measured.timezone;
  return shape;
}

}  // namespace ddbcap
