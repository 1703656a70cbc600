#pragma once

#include <optional>
#include <string>

#include "pricing/price_book.hpp"
#include "pricing/usage.hpp"

namespace ddbcap {

// A book, with the workload's overrides and discount. It refers to both.
class Prices {
public:
  // Throws InputError for an override of a charge that does not exist.
  Prices(const PriceBook& book, const PricingSettings& settings);

  std::optional<Dollars> find(const std::string& region, TableClass table_class, const PriceItem& item) const;
  // A missing price is an InputError at `at`.
  Dollars of(const std::string& region, TableClass table_class, const PriceItem& item,
             const Location& at) const;
  Dollars of(const Usage& usage) const { return of(usage.region, usage.table_class, usage.item, usage.at); }
  // Of one request unit, or of one capacity unit for an hour.
  Dollars of_throughput(const Replica& site, Mode mode, Dimension dimension, bool replicated = false) const {
    return of(site.region, site.table_class, {throughput_charge(mode, dimension, replicated)}, site.at);
  }
  // Assumed to be one hour of provisioned capacity, unless it is overridden.
  Dollars of_warming(const std::string& region, Dimension dimension, const Location& at) const;

  // In this month.
  Dollars cost(const Usage& usage) const { return cost(usage, usage.quantity.total()); }
  Dollars cost(const Usage& usage, double quantity) const {
    return quantity > 0 ? of(usage) * quantity : Dollars{};
  }
  Line line(const Usage& usage, double quantity) const;

  const PriceBook& book() const { return *m_book; }

private:
  const PriceBook* m_book;
  const PricingSettings* m_settings;
};

// The utilization at which a provisioned unit costs what the on-demand units that it serves would.
Share break_even(const Prices& prices, const Replica& site, Dimension dimension);

}  // namespace ddbcap
