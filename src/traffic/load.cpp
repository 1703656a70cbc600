#include <algorithm>

#include "traffic/shape.hpp"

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
  for (const Term& term : m_terms) term.shape->add_to(series, view, term.weight * factor);
  return series;
}

double Load::peak(View view) const {
  const bool known = m_terms.size() == 1 && same(view, View::checked);
  return known ? m_terms[0].shape->peak * m_terms[0].weight : peak_of(expand(view));
}

double Load::peak_within_minute(View view) const {
  Load sharp = *this;
  for (Term& term : sharp.m_terms) term.weight *= term.shape->within_minute();
  return sharp.peak(view);
}

bool Load::same(View a, View b) const {
  return std::ranges::all_of(m_terms, [&](const Term& term) { return term.shape->same(a, b); });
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

std::string Load::timezone() const {
  const auto local =
      std::ranges::find_if(m_terms, [](const Term& term) { return term.shape->timezone != "UTC"; });
  return local == m_terms.end() ? "UTC" : local->shape->timezone;
}

}  // namespace ddbcap
