#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/workload.hpp"
#include "traffic/series.hpp"

namespace ddbcap {

// How much of the calendar a bill is for. Each takes in those before it.
enum class Span {
  usual,      // what commitments are sized on
  with_rare,  // and a month's share of what repeats more rarely
  month,      // and what single events and `points` change in this month
};

inline double quantity_in(const Monthly& quantity, Span span) {
  if (span == Span::month) return quantity.total();
  return std::max(0.0, quantity.usual + (span == Span::with_rare ? quantity.rare : 0));
}

// When throughput is used, since commitments apply hour by hour. Hours count from 1970.
struct HourlyUse {
  // What something outside the cycle adds in one hour, and how many such hours a month has.
  struct Extra {
    std::int64_t hour;
    float quantity;
    float per_month;
    Span span;
  };

  std::int64_t first_hour = 0;
  Series cycle;
  std::vector<Extra> extras;
};

// So much of one charge.
struct Usage {
  std::string target;
  std::string region;
  TableClass table_class = TableClass::standard;
  PriceItem item;
  Monthly quantity;
  std::shared_ptr<const HourlyUse> hourly;  // for throughput
  Location at;
};

struct Line {
  std::string target;  // empty for what is pooled over tables
  std::string region;
  PriceItem item;
  double quantity = 0;
  std::string unit;
  Dollars unit_price;
  Dollars cost;
};

}  // namespace ddbcap
