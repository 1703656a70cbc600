#include "policy/cases.hpp"

#include <algorithm>
#include <limits>

#include "model/parallel.hpp"
#include "traffic/resample.hpp"

namespace ddbcap {
namespace {

Series measured_part(const Load& load, const Scene& scene) {
  Series measured{0};
  for (const Load::Term& term : load.terms())
    term.shape->add_measured_to(measured, scene.window, scene.whole().usual_at, term.weight);
  return measured;
}

Series without(Series whole, const Series& part) {
  add_scaled(whole, part, -1);
  return whole;
}

bool has_points(const Load& load) {
  return std::ranges::any_of(load.terms(),
                             [](const Load::Term& term) { return !term.shape->points().empty(); });
}

// Where `points` move it: the first month's mean, or the level at which they end if that is lower.
double steady_mean(const Load& load, const Series& steady, const Calendar& calendar) {
  const Scene& cycle = calendar.cycle();
  if (!has_points(load)) return mean_of(after(steady, cycle.lead), cycle.counted().minutes);
  const auto mean_at = [&](double instant) {
    return mean_of(load.on(cycle.counted(), {.depth = Depth::steady, .usual_at = instant}),
                   cycle.counted().minutes);
  };
  constexpr int k_samples = 4;
  const Window month = calendar.timeline().this_month();
  double sum = 0;
  for (int i = 0; i < k_samples; ++i)
    sum += mean_at(static_cast<double>(month.start) + (i + 0.5) * month.minutes / k_samples);
  return std::min(sum / k_samples, mean_at(std::numeric_limits<double>::max()));
}

double opening_demand(const Series& demand, const Scene& scene) {
  double highest = scene.is_usual() ? peak_of(demand) : 0;
  for (int t = 0; scene.opens && t < k_near_episode; ++t)
    highest = std::max<double>(highest, value_at(demand, scene.lead + t));
  return highest;
}

// `stress` gives the harder version of a scene's demand, or nothing.
template <class Stress>
Cases cases_with(const LaneTraffic& traffic, const Calendar& calendar, const Planning& planning,
                 Stress stress) {
  const Load& load = *traffic.likely;
  const Timeline& timeline = calendar.timeline();
  Cases cases{&calendar, traffic.is_new};
  for (const Scene& scene : calendar.scenes()) {
    Case& one = cases.scenes.emplace_back(Case{&scene});
    const auto add = [&](Series version) {
      if (version.empty()) return;
      if (scene.opens && traffic.is_new)
        version = silent_until(std::move(version), scene.lead, scene.window.minutes);
      one.traces.emplace_back(std::move(version));
    };
    Series demand = load.on(scene.window, scene.whole());
    add(demand);
    add(stress(demand, scene));
    if (traffic.high != nullptr) {
      demand = traffic.high->on(scene.window, scene.whole());
      Series harder = stress(demand, scene);
      add(harder.empty() ? demand : std::move(harder));
    }
    if (traffic.is_new) cases.opening = std::max(cases.opening, opening_demand(demand, scene));
    // The tolerance is a share of a month's units, of which an episode may take all.
    const double minutes = scene.is_usual() ? scene.counted().minutes : timeline.month_minutes;
    one.allowance = planning.tolerated(cases.scenes.front().traces.front().mean() * minutes);
    // Where `points` leave the usual level, the days after each change show what a policy costs there.
    one.costed = scene.is_usual() || (has_points(load) && scene.kind == Scene::Kind::dated);
  }
  return cases;
}

}  // namespace

double Cases::peak() const {
  double highest = 0;
  for (const Trace& trace : drawn) highest = std::max(highest, trace.peak());
  for (const Case& one : scenes) {
    for (const Trace& trace : one.traces) highest = std::max(highest, trace.peak());
  }
  return highest;
}

Cases stressed_cases(const LaneTraffic& traffic, const Calendar& calendar, const Planning& planning) {
  return cases_with(traffic, calendar, planning, [&](const Series& demand, const Scene&) {
    return demand.size() > 1 ? stressed(demand, planning.surge_margin) : Series{};
  });
}

Cases drawn_cases(const LaneTraffic& traffic, const Calendar& calendar, const Planning& planning,
                  std::uint64_t seed) {
  const Load& load = *traffic.likely;
  Cases cases = cases_with(traffic, calendar, planning, [&](const Series& demand, const Scene& scene) {
    if (scene.kind == Scene::Kind::cycle) return Series{};
    Series harder = measured_part(load, scene);
    add_scaled(harder, stressed(without(demand, harder), planning.surge_margin), 1);
    return harder;
  });

  const Scene& cycle = calendar.cycle();
  const Series measured = measured_part(load, cycle);
  const Series declared = without(cases.scenes.front().traces.front().demand(), measured);
  const bool has_declared = peak_of(declared) > 0;
  const Resampler resampler(after(measured, cycle.lead), cycle.counted(), load.timezone());
  cases.calm = resampler.calm();
  add_scaled(cases.calm, after(declared, cycle.lead), 1);

  constexpr double k_most_months = 160;
  constexpr double k_least_months = 24;
  const auto count =
      static_cast<std::size_t>(std::clamp(k_most_months * cycle.per_month, k_least_months, k_most_months));
  cases.drawn.resize(count, Trace({0}));
  for_each_index(count, [&](std::size_t i) {
    Random random("months", seed * count + i);
    Series month = resampler.draw(random);
    month.insert(month.begin(), cycle.lead, month.front());
    if (has_declared) add_scaled(month, stressed(declared, planning.surge_margin * random.uniform()), 1);
    cases.drawn[i] = Trace(std::move(month));
  });
  return cases;
}

void add_what_is_hidden(const Load& load, Cases& cases) {
  const Calendar& calendar = *cases.calendar;
  const Scene& cycle = calendar.cycle();
  Series steady = load.on(cycle.window, {.depth = Depth::steady, .usual_at = cycle.whole().usual_at});
  cases.floor = floor_for(steady_mean(load, steady, calendar), evidence_for(load, calendar.timeline()));
  Series rough = with_hidden_surges(load, std::move(steady));
  std::vector<Trace>& traces = cases.scenes.front().traces;
  if (!rough.empty()) traces.emplace(traces.begin() + 1, std::move(rough));
}

CaseFirings::CaseFirings(const Cases& cases, const Policy& policy) : m_cases(&cases) {
  const Schedule schedule(policy, cases.calendar->timeline());
  for (const Case& one : cases.scenes)
    m_firings.push_back(schedule.firings(*cases.calendar, one.scene->window, one.scene->whole()));
}

std::vector<Bounds> CaseFirings::bounds(std::size_t scene, const Policy& policy) const {
  const Scene& which = *m_cases->scenes[scene].scene;
  if (which.opens && m_cases->is_new) return opening_bounds(policy, m_firings[scene], which.lead, true);
  return bounds_of(policy, m_firings[scene]);
}

}  // namespace ddbcap
