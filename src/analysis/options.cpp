#include "analysis/options.hpp"

#include <algorithm>

namespace ddbcap {

Dollars Option::upfront() const {
  Dollars sum;
  for (const Purchase& purchase : purchases) sum += purchase.use.upfront;
  return sum;
}

const char* name_of(OptionKind kind) {
  constexpr std::array k_names{"configured",  "on_demand",    "provisioned", "reserved_1y",
                               "reserved_3y", "savings_plan", "recommended"};
  return k_names[static_cast<int>(kind)];
}

bool as_safe(const ModeResult& a, const ModeResult& b, const Planning& planning) {
  return a.throttled_share() <= planning.throttle_tolerance || a.throttled <= b.throttled * (1 + 1e-6);
}

std::vector<const ModeResult*> cheapest_mix(
    std::vector<const ModeResult*> modes, const std::vector<const ModeResult*>& alternatives,
    const Planning& planning, const std::function<Dollars(const std::vector<const ModeResult*>&)>& cost_of) {
  std::vector<std::size_t> candidates;
  for (std::size_t t = 0; t < modes.size(); ++t) {
    if (alternatives[t] != modes[t] && modes[t]->cost.value > 0 &&
        as_safe(*alternatives[t], *modes[t], planning))
      candidates.push_back(t);
  }
  std::ranges::stable_sort(candidates, {},
                           [&](std::size_t t) { return alternatives[t]->cost / modes[t]->cost; });
  // Many tables are tried in groups, the most promising first, so that the pool is priced a bounded number of
  // times.
  constexpr std::size_t k_most_trials = 16;
  const std::size_t group = (candidates.size() + k_most_trials - 1) / k_most_trials;
  Dollars best = cost_of(modes);
  for (std::size_t first = 0; first < candidates.size(); first += group) {
    std::vector<const ModeResult*> trial = modes;
    for (std::size_t i = first; i < std::min(first + group, candidates.size()); ++i)
      trial[candidates[i]] = alternatives[candidates[i]];
    if (const Dollars cost = cost_of(trial); cost < best - Dollars{1e-9})
      std::tie(best, modes) = std::pair(cost, std::move(trial));
  }
  return modes;
}

Option price_option(const Study& study, std::vector<const ModeResult*> tables,
                    const Commitments& commitments) {
  const Pool pool = study.pool(tables);
  Option option{std::move(tables), commitments, pool.bill(commitments)};
  ModeResult all;
  for (const ModeResult* table : option.tables) {
    all.demanded += table->demanded;
    all.throttled += table->throttled;
  }
  option.throttled_share = all.throttled_share();
  const Commitments& owned = study.workload->commitments;
  for (std::size_t i = owned.reserved.size(); i < commitments.reserved.size(); ++i) {
    const ReservationUse& use = option.bill.reservations[i];
    const Dollars saving = pool.saving_of(owned, use.reservation);
    const Dollars fee_per_month = use.upfront / use.reservation.months();
    option.purchases.push_back({use, saving, use.upfront / (saving + fee_per_month),
                                Share(1 - pool.break_even_level(owned, use.reservation))});
  }
  return option;
}

}  // namespace ddbcap
