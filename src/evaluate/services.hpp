#pragma once

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// Every charge of a table but throughput.
struct ServiceCharges {
  std::vector<Usage> monthly;
  std::vector<OneTime> one_time;
};

// The table's demand and its configured result must be there.
ServiceCharges service_charges(const Evaluation& evaluation, int place);

// The write units that filling a new GSI takes in each region, and what they cost on-demand in all.
double backfill_units(const Table& table, const Contents& contents, int target);
Dollars backfill_cost(const Prices& prices, const Table& table, const Contents& contents, int target);

// What raising the warm throughput of the table or a GSI costs, in all regions. Units that it has already are
// free, and so are those that an on-demand table starts with.
Dollars warming_cost(const Prices& prices, const Table& table, const ReadWrite<double>& from,
                     const ReadWrite<double>& to);

}  // namespace ddbcap
