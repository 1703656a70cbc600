#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// DynamoDB's JSON, as it passes between an application and its emulator.
namespace ddbcap::record {

using Wire = nlohmann::json;

// A call cannot be metered. The cause goes into the recording, so it holds nothing of the call.
struct Unmetered {
  std::string cause;
};

// Throws Unmetered unless it is a JSON object within the limit on nesting.
Wire parse_wire(std::string_view text);

// These take any value, and give null, an empty text or false for what is not there.
const Wire& field(const Wire& object, std::string_view name);
std::string_view text_of(const Wire& value);
bool is_true(const Wire& value);

// Equal for equal values, however their numbers are spelt and their sets are ordered.
std::uint64_t hash_of(const Wire& value);
std::uint64_t mixed(std::uint64_t a, std::uint64_t b);

// An item without its values.
struct Item {
  struct Attribute {
    std::string name;
    std::size_t bytes = 0;   // of its value
    std::uint64_t hash = 0;  // of its value
    std::uint64_t id = 0;    // of a text after its last #, since USER#7 and 7 name one thing
  };

  std::vector<Attribute> attributes;  // in order of name
  std::size_t bytes = 0;

  const Attribute* find(std::string_view name) const;
  // Of these attributes' values together.
  std::uint64_t hash_of(const std::vector<std::string>& names) const;
};

// Throws Unmetered for one that DynamoDB would refuse.
Item item_of(const Wire& item);

// A table's name without the ids and times that tests add to it.
std::string without_ids(std::string_view whole_name);
// Whether an attribute's name is itself data, as a date, an id or an address is.
bool is_data(std::string_view name);

}  // namespace ddbcap::record
