#include "record/request.hpp"
#include "input/diagnostics.hpp"
#include "proxy/command.hpp"
#include "proxy/endpoint.hpp"
#include "record/shape.hpp"
#include "support/catch.hpp"
#include "support/memory_emulator.hpp"

namespace ddbcap::test {
namespace {

using record::Wire;

record::Request request_of(const char* operation, const std::string& body) {
  return record::read_request(operation, record::parse_wire(body), [](const std::string& table) {
    record::Schema schema = record::read_schema(MemoryEmulator::description(table));
    schema.recorded_name = table;
    return std::make_shared<const record::Schema>(std::move(schema));
  });
}

std::string name_of_call(const char* operation, const std::string& body) {
  return record::shape_of(request_of(operation, body)).name;
}

record::Step statement(const std::string& text) {
  const Wire body{{"Statement", text}, {"Parameters", Wire::parse(R"([{"S": "first"}, {"S": "second"}])")}};
  return request_of("ExecuteStatement", body.dump()).steps.front();
}

}  // namespace

TEST_CASE("a query has one name, whatever its placeholders, order and spelling") {
  for (
      const char* body : {
          R"j({"TableName": "orders", "KeyConditionExpression": "pk = :p AND begins_with(sk, :s)", "FilterExpression": "total > :p",
               "ExpressionAttributeValues": {":p": {"S": "a"}, ":s": {"S": "b"}}})j",
          R"j({"TableName": "arn:aws:dynamodb:us-east-1:1:table/orders", "KeyConditionExpression": "(begins_with(#9f, :v0)) and (:v1=#n)",
               "FilterExpression": "#t.net>:v0", "ExpressionAttributeNames": {"#9f": "sk", "#n": "pk", "#t": "total"},
               "ExpressionAttributeValues": {":v0": {"S": "x"}, ":v1": {"S": "y"}}})j",
          R"j({"TableName": "orders", "QueryFilter": {"total": {"ComparisonOperator": "NOT_NULL"}},
               "KeyConditions": {"pk": {"ComparisonOperator": "EQ", "AttributeValueList": [{"S": "a"}]},
                                 "sk": {"ComparisonOperator": "BEGINS_WITH", "AttributeValueList": [{"S": "b"}]}}})j"}) {
    CHECK(name_of_call("Query", body) == "query-orders-sk-begins-where-total");
  }
}

TEST_CASE("an update is named by its clauses in any order, and by no name that is data") {
  const std::string start = R"({"TableName": "orders", "Key": {"pk": {"S": "a"}, "sk": {"S": "b"}}, )";
  CHECK(name_of_call("UpdateItem",
                     start + R"j("UpdateExpression": "SET b = if_not_exists(b, :v), a = :v REMOVE c"})j") ==
        "update-orders-remove-c-set-a-b");
  CHECK(name_of_call("UpdateItem", start + R"("UpdateExpression": "remove c set a = :v, b = :v"})") ==
        "update-orders-remove-c-set-a-b");
  CHECK(
      name_of_call(
          "UpdateItem",
          start +
              R"("AttributeUpdates": {"a": {"Value": 1}, "b": {"Action": "PUT"}, "c": {"Action": "DELETE"}}})") ==
      "update-orders-remove-c-set-a-b");
  CHECK(
      name_of_call(
          "UpdateItem",
          start + R"("UpdateExpression": "ADD #d :v", "ExpressionAttributeNames": {"#d": "2027-01-08"}})") ==
      "update-orders-add-any");
}

TEST_CASE("a SELECT reads a range for each branch on its keys, and otherwise scans") {
  CHECK(statement("SELECT * FROM orders WHERE pk = ? AND sk IN ['a', 'b', 'it''s']").ranges.size() == 3);
  CHECK(statement("select * from \"orders\" where pk IN (?, ?) and (sk = 'a' or sk > 'm')").ranges.size() ==
        4);
  CHECK(statement("SELECT * FROM orders WHERE pk = ? AND (total = 1 OR total = 2)").ranges.size() == 1);
  CHECK(statement("SELECT * FROM orders WHERE pk = ? AND sk BETWEEN 'a' AND 'c' AND total > 1")
            .ranges.front()
            .size() == 2);
  CHECK(statement("SELECT * FROM orders WHERE pk = ? OR total = 2").verb == Verb::scan);
  CHECK(statement("SELECT * FROM orders WHERE NOT pk = ?").verb == Verb::scan);
  CHECK(statement("SELECT * FROM \"orders\".\"by-status\" WHERE status = ?").index->name == "by-status");
}

TEST_CASE("a statement that writes gives its item's key") {
  const Wire key = Wire::parse(R"({"pk": {"S": "first"}, "sk": {"S": "second"}})");
  CHECK(statement("INSERT INTO orders VALUE {'deep': {'pk': 'no', 'l': [1, 2]}, 'pk': ?, 'sk': ?}").key ==
        key);
  CHECK(
      statement(
          "UPDATE orders SET total = 1 SET tags = <<'a'>> WHERE sk = 'second' AND pk = ? RETURNING ALL NEW *")
          .key == key);
  CHECK(statement("DELETE FROM orders WHERE pk = ? AND sk = ? AND total = -1.5e3;").key == key);
  for (const char* text :
       {"", "DROP TABLE orders", "DELETE FROM orders WHERE pk = ?", "SELECT * FROM orders WHERE pk = 'open"})
    CHECK_THROWS_AS(statement(text), record::Unmetered);
}

TEST_CASE("values are equal however a number is spelt or a set is ordered") {
  const auto hash = [](const char* value) { return record::hash_of(Wire::parse(value)); };
  CHECK(hash(R"({"N": "1.50"})") == hash(R"({"N": "15E-1"})"));
  CHECK(hash(R"({"SS": ["a", "b"]})") == hash(R"({"SS": ["b", "a"]})"));
  CHECK(hash(R"({"N": "1"})") != hash(R"({"S": "1"})"));
  CHECK(hash(R"({"L": [{"S": "a"}, {"S": "b"}]})") != hash(R"({"L": [{"S": "b"}, {"S": "a"}]})"));
  CHECK_THROWS_AS(record::parse_wire("{\"a\":" + std::string(100'000, '[')), record::Unmetered);
}

TEST_CASE("ids and times leave a table's name") {
  CHECK(record::without_ids("orders-0b5e2f6c-91aa-4c1d-8e0f-5a7d3c2b1e90") == "orders");
  CHECK(record::without_ids("test_9f8e7d6c_orders") == "test_orders");
  CHECK(record::without_ids("orders1799420831123") == "orders");
  CHECK(record::without_ids("orders-v2.feed") == "orders-v2.feed");
}

TEST_CASE("the upstream is a plain HTTP address that is not AWS's") {
  CHECK(proxy::parse_upstream("http://localhost:8000/").url() == "http://localhost:8000");
  CHECK(proxy::parse_upstream("[::1]:4566").url() == "http://[::1]:4566");
  for (const char* url :
       {"https://dynamodb.us-east-1.amazonaws.com", "http://DynamoDB.cn-north-1.AmazonAWS.com.cn.:80",
        "dynamodb.eu-west-1.api.aws", "https://127.0.0.1:8000", "http://user:secret@127.0.0.1",
        "http://127.0.0.1:99999", "http://"})
    CHECK_THROWS_AS(proxy::parse_upstream(url), InputError);
}

TEST_CASE("the tests' environment has the proxy, and no way to real credentials") {
  const std::vector<std::string> environment = proxy::test_environment(
      {"AWS_SECRET_ACCESS_KEY=real", "AWS_SESSION_TOKEN=real", "AWS_PROFILE=real",
       "AWS_WEB_IDENTITY_TOKEN_FILE=real", "AWS_CONFIG_FILE=real", "AWS_CONTAINER_CREDENTIALS_FULL_URI=real",
       "AWS_DEFAULT_REGION=eu-west-1", "OTHER=a=b"},
      "http://127.0.0.1:1");
  for (const std::string& entry : environment) CHECK_FALSE(entry.ends_with("=real"));
  for (const char* entry : {"AWS_ENDPOINT_URL_DYNAMODB=http://127.0.0.1:1", "AWS_EC2_METADATA_DISABLED=true",
                            "AWS_REGION=eu-west-1", "OTHER=a=b"})
    CHECK(holds(environment, entry));
}

}  // namespace ddbcap::test
