#include "formats/metrics/consumed.hpp"

#include <algorithm>

#include "input/diagnostics.hpp"
#include "input/node.hpp"
#include "input/quantity.hpp"

namespace ddbcap {
namespace {

// SDKs spell the fields in their own languages' letter case.
const Node& field(const Node& map, std::string_view folded) {
  const auto found =
      std::ranges::find_if(map.children, [&](const Node& entry) { return fold(entry.key) == folded; });
  return found == map.children.end() ? map[""] : *found;
}

void add_units(const Node& capacity, double& sum) {
  const auto units = [&](std::string_view name) {
    return field(capacity, name).is_null() ? 0 : parse_count(field(capacity, name));
  };
  const double read = units("readcapacityunits");
  const double write = units("writecapacityunits");
  if (field(capacity, "capacityunits").is_null() && read + write == 0) {
    throw InputError(capacity.at, "this result has no CapacityUnits",
                     "call DynamoDB with ReturnConsumedCapacity set to INDEXES");
  }
  sum += std::max(units("capacityunits"), read + write);
}

void add_result(const Node& capacity, ConsumedByPattern& pattern) {
  const std::string& given = field(capacity, "tablename").text;
  const std::string table = given.substr(given.rfind('/') + 1);  // it is an ARN where the request gave one
  if (!table.empty()) pattern.tables.try_emplace(table, field(capacity, "tablename").at);
  if (field(capacity, "table").is_null()) {
    pattern.by_index = false;
    return add_units(capacity, pattern.targets[table]);
  }
  add_units(field(capacity, "table"), pattern.targets[table]);
  for (const char* kind : {"globalsecondaryindexes", "localsecondaryindexes"}) {
    for (const Node& index : field(capacity, kind).children)
      add_units(index, pattern.targets[table + "/" + index.key]);
  }
}

void add_record(const Node& record, std::map<std::string, ConsumedByPattern>& patterns) {
  const Node& name = field(record, "pattern");
  if (!name.is_scalar())
    throw InputError(record.at, "this result does not name its pattern",
                     R"(add "pattern": "NAME" to each line)");
  ConsumedByPattern& pattern = patterns[name.text];
  if (pattern.requests++ == 0) pattern.at = name.at;
  const Node& wrapped = field(record, "consumedcapacity");
  const Node& capacity = wrapped.is_null() ? record : wrapped;
  if (!capacity.is_list() || capacity.children.empty()) return add_result(capacity, pattern);
  for (const Node& one : capacity.children) add_result(one, pattern);
}

}  // namespace

void read_consumed(const SourcePtr& file, std::map<std::string, ConsumedByPattern>& patterns) {
  Diagnostics diagnostics;
  each_json_value(file, [&](const Node& value) {
    if (!value.is_list()) diagnostics.attempt([&] { add_record(value, patterns); });
    for (std::size_t i = 0; value.is_list() && i < value.children.size(); ++i)
      diagnostics.attempt([&] { add_record(value.children[i], patterns); });
  });
  diagnostics.throw_if_any();
}

}  // namespace ddbcap
