#include "record/known_tables.hpp"

#include <fmt/format.h>

#include "model/random.hpp"
#include "record/side_reads.hpp"

namespace ddbcap::record {
namespace {

std::uint64_t table_key(std::string_view scope, std::string_view name) {
  return mixed(stable_hash(scope), stable_hash(name));
}

}  // namespace

SchemaPtr KnownTables::schema_of(std::string_view scope, const std::string& name, Emulator& emulator) {
  {
    const std::scoped_lock lock(m_mutex);
    if (SchemaPtr known = m_schemas[table_key(scope, name)]) return known;
  }
  return keep(scope, read_schema(field(ask(emulator, "DescribeTable", {{"TableName", name}}), "Table")));
}

void KnownTables::learn(std::string_view scope, std::string_view operation, const Wire& request) {
  {
    const std::scoped_lock lock(m_mutex);
    m_schemas[table_key(scope, table_name_in(text_of(field(request, "TableName"))))] = nullptr;
  }
  if (operation == "CreateTable") keep(scope, read_schema(request));
}

SchemaPtr KnownTables::keep(std::string_view scope, Schema schema) {
  schema.recorded_name = without_ids(schema.name);
  schema.form = fmt::format(" {:016x}", stable_hash(definition_of(schema).dump()));
  const std::scoped_lock lock(m_mutex);
  const std::uint64_t key = table_key(scope, schema.name);
  return m_schemas[key] = std::make_shared<const Schema>(std::move(schema));
}

}  // namespace ddbcap::record
