#include "plan/option.hpp"

#include <algorithm>
#include <utility>

namespace ddbcap {
namespace {

Option priced(const ScenarioPtr& scenario, Modes modes, const Commitments& commitments) {
  const Evaluation& evaluation = scenario->evaluation;
  const std::vector<const Usage*> usage = usage_of(evaluation, modes);
  Option option{scenario, std::move(modes), commitments,
                Pool(usage, evaluation.prices, scenario->workload()).bill(usage, commitments)};
  const bool has_dated =
      std::ranges::any_of(usage, [](const Usage* one) { return one->quantity.dated != 0; });
  option.usual_total =
      has_dated ? Pool(usage, evaluation.prices, scenario->workload(), Span::with_rare).total(commitments)
                : option.bill.total;
  ModeResult all;
  for (const auto& table : option.tables) {
    all.demanded += table->demanded;
    all.throttled += table->throttled;
  }
  option.throttled_share = all.throttled_share();
  return option;
}

}  // namespace

const char* name_of(OptionKind kind) {
  constexpr std::array k_names{"configured",  "on_demand",    "provisioned", "reserved_1y",
                               "reserved_3y", "savings_plan", "recommended"};
  return k_names[std::to_underlying(kind)];
}

Modes configured_modes(const Scenario& scenario) {
  Modes modes;
  for (const TableResult& table : scenario.evaluation.tables) modes.push_back(table.configured);
  return modes;
}

std::vector<const Usage*> usage_of(const Evaluation& evaluation, const Modes& modes) {
  std::vector<const Usage*> usage;
  for (std::size_t t = 0; t < modes.size(); ++t) {
    if (modes[t]) evaluation.tables[t].add_usage(*modes[t], usage);
  }
  return usage;
}

Dollars Option::upfront() const {
  Dollars sum;
  for (const Purchase& purchase : purchases) sum += purchase.use.upfront;
  return sum;
}

Option price_option(const ScenarioPtr& scenario, Modes modes) {
  return priced(scenario, std::move(modes), scenario->workload().owned());
}

Option price_option(const ScenarioPtr& scenario, Modes modes, const Commitments& commitments,
                    const Term& term) {
  Option option = priced(scenario, std::move(modes), commitments);
  const Commitments owned = scenario->workload().owned();
  for (std::size_t i = owned.reserved.size(); i < commitments.reserved.size(); ++i) {
    const ReservationUse& use = option.bill.reservations[i];
    const Dollars saving = term.saving_of(owned, use.reservation);
    const Dollars fee_per_month = use.upfront / use.reservation.months();
    option.purchases.push_back({use, saving, use.upfront / (saving + fee_per_month),
                                Share(1 - term.break_even_level(owned, use.reservation))});
  }
  return option;
}

}  // namespace ddbcap
