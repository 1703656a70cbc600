#pragma once

#include <string>
#include <vector>

#include "model/table.hpp"
#include "record/tokens.hpp"

namespace ddbcap::record {

struct KeyTest {
  std::string attribute;
  std::string comparison;  // =, <, <=, >, >=, between or begins_with
  std::vector<Wire> values;
  std::vector<Wire> left_out;  // the ends of a between that was made from < or >

  bool operator==(const KeyTest&) const = default;
};

// Tests that hold together, and so select one range of keys.
using KeyRange = std::vector<KeyTest>;

// The ranges that a condition selects: one, or in PartiQL one for each branch of an OR or an IN. Tests of
// other attributes are left out. Throws Unmetered.
std::vector<KeyRange> key_ranges(Tokens condition, const KeySchema& key);

// The same from the legacy parameter KeyConditions.
KeyRange legacy_key_range(const Wire& conditions);

// The attributes that it tests for equality, with their values.
Wire fixed_values(const KeyRange& range);
bool fixes(const KeyRange& range, const std::vector<std::string>& attributes);

// Adds the range to a Query's request.
void write_key_condition(const KeyRange& range, Wire& request);

}  // namespace ddbcap::record
