#pragma once

#include <optional>
#include <vector>

#include "pricing/pool.hpp"

namespace ddbcap {

constexpr int k_longest_term_months = 36;

// The usual usage of the months that a commitment would run through. It sizes and values commitments.
class Term {
public:
  // One pool for each stretch of months in which usage stays the same, and the month at which each begins.
  // The first is today's. What is already owned is taken to be renewed.
  Term(std::vector<Pool> pools, std::vector<int> first_months, const Prices& prices,
       const Workload& workload);

  bool is_level() const { return m_pools.size() == 1; }
  // The mean month of so many years.
  Dollars cost(const Commitments& commitments, int years) const;

  // `owned`, with the reservations of that term that save most. Nothing where no region sells the term.
  std::optional<Commitments> with_best_reservations(const Commitments& owned, int years) const;
  // `owned`, with the Savings Plan that saves most. Nothing where no rate is known.
  std::optional<Commitments> with_best_plan(const Commitments& owned) const;
  // The best reservations, as long as they are sold and allowed, and a Savings Plan for what is left.
  Commitments with_best(const Commitments& owned, int longest_years) const;

  // What buying `added` on top of `owned` saves in its mean month, at `level` times the usage.
  Dollars saving_of(const Commitments& owned, const Reservation& added, double level = 1) const;
  // The share of the usage below which buying `added` on top of `owned` loses money.
  double break_even_level(const Commitments& owned, const Reservation& added) const;
  // What `commitments` save against `owned` in a mean month, each counted while its term runs.
  Dollars saving_of(const Commitments& owned, const Commitments& commitments) const;

private:
  template <class CostOf>
  Dollars mean_over(int first_month, int end_month, CostOf cost_of) const;
  template <class With>
  double best_steps(double most, int years, With with) const;
  std::pair<Term, Commitments> bearing_on(const Commitments& owned, const Reservation& added) const;
  Dollars saving_at(double level, const Commitments& owned, const Reservation& added) const;
  bool is_priced_anywhere(const PriceItem& item) const;

  std::vector<Pool> m_pools;
  std::vector<int> m_first_months;
  const Prices* m_prices;
  const Workload* m_workload;
};

}  // namespace ddbcap
