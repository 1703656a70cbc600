#pragma once

#include "analysis/options.hpp"

namespace ddbcap {

struct TableChoice {
  Mode mode = Mode::on_demand;
  Share utilization;  // of the proposed capacity, reads and writes weighted by price
  Share break_even;
  std::string reason;
  Dollars at_full_use;

  Dollars provisioned_at(Share used) const { return at_full_use / used; }
};

// The utilization at which a provisioned unit costs what the on-demand units that it serves would.
Share break_even(const Prices& prices, const Replica& site, Dimension dimension);

// The cheapest safe mode of a table by itself. The study must have the options.
TableChoice choose_mode(const Study& study, std::size_t place);

// Prices the choices, and changes those that what is already reserved, or free, makes cheaper.
Option recommend(const Study& study, std::vector<TableChoice>& choices);

}  // namespace ddbcap
