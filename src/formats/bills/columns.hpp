#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ddbcap::bills {

// What a column of a Cost and Usage Report, or of FOCUS, holds.
enum class Field {
  service,
  kind,
  usage_type,
  resource,
  account,
  region,
  unit,
  description,
  currency,
  tags,
  commitment_status,
  commitment_type,
  reservation,
  frequency,
  start,
  end,
  billing_start,
  quantity,
  cash,
  net_cash,
  effective,
  reserved_cost,
  net_reserved_cost,
  plan_cost,
  net_plan_cost,
  unused_upfront,
  net_unused_upfront,
  unused_hourly,
  net_unused_hourly,
  reservation_start,
  reservation_end,
  plan_end,
  count
};

struct Header {
  std::size_t width = 0;
  char separator = ',';
  bool is_focus = false;
  std::array<std::optional<std::size_t>, std::to_underlying(Field::count)> places;
  std::vector<std::pair<std::string, std::size_t>> tag_columns;  // each tag's key, and its column
  std::size_t lines = 0;                                         // with any title above it
  std::size_t bytes = 0;

  bool has(Field field) const { return places[std::to_underlying(field)].has_value(); }
  // The name of a column without which no cost can be told, if one is missing.
  const char* missing_column() const;
};

// Nothing where the text does not start a bill.
std::optional<Header> find_header(std::string_view start);

// The key of a tag, without the `user:` that AWS puts before it.
std::string tag_key(std::string_view name);

}  // namespace ddbcap::bills
