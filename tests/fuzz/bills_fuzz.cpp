#include <cmath>

#include "formats/bills/billed_tables.hpp"
#include "formats/bills/read_bills.hpp"
#include "fuzz/fuzzing.hpp"
#include "support/memory_files.hpp"

void ddbcap::fuzz::try_input(const std::string& bytes) {
  const Billed billed = read_bills({"bill"}, test::MemoryFiles({{"bill", bytes}}));
  for (const auto& [key, amount] : billed.totals())
    require(std::isfinite(amount.amortized.value), "every cost is a number");
  tables_in(billed);
  reservations_held(billed);
}
