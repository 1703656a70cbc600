#include "fuzz/fuzzing.hpp"
#include "load/load.hpp"
#include "support/memory_emulator.hpp"

// The input is a request's body, which is tried as every operation, and also an expression and a statement.
void ddbcap::fuzz::try_input(const std::string& bytes) {
  using record::Wire;
  test::MemoryEmulator emulator;
  for (const char* operation : {"PutItem", "GetItem", "UpdateItem", "Query", "Scan", "DeleteItem",
                                "BatchGetItem", "BatchWriteItem", "TransactGetItems", "TransactWriteItems",
                                "ExecuteStatement", "BatchExecuteStatement", "ExecuteTransaction"})
    emulator.send("run", operation, bytes);
  Wire around = Wire::parse(
      R"({"TableName": "orders", "Key": {"pk": {"S": "a"}, "sk": {"S": "b"}}, "Parameters": [{"S": "a"}],
                               "ExpressionAttributeNames": {"#k": "pk"}, "ExpressionAttributeValues": {":v": {"S": "a"}}})");
  for (const char* name : {"Statement", "KeyConditionExpression", "UpdateExpression", "FilterExpression"})
    around[name] = bytes;
  for (const char* operation : {"ExecuteStatement", "Query", "UpdateItem"})
    emulator.send("", operation, around.dump(-1, ' ', false, Wire::error_handler_t::replace));

  const record::Recorder::Result result = emulator.recorder.finish();
  if (result.calls == 0) return;
  require(succeeds([&] { load_workload("recording.json", OnlyFiles({{"recording.json", result.text}})); }),
          "every recording loads");
}
