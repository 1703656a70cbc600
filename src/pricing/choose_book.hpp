#pragma once

#include <string>
#include <vector>

#include "load/load.hpp"
#include "pricing/price_book.hpp"

namespace ddbcap {

// Of its tables and reservations, in order.
std::vector<std::string> regions_of(const Workload& workload);

// The book that the workload names, the one in a saved report, or the built-in one. It covers the regions
// of `also` too.
PriceBook book_for(const Loaded& loaded, const Files& files, const Workload* also = nullptr);

// The newest date among the prices of these regions.
std::string price_date(const PriceBook& book, const std::vector<std::string>& regions);

}  // namespace ddbcap
