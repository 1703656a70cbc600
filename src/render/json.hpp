#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace ddbcap {

using Json = nlohmann::ordered_json;

// Adds a key that is known to be new, without the search that would make a large object quadratic.
void append(Json& object, std::string key, Json value);

// An ordered object copies all of its values when it grows, so these make room first.
struct Entry {
  const char* key;
  mutable Json value;  // moved out of the list
};
Json object_for(std::size_t entries);
Json object_of(std::initializer_list<Entry> entries, std::size_t more = 0);
Json json_start(std::initializer_list<Entry> entries);  // a whole report, with its schema_version

template <class Range, class Convert>
Json json_list(const Range& range, Convert convert) {
  Json list = Json::array();
  for (const auto& element : range) list.push_back(convert(element));
  return list;
}

std::string dumped(const Json& json);

}  // namespace ddbcap
