#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/location.hpp"
#include "model/units.hpp"

namespace ddbcap {

// The ReturnConsumedCapacity results of one pattern, summed.
struct ConsumedByPattern {
  Location at;
  double requests = 0;
  bool by_index = true;  // every result has its indexes apart; otherwise a table's figure includes them
  std::map<std::string, double> targets;   // TABLE or TABLE/INDEX, by the names in AWS
  std::map<std::string, Location> tables;  // where each is first named
};

// Adds JSON Lines of {"pattern": NAME, "ConsumedCapacity": ...} to `patterns`. Throws InputError.
void read_consumed(const SourcePtr& file, std::map<std::string, ConsumedByPattern>& patterns);

}  // namespace ddbcap
