#pragma once

#include <string>
#include <vector>

#include "traffic/shape.hpp"

namespace ddbcap {

// Demand is linear: weights are summed for each shape, and laid out as minutes only where they are needed.
class Load {
public:
  struct Term {
    const Shape* shape;
    double weight;
    bool operator==(const Term&) const = default;
  };

  void add(const Shape& shape, double weight);
  void add(const Load& other, double weight = 1);

  const std::vector<Term>& terms() const { return m_terms; }
  bool empty() const { return m_terms.empty(); }
  bool is_measured() const;
  Series on(const Window& window, const Selection& selection) const;
  // The factor that makes `other` into this, if there is one.
  std::optional<double> multiple_of(const Load& other) const;
  bool has_short_event() const;
  // Whether any of it, a job or an event, is higher for seconds than its minute's mean shows.
  bool has_spike() const;
  // With each of those at its real rate. Short events get other shapes, and so need a calendar of their own.
  Load at_real_rates() const;
  std::string timezone() const;  // of the first shape that has a local one

private:
  std::vector<Term> m_terms;
};

}  // namespace ddbcap
