#pragma once

#include <string>

#include "support/memory_emulator.hpp"
#include "support/program.hpp"

// Makes recordings of items whose sizes are known.
namespace ddbcap::test {

inline Json order_key(const std::string& id) {
  return {{"pk", {{"S", id}}}, {"sk", {{"S", "o"}}}};
}

// Of exactly `bytes`, and in the index where it has a status.
inline Json order(const std::string& id, std::size_t bytes, const std::string& status = "") {
  Json item = order_key(id);
  std::size_t used = 2 + id.size() + 3 + 4;
  if (!status.empty()) {
    item["status"]["S"] = status;
    used += 6 + status.size();
  }
  item["body"]["S"] = std::string(bytes - used, 'x');
  return item;
}

class Tests : public MemoryEmulator {
public:
  using MemoryEmulator::MemoryEmulator;

  void put(const std::string& journey, const Json& item) { call(journey, "PutItem", {{"Item", item}}); }
  void get(const std::string& journey, const std::string& id) {
    call(journey, "GetItem", {{"Key", order_key(id)}});
  }
  void query(const std::string& journey) {
    call(journey, "Query",
         Json::parse(
             R"({"KeyConditionExpression": "pk = :p", "ExpressionAttributeValues": {":p": {"S": "a"}}})"));
  }
  std::string save(const std::string& name) { return write_file(name, recorder.finish().text); }
};

// Over all tables and indexes.
inline double journey_units(const Json& report, const std::string& name, const char* dimension) {
  double sum = 0;
  for (const Json& journey : report.at("journeys")) {
    for (const Json& units : journey.at("units"))
      sum += journey.at("name") == name ? units.at(dimension).get<double>() : 0;
  }
  return sum;
}

}  // namespace ddbcap::test
