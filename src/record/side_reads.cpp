#include "record/side_reads.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ddbcap::record {
namespace {

bool is_left_out(const Wire& item, const KeyRange& range) {
  return std::ranges::any_of(range, [&](const KeyTest& test) {
    return std::ranges::contains(test.left_out, hash_of(field(item, test.attribute)), hash_of);
  });
}

}  // namespace

Wire ask(Emulator& emulator, std::string_view operation, const Wire& request) {
  const Answer answer = emulator.ask(operation, request.dump());
  if (answer.status == 0) throw Unmetered{k_no_answer};
  if (answer.status != 200)
    throw Unmetered{fmt::format("the emulator refused the recorder's own {}", operation)};
  return parse_wire(answer.body);
}

std::optional<Item> stored_item(Emulator& emulator, const Schema& table, const Wire& key) {
  const Wire reply =
      ask(emulator, "GetItem", {{"TableName", table.name}, {"Key", key}, {"ConsistentRead", true}});
  return field(reply, "Item").empty() ? std::nullopt : std::optional(item_of(field(reply, "Item")));
}

std::vector<Wire> evaluated_items(Emulator& emulator, const Step& step, const KeyRange* range,
                                  const RangeEnd& end) {
  Wire request = step.paging;
  request["TableName"] = step.table->name;
  if (step.index) request["IndexName"] = step.index->name;
  if (step.strong) request["ConsistentRead"] = true;
  if (end.items) request["Limit"] = *end.items;
  if (range) write_key_condition(*range, request);
  std::vector<Wire> items;
  // Emulators cut their pages in different places, so the application's page may be several of these.
  while (true) {
    Wire page = ask(emulator, range ? "Query" : "Scan", request);
    for (Wire& item : page["Items"]) {
      if (range != nullptr && is_left_out(item, *range)) continue;
      const bool is_last =
          !end.last_key.empty() && step.table->identity_of(item) == step.table->identity_of(end.last_key);
      items.push_back(std::move(item));
      if (is_last || items.size() == end.items) return items;
    }
    const Wire& next = field(page, "LastEvaluatedKey");
    if (next.empty() || next == field(request, "ExclusiveStartKey")) return items;
    request["ExclusiveStartKey"] = next;
  }
}

}  // namespace ddbcap::record
