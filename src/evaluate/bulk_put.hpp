#pragma once

#include <vector>

#include "metering/contents.hpp"
#include "pricing/prices.hpp"

namespace ddbcap {

// What loading some bytes from S3 writes. The items are taken to be like those that the table holds.
struct BulkPut {
  std::vector<Bytes> bytes;  // to the table, then to each index
  double items = 0;
  double captured = 0;  // Kinesis capture units
};

BulkPut bulk_put_of(const Table& table, const Contents& contents, Bytes input);

// The bytes of a vector index have a price of their own, which few regions list.
bool sells_vector_bulk_puts(const Prices& prices, const Replica& site);

}  // namespace ddbcap
