#include "metering/rules.hpp"

#include <algorithm>
#include <cmath>

#include "model/limits.hpp"

namespace ddbcap {
namespace {

Units units_of(Bytes size, Bytes unit) {
  // The slack forgives a mean that is a hair over a step through rounding alone.
  return {std::max(1.0, std::ceil(size / unit - 1e-9))};
}

Distribution thinned(const Distribution& sizes) {
  constexpr std::size_t k_exact = 256;
  constexpr double k_bands = 64;
  if (sizes.points().size() <= k_exact) return sizes;
  // A long thin tail would make every band wide, so the width is set by the bulk.
  double width =
      std::exp2(std::ceil(std::log2(std::max((sizes.quantile(0.99) - sizes.min()) / k_bands, 1.0))));
  Distribution result = sizes.banded(width);
  while (result.points().size() > k_exact / 2) result = result.banded(width *= 2);
  return result;
}

Distribution repeated(const Distribution& item, double count) {
  // Over several pages, where a total falls within a unit no longer matters.
  if (item.points().size() == 1 || Bytes{item.mean() * count} > service::k_page * 2)
    return Distribution(item.mean() * count);
  Distribution total(0);
  Distribution power = item;
  for (auto left = static_cast<std::uint64_t>(count); left > 0; left /= 2) {
    if (left % 2 == 1) total = sum_of(total, power);
    if (left > 1) power = sum_of(power, power);
  }
  return total;
}

}  // namespace

Units write_units(Bytes size) {
  return units_of(size, service::k_write_unit);
}

Units read_units(Bytes size) {
  return units_of(size, service::k_read_unit);
}

Units mean_write_units(const Distribution& sizes) {
  return {sizes.expect([](double size) { return write_units({size}).value; })};
}

Units mean_read_units(const Distribution& sizes) {
  return {sizes.expect([](double size) { return read_units({size}).value; })};
}

Bytes just_over_step(Bytes size, Dimension dimension) {
  constexpr double k_most_steps = 8;
  const Bytes step = k_unit_size[dimension];
  const Bytes over = size - step * (units_of(size, step).value - 1);
  return size > step && size <= step * k_most_steps && over <= step / 10 ? over : Bytes{};
}

Units paged_read_units(double items, Bytes size) {
  if (size <= service::k_page || items <= 1) return read_units(size);
  const Bytes item = size / items;
  const double per_page = std::ceil(service::k_page / item);  // the item that crosses the limit is included
  const double pages = std::floor(items / per_page);
  const double rest = items - pages * per_page;
  return read_units(item * per_page) * pages + (rest > 0 ? read_units(item * rest) : Units{});
}

Distribution sum_of(const Distribution& a, const Distribution& b) {
  const Distribution left = b.points().size() == 1 ? a : thinned(a);
  const Distribution right = a.points().size() == 1 ? b : thinned(b);
  std::vector<Distribution::Point> points;
  points.reserve(left.points().size() * right.points().size());
  for (const auto& x : left.points()) {
    for (const auto& y : right.points()) points.push_back({x.value + y.value, x.share * y.share});
  }
  return Distribution(std::move(points));
}

Distribution total_size(const Distribution& item, const Distribution& count) {
  std::vector<Distribution::Point> points;
  for (const auto& n : count.points()) {
    const Distribution total = repeated(item, n.value);
    for (const auto& size : total.points()) points.push_back({size.value, size.share * n.share});
  }
  return Distribution(std::move(points));
}

}  // namespace ddbcap
