#pragma once

#include <cstddef>

namespace ddbcap {

// Whether a table has one row for each value of an enum that ends in `count`, so that the value is the row.
template <class Id, class Rows>
constexpr bool has_every_id_in_order(const Rows& rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].id != static_cast<Id>(i)) return false;
  }
  return rows.size() == static_cast<std::size_t>(Id::count);
}

}  // namespace ddbcap
