#include <algorithm>

#include "analysis/risk.hpp"
#include "capacity/autoscaling.hpp"
#include "model/parallel.hpp"
#include "traffic/resample.hpp"

namespace ddbcap {
namespace {

bool is_noisy(const Load::Term& term) {
  return !term.shape->measured && term.shape->curve && term.shape->curve->noise > 0;
}

// Each variant takes another stretch of one long draw, which is far quicker than a draw for each.
void add_with_other_noise(const Load::Term& term, const Timeline& timeline, std::vector<Series>& variants) {
  Curve curve = *term.shape->curve;
  Random random(curve.name, 1);
  Series noise(static_cast<std::size_t>(timeline.minutes) * 3);
  for (float& factor : noise) factor = noise_factor(curve.noise, random);
  curve.noise = {};
  const Shape smooth = curve_shape(curve, timeline);
  Series month(timeline.minutes);
  for (Series& variant : variants) {
    const float* factors = &noise[random.below(2 * timeline.minutes)];
    month.assign(timeline.minutes, 0);
    smooth.add_to(month, View::checked, term.weight);
    for (std::size_t t = 0; t < month.size(); ++t) month[t] *= factors[t];
    add_scaled(variant, month, 1);
  }
}

}  // namespace

bool is_uncertain(const Load& load) {
  return std::ranges::any_of(load.terms(),
                             [](const Load::Term& term) { return term.shape->measured || is_noisy(term); });
}

StressMonths stress_months(const Load& load, const Workload& workload, const std::string& seed) {
  const Timeline& timeline = workload.timeline;
  const double margin = workload.planning.surge_margin;
  StressMonths months{.random = is_uncertain(load)};
  months.traces.emplace_back(load.expand(View::checked));
  if (!months.random) {
    months.calm = months.traces.front().demand();
    months.traces.emplace_back(stressed(months.calm, margin));
    return months;
  }

  // Measured traffic is resampled. What is declared keeps its times, and its surges grow by up to the margin.
  Series measured;
  Series declared{0};
  std::vector<Load::Term> noisy;
  for (const Load::Term& term : load.terms()) {
    const Shape& shape = *term.shape;
    if (is_noisy(term)) {
      noisy.push_back(term);
    } else if (shape.measured) {
      shape.add_to(measured, View::regular, term.weight);
      if (shape.same(View::regular, View::checked)) continue;
      shape.add_to(declared, View::checked, term.weight);
      shape.add_to(declared, View::regular, -term.weight);
    } else {
      shape.add_to(declared, View::checked, term.weight);
    }
  }
  const std::optional<Resampler> resampler =
      measured.empty() ? std::nullopt : std::make_optional<Resampler>(measured, timeline, load.timezone());
  months.calm = months.traces.front().demand();
  if (resampler) {
    add_scaled(months.calm, measured, -1);
    add_scaled(months.calm, resampler->calm(), 1);
  }

  constexpr double k_measured_months = 160;
  constexpr double k_noisy_months = 24;
  const double wanted = resampler ? k_measured_months : k_noisy_months;
  const auto count =
      static_cast<std::size_t>(std::clamp(wanted * timeline.to_month(), k_noisy_months, wanted));
  std::vector<Series> variants(noisy.empty() ? 1 : static_cast<std::size_t>(k_noisy_months), declared);
  for (const Load::Term& term : noisy) add_with_other_noise(term, timeline, variants);
  months.traces.resize(count + 1, Trace({0}));
  for_each_index(count, [&](std::size_t i) {
    Random random(seed, i);
    Series month = resampler ? resampler->draw(random) : Series{};
    if (const Series& known = variants[i % variants.size()]; known != Series{0})
      add_scaled(month, stressed(known, margin * random.uniform()), 1);
    months.traces[i + 1] = Trace(std::move(month));
  });
  return months;
}

}  // namespace ddbcap
