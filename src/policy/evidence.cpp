#include "policy/evidence.hpp"

#include <algorithm>
#include <span>

namespace ddbcap {
namespace {

constexpr int k_fine_period = 5;

// What is drawn counts as known by the day.
int longest_period(const Load& load) {
  int longest = 0;
  for (const Load::Term& term : load.terms()) {
    const Measurement* series = term.shape->base().measurement();
    if (!term.shape->is_job())
      longest = std::max(longest, series != nullptr ? series->period : k_minutes_per_day);
  }
  return longest;
}

Evidence evidence_in(const Measurement* series) {
  constexpr int k_least_days = 6;
  if (series == nullptr) return Evidence::declared;
  if (series->period > k_fine_period) return Evidence::coarse;
  if (series->minutes() < k_least_days * k_minutes_per_day) return Evidence::brief;
  return series->minutes() < 4 * k_minutes_per_week ? Evidence::enough : Evidence::ample;
}

}  // namespace

Evidence evidence_for(const Load& load, const Timeline& timeline) {
  constexpr double k_negligible = 0.1;
  std::vector<std::pair<Evidence, double>> parts;
  double all = 0;
  for (const Load::Term& term : load.terms()) {
    if (term.shape->is_job()) continue;
    const double mean = term.weight * term.shape->seconds(timeline).usual;
    parts.emplace_back(evidence_in(term.shape->base().measurement()), mean);
    all += mean;
  }
  std::ranges::sort(parts);
  double weaker = 0;
  for (const auto& [evidence, mean] : parts) {
    weaker += mean;
    if (weaker >= all * k_negligible) return evidence;
  }
  return Evidence::declared;
}

const char* why_risk_is_unknown(Evidence evidence) {
  if (evidence == Evidence::declared) return "the traffic is declared, not measured";
  return evidence == Evidence::coarse
             ? "the traffic was measured less often than every five minutes, which hides surges"
             : "the traffic was measured for less than six days";
}

double floor_for(double mean, Evidence evidence) {
  // A month of minutes holds most of what the service does, and the search answers for that.
  constexpr double k_share_when_known = 0.6;
  return evidence == Evidence::ample ? mean * k_share_when_known : mean;
}

Series with_hidden_surges(const Load& load, Series steady) {
  constexpr std::size_t k_every = 300;  // five hours, so that every hour of the day gets one
  constexpr std::size_t k_lasts = 10;
  constexpr std::size_t k_before = 30;
  const int period = longest_period(load);
  if (period <= 1 || steady.size() <= 1) return {};
  const float times = period <= k_fine_period ? 1.5F : 2;
  for (std::size_t first = k_before; first + k_lasts <= steady.size(); first += k_every) {
    // From the quietest minute before it, so that it never multiplies a surge that was measured.
    const float level = times * std::ranges::min(std::span(steady).subspan(first - k_before, k_before));
    for (float& units : std::span(steady).subspan(first, k_lasts)) units = std::max(units, level);
  }
  return steady;
}

}  // namespace ddbcap
