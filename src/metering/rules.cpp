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
  const Bytes step = k_unit_size[dimension];
  const Bytes over = size - step * (units_of(size, step).value - 1);
  return size > step && size <= step * k_just_over_steps && over <= step * k_just_over_margin ? over
                                                                                              : Bytes{};
}

Units paged_read_units(double items, Bytes size) {
  if (size <= service::k_page || items <= 1) return read_units(size);
  const Bytes item = size / items;
  const double per_page = std::ceil(service::k_page / item);  // the item that crosses the limit is included
  const double pages = std::floor(items / per_page);
  const double rest = items - pages * per_page;
  return read_units(item * per_page) * pages + (rest > 0 ? read_units(item * rest) : Units{});
}

}  // namespace ddbcap
