#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "formats/recordings/cases.hpp"
#include "record/request.hpp"

// From items as they were and as they are, to the cases of a recording.
namespace ddbcap::record {

// What a call did to one item, or read in one page.
struct Touch {
  SchemaPtr table;
  recording::Case one;         // without its item types, which are known only at the end
  std::vector<Item> items;     // that give it its types
  std::optional<Item> former;  // that a write replaced
  bool are_whole = true;       // and not an index's part of them
  std::uint64_t identity = 0;  // of the one item
  std::vector<std::uint64_t> key_ids;
  std::vector<std::pair<std::string, std::uint64_t>> partitions;  // by index; the table's is ""
};

Touch touch_of_get(const Step& step, std::optional<Item> item);
// `after` is what a write that failed would have left, where that is known.
Touch touch_of_write(const Step& step, std::optional<Item> before, std::optional<Item> after, bool failed);
// `range` is null for a Scan.
Touch touch_of_page(const Step& step, const KeyRange* range, std::vector<Item> items);
// What repeating a transaction's write with its token takes.
Touch replay_of(const Touch& write);

}  // namespace ddbcap::record
