#pragma once

#include <optional>
#include <vector>

#include "record/emulator.hpp"
#include "record/request.hpp"

// What the recorder reads for itself, since a call and its reply hide old, filtered and unprojected items.
// Each throws Unmetered.
namespace ddbcap::record {

// The cause where the emulator is gone.
constexpr const char* k_no_answer = "the emulator does not answer";

Wire ask(Emulator& emulator, std::string_view operation, const Wire& request);

std::optional<Item> stored_item(Emulator& emulator, const Schema& table, const Wire& key);

// Where a read of a range stops, if not at the range's end.
struct RangeEnd {
  std::optional<std::size_t> items;
  Wire last_key;
};

// All that a Query of `range` evaluates, or a Scan where that is null.
std::vector<Wire> evaluated_items(Emulator& emulator, const Step& step, const KeyRange* range,
                                  const RangeEnd& end);

}  // namespace ddbcap::record
