#include "evaluate/bulk_put.hpp"

#include "support/evaluated.hpp"

namespace ddbcap::test {

TEST_CASE("a bulk put writes the table's mix of items, and their index entries") {
  const Evaluated mixed(
      "tables: {main: {items: {small: {size: 512B, count: 2M}, large: {size: 3KB, count: 1M}}, "
      "indexes: {of-large: {items: {large: 50%}, entry_size: 1KB}}}}");
  // Two small items and a large one are 4 KB, take 5 capture units, and put half an entry in the index.
  const BulkPut put =
      bulk_put_of(mixed.workload().tables[0], mixed.evaluation.demand.contents[0], k_kilobyte * 4000);
  CHECK(put.items == Approx(3000));
  CHECK(put.captured == Approx(5000));
  CHECK(put.bytes[0] / k_kilobyte == Approx(4000));
  CHECK(put.bytes[1] / k_kilobyte == Approx(500));
}

TEST_CASE("a bulk put is billed for the table and for each index") {
  const auto bulk_gigabytes = [](const std::string& indexes) {
    const Evaluated one(one_table("size: 1KB, count: 1M", "",
                                  "bulk_puts: {size: 100GB, every: 1mo}, indexes: {" + indexes + "}"));
    double sum = 0;
    for (const Usage& usage : one.evaluation.tables[0].services)
      sum += usage.item.charge == Charge::bulk_put_standard ? usage.quantity.total() : 0;
    return sum;
  };
  CHECK(bulk_gigabytes("") == Approx(100));
  CHECK(bulk_gigabytes("one: {}, two: {}") == Approx(300));
}

}  // namespace ddbcap::test
