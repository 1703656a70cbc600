#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "model/workload.hpp"
#include "pricing/price_book.hpp"
#include "traffic/series.hpp"

namespace ddbcap {

// So much of one charge in a month.
struct Usage {
  std::string target;
  std::string region;
  TableClass table_class = TableClass::standard;
  std::string charge;
  double quantity = 0;
  Series hourly;  // for throughput: the quantity in each hour of the timeline
  Location at;
};

struct Line {
  std::string target;  // empty for what is pooled over tables
  std::string region;
  std::string charge;
  double quantity = 0;
  std::string unit;
  Dollars unit_price;
  Dollars cost;
};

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

bool is_throughput(std::string_view charge);
std::string throughput_charge(Mode mode, Dimension dimension, bool replicated);

// A book, with the workload's overrides and discount.
class Prices {
public:
  // Throws InputError for an override of a charge that does not exist.
  Prices(const PriceBook& book, const PricingSettings& settings);

  std::optional<Dollars> find(const std::string& region, TableClass table_class,
                              const std::string& charge) const;
  // A missing price is an InputError at `at`.
  Dollars of(const std::string& region, TableClass table_class, const std::string& charge,
             const Location& at) const;
  Dollars of(const Usage& usage) const { return of(usage.region, usage.table_class, usage.charge, usage.at); }
  // Of one request unit, or of one capacity unit for an hour.
  Dollars of_throughput(const Replica& site, Mode mode, Dimension dimension, bool replicated = false) const {
    return of(site.region, site.table_class, throughput_charge(mode, dimension, replicated), site.at);
  }
  Dollars cost(const Usage& usage) const {
    return usage.quantity > 0 ? of(usage) * usage.quantity : Dollars{};
  }
  Line line(const Usage& usage) const;
  // Assumed to be one hour of provisioned capacity, unless it is overridden.
  Dollars of_warming(const std::string& region, Dimension dimension, const Location& at) const;

  const PriceBook& book() const { return *m_book; }
  const PricingSettings& settings() const { return *m_settings; }

private:
  const PriceBook* m_book;
  const PricingSettings* m_settings;
};

// An account's usage, pooled for commitments and the free tier.
class Pool {
public:
  Pool(std::vector<const Usage*> usage, const Prices& prices, const Workload& workload);

  Bill bill(const Commitments& commitments) const;

  // `owned`, with the reservations of that term that save most. Nothing where no region sells the term.
  std::optional<Commitments> with_best_reservations(const Commitments& owned, int years) const;
  // `owned`, with the Savings Plan that saves most. Nothing where no rate is known.
  std::optional<Commitments> with_best_plan(const Commitments& owned) const;
  // What buying `added` on top of `owned` saves in a month, at `level` times the usage.
  Dollars saving_of(const Commitments& owned, const Reservation& added, double level = 1) const;
  // The share of today's capacity below which buying `added` on top of `owned` loses money.
  double break_even_level(const Commitments& owned, const Reservation& added) const;

  // The total under `commitments` with some of the usage replaced. It takes no longer for a larger pool.
  Dollars total_replacing(const std::vector<const Usage*>& removed, const std::vector<const Usage*>& added,
                          const Commitments& commitments) const;

private:
  // All usage of one charge in one region and class.
  struct Group {
    const Usage* first = nullptr;
    double quantity = 0;
    std::vector<double> hourly;
  };
  struct Sums {
    std::map<std::tuple<std::string_view, std::string_view, TableClass>, std::size_t> places;
    std::vector<Group> groups;

    // Returns the group's place.
    std::size_t add(const Usage& usage, double sign);
    std::vector<Usage> as_usage(double level) const;
  };
  struct Cover;

  double per_month(const std::vector<double>& hourly, double cap) const;
  double free_allowance(const Group& group) const;
  const Group* reservable(const std::string& region, Dimension dimension) const;
  ReservationUse terms_of(const Reservation& reservation) const;
  Dollars cost_with(const Group& group, double reserved) const;
  std::vector<Cover> cover_by_reservations(const Commitments& commitments) const;
  Dollars cover_by_plan(std::vector<Cover>& covers, Dollars per_hour) const;
  void add_reservation_lines(const Commitments& commitments, Bill& bill) const;

  std::vector<const Usage*> m_usage;
  std::vector<std::size_t> m_group_of;
  Sums m_sums;
  std::vector<Group> m_groups;  // the sums, with their hours at the level of the month
  const Prices& m_prices;
  const Workload& m_workload;
};

// The addresses, as a Pool takes them.
std::vector<const Usage*> addresses_of(const std::vector<Usage>& usage);

}  // namespace ddbcap
