#include "evaluate/bulk_put.hpp"

#include <algorithm>

#include "metering/index_entry.hpp"
#include "metering/rules.hpp"

namespace ddbcap {

BulkPut bulk_put_of(const Table& table, const Contents& contents, Bytes input) {
  // Some items in the right mix, which are then multiplied up to the input.
  BulkPut mix{std::vector<Bytes>(table.targets())};
  const auto add = [&](const ItemType& item, double count) {
    const Bytes size{item.profile.size.mean()};
    mix.items += count;
    mix.captured += count * mean_write_units(item.profile.size).value;
    mix.bytes[0] += size * count;
    for (int target = 1; target < table.targets(); ++target) {
      const IndexEntry entry = index_entry(table, *table.index(target), item);
      mix.bytes[target] += entry.size(size) * (count * entry.membership);
    }
  };
  const bool is_counted =
      std::ranges::any_of(contents.types, [](const Contents::Type& type) { return type.count > 0; });
  for (std::size_t i = 0; i < table.items.size(); ++i)
    add(table.items[i], is_counted ? contents.types[i].count : 1);
  if (table.items.empty()) {
    const Stored& stored = contents.targets[0];
    add({.profile = {Distribution(
             (stored.count > 0 && stored.size.value > 0 ? stored.size / stored.count : service::k_write_unit)
                 .value)}},
        1);
  }
  const double times = input / mix.bytes[0];
  for (Bytes& bytes : mix.bytes) bytes = bytes * times;
  mix.items *= times;
  mix.captured *= times;
  return mix;
}

bool sells_vector_bulk_puts(const Prices& prices, const Replica& site) {
  return prices.find(site.region, site.table_class, {Charge::bulk_put_vector_standard}).has_value();
}

}  // namespace ddbcap
