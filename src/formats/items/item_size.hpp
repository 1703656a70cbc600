#pragma once

#include <string_view>
#include <vector>

#include "input/json_cursor.hpp"
#include "input/node.hpp"

// The size of one item, to the byte, as DynamoDB counts it.
namespace ddbcap {

struct SizedItem {
  struct Attribute {
    std::string_view name;
    std::size_t value_bytes;
  };

  const char* at = nullptr;
  std::vector<Attribute> attributes;
  std::size_t bytes = 0;
  std::size_t name_bytes = 0;  // the keys of nested maps included
};

// Reads the object at the cursor, in plain or DynamoDB JSON. Throws TextFault on an item that DynamoDB
// refuses.
void size_item(JsonCursor& json, SizedItem& item);

// Whether the value at the cursor starts like {"name": {"S": ...}}. Leaves the cursor where it is.
bool starts_like_dynamodb_json(JsonCursor& json);

bool is_type_tag(std::string_view word);  // S, N, BOOL and so on
bool is_decimal(std::string_view text);   // 12, -0.5 or 1E+3

std::string number_identity(std::string_view text);  // the same for equal numbers, however they are spelt

bool is_tagged(const Node& value);  // like {"S": ...}

}  // namespace ddbcap
