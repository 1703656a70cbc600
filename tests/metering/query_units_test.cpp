#include "metering/query_units.hpp"

#include <cmath>
#include <vector>

#include "metering/rules.hpp"
#include "support/catch.hpp"

namespace ddbcap::test {
namespace {

// Follows the chance of every whole number of bytes, one item at a time.
double units_over_every_total(const Distribution& sizes, int count, int segments = 1) {
  std::vector<double> chances{1};
  for (int item = 0; item < count; ++item) {
    std::vector<double> next(chances.size() + static_cast<std::size_t>(sizes.max()));
    for (std::size_t total = 0; total < chances.size(); ++total) {
      if (chances[total] == 0) continue;
      for (const auto& size : sizes.points())
        next[total + static_cast<std::size_t>(size.value)] += chances[total] * size.share;
    }
    chances = std::move(next);
  }
  double units = 0;
  for (std::size_t total = 0; total < chances.size(); ++total)
    units += chances[total] * std::ceil(static_cast<double>(total) / (4096.0 * segments));
  return units * segments;
}

double query_units_of(const std::vector<Evaluated>& types, int segments = 1) {
  return mean_query_units(types, segments).value;
}

}  // namespace

TEST_CASE("a Query's units are within 0.1% of those of every total, however its items are split into types") {
  const std::vector<Distribution> all{
      sizes_from_percentiles(500, 2000, 4000), sizes_from_percentiles(130, 150, 200),
      Distribution({{1024, 0.5}, {2048, 0.5}}), Distribution({{97, 5}, {411, 3}, {1999, 1}, {4097, 1}})};
  for (const Distribution& sizes : all) {
    for (const int count : {1, 3, 30}) {
      INFO(count << " of mean " << sizes.mean());
      const Approx expected = Approx(units_over_every_total(sizes, count)).epsilon(1e-3);
      CHECK(query_units_of({{sizes, Distribution(count)}}) == expected);
      CHECK(query_units_of(std::vector(count, Evaluated{sizes, Distribution(1)})) == expected);
    }
  }
  CHECK(query_units_of({{all[3], Distribution(30)}}, 3) ==
        Approx(units_over_every_total(all[3], 30, 3)).epsilon(1e-3));
}

TEST_CASE("a Query of a thousand item types pays for its bytes and its pages") {
  std::vector<Evaluated> types;
  double bytes = 0;
  for (int i = 0; i < 1000; ++i) {
    types.push_back({sizes_from_percentiles(500 + 7 * i, 9216, 409600), Distribution(20)});
    bytes += 20 * types.back().sizes.mean();
  }
  const double item = bytes / 20000;
  const double page = std::ceil((1 << 20) / item) * item;
  CHECK(query_units_of(types) == Approx(bytes / page * std::ceil(page / 4096)).epsilon(1e-3));
}

TEST_CASE("many small types keep their spread where the total lies near a step") {
  std::vector<Distribution::Point> points;
  for (int size = 20; size <= 30; ++size) points.push_back({static_cast<double>(size), 1});
  // The total is normal, around 980 x 25 B with a variance of 10 an item. Past 24 KB it takes a seventh unit.
  const double past = std::erfc((24576.5 - 24500) / std::sqrt(2 * 980 * 10)) / 2;
  CHECK(query_units_of(std::vector(980, Evaluated{Distribution(points), Distribution(1)})) ==
        Approx(6 + past).epsilon(1e-3));
}

TEST_CASE("a Query of many rare types takes one unit when it finds none") {
  const std::vector types(1000, Evaluated{Distribution(4096), whole_numbers_around(0.001)});
  CHECK(query_units_of(types) == Approx(1000 * 0.001 + std::pow(0.999, 1000)));
}

TEST_CASE("each of a Query's many counts is rounded and paged on its own") {
  std::vector<Distribution::Point> counts;
  double expected = 0;
  for (int count = 10; count <= 5000; count += 10) {
    counts.push_back({static_cast<double>(count), 1});
    expected += paged_read_units(count, Bytes{1042.0 * count}).value / 500;
  }
  CHECK(query_units_of({{Distribution(1042), Distribution(counts)}}) == Approx(expected).epsilon(1e-3));
}

}  // namespace ddbcap::test
