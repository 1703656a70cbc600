#pragma once

#include <nlohmann/json.hpp>

#include "ddbcap/report/reports.hpp"

// The pieces that several JSON reports share.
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

Json json_of(const Node& node);
Json json_of(const Finding& finding);
Json json_of(const std::vector<Finding>& findings);
Json json_of(const std::vector<OneTime>& costs);
Json json_of(const std::vector<Setting>& settings);
Json json_of(const Policy& policy, Json start);
Json json_of(const Option& option, const Workload& workload);
Json json_of(const std::optional<Uncertainty>& uncertainty);
Json json_of_assumptions(const std::vector<std::string>& assumptions);
Json json_of_pattern(const Estimate& estimate, int pattern);
std::string dumped(const Json& json);

}  // namespace ddbcap
