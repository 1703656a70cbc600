#pragma once

#include <vector>

#include "pricing/price_book.hpp"

namespace ddbcap {

// A book from AWS's offer files or from the pages of `aws pricing get-products`. For each region in them it
// also has the built-in prices of the charges that AWS lists under other services. Throws InputError.
PriceBook import_prices(const std::vector<SourcePtr>& files);

}  // namespace ddbcap
