#include "evaluate/shape_store.hpp"

namespace ddbcap {

bool ShapeStore::Key::operator==(const Key& other) const {
  const bool same_curve = curve && other.curve ? curve->same_shape(*other.curve) : !curve && !other.curve;
  return same_curve && series == other.series && run == other.run && name == other.name && timeline == other.timeline;
}

std::size_t ShapeStore::Key::hash() const {
  std::size_t hash = std::hash<std::string>()(name);
  mix_hash(hash, series);
  return hash;
}

const Shape& ShapeStore::of_curve(const Curve& curve, const Timeline& timeline) {
  return *m_shapes.get({.curve = curve, .name = curve.name, .timeline = timeline.looking_at(Purpose::estimate, 0)},
                       [&] { return Shape::of_curve(curve, timeline); });
}

const Shape& ShapeStore::of_measured(const std::shared_ptr<const Measurement>& series, const Curve* follows, const Timeline& timeline) {
  Key key{.series = series, .timeline = timeline.looking_at(Purpose::estimate, 0)};
  if (follows) key.curve = *follows;
  return *m_shapes.get(std::move(key), [&] { return Shape::of_measured(series, follows, timeline); });
}

const Shape& ShapeStore::of_job(const Pattern& job) {
  return *m_shapes.get({.run = job.run, .name = job.name}, [&] { return Shape::of_job(job.name, *job.run); });
}

}  // namespace ddbcap
