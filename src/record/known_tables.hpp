#pragma once

#include <mutex>
#include <string>

#include "record/emulator.hpp"
#include "record/recent.hpp"
#include "record/schema.hpp"

namespace ddbcap::record {

// The tables of the emulator, which may keep those of each `scope` apart. Safe to call from any thread.
class KnownTables {
public:
  // Asks the emulator, unless it saw the table being made. Throws Unmetered.
  SchemaPtr schema_of(std::string_view scope, const std::string& name, Emulator& emulator);

  // After a call that makes, changes or deletes a table.
  void learn(std::string_view scope, std::string_view operation, const Wire& request);

private:
  SchemaPtr keep(std::string_view scope, Schema schema);

  std::mutex m_mutex;
  Recent<SchemaPtr> m_schemas{4096};
};

}  // namespace ddbcap::record
