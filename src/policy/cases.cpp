#include "policy/cases.hpp"

#include <algorithm>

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

// `stress` gives the harder version of a scene's demand, or nothing.
template <class Stress>
Cases cases_with(const Load& load, const Calendar& calendar, bool is_new, const Planning& planning,
                 Stress stress) {
  const Timeline& timeline = calendar.timeline();
  const bool has_points =
      std::ranges::any_of(load.terms(), [](const Load::Term& term) { return !term.shape->points().empty(); });
  Cases cases{&calendar, is_new};
  for (const Scene& scene : calendar.scenes()) {
    Case& one = cases.scenes.emplace_back(Case{&scene});
    const Series demand = load.on(scene.window, scene.whole());
    for (Series version : {demand, stress(demand, scene)}) {
      if (version.empty()) continue;
      if (scene.opens && is_new) version = silent_until(std::move(version), scene.lead, scene.window.minutes);
      one.traces.emplace_back(std::move(version));
    }
    // The tolerance is a share of a month's units, of which an episode may take all.
    const double minutes = scene.is_usual() ? scene.counted().minutes : timeline.month_minutes;
    one.allowance = planning.tolerated(cases.scenes.front().traces.front().mean() * minutes);
    // Where `points` leave the usual level, the days after each change show what a policy costs there.
    one.costed = scene.is_usual() || (has_points && scene.kind == Scene::Kind::dated);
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

Cases stressed_cases(const Load& load, const Calendar& calendar, bool is_new, const Planning& planning) {
  return cases_with(load, calendar, is_new, planning, [&](const Series& demand, const Scene&) {
    return demand.size() > 1 ? stressed(demand, planning.surge_margin) : Series{};
  });
}

Cases drawn_cases(const Load& load, const Calendar& calendar, bool is_new, const Planning& planning,
                  std::uint64_t seed) {
  Cases cases = cases_with(load, calendar, is_new, planning, [&](const Series& demand, const Scene& scene) {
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
