#include "plan/uncertainty.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/random.hpp"
#include "plan/guesses.hpp"

namespace ddbcap {
namespace {

constexpr int k_draws = 2000;

// The triangular distribution through low, likely and high.
double position_at(const Level& level, double quantile) {
  const Rate span = level.guess->high - level.guess->low;
  if (span.value <= 0) return 0;
  const double below = (level.rate - level.guess->low) / span;
  return quantile < below ? std::sqrt(quantile / below) - 1 : 1 - std::sqrt((1 - quantile) / (1 - below));
}

// The change in the bill with every guess at one end, shared among the guesses by the units that each moves.
std::map<int, Dollars> swings(const Evaluation& likely, double position, Evaluator& evaluator) {
  const Guessed guessed(*likely.workload, position, evaluator);
  const Workload& workload = *guessed.workload;
  const Evaluation& moved = guessed.evaluation;
  std::map<int, Dollars> changes;
  Dollars listed;
  for (std::size_t t = 0; t < moved.tables.size(); ++t) {
    std::map<int, double> weights;
    for (const auto& [side, sign] : {std::pair(&moved, 1.0), std::pair(&likely, -1.0)}) {
      for (const Contribution& part : side->tables[t].demand.contributions) {
        if (part.caller < 0 || !workload.caller(part.caller).level.guess) continue;
        const Replica& site = workload.tables[t].replicas[part.replica];
        weights[part.caller] += sign * part.units.total() *
                                moved.prices.of_throughput(site, Mode::on_demand, part.dimension).value;
      }
    }
    double total = 0;
    for (const auto& entry : weights) total += entry.second;
    if (total == 0) continue;
    const Dollars change = moved.tables[t].list_cost() - likely.tables[t].list_cost();
    for (const auto& [caller, weight] : weights) changes[caller] += change * (weight / total);
    listed += change;
  }
  const Dollars pooled = moved.total() - likely.total();
  for (auto& entry : changes) entry.second = listed.value == 0 ? Dollars{} : entry.second * (pooled / listed);
  return changes;
}

// Commitments and modes are chosen for the likely traffic, and then met with other traffic.
Dollars cost_at(const Option& option, const Evaluation& evaluation, Evaluator& evaluator) {
  Modes modes;
  for (int place = 0; place < std::ssize(option.tables); ++place) {
    const bool is_on_demand = option.tables[place]->mode() == Mode::on_demand;
    modes.push_back(is_on_demand ? evaluator.on_demand(evaluation, place)
                                 : evaluator.proposed(evaluation, place));
  }
  return Pool(usage_of(evaluation, modes), evaluation.prices, *evaluation.workload).total(option.commitments);
}

std::vector<Uncertainty::Regret> regrets_of(const Options& options, const std::array<double, 3>& positions,
                                            Evaluator& evaluator) {
  const auto option = [&](OptionKind kind) -> const std::optional<Option>& {
    return options[static_cast<int>(kind)];
  };
  const double least_throttled = option(OptionKind::recommended)->throttled_share;
  const Evaluation& likely = option(OptionKind::configured)->scenario->evaluation;
  const bool waits = !waiting_tables(likely).empty();
  std::vector<Uncertainty::Regret> regrets;
  for (const OptionKind kind : k_option_kinds) {
    if (kind == OptionKind::configured || !option(kind)) continue;
    const bool is_too_early = waits && option(kind)->commitments != likely.workload->owned();
    if (!is_too_early && option(kind)->throttled_share <= least_throttled + 1e-9) regrets.push_back({kind});
  }
  for (const double position : positions) {
    std::map<const Scenario*, Guessed> moved;
    std::vector<Dollars> costs;
    for (const Uncertainty::Regret& regret : regrets) {
      const Option& chosen = *option(regret.option);
      const Guessed& guessed =
          moved.try_emplace(chosen.scenario.get(), chosen.scenario->workload(), position, evaluator)
              .first->second;
      costs.push_back(cost_at(chosen, guessed.evaluation, evaluator));
    }
    for (std::size_t i = 0; i < regrets.size(); ++i)
      regrets[i].worst = std::max(regrets[i].worst, costs[i] - std::ranges::min(costs));
  }
  std::ranges::stable_sort(regrets, {}, &Uncertainty::Regret::worst);
  return regrets;
}

}  // namespace

std::optional<Uncertainty> weigh_guesses(const Options& options, Evaluator& evaluator) {
  const Evaluation& likely = options[static_cast<int>(OptionKind::configured)]->scenario->evaluation;
  const Workload& workload = *likely.workload;
  if (!workload.has_guesses()) return std::nullopt;
  std::map<int, Dollars> down = swings(likely, -1, evaluator);
  std::map<int, Dollars> up = swings(likely, 1, evaluator);
  const Dollars base = likely.total();
  Uncertainty result;
  std::vector<Dollars> bills(k_draws, base);
  std::array<double, 3> mean_positions{};
  double guesses = 0;
  constexpr std::array k_quantiles{0.1, 0.5, 0.9};
  Uncertainty::Input all;
  for (int p = 0; p < workload.callers(); ++p) {
    const Caller& caller = workload.caller(p);
    if (!caller.level.guess) continue;
    const Uncertainty::Input& input =
        result.inputs.emplace_back(Uncertainty::Input{caller.name, down[p], up[p]});
    all.low += input.low;
    all.high += input.high;
    Random random(caller.name);
    for (Dollars& bill : bills) {
      const double position = position_at(caller.level, random.uniform());
      bill += (position < 0 ? input.low : input.high) * std::abs(position);
    }
    for (std::size_t q = 0; q < k_quantiles.size(); ++q)
      mean_positions[q] += position_at(caller.level, k_quantiles[q]);
    ++guesses;
  }
  std::ranges::sort(bills);
  std::array<double, 3> positions{};
  const std::array percentiles{&result.p10, &result.p50, &result.p90};
  for (std::size_t q = 0; q < k_quantiles.size(); ++q) {
    *percentiles[q] = bills[static_cast<std::size_t>(k_quantiles[q] * k_draws)];
    // The position of all guesses together that gives this bill. On fixed capacity the bill does not tell.
    const Dollars change = *percentiles[q] - base;
    const Dollars reach = change.value < 0 ? all.low * -1 : all.high;
    positions[q] = reach.value > 0 ? std::clamp(change / reach, -1.0, 1.0) : mean_positions[q] / guesses;
  }
  if (const auto& budget = workload.budget.monthly) {
    result.over_budget =
        Share(static_cast<double>(bills.end() - std::ranges::upper_bound(bills, *budget)) / k_draws);
  }
  std::ranges::stable_sort(result.inputs, std::greater(),
                           [](const Uncertainty::Input& input) { return input.high - input.low; });
  result.regrets = regrets_of(options, positions, evaluator);
  return result;
}

}  // namespace ddbcap
