#pragma once

#include <memory>
#include <optional>

#include "evaluate/memo.hpp"
#include "traffic/shape.hpp"

namespace ddbcap {

// Whether something that repeats is left out, because it first runs after the month. An estimate keeps it,
// since its usual month is the steady state. A forecast does not bill it yet, and a commitment is not bought
// for it.
bool is_yet_to_begin(double start, std::optional<double> every, const Timeline& timeline);

// Owns one Shape for each different curve, series and job, so that equal traffic has the same address.
class ShapeStore {
public:
  const Shape& flat() const { return m_flat; }
  const Shape& of_curve(const Curve& curve, const Timeline& timeline);
  const Shape& of_measured(const std::shared_ptr<const Measurement>& series, const Curve* follows,
                           const Timeline& timeline);
  const Shape& of_job(const Caller& job);

private:
  struct Key {
    std::optional<Curve> curve;
    std::shared_ptr<const Measurement> series;
    std::optional<Run> run;
    std::string name;
    Timeline timeline;

    bool operator==(const Key& other) const;
    std::size_t hash() const;
  };

  Shape m_flat;
  Memo<Key, Shape> m_shapes;
};

}  // namespace ddbcap
