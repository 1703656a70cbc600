#include "record/schema.hpp"

#include <algorithm>

namespace ddbcap::record {
namespace {

KeySchema read_key_schema(const Wire& owner) {
  KeySchema key;
  for (const Wire& part : field(owner, "KeySchema"))
    (text_of(field(part, "KeyType")) == "HASH" ? key.partition : key.sort)
        .emplace_back(text_of(field(part, "AttributeName")));
  if (key.partition.empty()) throw Unmetered{"the emulator does not tell the table's key"};
  return key;
}

Index read_wire_index(const Wire& wire, IndexType type) {
  Index index{
      .name = std::string(text_of(field(wire, "IndexName"))), .type = type, .key = read_key_schema(wire)};
  const Wire& projection = field(wire, "Projection");
  if (text_of(field(projection, "ProjectionType")) == "ALL") return index;
  for (const Wire& name : field(projection, "NonKeyAttributes")) index.projected.emplace_back(text_of(name));
  std::ranges::sort(index.projected);
  index.projection = index.projected.empty() ? Projection::keys_only : Projection::include;
  return index;
}

nlohmann::ordered_json json_of_key(const KeySchema& key) {
  nlohmann::ordered_json json;
  const auto put = [&](const char* part, const std::vector<std::string>& names) {
    if (names.size() == 1) json[part] = names.front();
    if (names.size() > 1) json[part] = names;
  };
  put("partition", key.partition);
  put("sort", key.sort);
  return json;
}

bool is_in_key(const KeySchema& key, const std::string& attribute) {
  return holds(key.partition, attribute) || holds(key.sort, attribute);
}

}  // namespace

const Index* Schema::find_index(std::string_view index_name) const {
  const auto found = std::ranges::find(indexes, index_name, &Index::name);
  return found == indexes.end() ? nullptr : &*found;
}

bool Schema::projects(const Index& index, const std::string& attribute) const {
  return index.projection == Projection::all || is_in_key(key, attribute) ||
         is_in_key(index.key, attribute) || holds(index.projected, attribute);
}

std::string Schema::recordable(const std::string& attribute) const {
  const auto names_it = [&](const Index& index) { return holds(index.projected, attribute); };
  return !is_data(attribute) || key_types.contains(attribute) || std::ranges::any_of(indexes, names_it)
             ? attribute
             : "*";
}

std::uint64_t Schema::identity_of(const Wire& item) const {
  std::uint64_t hash = std::hash<std::string>()(name);
  for (const std::string& attribute : key.attributes()) hash = mixed(hash, hash_of(field(item, attribute)));
  return hash;
}

Wire Schema::key_of(const Wire& item) const {
  Wire only_key = Wire::object();
  for (const std::string& attribute : key.attributes()) {
    if (field(item, attribute).is_null()) throw Unmetered{"it does not give the item's whole key"};
    only_key[attribute] = field(item, attribute);
  }
  return only_key;
}

std::optional<Item> Schema::entry_of(const Item& item, const Index& index) const {
  if (!std::ranges::all_of(index.key.attributes(),
                           [&](const std::string& one) { return item.find(one) != nullptr; }))
    return std::nullopt;
  Item entry;
  for (const Item::Attribute& attribute : item.attributes) {
    if (!projects(index, attribute.name)) continue;
    entry.attributes.push_back(attribute);
    entry.bytes += attribute.name.size() + attribute.bytes;
  }
  return entry;
}

Schema read_schema(const Wire& table) {
  if (!field(table, "VectorIndexes").empty()) throw Unmetered{"its table has a vector index"};
  Schema schema{.name = table_name_in(text_of(field(table, "TableName"))), .key = read_key_schema(table)};
  for (const Wire& one : field(table, "AttributeDefinitions"))
    schema.key_types[std::string(text_of(field(one, "AttributeName")))] =
        text_of(field(one, "AttributeType"));
  for (const Wire& index : field(table, "GlobalSecondaryIndexes"))
    schema.indexes.push_back(read_wire_index(index, IndexType::global));
  for (const Wire& index : field(table, "LocalSecondaryIndexes"))
    schema.indexes.push_back(read_wire_index(index, IndexType::local));
  std::ranges::sort(schema.indexes, {}, &Index::name);
  return schema;
}

nlohmann::ordered_json definition_of(const Schema& schema) {
  nlohmann::ordered_json json;
  json["key"] = json_of_key(schema.key);
  json["key_types"] = schema.key_types;
  for (const Index& index : schema.indexes) {
    auto& written = json["indexes"][index.name];
    written["type"] = index.type == IndexType::local ? "local" : "global";
    written["key"] = json_of_key(index.key);
    written["projection"] = index.projection == Projection::all ? "all" : "keys-only";
    if (index.projection == Projection::include) written["projection"] = index.projected;
  }
  return json;
}

std::string table_name_in(std::string_view name) {
  return std::string(name.starts_with("arn:") ? name.substr(name.rfind('/') + 1) : name);
}

}  // namespace ddbcap::record
