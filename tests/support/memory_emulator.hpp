#pragma once

#include <map>
#include <string>

#include "record/recorder.hpp"
#include "record/wire.hpp"

namespace ddbcap::test {

// Enough of an emulator for one table with the keys pk and sk, and a GSI on `status` that copies everything.
// A Query or a Scan gives the whole table. The tests in tests/scripts use real emulators.
class MemoryEmulator : public record::Emulator {
public:
  using Wire = record::Wire;

  explicit MemoryEmulator(std::string table = "orders") : m_table(std::move(table)) {}

  // Makes a call through the recorder, under a journey's NAME or NAME/RUN.
  void call(const std::string& journey, const std::string& operation, Wire body) {
    if (body.is_object()) body["TableName"] = m_table;
    send(journey, operation, body.dump());
  }

  void send(const std::string& journey, const std::string& operation, const std::string& body) {
    m_operation = operation;
    m_body = body;
    recorder.watch({.target = "DynamoDB_20120810." + operation, .body = body, .journey = journey}, *this);
  }

  record::Answer forward() override { return {200, m_reply = answer(m_operation, m_body).dump()}; }
  record::Answer ask(std::string_view operation, std::string body) override {
    return {200, m_own_reply = answer(operation, body).dump()};
  }

  static Wire description(const std::string& table) {
    Wire described = Wire::parse(R"({
      "KeySchema": [{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}],
      "AttributeDefinitions": [{"AttributeName": "pk", "AttributeType": "S"}, {"AttributeName": "sk", "AttributeType": "S"},
                               {"AttributeName": "status", "AttributeType": "S"}],
      "GlobalSecondaryIndexes": [{"IndexName": "by-status", "KeySchema": [{"AttributeName": "status", "KeyType": "HASH"}],
                                  "Projection": {"ProjectionType": "ALL"}}]})");
    described["TableName"] = table;
    return described;
  }

  record::Recorder recorder;

private:
  static std::string key_in(const Wire& item) {
    return std::string(record::text_of(record::field(record::field(item, "pk"), "S"))) + "/" +
           std::string(record::text_of(record::field(record::field(item, "sk"), "S")));
  }

  Wire answer(std::string_view operation, const std::string& body) {
    Wire request;
    try {
      request = record::parse_wire(body);
    } catch (const record::Unmetered&) {
      return Wire::object();
    }
    Wire reply = Wire::object();
    const std::string key = key_in(request[operation == "PutItem" ? "Item" : "Key"]);
    if (operation == "DescribeTable") reply["Table"] = description(m_table);
    if (operation == "PutItem") m_items[key] = request["Item"];
    if (operation == "DeleteItem") m_items.erase(key);
    if (operation == "GetItem" && m_items.contains(key)) reply["Item"] = m_items.at(key);
    if (operation != "Query" && operation != "Scan") return reply;
    reply["Items"] = Wire::array();
    for (const auto& item : m_items) reply["Items"].push_back(item.second);
    return reply;
  }

  std::string m_table;
  std::map<std::string, Wire> m_items;
  std::string m_operation;
  std::string m_body;
  std::string m_reply;
  std::string m_own_reply;
};

}  // namespace ddbcap::test
