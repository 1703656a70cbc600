#pragma once

#include <string>

#include "record/request.hpp"

namespace ddbcap::record {

// What calls of one pattern share. No value, placeholder, page or number of items is part of it.
struct Shape {
  std::string name;   // such as query-orders-byStatus-where-total
  std::string whole;  // tells apart shapes that have one name
  std::string op;

  auto operator<=>(const Shape&) const = default;
};

Shape shape_of(const Request& request);

// Four characters that stand for a text in a name.
std::string short_hash(std::string_view text);

}  // namespace ddbcap::record
