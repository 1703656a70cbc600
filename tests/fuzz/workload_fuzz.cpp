#include "ddbcap/load/load.hpp"
#include "fuzz/fuzzing.hpp"

void ddbcap::fuzz::try_input(const std::string& bytes) {
  const OnlyFiles files(
      {{"workload", bytes},
       {"base.yaml", "tables: {orders: {key: {partition: id}, items: {order: {size: 1KB}}}}"},
       {"load.csv", "time,writes per second\n2027-01-04 00:00,5\n2027-01-04 01:00,900\n"},
       {"items.json", R"({"id": "a", "total": 12.5})"}});
  load_workload("workload", files);
}
