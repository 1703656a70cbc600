#include <algorithm>

#include "ddbcap/traffic/shape.hpp"

namespace ddbcap {

void Load::add(const Shape& shape, double weight) {
  if (weight <= 0) return;
  const auto found = std::ranges::find(m_terms, &shape, &Term::shape);
  if (found == m_terms.end()) {
    m_terms.push_back({&shape, weight});
  } else {
    found->weight += weight;
  }
}

void Load::add(const Load& other, double weight) {
  for (const Term& term : other.m_terms) add(*term.shape, term.weight * weight);
}

Series Load::expand(View view, double factor) const {
  Series series{0};
  for (const Term& term : m_terms) add_scaled(series, (*term.shape)[view], term.weight * factor);
  return series;
}

double Load::peak(View view) const {
  if (m_terms.size() != 1) return peak_of(expand(view));
  const Shape& shape = *m_terms[0].shape;
  return (same(view, View::checked) ? shape.peak : peak_of(shape[view])) * m_terms[0].weight;
}

bool Load::same(View a, View b) const {
  return std::ranges::all_of(m_terms,
                             [&](const Term& term) { return &(*term.shape)[a] == &(*term.shape)[b]; });
}

double Load::per_month() const {
  double total = 0;
  for (const Term& term : m_terms) total += term.weight * term.shape->month_seconds;
  return total;
}

double Load::one_time() const {
  double total = 0;
  for (const Term& term : m_terms) total += term.weight * term.shape->one_time_seconds;
  return total;
}

}  // namespace ddbcap
