#include "traffic/load.hpp"

#include <algorithm>
#include <cmath>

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

bool Load::is_measured() const {
  return std::ranges::any_of(m_terms, [](const Term& term) { return term.shape->base().is_measured(); });
}

Series Load::on(const Window& window, const Selection& selection) const {
  Series series{0};
  for (const Term& term : m_terms) term.shape->add_to(series, window, selection, term.weight);
  return series;
}

std::optional<double> Load::multiple_of(const Load& other) const {
  if (m_terms.empty() || m_terms.size() != other.m_terms.size()) return std::nullopt;
  const double times = m_terms.front().weight / other.m_terms.front().weight;
  const bool matches = std::ranges::equal(m_terms, other.m_terms, [&](const Term& own, const Term& theirs) {
    return own.shape == theirs.shape && std::abs(own.weight - theirs.weight * times) <= own.weight * 1e-12;
  });
  return matches ? std::optional(times) : std::nullopt;
}

bool Load::has_short_event() const {
  return std::ranges::any_of(m_terms, [](const Term& term) { return term.shape->has_short_event(); });
}

bool Load::has_spike() const {
  return has_short_event() ||
         std::ranges::any_of(m_terms, [](const Term& term) { return term.shape->within_minute() > 1; });
}

Load Load::at_real_rates() const {
  Load sharp = *this;
  for (Term& term : sharp.m_terms)
    term = {&term.shape->sharpened(), term.weight * term.shape->within_minute()};
  return sharp;
}

std::string Load::timezone() const {
  const auto local =
      std::ranges::find_if(m_terms, [](const Term& term) { return term.shape->timezone() != "UTC"; });
  return local == m_terms.end() ? "UTC" : local->shape->timezone();
}

}  // namespace ddbcap
