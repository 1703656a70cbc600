#pragma once

#include "model/distribution.hpp"
#include "model/limits.hpp"
#include "model/units.hpp"

// How bytes become capacity units.
namespace ddbcap {

Units write_units(Bytes size);
Units read_units(Bytes size);  // strongly consistent

// Of items that are each written or read alone.
Units mean_write_units(const Distribution& sizes);
Units mean_read_units(const Distribution& sizes);

// The size that one more unit pays for.
constexpr ReadWrite<Bytes> k_unit_size{service::k_read_unit, service::k_write_unit};

// "Just over" is by at most this share of a step, for an item of at most so many steps.
constexpr double k_just_over_margin = 0.1;
constexpr double k_just_over_steps = 8;

// How far an item is over a step, where losing that little would save a good part of its units. Else zero.
Bytes just_over_step(Bytes size, Dimension dimension);

constexpr double k_eventual_factor = 0.5;
constexpr double k_transaction_factor = 2;

// Strong read units of a Query or Scan over `items` items that total `size`. Each 1 MB page rounds on its
// own.
Units paged_read_units(double items, Bytes size);

// The mean of function(before, after), pairing sizes of the same rank: a large item stays a large item.
template <class Function>
double expect_paired(const Distribution& before, const Distribution& after, Function function) {
  auto a = before.points().begin();
  auto b = after.points().begin();
  double a_left = a->share;
  double b_left = b->share;
  double sum = 0;
  while (true) {
    const double share = a_left < b_left ? a_left : b_left;
    sum += share * function(Bytes{a->value}, Bytes{b->value});
    a_left -= share;
    b_left -= share;
    if (a_left <= 0 && ++a == before.points().end()) return sum;
    if (b_left <= 0 && ++b == after.points().end()) return sum;
    if (a_left <= 0) a_left = a->share;
    if (b_left <= 0) b_left = b->share;
  }
}

}  // namespace ddbcap
