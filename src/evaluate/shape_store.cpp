#include "evaluate/shape_store.hpp"

namespace ddbcap {
namespace {

Curve as_begun(Curve curve, const Timeline& timeline) {
  std::erase_if(curve.events,
                [&](const Event& event) { return is_yet_to_begin(event.start, event.every, timeline); });
  return curve;
}

}  // namespace

bool is_yet_to_begin(double start, std::optional<double> every, const Timeline& timeline) {
  if (timeline.purpose == Purpose::estimate || !Surge{.every = every}.is_usual()) return false;
  const Window month = timeline.purpose == Purpose::forecast ? timeline.this_month() : timeline.month_at(0);
  return start >= static_cast<double>(month.end());
}

bool ShapeStore::Key::operator==(const Key& other) const {
  const bool same_curve = curve && other.curve ? curve->same_shape(*other.curve) : !curve && !other.curve;
  return same_curve && series == other.series && run == other.run && name == other.name &&
         timeline == other.timeline;
}

std::size_t ShapeStore::Key::hash() const {
  std::size_t hash = std::hash<std::string>()(name);
  mix_hash(hash, series);
  return hash;
}

const Shape& ShapeStore::of_curve(const Curve& curve, const Timeline& timeline) {
  const Curve begun = as_begun(curve, timeline);
  return *m_shapes.get(
      {.curve = begun, .name = curve.name, .timeline = timeline.looking_at(Purpose::estimate, 0)},
      [&] { return Shape::of_curve(begun, timeline); });
}

const Shape& ShapeStore::of_measured(const std::shared_ptr<const Measurement>& series, const Curve* follows,
                                     const Timeline& timeline) {
  const std::optional<Curve> begun =
      follows != nullptr ? std::optional(as_begun(*follows, timeline)) : std::nullopt;
  return *m_shapes.get(
      {.curve = begun, .series = series, .timeline = timeline.looking_at(Purpose::estimate, 0)},
      [&] { return Shape::of_measured(series, begun ? &*begun : nullptr, timeline); });
}

const Shape& ShapeStore::of_job(const Caller& job) {
  return *m_shapes.get({.run = job.level.run, .name = job.name},
                       [&] { return Shape::of_job(job.name, *job.level.run); });
}

}  // namespace ddbcap
