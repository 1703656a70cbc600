#include "render/json.hpp"

#include "model/version.hpp"

namespace ddbcap {

void append(Json& object, std::string key, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(std::move(key), std::move(value));
}

Json object_for(std::size_t entries) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(entries);
  return json;
}

Json object_of(std::initializer_list<Entry> entries, std::size_t more) {
  Json json = object_for(entries.size() + more);
  for (const Entry& entry : entries) append(json, entry.key, std::move(entry.value));
  return json;
}

Json json_start(std::initializer_list<Entry> entries) {
  Json json = object_of({{"schema_version", k_report_schema_version}}, entries.size() + 16);
  for (const Entry& entry : entries) append(json, entry.key, std::move(entry.value));
  return json;
}

std::string dumped(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace ddbcap
