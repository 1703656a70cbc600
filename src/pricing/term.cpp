#include "pricing/term.hpp"

#include <algorithm>
#include <cmath>

namespace ddbcap {
namespace {

Commitments with_reservation(Commitments commitments, const Reservation& added) {
  if (added.units > 0) commitments.reserved.push_back(added);
  return commitments;
}

// The lowest step from 0 to `most` at which a convex cost stops falling.
template <class Cost>
double cheapest_step(double most, Cost cost) {
  double low = 0;
  while (low < most) {
    const double middle = std::floor((low + most) / 2);
    if (cost(middle + 1) < cost(middle) - Dollars{1e-7}) {
      low = std::max(middle + 1, std::nextafter(middle, most));
    } else {
      most = middle < most ? middle : low;
    }
  }
  return low;
}

}  // namespace

Term::Term(std::vector<Pool> pools, std::vector<int> first_months, const Prices& prices,
           const Workload& workload)
    : m_pools(std::move(pools)),
      m_first_months(std::move(first_months)),
      m_prices(&prices),
      m_workload(&workload) {}

template <class CostOf>
Dollars Term::mean_over(int first_month, int end_month, CostOf cost_of) const {
  Dollars mean;
  for (std::size_t i = 0; i < m_pools.size(); ++i) {
    const int end = i + 1 < m_pools.size() ? std::min(end_month, m_first_months[i + 1]) : end_month;
    const int months = end - std::max(first_month, m_first_months[i]);
    if (months > 0) mean += cost_of(m_pools[i]) * (static_cast<double>(months) / (end_month - first_month));
  }
  return mean;
}

Dollars Term::cost(const Commitments& commitments, int years) const {
  return mean_over(0, 12 * years, [&](const Pool& pool) { return pool.total(commitments); });
}

// No more than pays today, so that nothing is bought for usage that is yet to come.
template <class With>
double Term::best_steps(double most, int years, With with) const {
  const double today = cheapest_step(most, [&](double steps) { return m_pools.front().total(with(steps)); });
  return is_level() ? today : cheapest_step(today, [&](double steps) { return cost(with(steps), years); });
}

bool Term::is_priced_anywhere(const PriceItem& item) const {
  return std::ranges::any_of(m_workload->tables, [&](const Table& table) {
    return std::ranges::any_of(table.replicas, [&](const Replica& site) {
      return m_prices->find(site.region, TableClass::standard, item).has_value();
    });
  });
}

std::optional<Commitments> Term::with_best_reservations(const Commitments& owned, int years) const {
  if (!is_priced_anywhere({reserved_charge(years, Dimension::read, false)})) return std::nullopt;
  Commitments commitments = owned;
  const Pool& today = m_pools.front();
  for (const Pool::Group& group : today.groups()) {
    const std::string& region = group.usage.region;
    for (const Dimension d : k_dimensions) {
      const auto is_sold = [&](bool upfront) {
        return m_prices->find(region, TableClass::standard, {reserved_charge(years, d, upfront)}).has_value();
      };
      if (today.reservable(region, d) != &group || !is_sold(true) || !is_sold(false)) continue;
      const Reservation kind{region, years, d};
      const auto [own, held] = bearing_on(commitments, kind);
      const auto of_blocks = [&](double blocks) {
        return Reservation{region, years, d, blocks * service::k_reservation_block};
      };
      const double most = std::min(std::ranges::max(group.hourly), service::k_max_reservation);
      const auto with = [&, &base = held](double blocks) {
        return with_reservation(base, of_blocks(blocks));
      };
      commitments = with_reservation(
          commitments,
          of_blocks(own.best_steps(std::ceil(most / service::k_reservation_block), years, with)));
    }
  }
  return commitments;
}

std::optional<Commitments> Term::with_best_plan(const Commitments& owned) const {
  constexpr double k_steps_per_dollar = 1000;
  if (!is_priced_anywhere({Charge::ondemand_read, Payment::savings_plan})) return std::nullopt;
  Dollars most;
  for (const Pool::Group& group : m_pools.front().groups()) {
    const Usage& usage = group.usage;
    const std::optional<Dollars> rate =
        m_prices->find(usage.region, usage.table_class, {usage.item.charge, Payment::savings_plan});
    if (rate && !group.hourly.empty()) most += *rate * std::ranges::max(group.hourly);
  }
  const auto with = [&](double steps) {
    Commitments commitments = owned;
    commitments.savings_plan_per_hour += Dollars{steps / k_steps_per_dollar};
    return commitments;
  };
  return with(best_steps(std::ceil(most.value * k_steps_per_dollar), 1, with));
}

Commitments Term::with_best(const Commitments& owned, int longest_years) const {
  Commitments commitments = owned;
  for (const int years : {3, 1}) {
    if (years <= longest_years)
      commitments = with_best_reservations(commitments, years).value_or(commitments);
  }
  const Commitments with_plan = with_best_plan(commitments).value_or(commitments);
  return cost(commitments, 1) - cost(with_plan, 1) < k_worth_saying ? commitments : with_plan;
}

// Only a Savings Plan ties one reservation's worth to other usage. Leaving that out makes many regions quick.
std::pair<Term, Commitments> Term::bearing_on(const Commitments& owned, const Reservation& added) const {
  if (owned.savings_plan_per_hour.value > 0) return {*this, owned};
  std::vector<Pool> pools;
  pools.reserve(m_pools.size());
  for (const Pool& pool : m_pools) pools.push_back(pool.only(added.region, added.dimension));
  Commitments held = owned;
  std::erase_if(held.reserved, [&](const Reservation& one) {
    return one.region != added.region || one.dimension != added.dimension;
  });
  return {Term(std::move(pools), m_first_months, *m_prices, *m_workload), std::move(held)};
}

Dollars Term::saving_at(double level, const Commitments& owned, const Reservation& added) const {
  const Commitments more = with_reservation(owned, added);
  return mean_over(0, 12 * added.years, [&](const Pool& pool) {
    const Pool scaled = pool.scaled(level);
    return scaled.total(owned) - scaled.total(more);
  });
}

Dollars Term::saving_of(const Commitments& owned, const Reservation& added, double level) const {
  const auto [own, held] = bearing_on(owned, added);
  return own.saving_at(level, held, added);
}

double Term::break_even_level(const Commitments& owned, const Reservation& added) const {
  const auto [own, held] = bearing_on(owned, added);
  double loses = 0;
  double pays = 1;
  while (pays - loses > 1e-4) {
    const double level = (loses + pays) / 2;
    if (own.saving_at(level, held, added).value >= 0) {
      pays = level;
    } else {
      loses = level;
    }
  }
  return pays;
}

Dollars Term::saving_of(const Commitments& owned, const Commitments& commitments) const {
  Commitments longest = owned;
  for (std::size_t i = owned.reserved.size(); i < commitments.reserved.size(); ++i) {
    if (commitments.reserved[i].years == 3) longest.reserved.push_back(commitments.reserved[i]);
  }
  return cost(owned, 3) - cost(longest, 3) + cost(longest, 1) - cost(commitments, 1);
}

}  // namespace ddbcap
