#include <cmath>

#include "analysis/estimate.hpp"
#include "fuzz/fuzzing.hpp"

void ddbcap::fuzz::try_input(const std::string& bytes) {
  const OnlyFiles files({{"workload", bytes},
                         {"base.yaml", "tables: {orders: {key: {partition: id}, items: {a: {size: 1KB}}}}"},
                         {"load.csv", "time,writes per second\n2027-01-04 00:00,5\n2027-01-04 01:00,900\n"},
                         {"items.json", R"({"id": "a", "total": 12.5})"}});
  const Loaded loaded = load_workload("workload", files);
  const PriceBook book = book_for(loaded, files);
  const Estimate result = estimate(loaded.workload, book);
  for (const std::optional<Option>& option : result.options)
    require(!option || std::isfinite(option->bill.total.value), "every option has a finite cost");
}
