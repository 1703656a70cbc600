#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/table.hpp"
#include "record/wire.hpp"

namespace ddbcap::record {

// A table of the tests, as far as units depend on it.
struct Schema {
  std::string name;           // in the emulator
  std::string recorded_name;  // the same in every run of the tests
  std::string form;           // tells apart tables that share that name and differ in keys or indexes
  KeySchema key;
  std::map<std::string, std::string> key_types;
  std::vector<Index> indexes;  // in order of name

  // Stands for the table until the recording is written, when it is known which forms the tests used.
  std::string label() const { return recorded_name + form; }
  const Index* find_index(std::string_view index_name) const;
  // Whether an index copies the attribute.
  bool projects(const Index& index, const std::string& attribute) const;
  // The name, or "*" where that is data.
  std::string recordable(const std::string& attribute) const;
  // Tells an item from every other, in any table. `item` may be its key alone.
  std::uint64_t identity_of(const Wire& item) const;
  Wire key_of(const Wire& item) const;
  // Nothing where the item is not in the index.
  std::optional<Item> entry_of(const Item& item, const Index& index) const;
};

using SchemaPtr = std::shared_ptr<const Schema>;

// From CreateTable's request, or the `Table` of DescribeTable's reply. Throws Unmetered.
Schema read_schema(const Wire& table);

// Its keys and indexes, as a workload writes them.
nlohmann::ordered_json definition_of(const Schema& schema);

// The name in a TableName, which may be an ARN.
std::string table_name_in(std::string_view name);

}  // namespace ddbcap::record
