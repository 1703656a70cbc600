#pragma once

#include <map>
#include <optional>
#include <vector>

#include "pricing/prices.hpp"

namespace ddbcap {

struct ReservationUse {
  Reservation reservation;
  Dollars upfront;
  Dollars monthly;  // with the upfront fee spread over the term
  Share used;

  Dollars unused() const { return monthly * used.rest(); }
};

struct Bill {
  std::vector<Line> lines;
  Dollars total;
  Dollars throughput;
  std::vector<ReservationUse> reservations;
  Dollars plan_per_hour;
  Dollars plan_unused;  // in a month
};

// An account's usage, pooled for commitments and the free tier. It refers to the prices and the workload.
class Pool {
public:
  // All usage of one charge in one region and class.
  struct Group {
    Usage usage;
    double quantity = 0;
    std::vector<double> hourly;  // for throughput, in each of the pool's hours
  };

  Pool(const std::vector<const Usage*>& usage, const Prices& prices, const Workload& workload,
       Span span = Span::month);

  // With a line for each of the usages that it was made of.
  Bill bill(const std::vector<const Usage*>& usage, const Commitments& commitments) const;
  Dollars total(const Commitments& commitments) const;

  // The same at `level` times the usage.
  Pool scaled(double level) const;
  // Only what such a reservation pays for.
  Pool only(const std::string& region, Dimension dimension) const;
  // With some of the usage replaced. It takes no longer for a larger pool.
  Pool replacing(const std::vector<const Usage*>& removed, const std::vector<const Usage*>& added) const;

  const std::vector<Group>& groups() const { return m_groups; }
  const Group* reservable(const std::string& region, Dimension dimension) const;
  ReservationUse terms_of(const Reservation& reservation) const;

private:
  struct Cover;

  void add(const Usage& usage, double sign);
  void add_hours(const HourlyUse& use, double quantity, Group& group);
  void lengthen_cycle(const HourlyUse& use);
  std::size_t column_for(const HourlyUse::Extra& extra);
  std::size_t cycle_column(std::int64_t hour) const;
  std::size_t group_of(const Usage& usage) const;

  double per_month(const std::vector<double>& hourly, double cap) const;
  double free_allowance(const Group& group) const;
  std::vector<Cover> covers_of(const Commitments& commitments, Dollars& plan_unused) const;
  Dollars cover_by_plan(std::vector<Cover>& covers, Dollars per_hour) const;
  void add_pooled_lines(const Commitments& commitments, const std::vector<Cover>& covers, Bill& bill) const;

  const Prices* m_prices;
  const Workload* m_workload;
  Span m_span;
  std::vector<Group> m_groups;
  // The pool's hours are those of the longest cycle, and then each that has something outside it.
  std::int64_t m_first_hour = 0;
  std::size_t m_cycle_hours = 1;
  std::vector<std::int64_t> m_extra_hours;
  std::map<std::pair<std::int64_t, float>, std::size_t> m_columns;
  std::vector<double> m_per_month;  // how many of each hour a month has
};

}  // namespace ddbcap
